"""nbgrader's Release, which puts into the exchange what a handout would hold, and no more."""

import stat
from pathlib import Path

from nbgrader.exchange.default import ExchangeReleaseAssignment

from course_tools.atomic import write_whole
from course_tools.classroom import paths
from course_tools.classroom.folder import Classroom
from course_tools.classroom.lock import class_lock
from course_tools.errors import CourseError
from course_tools.grading.try_source import source_warnings
from course_tools.releasing.handout import chapter_files, library_files, what_else_goes_out
from course_tools.releasing.release import refresh_release


class ReleaseAssignment(ExchangeReleaseAssignment):
    """`release/` may be stale or hold an editor's copy of the source, and lacks `course_lib`."""

    def init_src(self) -> None:
        room = Classroom.configured(self.coursedir.root, self.config)
        chapter = self.coursedir.assignment_id
        self.files: list[tuple[str, bytes]] = []
        if chapter in room.chapters():
            try:
                with class_lock(room.root):
                    refresh_release(room, chapter)
                self.files = [*library_files(), *chapter_files(room, chapter)]
            except CourseError as error:
                self.fail(str(error))
            for warning in [
                *what_else_goes_out(room, [chapter]),
                *source_warnings(room, [chapter]),
            ]:
                self.log.warning("%s", warning)
            if _is_open_to_all(paths.source(room.root, chapter)):
                self.log.warning(
                    "Every account can read the answers and hidden tests. Run: chmod o-rwx %s",
                    room.root,
                )
        super().init_src()

    def do_copy(self, src: str, dest: str, log: object = None) -> None:
        if not self.files:
            super().do_copy(src, dest, log)
        for name, content in self.files:
            write_whole(Path(dest, name), content)


def _is_open_to_all(path: Path) -> bool:
    can_enter = all(folder.stat().st_mode & stat.S_IXOTH for folder in path.parents)
    return can_enter and bool(path.stat().st_mode & stat.S_IROTH)
