"""One chapter: the course's current cells, with all that the student wrote in an older copy."""

import copy
import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from course_lib.i18n import Text
from course_tools.submission.cells import grade_id, is_placeholder, role
from course_tools.submission.definitions import defines, signatures
from course_tools.submission.matching import answer_among, match
from course_tools.submission.migrate import current_code
from course_tools.submission.stamps import add_stamps, edition, handed_out, stamp
from course_tools.workspace.update.leftovers import still_needed

_LOCKS = ("nbgrader", "editable", "deletable")
_VALID_ID = re.compile(r"[\w-]{1,64}", re.ASCII)


@dataclass
class Changes:
    revised: int = 0
    new: int = 0
    removed: int = 0
    answers: int = 0
    own_cells: int = 0
    remarks: list[Text] = field(default_factory=list)


def merge(course: NotebookNode, own: NotebookNode, chapter: str) -> tuple[NotebookNode, Changes]:
    merger = _Merger(course, own, chapter)
    notebook = add_stamps(copy.deepcopy(course))
    notebook.cells = merger.cells()
    notebook.metadata.update({k: v for k, v in own.metadata.items() if k != "nncourse"})
    notebook.nbformat_minor = max(notebook.nbformat_minor, 5)
    return notebook, merger.changes


class _Merger:
    def __init__(self, course: NotebookNode, own: NotebookNode, chapter: str) -> None:
        self.course: list[NotebookNode] = copy.deepcopy(course.cells)
        self.theirs: list[NotebookNode] = copy.deepcopy(own.cells)
        self.given = handed_out(own, chapter)
        for cell in self.theirs:
            if cell.cell_type == "code" and stamp(cell) not in self.given:
                cell.source = current_code(cell.source)
        self.lang, self.old_lang = edition(course), edition(own)
        self.places = self._places()
        self.changes = Changes(new=len(self.course) - len(self.places))

    def cells(self) -> list[NotebookNode]:
        current = {stamp(cell) for cell in self.course}
        above: dict[int, list[NotebookNode]] = defaultdict(list)
        below: dict[int, list[NotebookNode]] = defaultdict(list)
        self._keep_leftovers(below)
        anchor = last_code = -1
        for n, cell in enumerate(self.theirs):
            if n in self.places:
                anchor = self.places[n]
                above[anchor] = self._take(cell, self.course[anchor])
            elif stamp(cell) in self.given - current:
                self.changes.removed += 1
            else:
                slot = anchor
                if cell.cell_type == "code":
                    slot = last_code = self._slot_for_code(n, anchor, last_code)
                below[slot] += self._own(cell)
        cells = below[-1]
        for index, cell in enumerate(self.course):
            cells += [*above[index], cell, *below[index]]
        _give_ids(cells, self.course)
        return cells

    def _keep_leftovers(self, below: dict[int, list[NotebookNode]]) -> None:
        code = [cell for cell in self.theirs if cell.cell_type == "code"]
        written = [cell.source for cell in code if stamp(cell) not in self.given]
        old = [
            current_code(c.source) for c in code if stamp(c) in self.given and role(c) == "given"
        ]
        current = [cell.source for cell in self.course if cell.cell_type == "code"]
        if needed := still_needed(old, [*current, *written], "\n".join(written)):
            setup = next(i for i, cell in enumerate(self.course) if cell.cell_type == "code")
            note = Text("Your code uses names that the chapter no longer defines. They are kept.")
            below[setup] += [self._note(note), _unlocked(new_code_cell("\n".join(needed)))]

    def _places(self) -> dict[int, int]:
        """Which of their cells stands for each of the course's. Further copies stay their own."""
        copies = defaultdict(list)
        for n, index in enumerate(match(self.course, self.theirs)):
            if index is not None and self._may_be(self.theirs[n], self.course[index]):
                copies[index].append(n)
        return {self._chosen(found, self.course[i]): i for i, found in copies.items()}

    def _chosen(self, copies: list[int], ours: NotebookNode) -> int:
        written = {n: self.theirs[n] for n in copies if stamp(self.theirs[n]) not in self.given}
        if written and role(ours) == "answer":
            return answer_among(written, ours)
        return max(copies, key=lambda n: self.theirs[n].get("id") == ours.get("id"))

    def _may_be(self, cell: NotebookNode, ours: NotebookNode) -> bool:
        """A cell that merely stands where a new exercise has come is no answer to it."""
        if role(ours) != "answer" or stamp(ours) in self.given | {stamp(cell)}:
            return True
        name = grade_id(ours) or ""
        return name in (grade_id(cell), cell.get("id")) or defines(cell.source, name)

    def _take(self, cell: NotebookNode, ours: NotebookNode) -> list[NotebookNode]:
        """Put their work into the course's cell. Returns what is to stand above it."""
        name = grade_id(ours) or ours.get("id", "")
        is_revised = stamp(ours) not in self.given
        if stamp(cell) == stamp(ours):
            _copy_work(cell, ours)
        elif stamp(cell) in self.given or not cell.source.strip():
            self.changes.revised += 1
        elif role(ours) == "answer" or is_placeholder(ours):
            self.changes.answers += 1
            is_news = (
                is_revised and role(ours) == "answer" and not self._is_only_translated(cell, ours)
            )
            notes = [self._new_start(name, ours)] if is_news else []
            _copy_work(cell, ours)
            return notes
        elif is_revised or grade_id(ours) or cell.cell_type != ours.cell_type:
            self.changes.revised += 1
            return self._set_aside(cell, name)
        else:
            self.changes.own_cells += 1
            _copy_work(cell, ours)
        return []

    def _is_only_translated(self, answer: NotebookNode, stub: NotebookNode) -> bool:
        """The stub's words may be in another language now, so only its functions are compared."""
        is_english = self.lang == self.old_lang == "en"
        return not is_english and signatures(stub.source) <= signatures(answer.source)

    def _new_start(self, name: str, ours: NotebookNode) -> NotebookNode:
        note = self._note(
            Text("The starting code of `{name}` has changed. Compare your answer.", name=name)
        )
        note.source += f"\n\n````python\n{ours.source}\n````"
        return note

    def _set_aside(self, cell: NotebookNode, name: str) -> list[NotebookNode]:
        """Above the course's cell, so that their imports still run and our definitions win."""
        self.changes.own_cells += 1
        cell.source = cell.source.replace(
            f'use_language("{self.old_lang}")', f'use_language("{self.lang}")'
        )
        remark = Text("You had edited `{name}`. Your version is above the course's.", name=name)
        return [self._note(remark), _unlocked(cell)]

    def _own(self, cell: NotebookNode) -> list[NotebookNode]:
        self.changes.own_cells += bool(cell.source.strip())
        name = grade_id(cell)
        if name is None or name in map(grade_id, self.course):
            return [cell]
        remark = Text("`{name}` is no longer in the chapter. What you wrote is kept.", name=name)
        return [self._note(remark), _unlocked(cell)]

    def _note(self, remark: Text) -> NotebookNode:
        """Say it in the report, and in the notebook, where it is needed later."""
        self.changes.remarks.append(remark)
        note = new_markdown_cell(f"> {remark.in_language(self.lang)}")
        del note["id"]
        return note

    def _slot_for_code(self, n: int, anchor: int, last_code: int) -> int:
        """Wherever the prose has gone, code runs between the same graded cells, in its order."""
        graded = {m: i for m, i in sorted(self.places.items()) if grade_id(self.course[i])}
        first = next((i for m, i in reversed(graded.items()) if m < n), -1)
        stop = next((i for m, i in graded.items() if m > n), len(self.course))
        if stop < first:  # The exercises themselves have changed places.
            return anchor
        return min(max(anchor, first, last_code if last_code < stop else -1), stop - 1)


def _copy_work(cell: NotebookNode, ours: NotebookNode) -> None:
    ours.source = cell.source
    ours.metadata = NotebookNode(cell.metadata | ours.metadata)
    if cell.cell_type == ours.cell_type:
        ours.update(
            {k: cell[k] for k in ("outputs", "execution_count", "attachments") if k in cell}
        )


def _unlocked(cell: NotebookNode) -> NotebookNode:
    """The cell as one of the student's own, which no clue ties to a cell of the course."""
    cell.pop("id", None)
    for key in (*_LOCKS, "id"):
        cell.metadata.pop(key, None)
    return cell


def _give_ids(cells: list[NotebookNode], course: list[NotebookNode]) -> None:
    taken = {str(cell.get("id")) for cell in cells}
    unused = (name for n in count(1) if (name := f"own-{n}") not in taken)
    owners: dict[str, NotebookNode] = {}
    for cell in [*course, *cells]:
        label = cell.get("id")
        is_valid = isinstance(label, str) and _VALID_ID.fullmatch(label)
        if not is_valid or owners.setdefault(cell.id, cell) is not cell:
            cell.id = next(unused)
