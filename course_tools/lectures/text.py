"""Read `lecture.md`: its slides and what each holds, and the lab sheet beside it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from markdown_it import MarkdownIt

from course_lib.i18n import LANGUAGES
from course_tools import layout
from course_tools.errors import CourseError

FILE, LAB_FILE = "lecture.md", "lab.md"
_LANGUAGE = re.compile(rf"<!-- lang: ({'|'.join(LANGUAGES)}) -->")
_COMMENT = re.compile(r"^<!--.*?-->", re.MULTILINE | re.DOTALL)
_HEADING = re.compile(r"(##?)(?:\s+|(?=[\u4e00-\u9fff])|$)(.*)")
# Read generously, since a note that is missed would be projected.
_NOTES = re.compile(
    r"[\s>*_]*(?:(?:speaker'?s? )?notes|讲稿|备注|note(?=[\s*_]*\())[\s*_]*"
    r"(?:[(（]\s*(\d+(?:\.\d+)?)?[^)）]*[)）])?[\s*_]*[:：][\s*_]*(.*)",
    re.IGNORECASE,
)
_VOTE = re.compile(r"(?:Vote|投票)\s*[:：]\s*(\w+)", re.ASCII)
_PICTURE = re.compile(r"(?<!`)!\[([^\]]*)\]\(<?((?:[^()]|\([^()]*\))+?)>?\)")
_PAUSES = (". . .", "...", "…")


@dataclass
class Slide:
    place: str  # its file and line, for a message
    title: str
    is_divider: bool  # The title slide, or the start of a part.
    parts: list[str] = field(default_factory=lambda: [""])  # Markdown, shown one after another
    pictures: list[tuple[str, str]] = field(default_factory=list)  # description and address
    vote: str = ""
    notes: str | None = None
    minutes: float = 0


@dataclass(frozen=True)
class Lecture:
    path: Path
    slides: list[Slide]
    lab_sheet: str


def course_lecture(chapter: str, lang: str) -> Path:
    return layout.chapter_file(chapter, FILE if lang == "en" else f"{lang}/{FILE}")


def language_line(lang: str) -> str:
    return f"<!-- lang: {lang} -->"


def language_of(path: Path) -> str | None:
    found = _LANGUAGE.search(_text(path))
    return found[1] if found else None


def read_lecture(path: Path) -> Lecture:
    slides: list[Slide] = []
    for number, line, is_code in _lines(_text(path)):
        bare = "" if is_code else line.rstrip()
        if heading := _HEADING.fullmatch(bare):
            slides.append(Slide(f"{path}, line {number}", heading[2] or "", heading[1] == "#"))
        elif slides:
            _add(slides[-1], line, bare)
        elif line.strip():
            raise CourseError(f"{path}, line {number}: begin each slide with a `## Heading`.")
    if not slides:
        raise CourseError(f"{path} holds no slide. Delete it to get the course's lecture again.")
    sheet = path.with_name(LAB_FILE)
    return Lecture(path, slides, _COMMENT.sub("", _text(sheet)) if sheet.exists() else "")


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise CourseError(f"{path} is not UTF-8. Save it again with that encoding.") from None


def _lines(markdown: str) -> Iterator[tuple[int, str, bool]]:
    """Each line's number and text, and whether it is fenced: there, `#` begins no slide."""
    markdown = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), markdown)
    fences = (token.map for token in MarkdownIt().parse(markdown) if token.type == "fence")
    fenced = {number for lines in fences if lines for number in range(*lines)}
    return ((i + 1, line, i in fenced) for i, line in enumerate(markdown.split("\n")))


def _add(slide: Slide, line: str, bare: str) -> None:
    if slide.notes is not None:
        slide.notes += f"\n{line}"
    elif notes := _NOTES.match(bare):
        slide.minutes, slide.notes = float(notes[1] or 0), notes[2]
    elif vote := _VOTE.fullmatch(bare):
        slide.vote = vote[1]
    elif pictures := _PICTURE.findall(bare):
        slide.pictures += pictures
        slide.parts[-1] += f"{_PICTURE.sub('', line)}\n"
    elif bare in _PAUSES:
        slide.parts.append("")
    else:
        slide.parts[-1] += f"{line}\n"
