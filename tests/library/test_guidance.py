"""One-line checks, hints and progress, as a notebook uses them."""

import subprocess
import sys
from collections import Counter

import pytest
from IPython.core.interactiveshell import InteractiveShell

from course_lib.cells import history
from course_lib.checks import guidance, notebook
from course_lib.checks.judging import exercises
from course_tools import layout

SETUP = "import numpy as np\nimport course_lib"
PREDICT = "def predict(X, w, b):\n    return X @ w + b"
CHECK = 'course_lib.check("predict")'


@pytest.fixture
def run(monkeypatch, capsys):
    """Run a cell in IPython, and return all that it shows."""
    monkeypatch.setattr(notebook, "_inline_tests", {})
    monkeypatch.setattr(history, "_watched", None)
    monkeypatch.setattr(guidance, "_hints_given", Counter())
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    shell = InteractiveShell.instance(colors="nocolor")
    history.watch()

    def run_cell(source, cell_id="scratch"):
        shell.run_cell(source, cell_id=cell_id)
        return capsys.readouterr().out

    run_cell(SETUP, "setup")
    yield run_cell
    InteractiveShell.clear_instance()


def test_check_passes_in_one_line_and_a_failure_offers_hints(run):
    run(PREDICT.replace(" + b", ""), "predict")
    assert 'course_lib.hint("predict")' in run(CHECK).splitlines()[-1]
    run(PREDICT, "predict")
    assert run(CHECK) == "✓ predict passes.\n"


@pytest.mark.parametrize(
    ("edited", "cause"),
    [
        (PREDICT.replace("b):", "b:"), "Your answer did not run"),
        (PREDICT.replace("b):", "b=undefined):"), "Your answer did not run"),
        (PREDICT.replace("def", "dfe"), "Your answer did not run"),
        ("# later", "not been attempted"),
        (PREDICT.replace("predict", "predcit"), "no longer defines predict"),
    ],
)
def test_verdict_is_not_about_an_answer_that_has_left_the_screen(run, edited, cause):
    run(PREDICT, "predict")
    run(edited, "predict")
    assert cause in run(CHECK)
    assert "✓ predict" not in run("course_lib.progress()")
    run(PREDICT, "predict")
    assert "passes" in run(CHECK)


def test_interrupt_gives_the_students_line_and_no_traceback(run):
    run("def predict(X, w, b):\n    raise KeyboardInterrupt", "predict")
    lines = run(CHECK).splitlines()
    assert len(lines) == 3 and "You stopped the check" in lines[1]
    assert lines[2] == "  Your line: raise KeyboardInterrupt"


def test_hints_come_one_at_a_time_and_then_lead_to_the_worked_answer(run):
    hints = exercises.named("predict").hints
    for count in range(1, len(hints) + 1):
        shown = " ".join(run('course_lib.hint("predict")').split())
        assert [hint in shown for hint in hints] == [i < count for i in range(len(hints))]
    assert "solutions/01_linear_regression/chapter.py" in run('course_lib.hint("predict")')


def test_an_answer_stands_for_its_name(run):
    run(PREDICT, "predict")
    assert "Hint 1 of" in run("course_lib.hint(predict)")
    assert run("course_lib.check(predict)") == "✓ predict passes.\n"


def test_an_old_python_is_told_which_one_is_needed():
    script = "import sys; sys.version_info = (3, 9, 6); import course_lib"
    done = subprocess.run([sys.executable, "-X", "utf8", "-c", script], capture_output=True)
    assert b"needs Python 3.11 or newer" in done.stderr


def test_misspelt_name_is_offered_the_nearest(run):
    shown = run('course_lib.hint("predcit")')
    assert "such as 'predict'" in shown and "Traceback" not in shown


def test_progress_gives_states_points_and_the_next_step(run):
    assert "Run All" in run("course_lib.progress()")
    run(PREDICT, "predict")
    run("def squared_loss(y_hat, y):\n    raise NotImplementedError()", "squared_loss")
    run("def loss_grid(x, y, slopes, biases):\n    return 0", "loss_grid")
    lines = [" ".join(line.split()) for line in run("course_lib.progress()").splitlines()]
    assert lines[:2] == ["✓ predict 1 / 1 passed", "· squared_loss 0 / 1 not tried"]
    assert "✗ loss_grid 0 / 3 failing" in lines
    assert lines[-2].startswith("1 of 13 points") and lines[-1].startswith("Next: squared_loss")


def test_checks_need_neither_ipython_nor_threads():
    script = f"""
import sys, threading
def refuse(thread):
    raise RuntimeError("can't start new thread")
sys.modules["IPython"], threading.Thread.start = None, refuse
{SETUP}
import sympy as sp
best_variance = lambda L, n: 2 * L
course_lib.check("best_variance")
course_lib.checks.judging.cases.SECONDS = 0.1
def predict(X, w, b):
    while True:
        b += 1
print(course_lib.checks.notebook.current_verdict("predict", globals()).verdict.kind)
"""
    printed = subprocess.check_output(
        [sys.executable, "-X", "utf8", "-c", script], encoding="utf-8"
    )
    assert printed.splitlines() == ["✓ best_variance passes.", "limit"]


def test_readme_shows_a_real_failure(run):
    run("def squared_loss(y_hat, y):\n    return np.mean((y_hat - y) ** 2)", "squared_loss")
    readme = (layout.SOLUTIONS.parent / "README.md").read_text(encoding="utf-8")
    shown = run('course_lib.check("squared_loss")')
    assert f"```text\n{shown}```" in readme
