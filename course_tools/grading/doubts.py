"""Every reason to hold a mark, each with the one step that settles it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

from nbgrader.api import SubmittedAssignment

from course_tools.classroom import paths
from course_tools.classroom.history import Collection, History, Judgement, now
from course_tools.classroom.receipts import Receipt
from course_tools.grading.judgements import described
from course_tools.marks.holds import not_due
from course_tools.marks.outcomes import Hold, Outcome
from course_tools.messages import Message
from course_tools.policy.lateness import Deadline
from course_tools.policy.values import in_utc
from course_tools.students.index import Index
from course_tools.students.roster import Student

_MARK_IT = Message("Enter a score in the formgrader.")
_TAKE_IN = Message("Take in the notebook that counts, from a folder named with the student's id.")
_WIDEST_OFFSET = timedelta(hours=14)  # of any time zone


@dataclass(frozen=True)
class Case:
    """All that is known of one student's chapter."""

    student: Student
    outcome: Outcome
    submission: SubmittedAssignment | None
    receipt: Receipt
    history: History

    @property
    def collected(self) -> datetime:
        """When this student's own work was last seen to be their latest."""
        if self.receipt.file or self.outcome.status == "missing":
            return self.receipt.seen_until
        return self.history.arrival.graded or datetime.min


@dataclass(frozen=True)
class Doubts:
    """Of one chapter."""

    deadline: Deadline
    collection: Collection
    failed_by_source: Mapping[str, str]  # by test, or by "" if the source cannot be run
    listed: Index  # the class list
    newcomers: Mapping[str, Receipt]  # who handed in, and are not on the class list
    owners: Mapping[str, str]  # of the files that lie under another student, by that student

    def about(self, case: Case) -> tuple[Hold, ...]:
        if case.outcome.status == "excused":
            return ()
        holds = [*self._who(case), *self._when(case)]
        if case.outcome.status == "ungradable":
            step = Message("{take_in} A blank one gives 0.", take_in=_TAKE_IN)
            if case.history.file or case.receipt.file or not case.receipt.problem:
                step = Message(
                    "Repair the notebook in {folder}/, or take in the right one.",
                    folder=paths.SUBMITTED,
                )
            holds.insert(0, Hold(Message("Ungradable: {note}", note=case.outcome.note), step))
        elif case.outcome.status != "missing":
            holds += [*self._tests(case), *_answers(case.outcome), *self._lateness(case)]
        return tuple(holds)

    def _who(self, case: Case) -> Iterator[Hold]:
        student, receipt = case.student, case.receipt
        is_missing = case.outcome.status == "missing"
        if self.listed.students and not student.listed:
            yield self._newcomer(student)
        elif others := [
            id for id, their in self.newcomers.items() if is_missing or _same_sender(receipt, their)
        ]:
            yield Hold(
                Message(
                    "Work that may be theirs came from {others}, who is not on the roster.",
                    others=", ".join(others),
                ),
                Message("Say whose it is: nncourse assign CLASS {id} ID", id=others[0]),
            )
        if is_missing and self.collection.unowned:
            yield Hold(
                Message(
                    "Work that may be theirs was not taken: {files}.",
                    files=", ".join(self.collection.unowned),
                ),
                Message(
                    "Take it in from a folder named with its student's id, or run: {all_in}",
                    all_in=self._all_in,
                ),
            )
        if receipt.problem and receipt.stand_in and receipt.stand_in == case.history.file:
            yield Hold(Message("Another file came, and could not be taken."), _TAKE_IN)
        for holder, owner in self.owners.items():
            if student.id in (holder, owner):
                yield Hold(
                    Message(
                        "The notebook under {holder} came from {owner}.", holder=holder, owner=owner
                    ),
                    Message("Take that download in again."),
                )
        if (
            receipt.sender == ("moodle", case.history.row.namesake)
            and student.id not in self.owners
        ):
            yield Hold(
                Message("Moodle's worksheet shows that a namesake handed this in."),
                Message("Run `nncourse roster` on the worksheet, and take the download in again."),
            )

    def _newcomer(self, student: Student) -> Hold:
        id, near = student.id, self.listed.nearest(student)
        names = ", ".join(f"{each.id} ({each.name})" if each.name else each.id for each in near)
        return Hold(
            Message("Not on the roster. Nearest: {names}.", names=names)
            if near
            else Message("Not on the roster."),
            Message(
                "Say who it is: nncourse assign CLASS {id} ID. For a new student, ID is {id}.",
                id=id,
            ),
        )

    def _when(self, case: Case) -> Iterator[Hold]:
        due, zone = case.outcome.due, self.deadline.policy.timezone
        row, until = case.history.row, max(self.collection.until, case.collected)
        is_missing = case.outcome.status == "missing"
        take_in = Message(
            "Take in a fresh download. If there is nothing more, run: {all_in}", all_in=self._all_in
        )
        if due and due > now():
            yield not_due(due, self.deadline.policy)
        elif until == datetime.min:
            yield Hold(
                Message("No download of this chapter has been taken in for the class."), take_in
            )
        elif due and due > until:
            yield Hold(
                Message("No download has been taken in for the class since it was due."), take_in
            )
        elif row.time and now() > in_utc(row.time, zone) > until:
            yield Hold(
                Message("Moodle's worksheet shows work that is newer than the download."), take_in
            )
        elif row.has_work and is_missing and not self.collection.is_vouched:
            yield Hold(Message("Moodle's worksheet shows work that the download lacked."), take_in)
        if (
            row.is_extended
            and (is_missing or case.outcome.late_penalty)
            and not self._has_extension(case)
        ):
            yield Hold(
                Message("Moodle shows an extension, which {policy} does not.", policy=paths.POLICY),
                Message("Give it as `due` under {heading}.", heading=self._heading),
            )

    def _has_extension(self, case: Case) -> bool:
        own = self.deadline.policy.of_student(case.student.id, self.deadline.chapter).due
        return bool(own) or case.outcome.due != self.deadline.class_due

    @property
    def _heading(self) -> str:
        return Message(
            '[students."ID".{chapter}] in {policy}',
            chapter=self.deadline.chapter,
            policy=paths.POLICY,
        )

    @property
    def _all_in(self) -> str:
        return f"nncourse grade CLASS {self.deadline.chapter} --all-in"

    def _tests(self, case: Case) -> Iterator[Hold]:
        by_hand = {
            each.grade_id for each in case.outcome.exercises if each.manual_score is not None
        }
        for test, message in self.failed_by_source.items():
            if test not in by_hand:
                yield Hold(
                    Message("Your own solution fails {test}.", test=test) if test else message,
                    Message(
                        "Mend the notebook in {folder}/{chapter}/.",
                        folder=paths.SOURCE,
                        chapter=self.deadline.chapter,
                    ),
                )

    def _lateness(self, case: Case) -> Iterator[Hold]:
        """Only where a penalty is in force, and there are points to lose."""
        outcome, history, deadline = case.outcome, case.history, self.deadline
        if not (
            case.submission and deadline.costs_points and (outcome.score or outcome.late_penalty)
        ):
            return
        heading = self._heading
        told = deadline.policy.of_student(outcome.student_id, deadline.chapter).handed_in
        time, due = deadline.handed_in(case.submission, history.arrival), outcome.due
        is_late = is_said_to_be_late(case.receipt, history)
        came_by = history.arrival.graded
        if not due:
            if is_late:
                yield Hold(
                    Message(
                        "The platform says that it came late, but the chapter has no due date."
                    ),
                    Message(
                        "Give `due` under [chapters.{chapter}] in {policy}.",
                        chapter=deadline.chapter,
                        policy=paths.POLICY,
                    ),
                )
        elif due > now() or not time and came_by and came_by <= due:
            return
        elif told and history.timed != history.delivery:
            yield Hold(
                Message("Its `handed_in` was given for an earlier version."),
                Message(
                    "Give this version's time under {heading}, or take the line out.",
                    heading=heading,
                ),
            )
        elif not time and is_late:
            yield Hold(
                Message("The platform says that it came late, but not when."),
                Message(
                    "Look the time up, and give it as `handed_in` under {heading}.", heading=heading
                ),
            )
        elif not time and is_late is None:
            vouch = f"nncourse grade CLASS {deadline.chapter} --on-time"
            step = Message(
                "Give `handed_in` for any that were late, under {heading}, and run: {vouch}",
                heading=heading,
                vouch=vouch,
            )
            if case.receipt.platform == "moodle":
                step = Message(
                    "Export into a fresh grading worksheet, for its times. Or run: {vouch}",
                    vouch=vouch,
                )
            yield Hold(
                Message("A penalty is in force, and the time of handing in is not known."), step
            )
        elif self._turns_on_the_zone(case, due) and not told:
            yield Hold(
                Message(
                    "Its penalty depends on the time zone, which {policy} does not give.",
                    policy=paths.POLICY,
                ),
                Message('Add a first line such as: timezone = "Asia/Shanghai"'),
            )

    def _turns_on_the_zone(self, case: Case, due: datetime) -> bool:
        """A time that a platform gave without a zone is by the same clock as the due date."""
        time, given = case.submission and case.submission.timestamp, case.receipt.handed_in
        if case.receipt.timestamp and not datetime.fromisoformat(given).tzinfo:
            return False
        return bool(self.deadline.policy.lacks_zone and time and time + _WIDEST_OFFSET > due)


def is_said_to_be_late(receipt: Receipt, history: History) -> bool | None:
    """None if nobody has said. Canvas marks all late work, so its silence is an answer too."""
    if receipt.late or receipt.platform == "canvas":
        return receipt.late
    return history.arrival.is_late


def misplaced(listed: Index, receipts: Mapping[str, Receipt]) -> dict[str, str]:
    """Whose each file is, where the roster has since learnt that its sender is somebody else."""
    owners = {}
    for student in listed.students:
        platform, number = receipts[student].sender or ("", "")
        senders = listed.find(number, "lms") if platform == "canvas" else []
        senders += listed.find(f"{platform}:{number}", "other id")
        if senders and student not in (sender.id for sender in senders):
            owners[student] = senders[0].id
    return owners


def _same_sender(one: Receipt, other: Receipt) -> bool:
    return bool(one.platform_id) and (one.platform, one.platform_id) == (
        other.platform,
        other.platform_id,
    )


def _changed(earlier: Mapping[str, Judgement]) -> Iterator[Hold]:
    """A new version of a project changes every section, which is one reason and not seven."""
    if len(earlier) > 2:
        reason = Message(
            "These have changed since you marked them: {names}.", names=", ".join(earlier)
        )
        yield Hold(reason, Message("{mark_it} It shows the earlier marks.", mark_it=_MARK_IT))
        return
    for name, judgement in earlier.items():
        reason = Message(
            "{name} has changed since you gave it {judgement}.",
            name=name,
            judgement=described(judgement),
        )
        yield Hold(reason, _MARK_IT)


def _answers(outcome: Outcome) -> Iterator[Hold]:
    yield from _changed({each.name: each.earlier for each in outcome.exercises if each.earlier})
    for each in outcome.exercises:
        if each.earlier or each.score is None:
            continue
        elif each.manual_score is not None:
            if not 0 <= each.manual_score <= each.max_score:
                yield Hold(
                    Message(
                        "Your mark of {score:g} for {name} is not between 0 and {most:g}.",
                        score=each.manual_score,
                        name=each.name,
                        most=each.max_score,
                    ),
                    Message("Correct it in the formgrader, which has a field for extra credit."),
                )
        elif each.score < each.max_score and each.is_absent and not each.was_deleted:
            yield Hold(
                Message(
                    "The notebook lacks {name}, which may have been added after the handout.",
                    name=each.name,
                ),
                Message(
                    "{mark_it} Or hand the chapter out again, and take in the new version.",
                    mark_it=_MARK_IT,
                ),
            )
        elif each.lacked:
            yield Hold(
                Message(
                    "{name} may have failed because {lacked} is not installed here.",
                    name=each.name,
                    lacked=each.lacked,
                ),
                Message(
                    "If that is the student's own module, copy it from the download to their "
                    "notebook's folder in {folder}/. Otherwise: {mark_it}",
                    folder=paths.SUBMITTED,
                    mark_it=_MARK_IT,
                ),
            )
    if unmarked := [each for each in outcome.exercises if each.score is None and not each.earlier]:
        reason = Message("Not marked yet: {name}.", name=", ".join(each.name for each in unmarked))
        if any(each.is_beside for each in unmarked):
            reason = Message("{reason} The answer may be in the cells next to it.", reason=reason)
        yield Hold(reason, _MARK_IT)
