"""Read one of gettext's `.po` files."""

import io
from pathlib import Path

from babel.messages.pofile import read_po


def read(path: Path) -> dict[str, str]:
    catalog = read_po(io.BytesIO(path.read_bytes() if path.exists() else b""), abort_invalid=True)
    return {str(entry.id): str(entry.string) for entry in catalog if entry.id}
