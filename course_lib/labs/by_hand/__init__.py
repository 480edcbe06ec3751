"""Backpropagation by hand: chapter 6's network on one sample, with the sum behind each number."""

from course_lib.labs.by_hand.lab import ByHand as LAB

__all__ = ["LAB"]
