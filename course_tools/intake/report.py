"""What became of each file."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

Fate = Literal[
    "taken", "replaced", "unchanged", "beside", "skipped", "doubled", "ambiguous", "unreadable"
]


@dataclass(frozen=True)
class Entry:
    file: str
    fate: Fate
    cause: str = ""
    student: str = ""
    chapter: str = ""
    is_notable: bool = False  # not taken, in favour of what is in submitted/


@dataclass
class IntakeReport:
    entries: list[Entry] = field(default_factory=list)
    new_students: list[str] = field(default_factory=list)
    clock: str = ""  # the zone in which times without one were read

    @property
    def problems(self) -> list[Entry]:
        """The files that need the instructor."""
        return [e for e in self.entries if e.fate in ("doubled", "ambiguous", "unreadable")]

    def lines(self) -> list[str]:
        """Plain text for the terminal. File names may hold brackets: print it without markup."""
        counts = Counter(entry.fate for entry in self.entries)
        lines = ["Files: " + ", ".join(f"{n} {fate}" for fate, n in counts.most_common()) + "."]
        if self.new_students:
            lines.append(f"Added to the roster: {', '.join(self.new_students)}.")
        if self.clock:
            lines.append(
                f"Times in names were read as {self.clock}; `timezone` in policy.toml sets this."
            )
        named = self.problems + [entry for entry in self.entries if entry.is_notable]
        lines += [f"{e.fate.capitalize()}: {e.file}: {e.cause}" for e in named]
        return [*lines, "intake.csv in the class folder lists every file."]
