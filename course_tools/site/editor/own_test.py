"""Check an answer by an instructor's own test. This runs in the browser.

Such a test may rest on anything above it, so all that is above it runs first, as in a notebook.
"""

import traceback
from contextlib import suppress
from numbers import Real
from typing import Any

import numpy as np

import course_lib
from course_lib.cells.running import run_cell, without_magics
from course_lib.cells.statements import parsed
from course_lib.checks import CheckFailed, Verdict
from course_lib.checks.judging.running import quietly
from course_lib.checks.judging.verdict import Failure
from course_lib.i18n import Text, _
from course_tools.site.editor import session


class OwnAttempt(session.Attempt):
    def __init__(self, job: dict[str, Any]) -> None:
        super().__init__(job)
        self.above, self.tests = job["above"], job["tests"]

    def extras(self) -> list[str]:
        texts = [*self.above, self.cell.source, *self.tests]
        statements = [each for text in texts for each in parsed(text).statements]
        is_derivation = any(".formula(" in test for test in self.tests)
        return list({*session.extras_for(statements), *["sympy"] * is_derivation})

    def namespace(self) -> dict[str, Any]:
        namespace = {"__name__": "__main__", "np": np, "course_lib": course_lib}
        for source in self.above:
            with suppress(Exception), quietly():  # An unfinished answer holds up only its users.
                run_cell(without_magics(source), namespace)
        return namespace

    def checked(self, namespace: dict[str, Any], *_shown: Any) -> dict[str, Any]:
        if not self.tests:
            return {"kind": "by_hand"}
        name = self.cell.id
        for test in self.tests:
            try:
                with quietly():
                    value = run_cell(without_magics(test), namespace, "test")
            except CheckFailed as failed:
                return session.shown(failed.verdict)
            except NotImplementedError:
                return {"kind": "not attempted", "title": _("It has not been attempted.")}
            except Exception as error:
                return session.shown(_failure(error).verdict(name))
            if isinstance(value, Real | np.bool_) and (not value or value != value):
                cause = Text("The test's last line gave {value}.", value=value)
                return session.shown(Failure(cause).verdict(name))
        title = _("✓ {name} passes the visible tests.").format(name=name)
        return session.shown(Verdict(name, True, title))


def _failure(error: Exception) -> Failure:
    frames = traceback.extract_tb(error.__traceback__)
    line = next((frame.line for frame in frames if frame.filename == "<cell test>"), "")
    detail = traceback.format_exception_only(error)[-1].strip()[:1000]
    return Failure(raised_at=line or "", error=detail)
