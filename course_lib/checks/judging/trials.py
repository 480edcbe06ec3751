"""One result of an answer, set beside the expected one."""

from dataclasses import dataclass, field
from typing import Any

from course_lib.checks.judging import calls, values
from course_lib.checks.judging.verdict import Failure
from course_lib.i18n import Text, _


@dataclass
class Trial:
    call: calls.Call
    got: Any
    expected: Any
    mistakes: dict[str, Any] = field(default_factory=dict)
    hint: Text | None = None
    rtol: float = 1e-6
    atol: float = 1e-9
    what: str = ""  # names `got` where it is not the answer's result itself
    fault: Text | None = None  # a cause that the caller is already sure of

    @property
    def right(self) -> bool:
        sound = self.call.error is None and not (self.call.changed or self.fault)
        return sound and values.agree(self.got, self.expected, self.rtol, self.atol)

    def shows(self, mistake: str) -> bool:
        sign = self.mistakes[mistake]
        if isinstance(sign, type):
            return isinstance(self.call.error, sign)
        if self.call.error is not None:
            return False
        if callable(sign):
            try:
                return bool(sign(self.got))
            except Exception:  # a result that the sign cannot read does not show it
                return False
        return values.agree(self.got, values.from_literal(sign), self.rtol, self.atol)

    def failure(self, cause: Text | None, **rows: Any) -> Failure:
        label = f"{_(self.what)}: " if self.what else ""
        if self.expected is not ...:
            rows["expected"] = label + values.shown(self.expected)
        if self.call.error is None:
            rows["returned"] = label + values.shown(self.got)
        return self.call.failure(cause, **rows)
