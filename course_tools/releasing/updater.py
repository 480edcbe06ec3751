"""What a handout carries so that `python update.py FOLDER` works without the course installed."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from course_lib.i18n import Text

_ROOT = Path(__file__).parents[2]
_CARRIED = (
    "course_lib/cells/statements.py",
    "course_lib/i18n.py",
    "course_lib/locale/*/*/*.mo",
    "course_tools/atomic.py",
    "course_tools/errors.py",
    "course_tools/workspace/terminal.py",
    "course_tools/workspace/update/*.py",
    "course_tools/submission/*.json",
    "course_tools/submission/*.py",
)
# Left empty, so that nothing imports NumPy.
_PACKAGES = ("course_lib", "course_lib/cells", "course_tools", "course_tools/workspace")
_SCRIPT = '''\
"""Bring an earlier handout up to this one, keeping your work: python update.py FOLDER"""

import sys
from importlib.util import find_spec
from pathlib import Path

handout = Path(__file__).resolve().parent
sys.path.insert(0, str(handout / "updater"))

if sys.version_info < (3, 11) or find_spec("nbformat") is None:
    sys.exit({no_environment!r})

from course_tools.workspace.update.from_handout import main

sys.exit(main(handout, {lang!r}, sys.argv[1:]))
'''


def updater_files(files: Sequence[tuple[str, bytes]], lang: str) -> Iterator[tuple[str, bytes]]:
    advice = Text("First activate the environment in which you run JupyterLab.").in_language(lang)
    yield "update.py", _SCRIPT.format(lang=lang, no_environment=advice).encode()
    digests = {name: hashlib.sha256(content).hexdigest() for name, content in files}
    yield "updater/files.json", json.dumps(digests, indent=1).encode()
    for package in _PACKAGES:
        yield f"updater/{package}/__init__.py", b""
    for pattern in _CARRIED:
        for path in sorted(_ROOT.glob(pattern)):
            yield f"updater/{path.relative_to(_ROOT).as_posix()}", path.read_bytes()
