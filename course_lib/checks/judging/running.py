"""Run a test on an answer."""

import builtins
import sys
from collections.abc import Callable, Iterator
from contextlib import (
    AbstractContextManager,
    contextmanager,
    nullcontext,
    redirect_stderr,
    redirect_stdout,
)
from dataclasses import replace

from course_lib.checks.judging import calls, stubs, watching
from course_lib.checks.judging.cases import Cases, WrongResults
from course_lib.checks.judging.isolation import standard_settings, without_notebook_variables
from course_lib.checks.judging.verdict import Failure
from course_lib.i18n import Text, _

Test = Callable[[Cases], None]


def answer_name(test: Test) -> str:
    return test.__name__.removesuffix("_test")


@contextmanager
def quietly() -> Iterator[None]:
    printout = calls.Printout()
    ask, builtins.input = builtins.input, no_input
    try:
        with standard_settings(), redirect_stdout(printout), redirect_stderr(printout), _unshown():
            yield
    finally:
        builtins.input = ask


def no_input(prompt: object = "") -> str:
    raise EOFError(_("Nobody can answer input() during grading. Write the value in the code."))


def _unshown() -> AbstractContextManager[object]:
    """An answer's figure would be shown once for each case, and bury the verdict."""
    if not sys.modules.get("IPython"):
        return nullcontext()
    from IPython.utils.capture import capture_output

    return capture_output(stdout=False, stderr=False)


def attempt(
    test: Test, cases: Cases, time_limit: AbstractContextManager[None]
) -> Failure | WrongResults | None:
    """Run the test, and return what ended it early."""
    if not callable(cases.answer):
        cause = Text(
            "There is no function called {name}. Run the code that defines it, "
            "and do not use that name for anything else.",
            name=answer_name(test),
        )
        return Failure(cause, kind="error", raised="NameError", is_explained=True)
    try:
        try:
            with time_limit:
                without_notebook_variables(test)(cases)
        except Failure:
            cases.settle()  # Wrong results came first, and may be why the test could not go on.
            raise
        except (Exception, SystemExit, watching.TimeUp) as error:
            # The test itself used something of the student's: a method, or an odd result.
            cases.settle()
            if stubs.is_stub(error):
                return stubs.unwritten(cases.answer, error)
            return replace(cases.last, error=error).failure(None)
        cases.is_through = True
        cases.settle()
    except (Failure, WrongResults) as ending:
        return ending
    return None
