"""Whose a file says it is. The roster decides which student that means."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal


@dataclass(frozen=True)
class Claim:
    kind: Literal["canvas", "moodle", "brightspace", "blackboard", "id", "folder", "file"]
    name: str = ""
    number: str = ""  # the platform's number or user name for the sender, or a student id
    part: str = ""  # the part of the path that a platform named
    own_name: str = ""  # what the sender called the file, within such a part or below it
    file_name: str = ""  # the same, within such a part, and letter for letter
    download: tuple[str, ...] = ()  # Moodle numbers its participants afresh for each assignment
    anonymous: bool = False
    late: bool = False
    time: datetime | None = None  # without a zone, it is by the class's clock
    upload: int = 0  # Canvas's number for the file, which grows with each upload
    instead: str = ""  # "A link" or "Text", where the platform says that it is no file

    @property
    def platform(self) -> str:
        return self.kind if self.part else ""
