"""What a page needs to show a lab before any Python has loaded."""

import json
from pathlib import Path
from typing import Any

from course_lib import labs
from course_lib.labs.base import script, style
from course_tools.site.edition import Edition


def write_views(draft: Path) -> None:
    for name in labs.NAMES:
        (draft / f"static/labs/{name}.js").write_text(script(name), encoding="utf-8")
        (draft / f"static/labs/{name}.css").write_text(style(name), encoding="utf-8")


def lab_fragment(output: dict[str, Any], edition: Edition) -> str:
    lab = labs.made(**output["lab"])
    opening = json.loads(lab.opening(lambda text: text.in_language(edition.lang)))
    return edition.fragment("lab.html", opening=opening, **output)
