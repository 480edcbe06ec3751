"""One call of an answer, and the faults that show without knowing the right result."""

import inspect
import io
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from itertools import islice
from typing import Any

from course_lib.checks.judging import stubs, student_code, values
from course_lib.checks.judging.verdict import Failure, summary
from course_lib.checks.judging.watching import TimeUp
from course_lib.i18n import Text

Answer = Callable[..., Any]
MOST_YIELDED = 100_000
MOST_ITEMS = 1_000_000  # in a result's lists, which would otherwise be copied without end
TOO_LARGE = Text("The result has over a million items. Does a list hold itself?")


class Printout(io.StringIO):
    """Keeps the start of what an answer prints, however much it prints."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, values.SHOWN_CHARACTERS - self.tell())])
        return len(text)


@dataclass
class Call:
    answer: Answer
    arguments: dict[str, Any]
    result: Any = None
    error: BaseException | None = None
    changed: str | None = None
    printed: str = ""
    formula: Any = None  # of a derivation, whose `result` is that formula's value

    def failure(self, cause: Text | None, **rows: Any) -> Failure:
        inputs = [values.labelled(k, values.shown(v)) for k, v in self.arguments.items()]
        if self.error is None:
            rows.setdefault("returned", values.shown(self.result))
        elif isinstance(self.error, TimeUp | MemoryError):
            rows.update(line=student_code.last_line(self.answer, self.error), kind="limit")
        else:
            rows.update(error=summary(self.error), kind="error")
        raised = type(self.error).__name__ if self.error else ""
        printed = self.printed.rstrip()
        return Failure(
            cause, "\n".join(inputs), printed=printed, raised=raised, exception=self.error, **rows
        )

    def plain_fault(self) -> Text | None:
        """A fault that outranks whatever the numbers say."""
        if self.changed:
            return Text(
                "Your function changes its argument {name}, which belongs to the caller. "
                "Operators such as -=, and writing into a slice or a view, work in place.",
                name=self.changed,
            )
        if self.error is None and self.result is None:
            return Text(
                "Your function returned None. Is a return statement missing? "
                "If not, see why the value that you return is None."
            )
        return None


def call(answer: Answer, arguments: tuple[Any, ...]) -> Call:
    """Call the answer on copies of the arguments, and note what became of them."""
    made = Call(answer, dict(zip(_parameter_names(answer, len(arguments)), arguments)))
    given = values.copied(arguments)
    printout = Printout()
    try:
        with redirect_stdout(printout), redirect_stderr(printout):
            result = answer(*given)
            if isinstance(result, Iterator):
                result = list(islice(result, MOST_YIELDED))
        if values.size(result, MOST_ITEMS, in_arrays=False) > MOST_ITEMS:
            raise made.failure(TOO_LARGE, returned="")
        made.result = values.copied(result)
    except (Exception, SystemExit, TimeUp) as error:
        made.error = error
        if stubs.is_stub(error):
            raise stubs.unwritten(answer, error) from None
    made.printed = printout.getvalue()
    for (name, before), after in zip(made.arguments.items(), given):
        if not values.unchanged(after, before):
            made.changed = name
    return made


def _parameter_names(answer: Answer, count: int) -> list[str]:
    try:
        signature = inspect.signature(answer)
    except ValueError:  # some of NumPy's own functions have none
        return [f"#{i + 1}" for i in range(count)]
    try:
        names = list(signature.bind(*range(count)).arguments)
    except TypeError:
        raise Failure(
            Text(
                "The check passes {count} argument(s), which your function does not accept. "
                "Keep its def line as it was given.",
                count=count,
            ),
            is_explained=True,
        ) from None
    return names if len(names) == count else [f"#{i + 1}" for i in range(count)]
