"""What the worker calls. Each kind of job names the extras to fetch, and then gives a result."""

import json

import course_lib
from course_lib.cells import history
from course_tools.site.editor.demo import Demo
from course_tools.site.editor.own_test import OwnAttempt
from course_tools.site.editor.session import Attempt, Tell
from course_tools.site.labs.session import Frame

Job = Attempt | Demo | Frame
_KINDS: dict[str, type[Job]] = {"attempt": Attempt, "own": OwnAttempt, "demo": Demo, "frame": Frame}


def prepared(text: str) -> Job:
    job = json.loads(text)
    course_lib.use_language(job["lang"])
    history.submit(None)  # or a check that is typed by hand would read an earlier job's cells
    return _KINDS[job.get("kind", "attempt")](job)


def result(job: Job, tell: Tell) -> str:
    return json.dumps(job.result(tell))
