"""Explain an exception: the operation that failed, what it was given, and the usual slip."""

import ast
import re
import sys
from contextlib import suppress
from difflib import get_close_matches
from types import FrameType
from typing import Any

import numpy as np

from course_lib.checks.diagnosis.fence import Fence, Refused
from course_lib.checks.diagnosis.surroundings import Surroundings
from course_lib.checks.diagnosis.torch_slips import NO_GRAD, torch_slip
from course_lib.checks.diagnosis.usual_slips import USUAL_SLIPS, misfit
from course_lib.checks.judging import student_code, tensors, values, watching
from course_lib.checks.judging.verdict import Failure
from course_lib.i18n import Text, _

_STEPS = 10_000  # for one operand


def explained(failure: Failure, answer: Any) -> Failure:
    """The failure of an answer that raised, with a cause and the operation that failed."""
    if failure.exception is None:
        return failure
    # Looking at an object of the student's own class runs their code, which may raise in turn.
    if failure.kind == "error":
        failure.line = student_code.last_line(answer, failure.exception)
        with suppress(Exception):
            if operation := _operation(answer, failure.exception):
                failure.line, failure.operands = operation
    failure.cause = failure.cause or cause(answer, failure.exception)
    return failure


def cause(answer: Any, error: BaseException) -> Text:
    with suppress(Exception):
        if found := _particular_cause(answer, error):
            return found
    return Text("Your code raised {error}.", error=type(error).__name__)


def _particular_cause(answer: Any, error: BaseException) -> Text | None:
    frames = student_code.frames(answer, error)
    if isinstance(error, watching.TimeUp):
        return Text("The check ran out of time. Does every loop come to an end?")
    if slip := torch_slip(error):
        return slip
    if not frames and isinstance(error, NameError):
        return Text("The fault is in the test, which must import every name it uses but np.")
    if not frames:
        return Text("What your answer returned is not of the form that the task asks for.")
    if isinstance(error, NameError | AttributeError) and (
        message := _misnamed(error, frames[-1][0])
    ):
        return message
    node, operands = _failing(answer, error)
    situation = f"{type(error).__name__}: {error}"
    if any(text.endswith(".grad") and value is None for text, value in operands.items()):
        return NO_GRAD
    if isinstance(error, ValueError) and _slices_to_minus_zero(answer, error):
        return Text(
            "A slice in that line ends at minus a number that is 0 here. Since -0 is 0, the "
            "slice is empty, and does not run to the end."
        )
    if node and (message := misfit(node, list(operands.values()), situation)):
        return message
    for pattern, usual in USUAL_SLIPS.items():
        if re.search(pattern, situation):
            return usual
    return None


def _operation(answer: Any, error: BaseException) -> tuple[str, str] | None:
    """The student's line with the failing operation marked, and what that was given."""
    node, operands = _failing(answer, error)
    if node is None:
        return None
    filename = student_code.frames(answer, error)[-1][1].filename
    descriptions = [_described(text, value) for text, value in operands.items()]
    return student_code.underlined(filename, node), "\n".join(filter(None, descriptions))


def _misnamed(error: Any, frame: FrameType) -> Text | None:
    name, owner = error.name, getattr(error, "obj", None)
    if isinstance(error, UnboundLocalError):
        return Text(
            "That variable has no value yet. Is it set only in another branch, in a loop that "
            "did not run, or further down?"
        )
    if isinstance(error, NameError):
        message = Text("Your code uses a name that is not defined at that point.")
        is_on_the_site = sys.platform == "emscripten"  # where the set-up needs no running
        if name in ("np", "sp", "torch", "nn", "course_lib") and not is_on_the_site:
            return Text("The set-up cell has not been run. Choose Run ▸ Run All Cells.")
        is_derivation = any(hasattr(value, "free_symbols") for value in frame.f_locals.values())
        prefix = "sp" if is_derivation else "np"
        if name and len(name) > 1 and hasattr(frame.f_globals.get(prefix), name):
            return Text("{message} Did you mean {name}?", message=message, name=prefix + "." + name)
        if name and len(name) > 1 and all(letter in frame.f_locals for letter in name):
            return Text("{message} A product needs its *.", message=message)
        if is_derivation:
            given = ", ".join(frame.f_code.co_varnames[: frame.f_code.co_argcount])
            message = Text(
                "{message} The formula may hold only {given}.", message=message, given=given
            )
        known = [*frame.f_locals, *frame.f_globals]
    elif owner is None or isinstance(owner, list | tuple) or name == "append":
        return None
    else:
        kind = getattr(owner, "__name__", type(owner).__name__)
        message = Text("{kind} has nothing called {name}.", kind=kind, name=name)
        known = dir(owner)
    spellings = {each.lower(): each for each in known if not each.startswith("_") and each != name}
    for nearest in get_close_matches(str(name).lower(), spellings, 1, cutoff=0.8):
        return Text("{message} Did you mean {name}?", message=message, name=spellings[nearest])
    return message


def _slices_to_minus_zero(answer: Any, error: BaseException) -> bool:
    if not re.search(r"[(,] ?0[,)]", str(error)):  # no shape in the message is empty
        return False
    frame, place = student_code.frames(answer, error)[-1]
    ends: list[ast.expr] = [
        node.upper
        for node in ast.walk(student_code.cell_tree(frame.f_code))
        if isinstance(node, ast.Slice) and node.lineno == place.lineno
        if isinstance(node.upper, ast.UnaryOp) and isinstance(node.upper.op, ast.USub)
    ]
    return any(np.array_equal(end, 0) for end in _evaluated(ends, frame, answer).values())


def _failing(answer: Any, error: BaseException) -> tuple[Any, dict[str, Any]]:
    """The node that raised, and the values of its operands by their text."""
    for frame, place in student_code.frames(answer, error)[-1:]:
        end = place.end_lineno, place.end_colno
        nodes = [
            node
            for node in ast.walk(student_code.cell_tree(frame.f_code))
            if isinstance(node, ast.expr | ast.stmt)
            if (node.end_lineno, node.end_col_offset) == end
            if (node.lineno, node.col_offset) == (place.lineno, place.colno)
        ]
        if nodes:
            return nodes[-1], _evaluated(_operands(nodes[-1], frame), frame, answer)
    return None, {}


def _operands(node: ast.AST, frame: FrameType) -> list[ast.expr]:
    match node:
        case ast.BinOp(left, _, right) | ast.AugAssign(left, _, right):
            return [left, right]
        case ast.Compare(left, _, others):
            return [left, *others]
        case ast.Call(ast.Attribute(owner) | owner, arguments):
            return [owner, *arguments]
        case ast.Subscript(whole, index):
            return [whole, *(index.elts if isinstance(index, ast.Tuple) else [index])]
        case ast.Attribute(value) | ast.UnaryOp(_, value) | ast.If(value) | ast.For(_, value):
            return [value]
        case ast.Tuple():  # the target of an assignment
            for other in ast.walk(student_code.cell_tree(frame.f_code)):
                if isinstance(other, ast.Assign) and other.lineno == node.lineno:
                    return [other.value]
    return []


def _evaluated(operands: list[ast.expr], frame: FrameType, answer: Any) -> dict[str, Any]:
    """Work the operands out again, inside the fence, since one may be a call."""
    names = student_code.used_by(answer) | dict(frame.f_locals)
    surroundings, found = Surroundings(names, frame.f_globals), {}
    for operand in operands:
        with suppress(Exception, Refused):
            text = ast.unparse(operand)
            if re.fullmatch(r"[\w.]+", text):  # Reading X or x.grad does no work.
                found[text] = eval(text, dict(names))
            else:
                code = surroundings.rewriter.expression(operand)
                found[text] = eval(code, surroundings.scope(Fence(_STEPS), {}))
    return found


def _described(text: str, value: Any) -> str:
    if tensors.is_tensor(value):
        message = _("{operand} is a tensor of shape {shape} and type {kind}")
        return message.format(operand=text, shape=tuple(value.shape), kind=value.dtype)
    if isinstance(value, np.ndarray) and value.ndim and value.dtype.kind in "iu":
        message = _("{operand} is an array of integers, of shape {shape}")
    elif getattr(value, "shape", ()) and not hasattr(value, "__name__"):
        message = _("{operand} has shape {shape}")
    elif isinstance(value, list | tuple | dict | set):
        message = _("{operand} is a Python {kind} of length {length}")
    elif hasattr(value, "free_symbols") and not isinstance(value, type):
        message = _("{operand} is a SymPy expression")
    elif hasattr(value, "__name__") or text == repr(value):
        return ""
    elif value is None or values.as_numbers(value) is not None:
        message = _("{operand} is {value}, of type {kind}")
    else:
        message = _("{operand} is of type {kind}")
    length = len(value) if isinstance(value, list | tuple | dict | set) else 0
    shape, kind = getattr(value, "shape", ()), type(value).__name__
    return message.format(
        operand=text, shape=shape, kind=kind, length=length, value=values.shown(value)
    )
