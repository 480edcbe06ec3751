"""Seeded terms, played through the real commands against a model that shares no code with them."""

import shutil
import tempfile
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import cycle
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)
from sqlalchemy.orm import Session

from tests.holds.term import BLANK, CHAPTERS, LISTED, NAMES, PENALTY, USERS, Term, without_kernels
from tests.samples import one_in

FAR = 10**5  # Dates are days of March 2020, and this one is centuries ahead.
CHAPTER, STUDENT = st.sampled_from(CHAPTERS), st.sampled_from(list(NAMES))
WORK = st.tuples(st.booleans(), st.sampled_from([BLANK, "One.", "Two."]), st.sampled_from([1, 0]))
KILL = st.none() | st.integers(0, 30)


@dataclass(frozen=True)
class Work:
    is_right: bool
    essay: str
    is_late: bool
    file: str
    day: int | None = None  # as the instructor gave it for this version


class Model:
    """None is a mark that may not be sent."""

    def __init__(self):
        self.listed, self.taken, self.essays, self.timed = set(LISTED), {}, {}, {}
        self.due, self.extended, self.excused = dict.fromkeys(CHAPTERS, 5), {}, set()

    def due_for(self, student, chapter):
        return max(self.due[chapter], self.extended.get((student, chapter), 0))

    def points(self, student, chapter):
        key, senders = (student, chapter), {s for s, c in self.taken if c == chapter}
        if key in self.excused:
            return "EX"
        if student not in self.listed or self.due_for(*key) == FAR:
            return None
        if not (work := self.taken.get(key)):
            return 0 if senders and senders <= self.listed else None
        judged = self.essays.get(key, {})
        essay = judged.get(work.essay, 0 if work.essay == BLANK and not judged else None)
        if essay is None or not (earned := 2 * work.is_right + essay):
            return essay
        if work.day is None:
            return None if work.is_late or key in self.timed else earned
        return max(earned - max(work.day - self.due_for(*key), 0), 0)

    def cell(self, student, column):
        if column != "term":
            return self.points(student, column)
        due = [self.points(student, c) for c in CHAPTERS if self.due_for(student, c) != FAR]
        counted = [points for points in due if points != "EX"]
        return None if None in counted or not counted else Fraction(10 * sum(counted), len(counted))


class Killed(BaseException):
    pass


class PlayedTerm(RuleBasedStateMachine):
    seen = Counter()

    def __init__(self):
        super().__init__()
        self.term, self.model = Term(Path(tempfile.mkdtemp())), Model()
        self.uploads, self.platform, self.by_hand, self.exported = {}, {}, set(), {}
        self.turns, self.columns = cycle([True, False]), cycle([*CHAPTERS, "term"])
        self.write_policy()

    def teardown(self):
        shutil.rmtree(self.term.folder)

    def id(self, student):
        (found,) = {student, f"{student}_{USERS[student]}"} & self.ids()
        return found

    def ids(self):
        return {*LISTED, *(path.name for path in self.term.root.glob("submitted/*"))}

    def write_policy(self):
        def date(day):
            return "2999-01-01" if day == FAR else f"2020-03-{day:02}"

        model = self.model
        lines = [f"chapters.{c}.due = {date(day)}" for c, day in model.due.items()]
        lines += [f"students.{s}.{c}.due = {date(day)}" for (s, c), day in model.extended.items()]
        lines += [
            f"students.{s}.{c}.handed_in = {date(day)}" for (s, c), day in model.timed.items()
        ]
        lines += [f"students.{s}.{c}.excused = true" for s, c in model.excused]
        self.term.policy(PENALTY, *lines, base='timezone = "Asia/Shanghai"')

    def killed(self, writes, *command):
        """Stop the command at one of its writes, to a file or to the gradebook."""
        left = iter(range(writes))

        def fatal(write):
            def unless_killed(*arguments):
                if next(left, None) is None:
                    self.seen["kills"] += 1
                    raise Killed
                return write(*arguments)

            return unless_killed

        with (
            mock.patch.object(Path, "replace", fatal(Path.replace)),
            mock.patch.object(Session, "commit", fatal(Session.commit)),
            suppress(Killed),
        ):
            self.term.run(*command)

    @initialize(works=st.lists(WORK, min_size=4, max_size=4))
    def begin(self, works):
        for chapter, own in zip(CHAPTERS, (works[:2], works[2:])):
            self.hand_in(chapter, dict(zip(LISTED, own)), None)

    @rule(chapter=CHAPTER, works=st.dictionaries(STUDENT, WORK, min_size=1, max_size=2), kill=KILL)
    def hand_in(self, chapter, works, kill):
        for student, (is_right, essay, is_late) in works.items():
            self.uploads[student, chapter] = Work(
                is_right, essay, is_late, self.term.canvas(student, is_late)
            )
        new = {key: work for key, work in self.uploads.items() if key[1] == chapter}
        download = self.term.download(
            {
                w.file: self.term.work(chapter, "2 * x" if w.is_right else "x", w.essay)
                for w in new.values()
            }
        )
        if kill is not None:
            self.killed(kill, "grade", "--from", download)
        self.term.run("grade", "--from", download)
        for key, work in new.items():
            old = self.model.taken.get(key)
            if old and (old.is_right, old.essay) == (work.is_right, work.essay):
                is_late = work.is_late and (old.is_late or old.file == work.file)
                work = replace(old, is_late=is_late, file=work.file)
                self.uploads[key] = replace(self.uploads[key], is_late=is_late)
            self.model.taken[key] = work

    @rule(score=st.integers(0, 8), chapter=CHAPTER)
    def mark(self, score, chapter):
        for (student, its), work in self.model.taken.items():
            if its == chapter and self.model.points(student, chapter) is None:
                self.term.mark(self.id(student), score, chapter=chapter)
                self.model.essays.setdefault((student, chapter), {})[work.essay] = score

    @rule(day=st.integers(4, 9))
    def give_times(self, day):
        for key, work in self.model.taken.items():
            if key[0] in LISTED and work.is_late and self.model.timed.get(key) != day:
                self.model.timed[key], self.model.taken[key] = day, replace(work, day=day)
        self.write_policy()
        self.term.run("grade")

    @rule(chapter=CHAPTER, essay=st.sampled_from(["One.", "Two.", "Three."]))
    def change_what_was_judged(self, chapter, essay):
        """Marks and times are given first, so that there is something to go stale."""
        self.mark(5, chapter)
        self.give_times(6)
        taken = self.model.taken.items()
        works = {s: (w.is_right, essay, w.is_late) for (s, c), w in taken if c == chapter}
        self.hand_in(chapter, works, None)
        if essay != "Three.":
            self.mark(4, chapter)
        self.export_and_upload([chapter], None)

    @rule(
        chapter=CHAPTER,
        day=st.sampled_from([3, 5, 7, FAR]),
        student=st.sampled_from([None, *LISTED]),
    )
    def move_a_date(self, chapter, day, student):
        if not student:
            self.model.due[chapter] = day
        elif self.model.extended.pop((student, chapter), None) is None:
            self.model.extended[student, chapter] = day
        self.write_policy()

    @rule(chapter=CHAPTER)
    def move_the_class_past_its_extensions(self, chapter):
        self.model.extended |= {(student, chapter): 3 for student in LISTED}
        self.model.due[chapter] = 5
        self.mark(6, chapter)
        self.give_times(7)
        self.export_and_upload([chapter], None)

    @rule(chapter=CHAPTER, student=st.sampled_from(LISTED))
    def excuse_or_withdraw(self, chapter, student):
        self.model.excused ^= {(student, chapter)}
        self.write_policy()

    @rule(kill=st.integers(0, 3))
    def enrol_the_newcomer(self, kill):
        if any(student == "dee" for student, _ in self.model.taken):
            self.killed(kill, "roster", self.term.sheet())
            self.term.run("roster", self.term.sheet())
            self.model.listed.add("dee")

    @rule(chapter=CHAPTER, student=STUDENT)
    def mark_on_the_platform(self, chapter, student):
        self.platform[student, chapter] = "9.75"
        self.by_hand.add((student, chapter))

    @invariant()
    def every_other_step_is_exported(self):
        if next(self.turns):
            self.export_and_upload([next(self.columns)], None)

    @rule(columns=st.lists(st.sampled_from([*CHAPTERS, "term"]), min_size=1, max_size=2), kill=KILL)
    def export_and_upload(self, columns, kill):
        sheet = self.term.sheet(self.platform)
        done = self.exported.setdefault(sheet.read_bytes(), set())
        for column in columns:
            options = [column, "--zero-missing", *(["--column", "Total"] * (column == "term"))]
            if kill is not None:
                self.killed(kill, "export", sheet, *options)
            rows = self.term.export(sheet, *options)
            done.add(column)
        for student, row in zip(NAMES, rows[2:]):
            for column, cell in zip((*CHAPTERS, "term"), row[4:]):
                key, mark = (student, column), self.model.cell(student, column)
                if column not in done or mark is None or key in self.by_hand:
                    assert cell == self.platform.get(key, ""), (key, self.term.said)
                    self.seen["held" if mark is None else "others'"] += column in done
                else:
                    assert cell == (mark if mark == "EX" else f"{float(mark):g}"), (
                        key,
                        self.term.said,
                    )
                    self.seen[
                        "changed" if self.platform.get(key) not in ("", None, cell) else "sent"
                    ] += 1
                self.platform[key] = cell


@pytest.mark.parametrize(
    "terms", [3, pytest.param(len(one_in(4, range(40))), marks=pytest.mark.proof)]
)
def test_each_exported_cell_is_the_models_mark_or_untouched(terms):
    seeded = settings(
        max_examples=terms,
        stateful_step_count=24,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate],
    )
    PlayedTerm.seen.clear()
    with without_kernels():
        run_state_machine_as_test(PlayedTerm, settings=seeded)
    print(PlayedTerm.seen)
    assert all(PlayedTerm.seen[kind] for kind in ("sent", "changed", "held", "others'", "kills"))
