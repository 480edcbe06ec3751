"""From `lecture.md` to a deck of slides and a lab sheet."""
