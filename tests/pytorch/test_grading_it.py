"""Chapter 14 in a class. tests/grading/test_chapters.py grades it solved and untouched."""

import nbformat
import pytest

from course_tools.classroom import paths
from course_tools.classroom.folder import Classroom
from course_tools.grading.consent import give_consent
from course_tools.grading.whole_class import grade_class
from course_tools.releasing.release import create_class, refresh_release
from tests.gradable_class import add, cell, empty_gradebook, message, needs_sandbox

CHAPTER = "14_pytorch"
SCRATCH_WORK = """
torch.set_num_threads(8)
torch.ones(500, 500) @ torch.ones(500, 500)
print(len(list(DataLoader(TensorDataset(torch.arange(6)), 2, num_workers=2))), "batches")
torch.set_default_dtype(torch.float64)
torch.set_grad_enabled(False)
"""


@pytest.fixture
def room(tmp_path):
    """One student, with scratch work and with one answer that asks for 4 GB."""
    (tmp_path / "gradebook.db").write_bytes(empty_gradebook())
    create_class(tmp_path, "en", [CHAPTER])
    give_consent(tmp_path)
    room = Classroom.open(tmp_path)
    refresh_release(room, CHAPTER)
    notebook = nbformat.read(paths.source(room.root, CHAPTER), 4)
    add(notebook, "setup", SCRATCH_WORK)
    cell(notebook, "image_batch").source = "def image_batch(images):\n    return torch.ones(10**9)"
    path = paths.submitted(room.root, "ada", CHAPTER)
    path.parent.mkdir(parents=True)
    nbformat.write(notebook, path)
    return room


def test_without_pytorch_there_is_a_note_and_no_zero(room, hidden_torch):
    with hidden_torch():
        summary = grade_class(room)
    (outcome,) = summary.outcomes
    assert (outcome.status, outcome.score) == ("ungradable", None)
    assert "needs PyTorch, which is not installed" in "".join(summary.lines(room.root))


@pytest.mark.pytorch
@needs_sandbox
def test_once_it_is_installed_the_work_is_graded_within_the_limits(room, hidden_torch):
    with hidden_torch():
        grade_class(room)
    (outcome,) = grade_class(room).outcomes
    assert (outcome.status, outcome.score) == ("graded", outcome.max_score - 1)
    assert "memory" in message(outcome, "image_batch")
    assert '"3 batches' in outcome.notebook.read_text(encoding="utf-8")
