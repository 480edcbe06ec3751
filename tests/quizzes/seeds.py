"""A new quiz takes a random seed. In tests each is the next of a count, so they are repeatable."""

from types import SimpleNamespace
from unittest import mock


def seeded(counter):
    secrets = SimpleNamespace(token_hex=lambda size: f"seed {next(counter)}")
    return mock.patch("course_tools.quizzes.setting.secrets", secrets)
