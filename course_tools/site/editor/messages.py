"""What the editor's scripts say, by the names that they give to `label`."""

from course_lib.i18n import Text

MESSAGES = {
    "answer": Text("Your answer to {name}"),
    "scratch": Text("Code to try"),
    "hint_of": Text("Hint {number} of {count}:"),
    "fetching": Text("Fetching {what}: {done} of {total} MB"),
    "language_data": Text("the texts and models"),
    "starting": Text("Starting {what}…"),
    "waiting": Text("Waiting for Python…"),
    "running": Text("Running…"),
    "stopped": Text("Stopped. Your code is kept. If it was taking long, look for an endless loop."),
    "too_long": Text(
        "✗ Stopped after {seconds} seconds. Your code is kept. Look for an endless loop."
    ),
    "memory": Text(
        "✗ Python ran out of memory, or crashed. Your code is kept. Look for a huge array, or a "
        "list that grows without end."
    ),
    "crashed": Text("✗ The code did not run. Mend this error first:"),
    "no_package": Text(
        "✗ The page has NumPy, SymPy and Python’s own library. For any other package, use a "
        "notebook."
    ),
    "unavailable": Text(
        "Python could not be started. Try again when you have a connection. If this browser is "
        "old, download your notebook at the end of the chapter."
    ),
    "needs": Text("This needs your own {names}. Get that to pass, and try again."),
    "own_result": Text("From your code, in this browser:"),
    "demo_stopped": Text("Stopped. A notebook runs this many times faster than a browser can."),
    "still": Text(
        "A still, made with the course’s code. Python loads when you first play or change a number."
    ),
    "bring_back": Text("Bring back"),
    "checking": Text("Checking {name}…"),
    "progress": Text("{passed} of {count} exercises passed"),
    "passed": Text("passed"),
    "failing": Text("failing"),
    "unchecked": Text("not checked yet"),
    "written": Text("answered"),
    "by_hand": Text("It runs. This answer is marked after you hand it in."),
    "write_here": Text("Write your answer here. Put formulas between dollar signs."),
    "untried": Text("not tried"),
    "offline": Text(
        "The chapter’s notebook could not be fetched. Try again when you have a connection."
    ),
    "opened": Text(
        "Answers loaded from {file}: {count}. Press Check all to see which pass. Any answer that "
        "was replaced is in its exercise’s History."
    ),
    "cells_left": Text(
        "Code cells of your own that were left out: {count}. If an answer needs one, copy it into "
        "that answer."
    ),
    "no_answers": Text("{file} has no answer to this chapter’s exercises. Nothing was changed."),
    "other_chapter": Text(
        "{file} belongs to the chapter {chapter}. Open it on that chapter’s page."
    ),
    "not_a_notebook": Text(
        "{file} is not a notebook. Choose an .ipynb file as Jupyter or Colab saved it."
    ),
    "too_large": Text("{file} is past the limit of 100 MB. Clear its outputs and save it again."),
}
