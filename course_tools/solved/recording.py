"""The committed run of a chapter that needs PyTorch, for a machine that lacks it."""

import hashlib
import json
import shutil
import tempfile
from pathlib import Path

from course_lib.i18n import LANGUAGES
from course_tools import layout
from course_tools.authoring.chapters import is_demo, source_notebook
from course_tools.solved.runs import Run, Source, Store, new_runs
from course_tools.submission.cells import role
from course_tools.submission.needs import lacks_pytorch


def without_pytorch(source: Source, store: Store) -> Run | None:
    """For a chapter that cannot be run here. If its code has changed, each demo gets a note."""
    if not lacks_pytorch(source.notebook):
        return None
    folder = _folder(source.chapter)
    if (path := folder / f"{source.lang}.json").exists():
        run = Run(**json.loads(path.read_text(encoding="utf-8")), imports=[])
        if run.key == _key(source):
            for picture in run.pictures:
                shutil.copyfile(folder / picture, store.pictures / picture)
            return run
    notes = {cell.id: [{"kind": "not-run"}] for cell in source.notebook.cells if is_demo(cell)}
    return Run(notes, pictures=[], imports=[], key="")


def record(chapter: str) -> None:
    folder = _folder(chapter)
    sources = [Source(chapter, lang, source_notebook(chapter, lang)) for lang in LANGUAGES]
    with tempfile.TemporaryDirectory() as runs, tempfile.TemporaryDirectory() as pictures:
        made = dict(new_runs(sources, Store(Path(runs), Path(pictures))))
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(pictures, folder)
    for source, run in made.items():
        kept = {"key": _key(source), "pictures": run.pictures, "outputs": run.outputs}
        text = json.dumps(kept, indent=1, ensure_ascii=False)
        (folder / f"{source.lang}.json").write_bytes(f"{text}\n".encode())


def _folder(chapter: str) -> Path:
    return layout.chapter_file(chapter, "recorded")


def _key(source: Source) -> str:
    cells = (cell for cell in source.notebook.cells if cell.cell_type == "code")
    code = [(cell.id, cell.source) for cell in cells if role(cell) != "test"]
    return hashlib.sha256(json.dumps(code).encode()).hexdigest()
