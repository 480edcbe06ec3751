"""A class that goes through the real commands, with a stand-in for the kernel to keep it quick."""

import pytest

from tests.holds.term import Term, without_kernels


@pytest.fixture
def term(tmp_path):
    with without_kernels():
        yield Term(tmp_path)
