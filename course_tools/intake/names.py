"""What a file's path says about who handed it in."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from course_tools.intake.files import File, Parts
from course_tools.intake.identify import Roster
from course_tools.platforms import name_reader
from course_tools.platforms.canvas import is_surely_canvas
from course_tools.platforms.claim import Claim

_NUMBER = re.compile(r"(?<![A-Za-z0-9])[A-Za-z]{0,2}\d{5,}[A-Za-z]?(?![A-Za-z0-9])")
_EXTENSION = re.compile(
    r"\.(ipynb\.json|ipynb\.txt|ipynb|zip|rar|7z|pdf|html|py|docx?)$", re.IGNORECASE
)
_COPY = re.compile(r"\s*[(（]\d{1,2}[)）]$|-Copy\d+$")
_COLLECTION = re.compile(r"submi|homework|assignment|download|作业", re.IGNORECASE)
_SEPARATORS = " _-+.,"


class Names:
    """Reads paths as platforms and people make them."""

    def __init__(self, files: Sequence[File], chapters: Collection[str], roster: Roster) -> None:
        self.chapters, self.roster = chapters, roster
        self.readings = name_reader({part for file in files for part in file.parts})
        self.wrapper = self._wrapper([self._path(f.parts) for f in files if not f.is_other])

    def claims(self, file: File) -> list[Claim]:
        """The claim that counts, then any that might contradict it."""
        path = self._path(file.parts)
        if path[: len(self.wrapper)] == self.wrapper and path != self.wrapper:
            path = path[len(self.wrapper) :]
        for depth, part in enumerate(path):
            if claim := self._platform(part, outermost=depth == 0):
                own = " / ".join(map(self._own_words, [claim.own_name, *path[depth + 1 :]]))
                download = file.parts[: file.parts.index(part)] if claim.kind == "moodle" else ()
                return [replace(claim, own_name=own, download=download)]
        claims = [self._personal(part, is_last=False) for part in path[:-1]]
        claims.append(self._personal(path[-1], is_last=True))
        known = [claim for claim in claims if self.roster.is_known(claim)]
        # A stranger's `20240099-李四.zip` is theirs, even if it holds a copy of a friend's file.
        if claims[0].kind == "id" and claims[0] not in known and path[0].lower().endswith(".zip"):
            return claims[:1]
        return known or claims[:1]

    def _path(self, parts: Parts) -> Parts:
        """Without the folders named after a chapter, which say nothing about the student."""
        return (*(p for p in parts[:-1] if _EXTENSION.sub("", p) not in self.chapters), parts[-1])

    def _wrapper(self, paths: list[Parts]) -> Parts:
        """The folders around the whole class, such as `submissions/`."""
        wrapper: Parts = ()
        while paths and all(len(path) > 1 and path[0] == paths[0][0] for path in paths):
            folder = paths[0][0]
            paths = [path[1:] for path in paths]
            claim = self._personal(folder, is_last=False)
            if self._platform(folder, outermost=True) or self.roster.is_known(claim):
                break
            if self._are_one_students(paths) and not _COLLECTION.search(folder):
                break
            wrapper += (folder,)
        return wrapper

    def _are_one_students(self, paths: list[Parts]) -> bool:
        """Whether a folder holds only chapters, or one notebook whose name is nobody's."""
        if any(len(path) > 1 or self._platform(path[0], outermost=True) for path in paths):
            return False
        claims = [self._personal(path[0], is_last=True) for path in paths]
        if any(claim.kind != "file" or self.roster.is_known(claim) for claim in claims):
            return False
        return len(claims) == 1 or not any(claim.name for claim in claims)

    def _platform(self, part: str, outermost: bool) -> Claim | None:
        readings = [
            claim
            for claim in self.readings(part)
            if claim.kind != "canvas" or self._is_canvas(claim, outermost)
        ]
        return max(readings, key=self.roster.support, default=None)

    def _is_canvas(self, claim: Claim, outermost: bool) -> bool:
        """Whether Canvas made the name, and not a person who likes underscores."""
        if f"{claim.upload}_{claim.own_name}".startswith(tuple(self.chapters)):
            return False
        # Canvas writes a name in lower case, without spaces.
        is_plain = claim.name == "".join(claim.name.lower().split())
        if is_surely_canvas(claim) and (is_plain or "_" not in claim.name):
            return True
        if not outermost or "_" in claim.name or claim.name.isdigit():
            return outermost and self.roster.support(claim) > 1
        is_personal = self.roster.is_known(self._personal(claim.part, is_last=True))
        return self.roster.support(claim) > 1 or not is_personal

    def _personal(self, part: str, is_last: bool) -> Claim:
        words = self._own_words(part)
        is_file = is_last and PurePosixPath(part).suffix.lower() not in (".zip", ".rar", ".7z")
        whole = Claim("file" if is_file else "folder", words)
        numbers = _NUMBER.findall(words)
        if len(numbers) != 1 or self.roster.is_called(words):
            return whole
        before, _, after = (text.strip(_SEPARATORS) for text in words.partition(numbers[0]))
        # Chaoxing may put the school and the class before `number-name`.
        name = after if after and before.count("-") > 1 else f"{before}_{after}".strip("_")
        numbered = Claim("id", name, numbers[0])
        # In `homework_20260301` the number is a date; beside a Chinese name it is a student id.
        if not before or not name.isascii() or self.roster.is_called(numbers[0]):
            return numbered
        return numbered if self.roster.is_known(whole) else whole

    def _own_words(self, part: str) -> str:
        """A name without its extension, its chapter and the ` (1)` of a second download."""
        words = _COPY.sub("", _EXTENSION.sub("", part))
        for chapter in self.chapters:
            words = words.replace(chapter, "")
        return words.strip(_SEPARATORS)
