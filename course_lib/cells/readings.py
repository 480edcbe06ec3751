"""Pick from the cells just the statements that some names rest on, and run those afresh.

So nothing depends on what was run before, or in which order. Where several cells set a name,
there are several readings, and an answer is right if it is right under one of them.
"""

import builtins
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any, NamedTuple

from course_lib.cells.statements import Statement, parsed

MOST_READINGS = 8

Namespace = dict[str, Any]


class Cell(NamedTuple):
    id: str  # An answer cell's id is its exercise's name.
    source: str
    may_be_gone: bool = False  # Only JupyterLab says when a cell is deleted.

    @property
    def statements(self) -> list[Statement]:
        return parsed(self.source).statements

    def sets(self, name: str) -> bool:
        return name in parsed(self.source).names

    def has_stub_of(self, name: str) -> bool:
        setting = [each for each in self.statements if name in each.sets]
        return bool(setting) and all(each.is_stub for each in setting)


class Reading(NamedTuple):
    statements: tuple[Statement, ...]  # what a statement needs stands before it, where it can
    homes: dict[str, Cell]  # the cell that each name was taken from
    unset: list[str]  # names that are used, and that no cell sets

    def run(self, start: Namespace | None = None) -> tuple[Namespace, dict[str, BaseException]]:
        """Returns the names, and the error that kept each of the others from being set."""
        names = {"__name__": "__main__", **(start or {})}
        errors = _failures(self.statements, names)
        # Two cells may each need something of the other.
        early = [each for each, error in errors.items() if isinstance(error, NameError)]
        errors = {k: v for k, v in errors.items() if k not in early} | _failures(early, names)
        by_name = {name: error for each, error in errors.items() for name in each.sets}
        for name, home in self.homes.items():
            if syntax_error := parsed(home.source).error:
                by_name.setdefault(name, syntax_error)
        return names, {name: error for name, error in by_name.items() if name not in names}


class _Main:
    __spec__ = None


@contextmanager
def as_main(names: Namespace) -> Iterator[None]:
    """`pickle`, and so `multiprocessing`, looks a cell's functions up in `__main__`."""
    stand_in: Any = _Main()
    stand_in.__dict__ = names
    real, sys.modules["__main__"] = sys.modules["__main__"], stand_in
    try:
        yield
    finally:
        sys.modules["__main__"] = real


def _failures(statements: Iterable[Statement], names: Namespace) -> dict[Statement, BaseException]:
    errors: dict[Statement, BaseException] = {}
    for statement in statements:
        try:
            with as_main(names):
                statement.run(names)
        except (Exception, SystemExit) as error:
            errors[statement] = error
    return errors


class _Need(NamedTuple):
    name: str
    after: tuple[Cell, ...] = ()  # cells that change its value, and so cannot also be its source


class Cells:
    def __init__(self, cells: Sequence[Cell]) -> None:
        self.cells = [cell for cell in cells if not _is_demo_or_test(cell)]
        statements = [each for cell in self.cells for each in cell.statements]
        self._modules = {name for each in statements for name in each.imports}
        self.functions = {name for each in statements if each.is_definition for name in each.sets}
        self._star_imports = tuple(each for each in statements if "*" in each.sets)

    def with_id(self, name: str) -> Cell | None:
        return next((cell for cell in self.cells if cell.id == name), None)

    def versions(self, name: str) -> list[Cell]:
        """The cells that set the name, its own cell first. A stub counts only if it is alone."""
        cells = [cell for cell in self.cells if cell.sets(name)]
        if not (certain := [cell for cell in cells if not cell.may_be_gone]):
            return [] if self.with_id(name) else cells[-1:]
        certain.sort(key=lambda cell: (cell.id != name, _is_scratch(cell, name), cell.source))
        worked = {cell.source.strip(): cell for cell in certain[::-1] if not cell.has_stub_of(name)}
        return [cell for cell in certain if cell in worked.values()] or certain[:1]

    def readings(self, names: Iterable[str]) -> list[Reading]:
        """The likeliest first. There is always one, though it may leave a name unset."""
        needs = [_Need(name) for name in sorted(names)]
        return list(islice(self._readings(needs, {}), MOST_READINGS))

    def _readings(self, needs: list[_Need], chosen: dict[_Need, Cell | None]) -> Iterator[Reading]:
        chosen = dict(chosen)
        while needs:
            need, *needs = needs
            if need in chosen:
                continue
            first, *others = self._sources(need)
            if others:
                for cell in (first, *others):
                    more = self._needs_of(cell, need)
                    yield from self._readings([*needs, *more], chosen | {need: cell})
                return
            chosen[need] = first
            needs += self._needs_of(first, need)
        yield self._reading(chosen)

    def _sources(self, need: _Need) -> list[Cell | None]:
        """None stands for Python's own `sum`, say, which scratch work may have hidden."""
        setting = [cell for cell in self.versions(need.name) if cell not in need.after]
        changing = [
            cell
            for cell in self.cells
            if setting and not (cell.may_be_gone or cell.sets(need.name) or cell in need.after)
            if any(self._touches(each, need.name) for each in cell.statements)
        ]
        sources: list[Cell | None] = [*setting, *sorted(changing, key=lambda cell: cell.source)]
        if hasattr(builtins, need.name) or not setting:
            sources.insert(sum(not _is_scratch(cell, need.name) for cell in setting), None)
        return sources

    def _touches(self, statement: Statement, name: str) -> bool:
        is_stored_in = name in statement.stores_in
        is_passed = name in statement.passes and name not in self.functions
        return name in statement.sets or ((is_stored_in or is_passed) and name not in self._modules)

    def _taken(self, cell: Cell, name: str) -> list[Statement]:
        """What the cell does about the name, with all that this uses from the same cell."""
        names, count = {name}, 0
        while count < len(names):
            count = len(names)
            taken = [s for s in cell.statements if any(self._touches(s, n) for n in names)]
            names |= {used for each in taken for used in each.uses if cell.sets(used)}
        return taken

    def _needs_of(self, cell: Cell | None, need: _Need) -> list[_Need]:
        if cell is None:
            return []
        needs: list[_Need] = []
        known: set[str] = set()
        for statement in self._taken(cell, need.name):
            for name in sorted(statement.uses - known):
                if not cell.sets(name) and name != need.name:
                    needs.append(_Need(name))
                elif not statement.is_definition:  # as in `rate = rate / 2`
                    needs.append(_Need(name, (*need.after, cell)))
            known |= statement.sets
        return needs

    def _reading(self, chosen: dict[_Need, Cell | None]) -> Reading:
        taken: dict[Cell, set[Statement]] = defaultdict(set)
        needed: dict[Cell, list[Cell]] = defaultdict(list)
        for need, cell in chosen.items():
            if cell:
                taken[cell].update(self._taken(cell, need.name))
                needed[cell] += filter(None, map(chosen.get, self._needs_of(cell, need)))
        ordered: list[Statement] = []

        def add(cell: Cell) -> None:
            if some := taken.pop(cell, None):
                for other in needed[cell]:
                    add(other)
                ordered.extend(each for each in cell.statements if each in some)

        for cell in list(taken):
            add(cell)
        homes = {need.name: cell for need, cell in chosen.items() if cell and not need.after}
        unset = [n.name for n in chosen if n.name not in homes and not hasattr(builtins, n.name)]
        return Reading((*self._star_imports, *ordered), homes, unset)


def _is_scratch(cell: Cell, name: str) -> bool:
    return any(not (s.imports or s.is_definition) for s in cell.statements if name in s.sets)


def _is_demo_or_test(cell: Cell) -> bool:
    """Grading runs neither as the student left it, so no answer may rest on one."""
    is_answer = any(cell.id in each.sets and not each.is_decorated for each in cell.statements)
    return not is_answer and bool(re.search(r"^@course_lib\.(demo|check)", cell.source, re.M))
