"""What a check concludes, and how a failure is laid out for the student."""

import re
import textwrap
import unicodedata
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal, NamedTuple

from course_lib.i18n import Text, _

Kind = Literal["passed", "not attempted", "wrong", "error", "limit"]

NOT_ATTEMPTED = Text("It has not been attempted.")
CARET = Text("In Python a power is written **, not ^.")

_LOOKALIKES = str.maketrans("“”‘’。、【】《》−–—×÷", "\"\"''.,[]<>---*/")


class Row(NamedTuple):
    kind: str  # such as "cause" or "printed", in any language
    label: str
    text: str
    is_code: bool = False

    def __str__(self) -> str:
        if "\n" not in self.text:
            return f"  {self.label}: {self.text}" if self.label else f"  {self.text}"
        return "\n      ".join([f"  {self.label}:", *self.text.splitlines()])


@dataclass(frozen=True)
class Verdict:
    name: str
    passed: bool
    title: str
    cause: str | None = None  # in English, whatever the language of the message
    hidden: bool = False  # the visible cases passed and a hidden one did not
    latex: str | None = None  # a derivation, typeset
    kind: Kind = "passed"
    raised: str = ""  # the name of the exception that the answer raised
    advice: str = ""  # for a student at the keyboard, and not for a grader's feedback
    # For a class report:
    is_diagnosed: bool = False  # `cause` names the fault, and not just a place to look at
    causes: tuple[tuple[str, str], ...] = ()  # the parts of `cause`, in English and Chinese
    needs: str = ""  # an earlier answer, blank or wrong, that this one calls
    inputs: str = ""  # of the visible case that failed
    expected: str = ""
    returned: str = ""
    results: str = ""  # alike for answers that return the same on the visible cases
    rows: tuple[Row, ...] = ()  # what the student is told, below the title

    @property
    def message(self) -> str:
        return "\n".join([self.title, *map(str, self.rows)])

    def with_note(self, note: object, kind: str = "note") -> "Verdict":
        return replace(self, rows=(*self.rows, Row(kind, "", str(note))))

    @classmethod
    def from_json(cls, kept: Mapping[str, Any]) -> "Verdict":
        known = {name: kept[name] for name in kept.keys() & cls.__dataclass_fields__.keys()}
        known["rows"] = tuple(Row(*row) for row in known.get("rows", ()))
        known["causes"] = tuple(map(tuple, known.get("causes", ())))
        return cls(**known)

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {k: list(map(list, getattr(self, k))) for k in ("rows", "causes")}


class CheckFailed(AssertionError):
    def __init__(self, verdict: Verdict) -> None:
        super().__init__(f"{verdict.message}\n  {verdict.advice}".rstrip())
        self.verdict = verdict

    def _render_traceback_(self) -> list[str]:
        # IPython shows these lines in place of a traceback.
        return wrapped(str(self)).splitlines()


@dataclass
class Failure(BaseException):
    """Ends a test. Not an Exception, so that no `except Exception` in an answer swallows it."""

    cause: Text | None = None
    inputs: str = ""
    expected: str = ""
    returned: str = ""
    error: str = ""
    line: str = ""
    printed: str = ""
    hint: Text | None = None
    kind: Kind = "wrong"
    raised: str = ""
    also: list[Text] = field(default_factory=list)  # further causes
    raised_at: str = ""  # the line of the error, where `line` marks another place to mend
    operands: str = ""
    difference: Text | None = None
    is_explained: bool = False  # The cause is the mistake itself, and not its symptom.
    needs: str = ""
    results: str = ""
    exception: BaseException | None = None  # that the answer raised, for the diagnosis to read

    @property
    def causes(self) -> list[Text]:
        return [self.cause, *self.also] if self.cause else self.also

    def verdict(self, name: str, hidden: bool = False, latex: str | None = None) -> Verdict:
        if hidden:
            title = _("✗ {name} passes the visible cases, but not the hidden ones.")
        else:
            title = _("✗ {name} does not pass yet.")
        rows = self._rows_of_hidden() if hidden else self._rows()
        causes = tuple((each.in_language("en"), each.in_language("zh")) for each in self.causes)
        english = " ".join(cause for cause, _chinese in causes) or None
        shown = Failure() if hidden else self
        return Verdict(
            name, False, title.format(name=name), english, hidden, latex, self.kind, self.raised,
            is_diagnosed=self.cause is not None, needs=self.needs, inputs=shown.inputs,
            expected=shown.expected, returned=shown.returned, results=shown.results,
            rows=tuple(row for row in rows if row.text), causes=() if hidden else causes,
        )  # fmt: skip

    def _rows(self) -> list[Row]:
        causes = [text for text in map(str, self.causes) if text != self.expected]
        is_requirement = str(self.cause) == self.expected
        return [
            Row("required", _("Required"), self.expected if is_requirement else ""),
            *(Row("cause", _("Likely cause"), text) for text in causes[:1]),
            *(Row("cause", _("Also"), text) for text in causes[1:]),
            Row("line", _("Your line"), self.line, is_code=True),
            Row("failing line", _("Line that fails"), self.raised_at, is_code=True),
            Row("operands", _("In it"), self.operands, is_code=True),
            Row("error", _("Error"), self.error, is_code=True),
            Row("difference", _("Difference"), str(self.difference or "")),
            Row("hint", _("Hint"), str(self.hint or "")),
            Row("input", _("Input"), self.inputs, is_code=True),
            Row("expected", _("Expected"), "" if is_requirement else self.expected, is_code=True),
            Row("returned", _("Returned"), self.returned, is_code=True),
            Row("printed", _("You printed"), self.printed, is_code=True),
        ]

    def _rows_of_hidden(self) -> list[Row]:
        """Any other cause may quote a case's shapes or values, or how far off the result is."""
        advice = _("The hidden cases try other sizes and values. Read the task once more.")
        return [
            Row("cause", _("Likely cause"), str(self.cause) if self.kind == "limit" else ""),
            Row("line", _("Your line"), self.line, is_code=True),
            Row("error", _("Error"), self.raised if self.kind == "error" else "", is_code=True),
            Row("hint", _("Hint"), advice),
        ]


def summary(error: BaseException) -> str:
    detail = error.msg if isinstance(error, SyntaxError) else error
    return f"{type(error).__name__}: {detail}"[:300] + about_a_lookalike(error)


def about_a_lookalike(error: BaseException) -> str:
    """Python calls `（` an invalid character, and to a beginner it looks like any bracket."""
    found = isinstance(error, SyntaxError) and re.match(r"invalid character '(.)'", str(error.msg))
    if not found:
        return ""
    plain = unicodedata.normalize("NFKC", found[1].translate(_LOOKALIKES))
    if not plain.isascii() or plain.isalnum():
        return ""
    advice = _(
        "That sign comes from a Chinese input method or pasted text. In its place, type {plain}"
    )
    return "\n" + advice.format(plain=plain)


def wrapped(text: str) -> str:
    """JupyterLab breaks a long line in the middle of a word, which suits only Chinese and code."""
    wrapper = textwrap.TextWrapper(88, subsequent_indent="    ", break_long_words=False)
    return "\n".join(
        line if re.search("^    |[\u4e00-\u9fff]", line) else wrapper.fill(line)
        for line in text.splitlines()
    )
