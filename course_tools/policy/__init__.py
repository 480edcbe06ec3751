"""A class's `policy.toml`: due dates, lateness, extensions, excusals and weights."""

from course_tools.policy.reading import read_policy, write_template
from course_tools.policy.rules import Policy

__all__ = ["Policy", "read_policy", "write_template"]
