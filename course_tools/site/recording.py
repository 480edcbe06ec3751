"""The committed run of a chapter that needs PyTorch, for a site that is built without it."""

import hashlib
import json
import shutil
import tempfile
from pathlib import Path

from course_tools import layout
from course_tools.authoring.chapters import is_demo, written_notebook
from course_tools.site.folder import SiteFolder
from course_tools.site.runs import Run, new_runs
from course_tools.submission.needs import lacks_pytorch


def without_pytorch(chapter: str, site: SiteFolder) -> Run | None:
    """For a chapter that cannot be run here. If its code has changed, each demo gets a note."""
    notebook, folder = written_notebook(chapter), _folder(chapter)
    if not lacks_pytorch(notebook):
        return None
    if (folder / "run.json").exists():
        run = Run(**json.loads((folder / "run.json").read_text(encoding="utf-8")), imports=[])
        if run.key == _key(chapter):
            for picture in run.pictures:
                shutil.copyfile(folder / picture, site.pictures / picture)
            return run
    notes = {cell.id: [{"kind": "not-run"}] for cell in notebook.cells if is_demo(cell)}
    return Run(notes, pictures=[], imports=[], key="")


def record(chapter: str) -> None:
    folder = _folder(chapter)
    with tempfile.TemporaryDirectory() as scratch:
        site = SiteFolder(Path(scratch))
        ((_, run),) = new_runs([chapter], site)
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(site.pictures, folder)
    kept = {"key": _key(chapter), "pictures": run.pictures, "outputs": run.outputs}
    (folder / "run.json").write_bytes(f"{json.dumps(kept, indent=1)}\n".encode())


def _folder(chapter: str) -> Path:
    return layout.chapter_file(chapter, "recorded")


def _key(chapter: str) -> str:
    code = [(c.id, c.source) for c in written_notebook(chapter).cells if c.cell_type == "code"]
    return hashlib.sha256(json.dumps(code).encode()).hexdigest()
