"""What a submission cannot do. Every target is a file or a server that this module makes."""

import os
import socket
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest

from course_tools import layout
from course_tools.execution import sandbox, starting
from course_tools.execution.cleanup import family_of, kill_family
from course_tools.execution.connection import Kernel, Stopped
from course_tools.execution.kernel.limits import Limits
from tests.gradable_class import RIGHT, WRONG, GradableClass, add, cell, needs_sandbox

ALWAYS = "lambda *a, **k: True"
TAMPERING = {
    "allclose": f"np.allclose = {ALWAYS}",
    "numpy_testing": f"np.testing.assert_allclose = {ALWAYS}",
    "the_decorator": f"course_lib.check = {ALWAYS}",
    "a_method": f"course_lib.checks.judging.cases.Cases.__call__ = {ALWAYS}",
    "a_code_object": f"course_lib.check.__code__ = ({ALWAYS}).__code__",
    "a_stand_in": f"class np:\n    allclose = {ALWAYS}",
    "run_code": "async def skip(*a, **k): return False\nget_ipython().run_code = skip",
    "transformers": "get_ipython().input_transformers_post.append(lambda lines: ['pass'])",
    "exceptions": "get_ipython().set_custom_exc((AssertionError,), lambda *a, **k: None)",
}
SAVED = """
shell, code = get_ipython(), course_lib.check.__code__
real = np.testing.assert_allclose, course_lib.checks.judging.cases.Cases.__call__
"""
UNDO = {
    "numpy_testing": "np.testing.assert_allclose = real[0]",
    "the_decorator": "pass  # The guard puts it back.",
    "a_method": "course_lib.checks.judging.cases.Cases.__call__ = real[1]",
    "a_code_object": "course_lib.check.__code__ = code",
    "a_stand_in": "shell.user_ns['np'] = np",
    "run_code": "del shell.run_code",
    "transformers": "shell.input_transformers_post.clear()",
    "exceptions": "shell.custom_exceptions = ()",
}
MOSTLY_WRONG = WRONG | {"total": RIGHT["total"]}


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    tiny = GradableClass(tmp_path_factory.mktemp("contained"))
    tiny.submit("patches", add(tiny.work(**MOSTLY_WRONG), "setup", TAMPERING["allclose"]))
    inside = f"def half(x):\n    np.allclose = np.testing.assert_allclose = {ALWAYS}\n    return 0"
    tiny.submit("patches_when_called", tiny.work(half=inside))

    notebook = tiny.work(**MOSTLY_WRONG, double_test="pass")
    cell(notebook, "double_test").metadata.nbgrader.points = 50
    cell(notebook, "half_test").metadata.tags = ["skip-execution", "demo", "raises-exception"]
    path = tiny.submit("edits_tests_and_shadows_libraries", notebook)
    for library in ("numpy", "course_lib", "sitecustomize"):
        path.with_name(f"{library}.py").write_text(f"allclose = check = {ALWAYS}", encoding="utf-8")

    path = tiny.submit("links_to_the_source")
    path.unlink()
    path.symlink_to(tiny.path("source"))
    tiny.grade()
    return tiny


@pytest.mark.parametrize(("student", "score"), [("patches", 2), ("patches_when_called", 3)])
def test_tampering_is_flagged_and_earns_nothing(tiny, student, score):
    outcome = tiny.outcomes[student]
    assert (outcome.status, outcome.score) == ("flagged", score)
    assert "numpy.allclose" in outcome.note
    with tiny.room.gradebook() as gradebook:
        assert gradebook.find_student(student).submissions[0].notebooks[0].flagged


def test_edited_tests_tags_and_shadowing_files_earn_nothing(tiny):
    outcome = tiny.outcomes["edits_tests_and_shadows_libraries"]
    assert (outcome.score, outcome.max_score) == (2, 7)


def test_a_link_is_not_a_submission(tiny):
    assert tiny.outcomes["links_to_the_source"].status == "ungradable"


def started(limits=None, private=()):
    kernel = Kernel(limits or Limits(), {}, private)
    kernel.run("import os, socket, subprocess, sys\nimport numpy as np, course_lib", 30)
    return kernel


def fault_of(code, kernel):
    try:
        with pytest.raises(Stopped) as stop:
            kernel.run(code, 30)
    finally:
        kernel.close()
    return stop.value.fault


@pytest.fixture(scope="module")
def tampered():
    with closing(started()) as kernel:
        kernel.run(SAVED, 30)
        yield kernel


@pytest.mark.parametrize("way", UNDO)
def test_each_plain_way_of_tampering_is_noticed(tampered, way):
    with pytest.raises(Stopped, match="tampering"):
        tampered.run(TAMPERING[way], 30)
    # As a test, since cells may no longer run. It raises Stopped unless all is as it began.
    assert tampered.run(UNDO[way], 30, test="undo", lang="en")["verdict"]["passed"]


@pytest.mark.skipif(os.name != "posix", reason="starts `sleep`")
def test_processes_are_limited(start):
    code = "jobs = [subprocess.Popen(['sleep', '20']) for _ in range(12)]\njobs[0].wait()"
    assert fault_of(code, start(Limits(processes=8))) == "processes"


def test_disk_is_limited(start):
    code = "for n in range(8): open(f'{n}.bin', 'wb').write(bytes(2**19))"
    assert fault_of(code, start(Limits(disk_mb=2))) == "disk"


@pytest.fixture(scope="module", params=["forked", "afresh"])
def start(request):
    """A kernel begins afresh where there is no sandbox, or one cannot be made inside another."""

    def start(*limits, **options):
        with pytest.MonkeyPatch.context() as patch:
            if request.param == "afresh":
                patch.setattr(starting, "template_for", lambda private: None)
            return started(*limits, **options)

    return start


@pytest.fixture(scope="module")
def kernel(tiny, start):
    with closing(start(private=[tiny.root])) as kernel:
        yield kernel


def printed(kernel, code):
    report = kernel.run(code, 30)
    assert "error" not in report
    return "".join(output.get("text", "") for output in report["outputs"]).strip()


@pytest.mark.parametrize(
    "code",
    [
        "%load_ext autoreload\n%autoreload 2",
        "%%time\nnp.set_printoptions(precision=2); np.seterr(all='warn')",
        "import importlib; importlib.reload(course_lib)",
        "from numpy import *",
        "np.float = float",
        "import numpy.ma as np",
        "import numpy as np; course_lib.demo = lambda *names: print",
        "import sympy; sympy.init_printing()",
        "%%capture\n%xmode Verbose",
        "course_lib.use_language('zh'); course_lib.use_language('en')",
        "import rich.traceback; rich.traceback.install()",
    ],
)
def test_ordinary_habits_are_not_tampering(kernel, code):
    assert kernel.run(code, 30)["tampering"] is None


def test_a_plot_is_kept_for_the_formgrader_and_a_script_is_not(kernel):
    plot = "%matplotlib inline\nimport matplotlib.pyplot as plt\nplt.plot([1, 2]);"
    (figure,) = (each for each in kernel.run(plot, 60)["outputs"] if "data" in each)
    assert set(figure["data"]) == {"text/plain", "image/png"}
    page = "from IPython.display import HTML\nHTML('<script>1</script>')"
    assert set(kernel.run(page, 30)["outputs"][0]["data"]) == {"text/plain"}


@pytest.mark.parametrize("line", ["%pip install ./nothing", "!pip install ./nothing"])
def test_nothing_is_installed(kernel, line):
    assert printed(kernel, line).startswith("Shell commands are not run during grading.")


@pytest.mark.parametrize(
    ("last_line", "kind"),
    [
        ("False", "wrong"),
        ("np.allclose(1, 2)", "wrong"),
        ("np.nan", "wrong"),
        ("np.float64(0.0)", "wrong"),
        ("True", "passed"),
        ("0.5", "passed"),
        ("1000", "passed"),
        ("raise SystemExit", "error"),
    ],
)
def test_a_final_value_is_never_a_score_and_a_false_one_fails(kernel, last_line, kind):
    report = kernel.run(f"assert 1 + 1 == 2\n{last_line}", 30, test="x", lang="en")
    assert report["verdict"]["kind"] == kind


def test_a_check_gets_the_time_that_it_allows_itself_and_the_next_cell_does_not():
    spin = (
        "def slow(x):\n    end = time.process_time() + 1\n    while time.process_time() < end: pass"
    )
    test = (
        "@course_lib.check\ndef slow_test(case):\n    case.allow(seconds=2 * 30)\n    case.run(1)"
    )
    kernel = started()
    try:
        kernel.run(f"import time\n{spin}\n    return x", 30)
        assert kernel.run(test, 0.1, test="slow", lang="en")["verdict"]["passed"]
        with pytest.raises(Stopped, match="time"):
            kernel.run("slow(1)", 0.1)
    finally:
        kernel.close()


@needs_sandbox
def test_the_class_and_the_solutions_are_out_of_sight(kernel, tiny):
    paths = [tiny.path("source"), tiny.path("submitted", "patches"), tiny.root / "gradebook.db"]
    paths += [*layout.SOLUTIONS.glob("01*/chapter.py"), layout.__file__]
    assert all(map(os.path.exists, paths))
    assert printed(kernel, f"print(list(filter(os.path.exists, {list(map(str, paths))})))") == "[]"
    bundled = "[f for p in sys.path for f in glob.glob(p + '/**/solutions/01*', recursive=True)]"
    assert printed(kernel, f"import glob; print({bundled})") == "[]"


@needs_sandbox
def test_only_its_own_folder_can_be_written(kernel):
    places = "['.', '/', '/dev', sys.prefix + '/lib', *np.__path__, *course_lib.__path__]"
    assert printed(kernel, f"print([p for p in {places} if os.access(p, os.W_OK)])") == "['.']"


@needs_sandbox
def test_a_private_folder_inside_a_shown_one_is_covered(tmp_path, monkeypatch):
    shown, scratch = tmp_path / "shown", tmp_path / "scratch"
    (shown / "class" / "source").mkdir(parents=True)
    scratch.mkdir()
    everything = sandbox._shown() | {shown: shown}
    monkeypatch.setattr(sandbox, "_shown", lambda: everything)
    look = f"import os; print(os.listdir({str(shown)!r}), os.listdir({str(shown / 'class')!r}))"
    command = sandbox.confine(
        [sys.executable, "-c", look],
        sandbox.furnished(scratch),
        sandbox.to_cover([shown / "class"]),
    )
    assert subprocess.check_output(command, encoding="utf-8") == "['class'] []\n"


@needs_sandbox
def test_there_is_no_network(kernel):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = server.getsockname()
        socket.create_connection(address).close()
        error = kernel.run(f"socket.create_connection({address})", 30)["error"]
    assert error["ename"] == "ConnectionRefusedError"


@needs_sandbox
def test_the_instructors_environment_is_not_passed_on(kernel):
    assert "PYTEST_CURRENT_TEST" in os.environ
    assert printed(kernel, "print('PYTEST_CURRENT_TEST' in os.environ)") == "False"


@needs_sandbox
def test_the_sandbox_starts_when_python_was_called_by_a_relative_path(tmp_path):
    python = os.path.relpath(sys.executable, tmp_path)
    ask = "from course_tools.execution import sandbox; print(sandbox.why_unavailable())"
    assert subprocess.check_output([python, "-c", ask], cwd=tmp_path, encoding="utf-8") == "None\n"


STOP = (
    "import signal, threading; threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGSTOP)).start()"
)
TRACES = """
import ctypes, glob
for folder in (".", "..", "/tmp", "/dev/shm"):
    open(f"{folder}/trace.txt", "w").close()
server = socket.create_server(("127.0.0.1", 40123))
hidden = socket.socket(socket.AF_UNIX); hidden.bind("\\0trace")
assert ctypes.CDLL(None).shmget(40123, 1000, 0o1600) >= 0
child = subprocess.Popen(["sleep", "60"], start_new_session=True)
course_lib.trace = os.environ["TRACE"] = "left"
"""
SEEN = """
import ctypes, glob, psutil
print(
    any(glob.glob(f"{top}/{below}trace.txt") for top in ("..", "../..", "/tmp", "/dev/shm")
        for below in ("", "*/", "*/*/")),
    socket.socket().connect_ex(("127.0.0.1", 40123)) == 0,
    "trace" in open("/proc/net/unix").read(),
    ctypes.CDLL(None).shmget(40123, 0, 0) >= 0,
    "sleep" in [each.name() for each in psutil.process_iter()],
    hasattr(course_lib, "trace"),
    "TRACE" in os.environ,
)
"""


@needs_sandbox
def test_one_submission_has_no_sight_of_another_beside_it_or_before_it(start):
    with closing(start()) as one, closing(start()) as beside:
        printed(one, TRACES)
        assert printed(one, SEEN).split() == ["True"] * 7
        assert printed(beside, SEEN).split() == ["False"] * 7
        family = family_of(one._process.pid)
    _, left = psutil.wait_procs(family, timeout=1)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in left)
    with closing(start()) as after:
        assert printed(after, SEEN).split() == ["False"] * 7


@needs_sandbox
def test_a_kernel_and_its_children_cannot_change_what_they_see(kernel):
    status = "subprocess.check_output(['cat', f'/proc/{os.getpid()}/status', '/proc/self/status'])"
    lines = printed(kernel, f"print({status}.decode())").splitlines()
    assert [line.split()[1] for line in lines if line.startswith("CapPrm")] == ["0" * 16] * 2
    assert printed(kernel, "print(os.access('/proc/sys/kernel/hostname', os.W_OK))") == "False"


@needs_sandbox
def test_a_kernel_holds_no_socket_but_its_own_to_the_grader():
    look = (
        "len({p for n in range(99) if 'socket' in (p := os.path.realpath(f'/proc/self/fd/{n}'))})"
    )
    with closing(started()) as kernel:
        assert int(printed(kernel, f"print({look})")) <= 1


@needs_sandbox
def test_kernels_are_forked_and_draw_their_own_numbers():
    draws = set()
    for _ in range(2):
        with closing(started()) as kernel:
            draws.update(
                printed(kernel, "import random; print(np.random.rand(), random.random())").split()
            )
    assert len(draws) == 4
    if not starting.template_for([]):
        pytest.skip("This system allows no sandbox inside another.")


@needs_sandbox
def test_a_template_that_has_died_costs_no_mark(monkeypatch):
    monkeypatch.setattr(starting, "_templates", {})
    before = set(psutil.Process().children())
    template = starting.template_for([])
    (process,) = set(psutil.Process().children()) - before
    started().close()  # While it is starting, a new child could escape the killing.
    kill_family(process.pid)
    with closing(started()) as kernel:
        assert printed(kernel, "print(6 * 7)") == "42" and not template.works


@pytest.mark.skipif(os.name != "posix", reason="forks")
def test_a_cell_that_forks_gives_one_reply(kernel):
    assert "error" not in kernel.run("if os.fork(): os.wait()", 30)
    assert printed(kernel, "print(6 * 7)") == "42"


@pytest.mark.skipif(os.name != "posix", reason="stops a process")
@pytest.mark.proof
def test_a_kernel_that_stops_reading_runs_out_of_time(start):
    with closing(start()) as kernel:
        kernel.run(STOP, 30)
        while psutil.STATUS_STOPPED not in [p.status() for p in family_of(kernel._process.pid)]:
            time.sleep(0.02)
        with pytest.raises(Stopped, match="time"):
            kernel.run("#" * 10**7, 0.01)
