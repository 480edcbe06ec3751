"""Nothing that a student wrote is lost, and nothing of the old course lingers."""

import copy
import random

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from course_tools.submission.stamps import add_stamps
from course_tools.workspace.update.merge import merge
from tests.files_only_class import LINES, marks, notebook
from tests.workspace.notebooks import cell, sources


@pytest.fixture
def course():
    chapter = notebook()
    setup = new_code_cell("import math", id="setup", metadata=marks("setup", locked=True))
    chapter.cells.insert(1, setup)
    chapter.cells += [
        new_code_cell("show(rate=1)", id="demo", metadata={"tags": ["demo"]}),
        new_markdown_cell("Why?", id="why_task"),
        new_markdown_cell("YOUR ANSWER HERE", id="why", metadata=marks("why", solution=True)),
    ]
    return chapter


@pytest.fixture
def own(course):
    return add_stamps(copy.deepcopy(course))


def updated(course, own):
    merged, _ = merge(course, own, LINES)
    assert len({each.id for each in merged.cells}) == len(merged.cells)
    nbformat.validate(merged)
    assert merge(course, merged, LINES)[0] == merged
    return merged


def remove(chapter, *names):
    chapter.cells = [each for each in chapter.cells if each.id not in names]


def test_answers_keep_their_outputs_and_pictures(course, own):
    cell(own, "loss").update(source="def loss(x): return 1", outputs=[new_output("stream")])
    cell(own, "why").update(source="![](attachment:a)", attachments={"a": {"image/png": "AAAA"}})
    cell(course, "loss_test").source = "assert loss(4) == 2"
    merged = updated(course, own)
    assert cell(merged, "loss") == cell(own, "loss") and cell(merged, "why") == cell(own, "why")
    assert cell(merged, "loss_test") == cell(course, "loss_test")
    assert len(merged.cells) == len(course.cells)


def test_an_edit_stays_in_place_until_the_course_changes_that_cell(course, own):
    cell(own, "demo").source = "show(rate=9)"
    own = updated(course, own)
    assert cell(own, "demo").source == "show(rate=9)"
    cell(course, "demo").source = "show(rate=1, steps=2)"
    note, theirs, ours = sources(updated(course, own))[-5:-2]
    assert "You had edited" in note and (theirs, ours) == ("show(rate=9)", "show(rate=1, steps=2)")


def test_an_import_added_to_a_locked_cell_still_runs(course, own):
    cell(own, "setup").source += "\nimport random"
    theirs, ours = updated(course, own).cells[2:4]
    assert theirs.cell_type == "code" and "random" in theirs.source and not theirs.metadata
    assert ours == cell(course, "setup")


def test_the_answer_to_a_dropped_exercise_is_kept_and_an_empty_one_goes(course, own):
    cell(own, "loss").source = "def loss(x): return 1"
    remove(course, *(name + end for name in ("loss", "slope") for end in ("_task", "", "_test")))
    note, answer = [s for s in sources(updated(course, own)) if s not in sources(course)]
    assert "no longer" in note and answer == "def loss(x): return 1"


def test_new_starting_code_replaces_the_old_or_is_shown_above_an_answer(course, own):
    cell(own, "loss").source = "def loss(x): return 1"
    for name in ("loss", "slope"):
        cell(course, name).source = f"def {name}(x, y): ..."
    merged = updated(course, own)
    assert cell(merged, "slope").source == "def slope(x, y): ..."
    above = merged.cells[merged.cells.index(cell(merged, "loss")) - 1]
    assert "def loss(x, y): ..." in above.source
    assert cell(merged, "loss").source == "def loss(x): return 1"


def test_a_helper_stays_above_its_answer_when_the_prose_moves(course, own):
    own.cells.insert(own.cells.index(cell(own, "loss")), new_code_cell("half = 0.5"))
    task = cell(course, "loss_task")
    remove(course, "loss_task")
    course.cells.append(task)
    texts = sources(updated(course, own))
    assert texts[texts.index("half = 0.5") + 1] == cell(course, "loss").source


def test_an_answer_still_has_what_the_old_setup_gave_it(course, own):
    cell(own, "setup").source = "import json\nimport math\ndef root(x): return math.sqrt(x)"
    add_stamps(own)
    cell(own, "loss").source = "def loss(x): return root(x)"
    cell(course, "setup").source = "import random"
    names = {}
    for each in updated(course, own).cells:
        if each.cell_type == "code" and not each.id.endswith(("_test", "demo")):
            exec(each.source, names)
    assert names["loss"](9) == 3 and "json" not in names


def test_a_scratch_cell_is_not_taken_for_the_answer_to_a_new_exercise(course, own):
    own.cells.insert(2, new_code_cell("print(1)"))
    new = new_code_cell("def area(r): ...", id="area", metadata=marks("area", solution=True))
    course.cells.insert(2, new)
    merged = updated(course, own)
    assert cell(merged, "area") == new and "print(1)" in sources(merged)


@pytest.mark.parametrize("seed", range(24))
def test_any_work_survives_any_revision(course, own, seed):
    rng = random.Random(seed)
    for n in range(8):
        chosen, place = rng.choice(own.cells), rng.randrange(len(own.cells))
        match rng.choice(["edit", "edit", "add", "copy", "delete", "retype"]):
            case "edit":
                chosen.source += f"\n# mine {n}"
            case "add":
                own.cells.insert(place, new_code_cell(f"# mine {n}"))
            case "copy":
                own.cells.insert(place, copy.deepcopy(chosen))
                own.cells[place].source += f"\n# mine {n}"
            case "delete":
                del own.cells[place]
            case "retype":
                own.cells[place] = new_markdown_cell(f"# mine {n}", id=own.cells[place].id)
    if seed % 3 == 0:  # as an editor that drops ids and metadata saves it
        for each in own.cells:
            del each["id"]
            each.metadata = {}
    for each in rng.sample(course.cells, 5):
        each.source += "\n# corrected"
    del course.cells[rng.randrange(len(course.cells))]
    course.cells.insert(rng.randrange(len(course.cells)), course.cells.pop())

    merged = updated(course, own)
    mine = [text for text in sources(own) if "# mine" in text]
    assert sorted(text for text in sources(merged) if "# mine" in text) == sorted(mine)
    ids = [each.id for each in course.cells]
    assert [each.id for each in merged.cells if each.id in ids] == ids
    for each in course.cells:
        is_answer = each.metadata.get("nbgrader", {}).get("solution")
        if "# corrected" in each.source and not is_answer:
            assert cell(merged, each.id).source == each.source
