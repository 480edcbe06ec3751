"""The playground: a small network that learns to sort the points of a plane, as you watch."""

from course_lib.labs.playground.lab import Playground as LAB

__all__ = ["LAB"]
