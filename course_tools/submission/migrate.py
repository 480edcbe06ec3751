"""Rewrite a notebook's code from the `course_lib` of formats 1 and 2 to today's.

It works on the text, since a cell may hold a magic or a syntax error. Current code stays as it is.
"""

import copy
import re
from collections import defaultdict

from nbformat import NotebookNode

_MODELS = ("convnet", "elman", "graph", "nets", "playground", "spring", "training")
# Applied in this order, so that a name can move twice.
_MOVED = {
    **{f"course_lib.{name}": f"course_lib.models.{name}" for name in _MODELS},
    **{f"course_lib.{name}": f"course_lib.figures.{name}" for name in ("explorer", "plots")},
    "course_lib.deep": "course_lib.models.training",
    "course_lib.models.training.pre_activations": "course_lib.models.nets.pre_activations",
}
_GONE = "course_lib.models.stand_ins"

_FROM_IMPORT = re.compile(
    r"(?P<lead>^[ \t]*|; *|(?<=\ufeff))from[ \t]+(?P<module>course_lib[\w.]*)[ \t]+import[ \t]*"
    r"(?P<names>\([^()]*\)|(?:\\\n|[\w, \t*])*[\w*])(?P<end>(?:\r?\n)?)",
    re.MULTILINE,
)
_DOTTED_NAME = re.compile(
    r"(?P<keyword>\b(?:from|import)[ \t]+)?(?<![\w.])"
    r"(?P<name>course_lib(?:\.\w+)+|(?:deep|training)\.pre_activations\b)"
)
_OPENING = re.compile(r"\s*%%.*\n|(?s:.*)from __future__ import .*\n|")  # which must stay first
_QUICK_CALL = re.compile(r"\b(?:stand_ins\.)?quick\(((?:\s*(\w+)=\2,?)+)\s*\)")
_QUICK_ALLOWED = re.compile(r'(case\.allow\(library=\[[^\]]*?)(?:"quick", |(?:, )?"quick")')
# Chapter 14 compared PyTorch's attention with a stand-in. Chapter 9's engine takes its place.
_STAND_IN_ATTENTION = """\
    Z = stand_ins.STAND_INS["attention"][0](*inputs, mask)
    ours = stand_ins.STAND_INS["attention_backward"][0](dZ, *inputs, mask)
"""
_ENGINE_ATTENTION = """\
    Q, K_T, V = map(engine.leaf, "QKV", [inputs[0], inputs[1].swapaxes(1, 2), inputs[2]])
    powers = mask * engine.record("exp", np.exp, lambda g, S: g * np.exp(S), Q @ K_T / 3**0.5)
    mixed = powers @ V / (powers @ np.ones((5, 1)))
    Z, slopes = mixed.value, engine.gradients_of((mixed * dZ).total())
    ours = slopes[Q], slopes[K_T].swapaxes(1, 2), slopes[V]
"""
_IN_DEMOS = {
    _STAND_IN_ATTENTION: _ENGINE_ATTENTION,
    "figures.stepper(signals, bp_step)": 'course_lib.lab("by_hand", yours=["bp_step"])',
    "figures.playground_explorer()": 'course_lib.lab("playground", yours=["mlp_forward"])',
}


def migrated(notebook: NotebookNode) -> NotebookNode:
    """A copy, which shares its outputs with the original."""
    current = copy.copy(notebook)
    current.cells = [copy.copy(cell) for cell in notebook.cells]
    for cell in current.cells:
        if cell.cell_type == "code":
            cell.source = current_code(cell.source)
    return current


def current_module(code: bytes) -> bytes:
    """Of a `.py` file. Each byte that is not rewritten stays, whatever the encoding."""
    return current_code(code.decode(errors="surrogateescape")).encode(errors="surrogateescape")


def current_code(source: str) -> str:
    if "@course_lib.demo" in source or "stand_ins." in source:  # Elsewhere `quick` is not ours.
        source = _QUICK_CALL.sub(_timed, source)
        for old, new in _IN_DEMOS.items():
            source = source.replace(old, new)
    source = _QUICK_ALLOWED.sub(r"\1", source)
    return _with_moved_names(_FROM_IMPORT.sub(_current_import, source))


def _timed(call: re.Match[str]) -> str:
    answers = re.findall(r"=(\w+)", call[1])
    return f"map(course_lib.timed, [{', '.join(answers)}])"


def _moved(name: str) -> str:
    for old, new in _MOVED.items():
        if f"{name}.".startswith(f"{old}."):
            name = new + name.removeprefix(old)
    return name


def _current_import(statement: re.Match[str]) -> str:
    """`from course_lib import Array, deep` becomes one statement for each module."""
    by_module, has_moved = defaultdict(list), False
    for entry in re.findall(r"(\w+|\*)(?:\s+as\s+(\w+))?", re.sub("#.*", "", statement["names"])):
        old, known_as = f"{statement['module']}.{entry[0]}", entry[1] or entry[0]
        new = _moved(old)
        module, _, name = new.rpartition(".")
        is_gone = f"{old}.".startswith(f"{_GONE}.")
        has_moved |= is_gone or new != old
        if not is_gone:
            by_module[module].append(name if name == known_as else f"{name} as {known_as}")
    if not has_moved:
        return statement[0]
    lead, end = statement["lead"], statement["end"]
    lines = [f"from {module} import {', '.join(names)}" for module, names in by_module.items()]
    if not lines:
        return "" if end and not lead else f"{lead}pass{end}"
    return lead + (lead if ";" in lead else f"\n{lead}").join(lines) + end


def _with_moved_names(source: str) -> str:
    """`import course_lib` alone once gave `course_lib.nets`. Now its module needs an import."""
    imports = set()

    def rename(found: re.Match[str]) -> str:
        old = found["name"]
        new = _moved(old if old.startswith("course_lib.") else f"course_lib.{old}")
        if new != old and not found["keyword"]:
            imports.add(f"import {'.'.join(new.split('.')[:3])}\n")
        return (found["keyword"] or "") + new

    source = _DOTTED_NAME.sub(rename, source)
    return _OPENING.sub(lambda opening: opening[0] + "".join(sorted(imports)), source, count=1)
