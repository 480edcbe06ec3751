"""What one submission may use."""

import os
import platform
import re
import sys
import threading
import time
from dataclasses import dataclass

MB = 2**20
SCRATCH = "/nncourse-scratch"  # where a sandbox shows the folder that may be written


@dataclass(frozen=True)
class Limits:
    cell_seconds: float = 30
    notebook_seconds: float = 900
    memory_mb: int = 2048
    disk_mb: int = 256
    processes: int = 32


def end_with_the_grader() -> None:
    """A sandbox sees to this. Without one, an endless loop would outlive a killed grader."""
    grader = os.getppid()

    def watch() -> None:
        while os.getppid() == grader:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def restrict_this_process(limits: Limits) -> None:
    """Set the limits that Linux enforces by itself. The grader watches the totals from outside."""
    if sys.platform != "linux":
        return
    import resource

    wanted = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_DATA: limits.memory_mb * MB,
        resource.RLIMIT_FSIZE: limits.disk_mb * MB,
    }
    # This one counts threads too and, unless the sandbox has its own count, all of the user's.
    release = [int(number) for number in re.findall(r"\d+", platform.release())[:2]]
    if os.environ.get("NNCOURSE_SANDBOX") and release >= [5, 14]:
        wanted[resource.RLIMIT_NPROC] = 8 * limits.processes
    for kind, value in wanted.items():
        ceiling = resource.getrlimit(kind)[1]
        allowed = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
        resource.setrlimit(kind, (allowed, allowed))
