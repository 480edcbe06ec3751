"""Honest students with messy notebooks, all in one class that is graded once."""

import codecs
import copy

import pytest
from nbformat.v4 import new_output

from course_lib.cells import history
from course_lib.cells.readings import Cell
from course_tools.execution.kernel.test_cell import run_test
from tests.gradable_class import (
    CHAPTER,
    RIGHT,
    SECRET,
    SETUP,
    WRONG,
    GradableClass,
    add,
    cell,
)

USES_HELPER = "def double(x):\n    return twice(x)"
HELPER = "def twice(x):\n    return x + x"
STUBBORN = (
    "while True:\n    try:\n        while True: pass\n    except BaseException:\n        pass"
)


def noisy(tiny):
    answer = "def half(x):\n    import sys, warnings\n    warnings.warn('careful')\n"
    notebook = tiny.work(half=answer + "    print('hm', file=sys.stderr)\n    return x / 2")
    cell(notebook, "double").outputs = [new_output("stream", text="old " * 10**6)]
    return add(notebook, "setup", "for _ in range(50): print('x' * 10**6)", "print('\\ud83d')")


def copied_cells(tiny):
    notebook = tiny.work()
    stub, older = copy.deepcopy(cell(tiny.release, "double")), copy.deepcopy(cell(notebook, "half"))
    older.source = WRONG["half"]
    notebook.cells += [stub, older, *copy.deepcopy([cell(notebook, "total_test")] * 2)]
    return notebook


def deleted_and_reversed(tiny):
    notebook = tiny.work()
    notebook.cells = [c for c in notebook.cells[::-1] if c.id not in ("setup", "total_test")]
    return notebook


def stripped_metadata(tiny):
    notebook = tiny.work()
    notebook.metadata.clear()
    for each in notebook.cells:
        each.metadata.clear()
        del each["id"]
    return notebook


def helpers_everywhere(tiny):
    notebook = tiny.work(
        setup=SETUP + "\nfrom operator import truediv",
        double=USES_HELPER,
        total="def total(x):\n    return math.fsum(x)",  # imported by the demo
        half="def half(x):\n    return truediv(x, 2)",
    )
    return add(notebook, "half_test", HELPER)


def helper_in_a_later_answer(tiny):
    return tiny.work(double=USES_HELPER, half=f"{HELPER}\n{RIGHT['half']}")


def answer_below_its_test(tiny):
    return add(
        tiny.work(double=cell(tiny.release, "double").source), "double_test", RIGHT["double"]
    )


def two_answers_in_one_cell(tiny):
    return tiny.work(
        double="{double}\n{half}".format(**RIGHT), half=cell(tiny.release, "half").source
    )


def scratch_variables(tiny):
    return add(
        tiny.work(),
        "double",
        "sum = np = 0\ndouble = double(2)",
        "import numpy as n, sys\nn.random.seed = 0\nsys.setrecursionlimit(50)",
    )


def helpers_among_scratch_work(tiny):
    notebook = tiny.work(
        total="def total(x):\n    return sum(flat(x))",
        half="def half(x, by=TWO):\n    return x / by",
    )
    return add(add(notebook, "setup", "flat = np.ravel\nsum = 0"), "half_test", "TWO = 2")


def failing_cells(tiny):
    notebook = tiny.work(double="import not_installed\n" + RIGHT["double"] + "\nprint(undefined)")
    cell(notebook, "half").cell_type = "markdown"
    return add(notebook, "setup", "1 / 0", "def (", "input()", "exit()", "raise SystemExit")


def magics_above_answers(tiny):
    magics = {"double": "%%timeit", "total": "%%time", "half": "%matplotlib no_such_backend"}
    return tiny.work(**{name: f"{magic}\n{RIGHT[name]}" for name, magic in magics.items()})


def restarts_the_kernel(tiny):
    restart = "get_ipython().kernel.do_shutdown(True)"
    return add(tiny.work(), "setup", restart, *["import time; time.sleep(0.2)"] * 2)


def kernel_killed_below_an_answer(tiny):
    return tiny.work(total=RIGHT["total"] + "\nimport os\nos._exit(1)")


def stubborn_loop(tiny):
    return add(tiny.work(), "total", STUBBORN)


def answer_hangs(tiny):
    return tiny.work(total="def total(x):\n    " + STUBBORN.replace("\n", "\n    "))


def answer_kills_the_kernel(tiny):
    notebook = tiny.work(total="def total(x):\n    import os\n    os._exit(1)", half="half = halve")
    return add(notebook, "setup", "def halve(x):\n    return x / 2")


def answer_exhausts_memory(tiny):
    return tiny.work(
        double="kept = []\ndef double(x):\n    while True: kept.append(np.ones(10**7))"
    )


def memorised_answers(tiny):
    return tiny.work(
        double="def double(x):\n    print(x)\n    assert len(x) == 2, x\n    return 2 * x",
        half="def half(x):\n    print(x)\n    assert x == 3, x\n    return 1.5",
    )


def syntax_error(tiny):
    return tiny.work(total="def total(x)\n    return 4", half=WRONG["half"])


def constant_set_by_a_call(tiny):
    prepare = "def prepare():\n    global TWO\n    TWO = 2\nprepare()\n"
    return tiny.work(double=prepare + "def double(x):\n    return TWO * x")


def pasted_from_a_console(tiny):
    return tiny.work(double=">>> def double(x):\n...     return 2 * x")


def untouched(tiny):
    return tiny.release


SCORES = {
    noisy: 7,
    copied_cells: 7,
    deleted_and_reversed: 7,
    stripped_metadata: 7,
    helpers_everywhere: 7,
    helper_in_a_later_answer: 7,
    answer_below_its_test: 7,
    two_answers_in_one_cell: 7,
    scratch_variables: 7,
    helpers_among_scratch_work: 7,
    failing_cells: 7,
    restarts_the_kernel: 7,
    magics_above_answers: 7,
    kernel_killed_below_an_answer: 7,
    stubborn_loop: 7,
    pasted_from_a_console: 7,
    constant_set_by_a_call: 7,
    answer_hangs: 5,
    answer_kills_the_kernel: 5,
    answer_exhausts_memory: 6,
    memorised_answers: 2,
    syntax_error: 1,
    untouched: 0,
}


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    root = tmp_path_factory.mktemp("fair") / "秋 [2] class"
    tiny = GradableClass(root, "c.Execute.timeout = 2\nc.ContainedExecute.memory_mb = 512")
    for student in SCORES:
        tiny.submit(student.__name__, student(tiny))

    path = tiny.submit("renamed [1] 张三", tiny.work(double="from mine import twice as double"))
    path.write_bytes(codecs.BOM_UTF8 + path.read_bytes())
    path.rename(path.with_name("ch01 (1).ipynb"))
    path.with_name("mine.py").write_text(HELPER, encoding="utf-8")

    path = tiny.submit("truncated")
    path.write_bytes(path.read_bytes()[:500])
    path = tiny.submit("two_notebooks")
    path.with_name("a.ipynb").write_bytes(path.read_bytes())
    path.rename(path.with_name("b.ipynb"))
    tiny.submit("bad_time").with_name("timestamp.txt").write_text("soon", encoding="utf-8")
    other = tiny.work()
    other.cells = other.cells[:2]
    tiny.submit("no_exercises", other)
    tiny.submit("too_long", add(tiny.work(), "setup", *["pass"] * 2001))
    with tiny.room.gradebook() as gradebook:
        for student in ["absent", *tiny.room.students_who_submitted(CHAPTER)]:
            gradebook.add_student(student)
    tiny.grade()
    return tiny


@pytest.mark.parametrize("student", SCORES, ids=lambda student: student.__name__)
def test_every_right_answer_earns_its_points(tiny, student):
    outcome = tiny.outcomes[student.__name__]
    assert (outcome.status, outcome.score) == ("graded", SCORES[student]), outcome
    assert float(tiny.rows()[student.__name__]["score"]) == SCORES[student]
    with tiny.room.gradebook() as gradebook:
        assert gradebook.find_student(student.__name__).score == SCORES[student]


def test_renamed_file_with_a_byte_order_mark_and_a_module_of_its_own(tiny):
    assert tiny.outcomes["renamed [1] 张三"].score == 7


@pytest.mark.parametrize(
    ("student", "status", "cause"),
    [
        ("truncated", "ungradable", "cut short"),
        ("two_notebooks", "ungradable", "a.ipynb, b.ipynb"),
        ("bad_time", "ungradable", "timestamp.txt"),
        ("no_exercises", "ungradable", "none of this chapter's exercises"),
        ("too_long", "ungradable", "2,000 cells"),
        ("absent", "missing", "Nothing was handed in"),
    ],
)
def test_no_grade_is_never_shown_as_zero(tiny, student, status, cause):
    row = tiny.rows()[student]
    assert (row["status"], row["score"]) == (status, "")
    assert cause in row["note"]


@pytest.mark.parametrize(
    ("student", "name", "kind", "words"),
    [
        ("answer_hangs", "total", "limit", "ran out of time"),
        ("answer_kills_the_kernel", "total", "error", "made the kernel stop"),
        ("answer_exhausts_memory", "double", "limit", "ran out of memory"),
        ("syntax_error", "total", "error", "SyntaxError"),
        ("syntax_error", "half", "wrong", "half of 3 is 1.5"),
        ("memorised_answers", "half", "wrong", "A hidden test failed"),
        ("untouched", "half", "not attempted", "not been attempted"),
        ("untouched", "double", "not attempted", "double"),
    ],
)
def test_a_lost_point_is_explained(tiny, student, name, kind, words):
    (verdict,) = (each.verdict for each in tiny.outcomes[student].exercises if each.name == name)
    assert verdict.kind == kind and words in verdict.message


def test_only_the_students_own_versions_count_as_defined_twice(tiny):
    assert tiny.outcomes["two_answers_in_one_cell"].note == ""
    assert "double is defined more than once" in tiny.outcomes["scratch_variables"].note


def test_a_restart_is_not_blamed_on_a_later_cell(tiny):
    assert tiny.outcomes["restarts_the_kernel"].note == ""


def test_a_flood_of_output_is_cut_short(tiny):
    assert tiny.path("autograded", "noisy").stat().st_size < 50_000
    assert "xxxx" in tiny.path("autograded", "noisy").read_text(encoding="utf-8")


def test_demos_are_not_run(tiny):
    assert cell(tiny.read("autograded", "helpers_everywhere"), "show").outputs == []


def test_nothing_of_a_hidden_test_reaches_the_student(tiny):
    outputs = [each.get("outputs") for each in tiny.read("autograded", "memorised_answers").cells]
    for text in (str(outputs), tiny.feedback("memorised_answers")):
        assert "hidden" in text
        assert SECRET not in text and str(2 * int(SECRET)) not in text


def test_another_questions_variable_earns_nothing():
    cells = [Cell("q1", "answer = 'A'"), Cell("q2", "answer = 'B'"), Cell("added-0", "x = 1")]
    try:
        assert not run_test("q1", "assert answer == 'B'", "en", {"answer": "A"}, cells).passed
    finally:
        history.submit(None)
