"""After any edits and runs, a check, `progress()`, the site and the grader give one verdict."""

import random
import re
import sys

import nbformat
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from nbformat.v4 import new_code_cell

from course_lib.cells import history
from course_lib.checks import notebook as checks
from course_tools.authoring.chapters import student_notebook
from course_tools.site.editor.session import Attempt
from course_tools.submission.cells import role
from course_tools.workspace.self_check import check_notebook

CHAPTER, NAMES = "00_start_here", ("spring_force", "standardise")
FORCE = "def spring_force(x, v, k, c):\n    return "
PULL = "def pull(x, k):\n    return -k * x\n"
ANSWERS = {
    "spring_force": [
        FORCE + "-k * x - c * v",
        FORCE + "-k * x + c * v",
        FORCE + "pull(x, k) - c * v",
        PULL + FORCE + "pull(x, k) - c * v",
        PULL.replace("pull", "tug") + FORCE + "pull(x, k) - c * v",
        FORCE + "(-k * x - c * v",
        FORCE.replace("force", "froce") + "-k * x - c * v",
        "# later",
    ],
    "standardise": [
        "def standardise(X):\n    return (X - X.mean(axis=AXIS)) / X.std(axis=AXIS)",
        "def standardise(X):\n    return (X - sum(X) / len(X)) / np.std(X, 0)",
        "AXIS = 0\ndef standardise(X):\n    return X - X.mean(axis=AXIS)",
    ],
}
ADDED = [
    *ANSWERS["spring_force"][:2],
    PULL,
    PULL.replace("-k", "k"),
    "AXIS = 0",
    "AXIS = 1",
    "sum = np = 0",
    "print(standardise(np.eye(2)))",
    "spring_force = 3",
]


class Editor:
    """JupyterLab as a kernel meets it: each run names its cell, and the cells deleted since."""

    def __init__(self, shell, capsys, path):
        self.shell, self.capsys, self.path = shell, capsys, path
        self.notebook, self.deleted, self.count = student_notebook(CHAPTER), [], 0
        shell.get_parent = lambda: {"metadata": {"deletedCells": self.deleted}}
        for cell in self.notebook.cells:
            if role(cell) in ("given", "answer"):
                self.run(cell)

    def run(self, cell):
        result = self.shell.run_cell(cell.source, cell_id=cell.id)
        self.deleted = []
        return result, self.capsys.readouterr().out

    def cell(self, name):
        return next(cell for cell in self.notebook.cells if cell.id == name)

    def write(self, name, source):
        self.cell(name).source = source
        return self.run(self.cell(name))

    def add(self, source, place=-1):
        self.count += 1
        self.notebook.cells.insert(place, new_code_cell("", id=f"mine-{self.count}"))
        return self.write(f"mine-{self.count}", source)

    def save(self):
        nbformat.write(self.notebook, self.path)

    def do_something(self, rng):
        added = [cell for cell in self.notebook.cells if cell.id.startswith("mine")]
        action = rng.choice(
            ["answer"] * 3 + ["add"] * 2 + ["edit", "rerun", "delete"] * bool(added)
        )
        if action == "answer":
            self.write(name := rng.choice(NAMES), rng.choice(ANSWERS[name]))
        elif action == "add":
            self.add(rng.choice(ADDED), rng.randrange(2, len(self.notebook.cells)))
        elif action == "edit":
            self.write(rng.choice(added).id, rng.choice(ADDED))
        elif action == "rerun":
            self.run(rng.choice(added))
        else:
            self.notebook.cells.remove(gone := rng.choice(added))
            self.deleted.append(gone.id)

    def check(self, name):
        return self.run(self.cell(f"{name}_test"))[1]

    def on_the_site(self, name):
        code = [c for c in self.notebook.cells if role(c) in ("given", "answer") and c.id != name]
        cells = [{"name": c.id, "source": c.source} for c in [*code, self.cell(name)]]
        job = {"cells": cells, "exercise": name}
        return Attempt(job).result(lambda *event: None)["kind"]

    def graded(self):
        self.save()
        return {each.name: each.verdict for each in check_notebook(self.path).exercises}


@pytest.fixture
def editor(monkeypatch, capsys, tmp_path):
    monkeypatch.setattr(checks, "_inline_tests", {})
    monkeypatch.setattr(history, "_watched", None)
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    monkeypatch.setenv("JPY_SESSION_NAME", str(path := tmp_path / f"{CHAPTER}.ipynb"))
    shell = InteractiveShell.instance(colors="nocolor")
    history.watch()
    yield Editor(shell, capsys, path)
    InteractiveShell.clear_instance()


@pytest.mark.parametrize(
    "seed", [*range(3), *(pytest.param(n, marks=pytest.mark.proof) for n in range(3, 25))]
)
def test_random_edits_and_runs(editor, seed):
    rng = random.Random(seed)
    for _ in range(rng.randrange(3, 15)):
        editor.do_something(rng)
        editor.check(rng.choice(NAMES))
    progress, graded = editor.run(editor.cell("progress"))[1], editor.graded()
    for name in NAMES:
        shown, passes = editor.check(name), graded[name].passed
        assert (f"✓ {name} passes" in shown) == passes, (shown, graded[name].message)
        assert (f"✓ {name}" in progress) == passes
        site = editor.on_the_site(name)
        assert site == "crashed" or (site == "passed") == passes


def test_a_check_of_an_earlier_release_reads_the_cells_too(editor):
    inline = "@course_lib.check\ndef spring_force_test(case):\n    case(1, 1, 1, 1, gives=-2)"
    editor.write("spring_force", ANSWERS["spring_force"][3])
    assert "✓" in editor.write("spring_force_test", inline)[1]
    editor.write("spring_force", ANSWERS["spring_force"][4])
    assert "NameError" in editor.check("spring_force")


def test_a_renamed_helper_fails_alike(editor):
    editor.write("spring_force", ANSWERS["spring_force"][3])
    editor.write("spring_force", ANSWERS["spring_force"][4])
    shown = " ".join(editor.check("spring_force").split())
    assert "NameError: name 'pull'" in shown and "kernel still remembers pull" in shown
    assert " ".join(editor.graded()["spring_force"].message.split()) in shown


@pytest.mark.parametrize(("own", "added", "place"), [(0, 1, "in"), (1, 0, "outside")])
def test_two_definitions_get_one_verdict_that_says_so(editor, own, added, place):
    editor.write("spring_force", ANSWERS["spring_force"][own])
    editor.add(ANSWERS["spring_force"][added])
    progress = editor.run(editor.cell("progress"))[1]
    for shown in (editor.check("spring_force"), progress, editor.graded()["spring_force"].message):
        assert re.match(f"✓ .*two definitions.* {place} its own exercise", " ".join(shown.split()))


def test_a_cell_that_was_emptied_counts_as_soon_as_it_is_saved(editor):
    editor.write("spring_force", ANSWERS["spring_force"][0])
    editor.cell("spring_force").source = ""
    assert editor.graded()["spring_force"].kind == "not attempted"
    assert "not been attempted" in editor.check("spring_force")


def test_run_all_goes_on_past_an_added_cell_that_calls_a_stub(editor):
    result, shown = editor.add("print(standardise(np.eye(2)))")
    assert result.success and "NotImplementedError" in shown
    assert not editor.add("raise KeyboardInterrupt")[0].success


def test_an_answer_that_asks_for_input_fails_alike_and_is_told_why(editor, monkeypatch):
    monkeypatch.setattr("builtins.input", lambda prompt: "1")
    asks = "ONE = int(input('?'))\ndef spring_force(x, v, k, c):\n    return -ONE * k * x - c * v"
    editor.write("spring_force", asks)
    for shown in (editor.check("spring_force"), editor.graded()["spring_force"].message):
        assert "✗" in shown and "Nobody can answer input()" in " ".join(shown.split())
    assert input("?") == "1"


def test_what_an_answer_displays_does_not_bury_the_verdict(editor):
    shows = "def spring_force(x, v, k, c):\n    display('again')\n    return -k * x - c * v"
    editor.write("spring_force", f"from IPython.display import display\n{shows}")
    with capture_output(stdout=False) as captured:
        assert "✓" in editor.check("spring_force")
    assert not any("again" in str(each.data) for each in captured.outputs)


PICKLING = {
    "at once": "with Pool(1) as pool:\n    ONE = pool.apply(pull, (-1, 1))\n"
    + FORCE
    + "-ONE * k * x - c * v",
    "in each call": FORCE + "pickle.loads(pickle.dumps(pull))(x, k) - c * v",
}


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("way", PICKLING)
def test_an_answer_that_pickles_its_helper_passes_alike_and_runs_in_a_demo(editor, way):
    imports = "import multiprocessing, pickle\nPool = multiprocessing.get_context('fork').Pool\n"
    editor.write("spring_force", imports + PULL + PICKLING[way])
    assert "✓" in editor.check("spring_force") and editor.graded()["spring_force"].passed
    demo = "@course_lib.demo('spring_force')\ndef shown():\n    print(spring_force(2, 0, 3, 0))"
    assert editor.add(demo)[1].strip() == "-6"
