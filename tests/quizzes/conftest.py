from itertools import count

import pytest
from typer.testing import CliRunner

from course_tools.cli import app
from tests.files_only_class import make_class
from tests.quizzes.seeds import seeded


def quiz_in(folder):
    """Runs `nncourse quiz` on a new class, and returns what it prints."""
    make_class(folder)
    counter = count()

    def quiz(words, code=0):
        with seeded(counter):
            result = CliRunner().invoke(app, ["quiz", str(folder), *words.split()])
        assert (result.exit_code, type(result.exception)) == (
            code,
            SystemExit if code else type(None),
        ), result.output
        return result.output

    return quiz


@pytest.fixture
def quiz(tmp_path):
    return quiz_in(tmp_path)


@pytest.fixture(scope="module", params=["en", "zh"])
def made(request, tmp_path_factory):
    """A quiz of three papers on two chapters."""
    folder = tmp_path_factory.mktemp("class")
    quiz_in(folder)(f"期中-1 6 9 --papers 3 --questions 12 --lang {request.param}")
    return folder / "quizzes" / "期中-1"
