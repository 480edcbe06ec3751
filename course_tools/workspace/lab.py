"""Open JupyterLab as a student should find it."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path
from urllib.parse import quote

# Turns off the news and the instructor's tools for this server only.
_SETTINGS = Path(__file__).with_name("lab_settings")


def is_open_in_lab(folder: Path) -> bool:
    """Whether this is a terminal of the JupyterLab that shows the folder."""
    root = os.environ.get("JUPYTER_SERVER_ROOT")
    return bool(root) and Path(str(root)).expanduser().resolve() == folder.resolve()


def run_lab(folder: Path, notebook: str) -> int:
    command = [
        *(sys.executable, "-m", "jupyterlab"),
        "--allow-root",  # Containers and WSL often have no other user.
        f"--LabApp.default_url=/lab/tree/{quote(notebook)}",
    ]
    environment = os.environ | {
        "PATH": _in_front(sysconfig.get_path("scripts"), "PATH"),
        "JUPYTER_CONFIG_PATH": _in_front(str(_SETTINGS), "JUPYTER_CONFIG_PATH"),
    }
    server = subprocess.Popen(command, cwd=folder, env=environment)
    while True:
        try:
            return server.wait()
        except KeyboardInterrupt:
            continue  # JupyterLab got the Ctrl-C too, and asks whether to shut down


def _in_front(folder: str, variable: str) -> str:
    return os.pathsep.join(filter(None, [folder, os.environ.get(variable)]))
