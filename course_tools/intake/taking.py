"""Take one download into the class."""

from collections.abc import Sequence
from dataclasses import astuple
from datetime import UTC, tzinfo
from pathlib import Path
from tempfile import TemporaryDirectory

from course_tools import layout
from course_tools.classroom import paths
from course_tools.errors import CourseError
from course_tools.intake.files import digest_of_files, list_files, saved_at
from course_tools.intake.pattern import compile_pattern
from course_tools.intake.placing import Delivery
from course_tools.intake.report import IntakeReport
from course_tools.intake.senders import Senders
from course_tools.intake.sorting import Sorter
from course_tools.intake.subjects import (
    note_collected,
)
from course_tools.spreadsheet import write_csv
from course_tools.submission.which_chapter import exercises_of


def take_in(
    class_dir: Path,
    source: Path,
    *,
    pattern: str | None = None,
    zip_encoding: str | None = None,
    chapters: Sequence[str] = (),
    zone: tzinfo = UTC,
) -> IntakeReport:
    """Copy the notebooks of a zip or folder into the class, and list each file in `intake.csv`.

    What the grader should know afterwards (lateness, files not taken) is in `read_receipt`.
    """
    exercises = exercises_of(paths.source(class_dir, c) for c in paths.chapters(class_dir))
    if not exercises:
        raise CourseError(f"{class_dir} is not a class folder. Make one with `nncourse init`.")
    wanted = layout.pick_chapters(chapters, list(exercises))
    compiled = compile_pattern(pattern) if pattern else None
    if source.resolve() == class_dir.resolve() or source.resolve().is_relative_to(
        class_dir.resolve() / paths.SUBMITTED
    ):
        raise CourseError(f"{source} is the class's own folder. Grade it without --from.")
    with TemporaryDirectory(prefix="nncourse-intake-") as scratch:
        files = list_files(source, Path(scratch), zip_encoding, skip=class_dir)
        senders = Senders(class_dir, list(exercises), files, compiled)
        # A platform's download of nothing but links still says who handed them in.
        if all(file.is_other for file in files) and not (chapters and senders.is_from_platform):
            raise CourseError(
                f"{source} holds no notebook (.ipynb). If a platform made it, name the chapter "
                "to record who handed in something else."
            )
        delivery = Delivery(digest_of_files(files), zone, saved_at(source))
        sorter = Sorter(class_dir, exercises, wanted, senders, delivery)
        for file in files:
            sorter.sort(file)
        subjects = sorter.keep_to_subjects(were_named=bool(chapters))
        report = sorter.place()
        # Last of all, so that nobody is called missing from a download that is half taken in.
        until = None if files[0].path == source else delivery.saved  # One notebook is no download.
        for chapter in wanted:
            note_collected(
                sorter.room,
                chapter,
                chapter in subjects,
                sorter.versions,
                sorter.unowned[chapter],
                until,
            )
    header = ["file", "fate", "cause", "student_id", "assignment"]
    write_csv(class_dir / paths.INTAKE_LIST, header, (astuple(e)[:5] for e in report.entries))
    return report
