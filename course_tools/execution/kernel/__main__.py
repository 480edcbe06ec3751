"""Be one kernel, on the standard streams. With no limits given, fork one for each request."""

import gc
import json
import os
import sys

# Imports make no garbage worth collecting, and nobody will complete code here.
gc.disable()
sys.modules.update(jedi=None)  # type: ignore[call-overload]

from course_tools.execution.kernel.limits import (  # noqa: E402
    Limits,
    end_with_the_grader,
    restrict_this_process,
)
from course_tools.execution.kernel.shell import GradingShell  # noqa: E402

shell = GradingShell.instance()

if len(sys.argv) > 1:
    limits = sys.argv.pop()
    end_with_the_grader()
else:
    from course_tools.execution.kernel.forking import in_each_new_sandbox
    from course_tools.execution.kernel.rehearsal import rehearse

    rehearse(shell.run_cell)
    gc.freeze()  # A collection would make each fork copy all of this memory.
    limits = in_each_new_sandbox()
gc.enable()
restrict_this_process(Limits(**json.loads(limits)))
# Last on the path: a student's own module can be imported, and cannot stand in for a library.
sys.path.append(os.getcwd())
shell.serve()
