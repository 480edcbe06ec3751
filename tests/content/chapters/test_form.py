"""Every chapter has the same form."""

import ast
import json
import re
import subprocess
import sys

from course_lib.checks.judging.exercises import RECORDS, named
from course_lib.i18n import Text
from course_tools import layout
from course_tools.authoring.chapters import is_demo, map_entry, source_notebook, written_notebook
from tests import harness


def test_chapter_has_its_parts(chapter):
    cells = {cell.id: cell for cell in source_notebook(chapter).cells}
    assert list(cells)[:2] == ["title", "setup"]
    assert list(cells)[-4:] == ["questions", "summary", "reading", "progress"]
    assert map_entry(chapter)["blurb"].endswith("?")
    assert cells["questions"].source.count("<details>") in (2, 3)
    assert 'course_lib.use_language("en")' in cells["setup"].source


def test_each_answer_stands_between_its_task_and_its_test(chapter, exercises):
    ids = [cell.id for cell in source_notebook(chapter).cells]
    for name in exercises:
        place = ids.index(name)
        assert ids[place - 1 : place + 2] == [f"{name}_task", name, f"{name}_test"]


def test_demos_and_tests_are_one_decorated_function(chapter):
    for cell in harness.code_cells(written_notebook(chapter)):
        if is_demo(cell) or cell.metadata.nbgrader.grade:
            (function,) = ast.parse(cell.source).body
            decorator = "course_lib.demo(" if is_demo(cell) else "course_lib.check"
            assert ast.unparse(function.decorator_list[0]).startswith(decorator), cell.id
            assert function.name == cell.id


def test_demos_name_the_answers_that_they_use(chapter, exercises):
    for cell in filter(is_demo, written_notebook(chapter).cells):
        (function,) = ast.parse(cell.source).body
        named = {argument.value for argument in function.decorator_list[0].args}
        used = {node.id for node in ast.walk(function) if isinstance(node, ast.Name)}
        assert used & exercises.keys() <= named <= exercises.keys(), cell.id


def test_student_notebook_holds_no_answer_or_hidden_test(chapter, exercises):
    from course_tools.submission.reading import read_notebook

    cells = {c.id: c.source for c in read_notebook(layout.NOTEBOOKS / f"{chapter}.ipynb").cells}
    records = [json.loads(path.read_bytes()) for path in (RECORDS / chapter).glob("[!_]*.json")]
    everything = "\n".join([*cells.values(), *(record["test"] for record in records)])
    assert not re.search(r"### (BEGIN|END)|case\.hidden\(", everything)
    for exercise in exercises.values():
        assert "raise NotImplementedError()" in cells[exercise.name]
        assert cells[f"{exercise.name}_test"] == f'course_lib.check("{exercise.name}")'
        for answer in re.findall(r"BEGIN SOLUTION\n(.*?)### END", exercise.source, re.DOTALL):
            assert answer.strip() not in everything, exercise.name


def test_each_exercise_has_hints_that_print_no_line_of_its_answer(exercises):
    for name, exercise in exercises.items():
        hints = named(name).hints
        assert len(hints) in (2, 3), name
        said = "".join(" ".join(hints + [Text(h).in_language("zh") for h in hints]).split())
        answer = re.findall(r"BEGIN SOLUTION\n(.*?)### END", exercise.source, re.DOTALL)
        for line in "".join(answer).splitlines():
            code = "".join(line.replace("return ", "").split())
            assert len(code) < 6 or code not in said, (name, line)


def test_chapter_holds_no_pasted_results(exercises):
    for name, exercise in exercises.items():
        cells = written_notebook(named(name).chapter).cells
        written = next(cell.source for cell in cells if cell.id == f"{name}_test")
        assert not re.findall(r"\d\.\d{7,}", written), exercise.name


def test_setup_leaves_plotting_and_grading_libraries_unloaded(chapter):
    setup = source_notebook(chapter).cells[1].source
    heavy = "{'matplotlib', 'ipywidgets', 'nbgrader', 'course_tools'}"
    script = f"{setup}\nimport sys\nprint(sorted({heavy} & sys.modules.keys()))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
