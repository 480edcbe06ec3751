"""nbgrader's exchange, from release to feedback.

As root, the instructor and each student act under a user id of their own, which needs no account.
Anyone else runs the same steps alone, without the part on who can read what. So does root, if the
course is installed in a folder that other users cannot enter.
"""

import os
import stat
import subprocess
import sys
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from course_tools.grading.try_source import source_warnings
from tests.gradable_class import CHAPTER, SECRET, WRONG, GradableClass, cell

pytestmark = [
    pytest.mark.proof,
    pytest.mark.skipif(os.name != "posix", reason="nbgrader's exchange needs Unix"),
]
USERS = {"teacher": 61001, "ana": 61002, "ben": 61003}
IS_INSTALLED_FOR_ALL = all(
    folder.stat().st_mode & stat.S_IXOTH
    for inside in (Path(sys.prefix, "bin"), Path(__file__))
    for folder in inside.resolve().parents
)
HAS_USERS = os.name == "posix" and os.getuid() == 0 and IS_INSTALLED_FOR_ALL
# Python may be installed where only root can read, so all is imported before the ids change.
AS_USER = """
import os, sys
import course_tools.cli, course_tools.grading.config
import course_tools.grading.release_assignment, course_tools.grading.release_feedback
import encodings.idna, encodings.unicode_escape, encodings.utf_8_sig
import _strptime, sqlalchemy.dialects.sqlite
from nbgrader.apps.nbgraderapp import main
user = int(sys.argv.pop(1))
if user:
    os.setgroups([]), os.setgid(user), os.setuid(user)
os.umask(0o077)
main()
"""


class Server:
    def __init__(self, root):
        self.root, self.exchange = root, root / "exchange"
        root.chmod(0o755)
        self.exchange.mkdir()
        self.exchange.chmod(0o777)
        shared = f"c.Exchange.root = {str(self.exchange)!r}\n"
        self.tiny = GradableClass(root / "teacher", shared)
        for student in ("ana", "ben"):
            (root / student).mkdir()
            settings = f"{shared}c.CourseDirectory.course_id = 'nncourse'\n"
            settings += f"c.CourseDirectory.student_id = {student!r}"
            (root / student / "nbgrader_config.py").write_text(settings, encoding="utf-8")

    def nbgrader(self, user, command, *options, fails=False):
        home = self.root / user
        for path in [home, *home.rglob("*")] if HAS_USERS else []:
            os.chown(path, USERS[user], USERS[user])
        user_id = USERS[user] if HAS_USERS else 0
        done = subprocess.run(
            [sys.executable, "-c", AS_USER, str(user_id), command, CHAPTER, *options],
            cwd=home,
            env=os.environ | {"HOME": str(home), "XDG_DATA_HOME": str(home / ".data")},
            capture_output=True,
            encoding="utf-8",
        )
        assert bool(done.returncode) == fails, done.stderr
        return done.stderr

    def hand_in(self, student, notebook):
        fetched = self.root / student / CHAPTER / f"{CHAPTER}.ipynb"
        fetched.write_bytes(self.tiny.write("scratch", notebook).read_bytes())
        self.nbgrader(student, "submit")

    def readable_by(self, user):
        ids = {"user": USERS[user], "group": USERS[user], "extra_groups": []}
        command = ["find", self.root, "-type", "f", "-exec", "cat", "{}", "+"]
        return subprocess.run(command, capture_output=True, cwd="/", **ids).stdout


@pytest.fixture
def server():
    with TemporaryDirectory(dir="/tmp") as root:  # pytest's own folders are closed to others.
        yield Server(Path(root))


def test_from_release_to_feedback(server):
    tiny = server.tiny
    for name in (f"{CHAPTER}.ipynb.bak", f"{CHAPTER}.py"):  # an editor's copy, and Jupytext's
        tiny.path("source").with_name(name).write_text(SECRET, encoding="utf-8")
    assert source_warnings(tiny.room, [CHAPTER]) == []  # here, where Python can be started
    assert "chmod o-rwx" in server.nbgrader("teacher", "release_assignment")
    for user in USERS:
        (server.root / user).chmod(0o700)
    for student in ("ana", "ben"):
        server.nbgrader(student, "fetch_assignment")
    where = [sys.executable, "-c", "import course_lib; print(course_lib.__file__)"]
    found = subprocess.check_output(where, cwd=server.root / "ana" / CHAPTER, text=True)
    assert Path(found.strip()).resolve().is_relative_to(server.root.resolve() / "ana")

    server.hand_in("ana", tiny.work(**WRONG))
    server.hand_in("ben", tiny.work(double="double = lambda x: [2, 6]  # by Ben"))
    server.nbgrader("teacher", "collect", "--update")
    server.hand_in("ana", tiny.work())
    server.nbgrader("teacher", "collect", "--update")
    tiny.submit("from_a_platform")
    scores = {student: outcome.score for student, outcome in tiny.grade().items()}
    assert scores == {"ana": 7, "ben": 6, "from_a_platform": 7}

    for page in tiny.root.glob("feedback/*/*/*.html"):
        page.chmod(0o600)  # as under the instructor's umask
    assert "did not come through" in server.nbgrader("teacher", "release_feedback")
    for student in ("ana", "ben"):
        server.nbgrader(student, "fetch_feedback")
        (page,) = (server.root / student).glob(f"{CHAPTER}/feedback/*/*.html")
        assert page.read_text(encoding="utf-8") == tiny.feedback(student)

    source = tiny.read("source")
    cell(source, "half_test").source = cell(source, "half_test").source.replace("TESTS", "TEST", 1)
    tiny.write("source", source)
    assert "(half_test)" in server.nbgrader("teacher", "release_assignment", "--force", fails=True)
    assert list(server.exchange.glob("*/outbound/*/*.ipynb"))
    shared = [path.read_bytes() for path in server.exchange.rglob("*") if path.is_file()]
    assert SECRET.encode() not in b"".join(shared)
    if HAS_USERS:
        assert b"by Ben" in server.readable_by("ben")
        assert b"by Ben" not in server.readable_by("ana")
        assert SECRET.encode() not in server.readable_by("ana")
    else:
        warnings.warn("With one user, who can read what was not tested.", stacklevel=1)
