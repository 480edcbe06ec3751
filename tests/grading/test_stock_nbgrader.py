"""nbgrader's own commands and formgrader, in a class folder."""

import codecs
import json
import os
import secrets
import socket
import subprocess
import sys
import time
import urllib.request

import pytest

from tests.gradable_class import CHAPTER, SECRET, WRONG, GradableClass, add, cell

STOCK_COMMAND = """
import course_tools.cli  # for its quicker start
from nbgrader.apps.nbgraderapp import main
main()
"""


def nbgrader(folder, *arguments):
    command = [sys.executable, "-c", STOCK_COMMAND, *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    tiny = GradableClass(tmp_path_factory.mktemp("stock"))
    messy = add(tiny.work(half="half = lambda x: 1.5"), "setup", "import os; os._exit(1)")
    messy.cells.append(cell(messy, "double"))
    path = tiny.submit("student_01", messy)
    path.write_bytes(codecs.BOM_UTF8 + path.read_bytes())
    nbgrader(tiny.root, "autograde", CHAPTER)
    return tiny


def test_autograde_is_as_fair_as_grade_and_export_gives_its_scores(tiny):
    nbgrader(tiny.root, "export", "--to", "stock.csv")
    row = tiny.rows("stock.csv")["student_01"]
    assert (row["score"], row["max_score"]) == ("3.0", "7.0")


def test_generate_feedback_writes_the_same_offline_page_as_grade(tiny):
    nbgrader(tiny.root, "generate_feedback", CHAPTER, "--force")
    page = tiny.feedback("student_01")
    assert "A hidden test failed" in page and SECRET not in page and "<script" not in page
    tiny.grade()
    assert tiny.feedback("student_01") == page


def test_validate_names_only_the_failing_test(tiny):
    path = tiny.write("scratch", tiny.work(half=WRONG["half"]))
    report = nbgrader(tiny.root, "validate", path)
    assert "VALIDATION FAILED ON 1 CELL" in report and "half of 3 is 1.5" in report


@pytest.fixture
def formgrader(tmp_path):
    tiny = GradableClass(tmp_path / "class")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port, token = free.getsockname()[1], secrets.token_hex()
    options = [f"--port={port}", "--ip=127.0.0.1", "--ServerApp.port_retries=0", "--allow-root"]
    command = [sys.executable, "-m", "jupyter_server", *options]
    environment = os.environ | {"JUPYTER_TOKEN": token, "JUPYTER_RUNTIME_DIR": str(tmp_path)}
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def ask(path, method="GET", body=None):
        url = f"http://127.0.0.1:{port}/formgrader/{path}"
        data = None if body is None else json.dumps(body).encode()
        headers = {"Authorization": f"token {token}"}
        with opener.open(urllib.request.Request(url, data, headers, method=method)) as reply:
            return reply.read().decode()

    with subprocess.Popen(command, cwd=tiny.root, env=environment) as server:
        try:
            while server.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.2)
            yield tiny, ask
        finally:
            server.terminate()


@pytest.mark.proof
def test_the_formgrader_autogrades_shows_a_submission_and_takes_a_manual_score(formgrader):
    tiny, ask = formgrader
    tiny.submit("student_01", tiny.work(half=WRONG["half"]))
    assert json.loads(ask(f"api/submission/{CHAPTER}/student_01/autograde", "POST", {}))["success"]
    (notebook,) = json.loads(ask(f"api/submitted_notebooks/{CHAPTER}/{CHAPTER}"))
    assert notebook["score"] == 3
    assert "half of 3 is 1.5" in ask(f"submissions/{notebook['id']}/")

    grades = json.loads(ask(f"api/grades?submission_id={notebook['id']}"))
    (grade,) = (each for each in grades if each["name"] == "half_test")
    ask(f"api/grade/{grade['id']}", "PUT", {"manual_score": 2.5})
    assert tiny.grade()["student_01"].score == 5.5

    page = tiny.feedback("student_01")
    tiny.path("feedback", "student_01").with_suffix(".html").unlink()
    assert json.loads(ask(f"api/assignment/{CHAPTER}/generate_feedback", "POST", {}))["success"]
    assert tiny.feedback("student_01") == page

    tiny.path("submitted", "student_01").write_text("{", encoding="utf-8")
    tiny.grade()
    assert "cut short" in ask(f"submissions/{notebook['id']}/")
    assert json.loads(ask(f"api/assignment/{CHAPTER}/generate_feedback", "POST", {}))["success"]
    assert "could not be graded" in tiny.feedback("student_01")

    tiny.submit("student_01", tiny.work(half=WRONG["half"]))
    assert json.loads(ask(f"api/submission/{CHAPTER}/student_01/autograde", "POST", {}))["success"]
    assert json.loads(ask(f"api/assignment/{CHAPTER}/generate_feedback", "POST", {}))["success"]
    assert tiny.feedback("student_01") == page

    source = tiny.read("source")
    cell(source, "half_test").source = cell(source, "half_test").source.replace("TESTS", "TEST", 1)
    tiny.write("source", source)
    assert (
        "(half_test) would give away"
        in json.loads(ask(f"api/assignment/{CHAPTER}/assign", "POST", {}))["log"]
    )
    assert not any(SECRET in path.read_text("utf-8") for path in tiny.root.glob("release/*/*"))
