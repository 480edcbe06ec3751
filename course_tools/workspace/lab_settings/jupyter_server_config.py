import os

from traitlets.config import Config

c: Config = get_config()  # type: ignore[name-defined]  # noqa: F821

if os.name != "nt":
    # Left to itself, Jupyter may start a login shell, which resets PATH and so loses `nncourse`.
    c.ServerApp.terminado_settings = {"shell_command": [os.environ.get("SHELL") or "sh"]}
