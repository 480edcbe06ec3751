import pytest

from course_tools import layout
from tests import harness


@pytest.fixture(params=layout.chapters())
def chapter(request):
    return request.param


@pytest.fixture
def exercises(chapter):
    return harness.exercises(chapter)
