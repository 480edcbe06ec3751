"""What the grader leans on in nbgrader and IPython beyond their documented interfaces.

An override whose method was renamed is never called, and nothing else would say so. Get these
tests to pass before raising one of the two caps in pyproject.toml.
"""

import inspect
import sysconfig
from contextlib import closing

import pytest
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.history import HistoryManager
from IPython.core.inputtransformer2 import TransformerManager
from IPython.core.interactiveshell import InteractiveShell
from nbgrader import api, utils
from nbgrader.converters import Autograde, GenerateAssignment
from nbgrader.exchange.default import ExchangeReleaseAssignment
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy import text
from traitlets.config import Config

from course_tools.classroom.gradebook import open_gradebook
from course_tools.execution.connection import Kernel
from course_tools.execution.kernel.guard import CELL_HANDLERS
from course_tools.execution.kernel.limits import Limits
from course_tools.grading.config import configure
from tests.gradable_class import empty_gradebook

# Each function that is overridden or called, with the parameters that are passed by position.
FUNCTIONS = [
    # grading/autograde.py and classroom/release.py convert one notebook and let errors through.
    (Autograde, "init_notebooks", ""),
    (Autograde, "init_single_notebook_resources", "notebook_filename"),
    (Autograde, "convert_notebooks", ""),
    (Autograde, "convert_single_notebook", "notebook_filename"),
    (Autograde, "set_permissions", "assignment_id student_id"),
    (Autograde, "run_pre_convert_hook", ""),
    (Autograde, "run_post_convert_hook", ""),
    (GenerateAssignment, "init_assignment", "assignment_id student_id"),
    # grading/release_assignment.py chooses what goes into the exchange.
    (ExchangeReleaseAssignment, "init_src", ""),
    (ExchangeReleaseAssignment, "do_copy", "src dest log"),
    # classroom/lateness.py applies the late policy without a notebook.
    (AssignLatePenalties, "init_plugin", ""),
    # grading/steps.py scores written answers as nbgrader does.
    (utils, "compute_checksum", "cell"),
    # execution/kernel/shell.py keeps output in the kernel, and ignores exits and shell commands.
    (InteractiveShell, "_showtraceback", "etype evalue stb"),
    (InteractiveShell, "enable_gui", "gui"),
    (DisplayHook, "write_output_prompt", ""),
    (DisplayHook, "write_format_data", "format_dict md_dict"),
    (DisplayPublisher, "publish", "data"),
    # execution/kernel/test_cell.py turns a test's magics into Python without running it as a cell.
    (TransformerManager, "transform_cell", "cell"),
]
ATTRIBUTES = [
    # grading/save_cells.py adds and removes rows itself.
    (api.BaseCell, "name notebook_id"),
    (api.GradeCell, "max_score cell_type"),
    (api.TaskCell, "max_score cell_type"),
    (api.SourceCell, "name notebook cell_type locked source"),
    (api.Grade, "cell_id notebook_id auto_score needs_manual_grade"),
    (api.Comment, "cell_id notebook_id auto_comment"),
    # execution/kernel/ sets these. Setting one that is gone raises no error.
    (InteractiveShell, "displayhook_class display_pub_class display_page separate_in xmode"),
    (HistoryManager, "enabled"),
]
# grading/config.py replaces these lists whole, so it would drop a step that nbgrader adds.
STOCK_STEPS = [
    (
        Autograde.sanitize_preprocessors,
        "ClearOutput DeduplicateIds OverwriteKernelspec OverwriteCells CheckCellMetadata",
    ),
    (
        Autograde.autograde_preprocessors,
        "Execute IgnorePattern ClearMetadataPreprocessor LimitOutput SaveAutoGrades "
        "AssignLatePenalties CheckCellMetadata",
    ),
]


@pytest.mark.parametrize(("owner", "name", "parameters"), FUNCTIONS)
def test_a_function_keeps_its_name_and_parameters(owner, name, parameters):
    found = [each for each in inspect.signature(getattr(owner, name)).parameters if each != "self"]
    assert found[: len(parameters.split())] == parameters.split()


@pytest.mark.parametrize(("owner", "names"), ATTRIBUTES)
def test_an_attribute_is_still_there(owner, names):
    assert set(names.split()) <= set(dir(owner))


@pytest.mark.parametrize(("steps", "known"), STOCK_STEPS, ids=["sanitize", "autograde"])
def test_autograde_has_no_step_that_was_not_considered(steps, known):
    assert {step.__name__ for step in steps.default()} <= set(known.split())


def test_releasing_keeps_every_stock_step():
    configure(config := Config(), __file__)
    ours = {step.rpartition(".")[2] for step in config.GenerateAssignment.preprocessors}
    assert {step.__name__ for step in GenerateAssignment.preprocessors.default()} <= ours


def test_a_new_gradebook_has_the_version_that_nbgrader_would_give_it(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"))  # nbgrader starts `alembic`.
    with open_gradebook(f"sqlite:///{tmp_path / 'gradebook.db'}") as gradebook:
        versions = gradebook.db.scalars(text("SELECT version_num FROM alembic_version")).all()
    assert versions == [api.get_alembic_version()]


def test_a_gradebook_can_be_used_again_after_it_is_closed(tmp_path):
    """classroom/gradebook.py shares one between steps, and sets a pragma through its engine."""
    (tmp_path / "gradebook.db").write_bytes(empty_gradebook())
    with api.Gradebook(f"sqlite:///{tmp_path / 'gradebook.db'}") as gradebook:
        gradebook.add_student("student_01")
    with gradebook:
        assert (gradebook.engine.name, gradebook.db.query(api.Student).count()) == ("sqlite", 1)


@pytest.fixture(scope="module")
def kernel():
    with closing(Kernel(Limits(), {})) as kernel:
        yield kernel


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        pytest.param("6 * 7", "42", id="a last value is shown"),
        pytest.param("!echo hello", "Shell commands are not run", id="shell commands use system"),
        pytest.param(
            f"[name for name in {CELL_HANDLERS} if not hasattr(get_ipython(), name)]",
            "'[]'",
            id="the handlers that the guard watches exist",
        ),
        pytest.param("import sys; [sys.modules['jedi']]", "[None]", id="it starts without jedi"),
        pytest.param("exit(); 'still here'", "still here", id="an exit is ignored"),
        pytest.param("abs?", "absolute value", id="help needs no pager"),
        pytest.param("import asyncio\nawait asyncio.sleep(0, 42)", "42", id="a cell may await"),
    ],
)
def test_a_running_kernel(kernel, code, shown):
    assert shown in str(kernel.run(code, 30)["outputs"])
