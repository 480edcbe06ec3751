"""The commonest mistakes of a graded chapter, fit to be shown to the whole room."""

from dataclasses import dataclass

SHOWN = 3


@dataclass(frozen=True)
class Review:
    title: str
