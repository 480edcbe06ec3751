import subprocess
import sys

import pytest

from course_tools import layout
from course_tools.submission.migrate import current_code, current_module

# What format 1 let a notebook import.
RELEASED = {
    "arrays": "Array",
    "convnet": "SIDE convolve convolve_backward feature_maps gradients initial_layers outputs",
    "datasets": "DATA SPECIES Penguins digits longley penguins",
    "deep": "Activation Layers pre_activations train",
    "elman": "gradients initial_layers parts states",
    "explorer": "Choice Explorer Slider explore presenter steps value_label",
    "graph": "Node",
    "nets": "Layers activations backward class_loss gradients initial_layers outputs sigmoid",
    "playground": "ACTIVATIONS RATE SAMPLES Network problem train",
    "plots": "BLUE COLOURS DPI GREEN GREY INK ORANGE PURPLE RED SKY figure png presenter show",
    "spring": "simulate",
    "training": "Samples descend digit_sets",
}


@pytest.mark.parametrize(
    "form",
    [
        "import course_lib.{module}; course_lib.{module}.{name}",
        "from course_lib import {module}; {module}.{name}",
        "from course_lib.{module} import {name} as short; short",
        "import course_lib.datasets\ncourse_lib.{module}.{name}",
    ],
)
def test_every_released_name_is_found_in_a_fresh_process(form):
    cells = [form.format(module=m, name=n) for m in RELEASED for n in RELEASED[m].split()]
    current = list(map(current_code, cells))
    assert list(map(current_code, current)) == current
    subprocess.run([sys.executable, "-W", "error"], input="\n".join(current), text=True, check=True)


@pytest.mark.parametrize(
    "old, new",
    [
        (
            "    from course_lib import (\n  Array,  # a type\n  deep as d,\n)\n    x = (",
            "    from course_lib import Array\n"
            "    from course_lib.models import training as d\n    x = (",
        ),
        ("x = 1; from course_lib.nets import *", "x = 1; from course_lib.models.nets import *"),
        ('case.allow(library=["a", "quick", "z"])', 'case.allow(library=["a", "z"])'),
        ('case.allow(library=["a", "quick"])', 'case.allow(library=["a"])'),
        ('case.allow(library=["quick"])', "case.allow(library=[])"),
        ("a\nfrom course_lib.models.stand_ins import quick\nb", "a\nb"),
        ("if a:\n  from course_lib.models import stand_ins\nb", "if a:\n  pass\nb"),
        (
            "%%time\ncourse_lib.plots.show",
            "%%time\nimport course_lib.figures.plots\ncourse_lib.figures.plots.show",
        ),
        (
            "from __future__ import annotations\ncourse_lib.nets",
            "from __future__ import annotations\n"
            "import course_lib.models.nets\ncourse_lib.models.nets",
        ),
    ],
)
def test_a_cell_is_rewritten_in_place(old, new):
    assert current_code(old) == new


@pytest.mark.parametrize(
    "code",
    ["quick(x=x)", "my.course_lib.nets", "course_lib.netsy", "self.training.pre_activations", ""],
)
def test_a_students_own_names_stay(code):
    assert current_code(code) == code


def test_todays_chapters_stay_and_so_do_a_modules_other_bytes():
    for chapter in layout.chapters():
        text = layout.chapter_file(chapter).read_bytes()
        assert current_module(text) == text
    comment = "# 注释\r\n".encode("gbk")
    old, new = b"from course_lib import nets\r\n", b"from course_lib.models import nets\r\n"
    assert current_module(comment + old) == comment + new
