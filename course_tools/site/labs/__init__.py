"""The labs of `course_lib` on a page: their views as they are, and their Python in the worker."""
