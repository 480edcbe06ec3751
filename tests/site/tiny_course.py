"""A made-up course of two short chapters, with the real glossary."""

import shutil
from contextlib import contextmanager
from unittest import mock

from course_tools import layout
from course_tools.authoring import chapters
from course_tools.site.runtime import fetch

LINES = r"""# %% [markdown] id="title"
# # 1. Lines
#
# Vanishing gradients are [further on](02_depth.ipynb). Write $\boldsymbol{\delta}$, or
# $f(a_1, a_2, a_3, a_4, a_5, a_6, a_7, a_8, a_9, b_1, b_2, b_3, b_4, b_5, b_6, b_7, b_8, b_9)$.
#
# $$\begin{aligned} y &= a + b + c + d + e + f + g + h + i + j + k + l + m \\ &= 0 \end{aligned}$$

# %% id="setup"
import course_lib
from course_lib.figures import plots
from course_lib.figures.explorer import Choice, Slider, explore

course_lib.use_language("en")

# %% [markdown] id="cube_task"
# ## Derive: a cube

# %% answer="cube"
def cube(x):
    ### BEGIN SOLUTION
    print("printed by the answer")
    return x * x * x + 0 * 271828
    ### END SOLUTION

# %% test="cube" points=2
@course_lib.check
def cube_test(case):
    case.formula(x=2.0, gives=8.0)
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden(1):
        case.formula(x=3.14159, gives=3.14159**3)
    ### END HIDDEN TESTS

# %% id="show" tags=["demo"]
@course_lib.demo("cube")
def show():
    def draw(height, colour):
        print("drawing a frame")
        fig, ax = plots.figure(size=(6, 1.5))
        ax.plot([0, 1], [0, height], color=colour)
        ax.set(ylim=(0, 4), xticks=[], yticks=[])
        return fig

    print("working\rdone <b>```")
    fig, ax = plots.figure(size=(2, 1.5))
    plots.show(fig, 'An "empty" plot.')
    explore(
        draw,
        "A line.",
        height=Slider("Height", [1, 1.5, 2, 3], 2, page=[1, 2, 3]),
        colour=Choice("Colour", ["red", "blue"], "blue"),
    )
"""

DEPTH = """# %% [markdown] id="title"
# # 2. Depth
#
# ## The vanishing gradient

# %% id="given"
print("two")
"""

FILES = {
    "pyproject.toml": "",
    "solutions/01_lines/chapter.py": LINES,
    "solutions/02_depth/chapter.py": DEPTH,
    "solutions/02_depth/zh/chapter.md": "<!-- cell: title 0 -->\n"
    "# 2. 深度\n\n层数一多就有梯度\n消失。\n",
    "docs/students.md": "# Students\n\n## Hand in\n\nSee the [glossary](glossary.md).\n"
    "Install `git+URL`. Write `<b>markup</b>`.\n",
    "docs/authors.md": "# Authors\n\n[Hand in](students.md#hand-in), [it](../pyproject.toml).\n",
    "docs/zh/students.md": "# 学生指南\n\n## 提交\n\n见[作者指南](../authors.md#authors)。\n",
}


@contextmanager
def tiny_course(root):
    """Write the course under `root`, and make it the one that the tools see."""
    for name, text in FILES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    for glossary in layout.DOCS.rglob("glossary.md"):
        shutil.copy(glossary, root / glossary.relative_to(layout.ROOT))
    folders = {name: root / name.lower() for name in ("SOLUTIONS", "NOTEBOOKS", "DOCS")}
    with (
        mock.patch.multiple(layout, ROOT=root, **folders),
        # As on a machine with no npm, which has never fetched the runtime.
        mock.patch.multiple(fetch, user_cache_path=lambda name: root, which=lambda name: None),
        # Tests edit chapters, so nothing that was parsed may be kept.
        mock.patch.object(chapters, "_english", chapters._english.__wrapped__),
    ):
        yield root


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")
