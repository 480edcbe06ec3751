"""The IPython shell that runs a submission. It is all of `course_tools` that the sandbox sees."""
