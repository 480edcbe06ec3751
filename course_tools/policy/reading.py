"""Read `policy.toml`. Whatever is not understood stops the run, with its line."""

import re
import tomllib
from bisect import bisect_left
from collections.abc import Collection
from datetime import timedelta, timezone
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from course_tools.atomic import write_whole
from course_tools.classroom import paths, sheets
from course_tools.classroom.folder import Classroom
from course_tools.errors import CourseError
from course_tools.policy import rules, values
from course_tools.policy.rules import Policy
from course_tools.students.roster import read_students
from course_tools.submission.reading import mapping

MAX_BYTES = 10**6

_HEADINGS: dict[str, type[rules.Table]] = {
    "above the first heading": Policy,
    "under [late]": rules.LateRules,
    "under [chapters.CHAPTER]": rules.ChapterRules,
    "under [students.ID.CHAPTER]": rules.StudentRules,
    "under [parts.PART]": rules.PartRules,
}
_KEYS = {key for table in _HEADINGS.values() for key in table.model_fields}
# By the type of pydantic's error.
_EXPECTED = {
    "bool_type": "true or false, with no quotation marks",
    "multiple_of": "a whole number",
    "less_than_equal": "a number from 0 to 100",
    "missing": "given",
    **dict.fromkeys(
        ("list_type", "string_type", "too_short"), 'a list such as ["week-3", "week-5"]'
    ),
    "dict_type": "a heading, as in [{place}]",
    "model_type": "a heading, as in [{place}]",
}


class _Slip(Exception):
    def __init__(self, keys: list[str], problem: str) -> None:
        self.keys, self.problem = keys, problem


def write_template(class_dir: Path) -> None:
    if not (class_dir / paths.POLICY).exists():
        write_whole(
            class_dir / paths.POLICY, Path(__file__).with_name("template.toml").read_bytes()
        )


def read_policy(room: Classroom, check_students: bool = True, expected: str = "") -> Policy:
    """It is empty if there is no such file. `expected` names marks that are about to come in."""
    path = room.root / paths.POLICY
    if not path.exists():
        return Policy()
    lines, content = _open(path)
    try:
        known = {*room.chapters(), *paths.quizzes(room.root), *sheets.names(room), expected} - {""}
        _check_names(content, known, room, check_students)
        policy = _validated(content)
        _check_parts(policy, known)
        return policy
    except _Slip as slip:
        keys = slip.keys
        # tomllib keeps no positions, so find the shortest start of the file that has the key.
        line = bisect_left(range(len(lines)), True, key=lambda n: _has(lines[:n], keys))
        raise CourseError(f"{path}, line {line} ({'.'.join(keys)}): {slip.problem}") from None


def _validated(content: dict[str, Any]) -> Policy:
    try:
        zone = Policy(**{k: v for k, v in content.items() if k == "timezone"}).timezone
        policy = Policy.model_validate(content, context=zone)
        if "timezone" not in content:
            elsewhere = Policy.model_validate(content, context=timezone(timedelta(hours=1)))
            policy._lacks_zone = policy != elsewhere
        return policy
    except ValidationError as errors:
        error = errors.errors()[0]
    keys = [key for key in error["loc"] if isinstance(key, str)]
    if error["type"] == "extra_forbidden":
        raise _unknown("key", keys, _KEYS)
    expected = _EXPECTED.get(error["type"], "a number, 0 or more, with no quotation marks")
    expected = error.get("ctx", {}).get("error") or expected.format(place=".".join(keys))
    raise _Slip(
        keys[:-1] if error["type"] == "missing" else keys, f"{keys[-1]} must be {expected}."
    )


def _check_names(
    content: dict[str, Any], known: set[str], room: Classroom, check_students: bool
) -> None:
    by_student = mapping(content.get("students"))
    if check_students and by_student:
        students = {student.id for student in read_students(room.root)}
        students |= {student for student, _ in paths.slots(room.root, paths.SUBMITTED)}
        for student in by_student:
            if student not in students:
                raise _unknown("student", ["students", student], students)
    named = [["chapters", chapter] for chapter in mapping(content.get("chapters"))]
    named += [["students", s, chapter] for s, own in by_student.items() for chapter in mapping(own)]
    lists = [mapping(part).get("items") for part in mapping(content.get("parts")).values()]
    for keys in named:
        if keys[-1] not in known and not any(isinstance(i, list) and keys[-1] in i for i in lists):
            raise _unknown("chapter", keys, known)


def _check_parts(policy: Policy, known: set[str]) -> None:
    """An item may be an exam that is still to come, but not a misspelling of what exists."""
    if not policy.parts:
        return
    if policy.drop_lowest:
        raise _Slip(["drop_lowest"], "With [parts], drop_lowest belongs under each part.")
    for name, part in policy.parts.items():
        for item in part.items:
            if policy.items.count(item) > 1:
                raise _Slip(["parts", name, "items"], f"{item!r} is listed twice.")
            if item not in known and (like := values.misspelt(item, known - {*policy.items})):
                problem = f"There is no {item!r}. Did you mean {like!r}?"
                raise _Slip(["parts", name, "items"], problem)
    if abs((total := sum(part.share for part in policy.parts.values())) - 100) > 1e-6:
        raise _Slip(["parts", name, "share"], f"The shares add up to {total:g}, and not to 100.")


def _unknown(kind: str, keys: list[str], names: Collection[str]) -> _Slip:
    name = keys[-1]
    if homes := [home for home, table in _HEADINGS.items() if name in table.model_fields]:
        return _Slip(keys, f"{name} belongs {' or '.join(homes)}.")
    advice = [f"There is no {kind} {name!r}."]
    if like := (values.misspelt if kind == "chapter" else values.nearest)(name, names):
        advice.append(f"Did you mean {like!r}?")
    if kind == "student" and like and like.startswith(f"{name}."):
        advice.append(f'An id with a dot needs quotation marks: [students."{like}".CHAPTER].')
    elif kind == "student":
        advice.append("`nncourse roster` adds students who have handed in nothing yet.")
    elif kind == "chapter" and not like:
        advice.append("If it is a quiz or an exam still to come, list it under [parts] first.")
    return _Slip(keys, " ".join(advice))


def _open(path: Path) -> tuple[list[str], dict[str, Any]]:
    if path.stat().st_size > MAX_BYTES:
        raise CourseError(f"{path} is larger than the limit of {MAX_BYTES // 10**6} MB.")
    try:
        text = path.read_text(encoding="utf-8-sig")
        return text.split("\n"), tomllib.loads(text)
    except UnicodeError:
        raise CourseError(f"{path} is not saved as UTF-8. Save it so, and try again.") from None
    except RecursionError:
        raise CourseError(f"{path} has brackets nested too deeply.") from None
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        lines = text.split("\n")
        number = int(place[1]) if place else len(lines)
        raise CourseError(
            f"{path}, line {number} is not valid TOML: {error}.\n    {lines[number - 1]}\n"
            'Write a time as 2027-03-01T23:59:00, text and ids in straight "quotes", a number '
            "with no unit, and each heading once."
        ) from None


def _has(lines: list[str], keys: list[str]) -> bool:
    try:
        content = tomllib.loads("\n".join(lines))
        for key in keys:
            content = content[key]
    except KeyError:
        return False
    except tomllib.TOMLDecodeError:  # cut within a value of several lines
        return _has(lines[:-1], keys)
    return True
