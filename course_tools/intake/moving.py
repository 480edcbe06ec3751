"""Move work that lies under the wrong student, with the instructor's marks on it."""

import shutil
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime
from itertools import product

from nbgrader.api import MissingEntry
from nbgrader.utils import rmtree

from course_tools.classroom import paths
from course_tools.classroom.folder import Classroom
from course_tools.classroom.history import Histories, Judgement
from course_tools.classroom.receipts import read_receipt, write_receipt
from course_tools.intake.placing import Versions, complain, keep_earlier
from course_tools.marks.entries import Entries


def hand_over(room: Classroom, chapter: str, giver: str, taker: str) -> None:
    """If both have work, the later counts. The other is kept, as any earlier version is."""
    root, receipt = room.root, read_receipt(room.root, giver, chapter)
    theirs, own = (paths.submitted(root, id, chapter).parent for id in (giver, taker))
    if not theirs.exists():
        if receipt.problem:
            complain(root, taker, chapter, receipt.problem)
    elif _join_histories(room, chapter, giver, taker) or not own.exists():
        if own.exists():
            keep_earlier(root, taker, chapter)
        earlier = read_receipt(root, taker, chapter)
        receipt.seen = [*(each for each in earlier.seen if each not in receipt.seen), *receipt.seen]
        receipt.downloads = earlier.downloads | receipt.downloads
        write_receipt(root, taker, chapter, receipt)
        own.parent.mkdir(exist_ok=True)
        shutil.move(theirs, own)
    else:
        keep_earlier(root, taker, chapter, theirs)
    if (graded := paths.autograded(root, giver, chapter).parent).exists():
        rmtree(str(graded))
    paths.receipt(root, giver, chapter).unlink(missing_ok=True)


def take_back(room: Classroom, chapter: str, giver: str, taker: str) -> None:
    """From a student who stays. What the other's work replaced may have been their own."""
    hand_over(room, chapter, giver, taker)
    if any(paths.receipt(room.root, giver, chapter).parent.glob("earlier-*")):
        complain(
            room.root,
            giver,
            chapter,
            f"Their notebook turned out to be {taker}'s, and an earlier one may be their own. "
            "Take their download in again.",
        )


def take_back_the_misplaced(room: Classroom, listed: Collection[str], versions: Versions) -> None:
    """From a namesake, to whom a sender's file went before the roster could tell them apart."""
    owners = {
        (chapter, (version.claim.platform, version.claim.number)): student
        for (student, chapter), own in versions.items()
        for version in own
        if student in listed and version.claim.platform and not version.group
    }
    for chapter, student in product({chapter for chapter, _ in owners}, listed):
        sender = read_receipt(room.root, student, chapter).sender
        if sender and (owner := owners.get((chapter, sender), student)) != student:
            take_back(room, chapter, student, owner)


def _join_histories(room: Classroom, chapter: str, giver: str, taker: str) -> bool:
    """Each judgement comes back when its answer is graded. Returns whether theirs is the later."""
    with room.gradebook() as gradebook:
        histories = Histories(gradebook, chapter)
        theirs, own = histories.get(giver), histories.get(taker)
        is_later = (theirs.arrival.graded or datetime.max) >= (own.arrival.graded or datetime.min)
        with suppress(MissingEntry):
            entries = Entries(gradebook.find_submission_notebook(chapter, chapter, giver))
            for name, version in theirs.versions.items():
                if (judgement := entries.judgement(name)) != Judgement():
                    theirs.set_aside.setdefault(name, {})[version] = judgement
        for name, judgements in theirs.set_aside.items() if is_later else ():
            own.set_aside.setdefault(name, {}).update(judgements)
        histories.set(taker, own)
        gradebook.db.commit()
    return is_later
