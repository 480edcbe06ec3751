"""What the notebooks import: checks, demos, data sets, plots, explorers and labs."""

import sys

# This must come first, and be valid in any Python: macOS brings its own 3.9.
if sys.version_info < (3, 11):  # noqa: UP036
    raise ImportError(
        f"This course needs Python 3.11 or newer, and this is Python {sys.version.split()[0]}. "
        "Install a newer one from python.org, and follow README.md again.\n"
        "本课程需要 Python 3.11 或更新的版本。请从 python.org 安装，再按 README.md 重新操作。"
    )

from course_lib.arrays import Array
from course_lib.cells import history
from course_lib.checks import check, hint, progress
from course_lib.demos import demo, timed
from course_lib.i18n import use_language
from course_lib.labs import lab
from course_lib.pytorch import needs_pytorch

__all__ = [
    "Array",
    "check",
    "demo",
    "hint",
    "lab",
    "needs_pytorch",
    "progress",
    "timed",
    "use_language",
]

history.watch()
