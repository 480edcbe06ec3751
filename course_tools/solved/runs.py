"""Chapters' solved runs: made in parallel, and kept until something that they depend on changes."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

import course_lib
from course_tools.errors import CourseError
from course_tools.execution.workers import ONE_THREAD, core_count
from course_tools.submission.cells import role

LIBRARY = Path(course_lib.__file__).parent
CAPTURE = Path(__file__).with_name("capture.py")


@dataclass(frozen=True, eq=False)
class Source:
    """One edition of a chapter, with its answers, and the files that its code may open."""

    chapter: str
    lang: str
    notebook: NotebookNode
    files: dict[Path, Path] = field(default_factory=dict)

    def code_cells(self) -> list[dict[str, Any]]:
        # Only demos are shown: a check typesets the derivation that it passes, which is the answer.
        return [
            {"id": cell.get("id", ""), "source": cell.source, "is_public": role(cell) == "demo"}
            for cell in self.notebook.cells
            if cell.cell_type == "code" and cell.get("id") != "progress"
        ]


@dataclass(frozen=True)
class Run:
    outputs: dict[str, list[dict[str, Any]]]  # by cell id
    pictures: list[str]
    imports: list[str]
    key: str


@dataclass(frozen=True)
class Store:
    """The two folders in which runs are kept."""

    runs: Path
    pictures: Path

    def run_file(self, source: Source) -> Path:
        return self.runs / f"{source.chapter}.{source.lang}.json"


def kept_run(source: Source, store: Store) -> Run | None:
    """The last run, if running it again would give the same."""
    try:
        run = Run(**json.loads(store.run_file(source).read_text(encoding="utf-8")))
        is_current = run.key == _key(source, run.imports, _library())
    except (FileNotFoundError, KeyError, TypeError, ValueError):
        return None
    return run if is_current and all((store.pictures / p).exists() for p in run.pictures) else None


def new_runs(sources: Sequence[Source], store: Store) -> Iterator[tuple[Source, Run]]:
    """Each source with its run, as they finish."""
    pool = ThreadPoolExecutor(core_count())
    try:
        # Late chapters take longest, so starting with them keeps every core busy to the end.
        jobs = {pool.submit(_run, source, store): source for source in reversed(sources)}
        for job in as_completed(jobs):
            yield jobs[job], job.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _run(source: Source, store: Store) -> Run:
    library = _library()  # read first, so that an edit made during the run counts as a change
    with tempfile.TemporaryDirectory() as scratch:
        folder, result_file = Path(scratch, "chapter"), Path(scratch, "result.json")
        folder.mkdir()
        for name, path in source.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, folder / name)
        job = {"pictures": str(store.pictures), "result": str(result_file)}
        process = subprocess.run(
            [sys.executable, "-X", "utf8", "-m", "course_tools.solved.capture"],
            input=json.dumps(job | {"cells": source.code_cells()}),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            cwd=folder,
            env=os.environ | ONE_THREAD | {"MPLBACKEND": "agg"},
        )
        if not result_file.exists():
            reason = process.stderr.strip() or f"Python ended with status {process.returncode}."
            raise CourseError(f"{source.chapter}: {reason}")
        result = json.loads(result_file.read_text(encoding="utf-8"))
    run = Run(**result, key=_key(source, result["imports"], library))
    store.run_file(source).write_text(json.dumps(asdict(run)), encoding="utf-8")
    return run


def _library() -> dict[str, bytes]:
    patterns = "**/*.py", "data/**/*.*", "locale/**/*.*"
    paths = [path for pattern in patterns for path in LIBRARY.glob(pattern)]
    return {p.relative_to(LIBRARY).as_posix(): p.read_bytes() for p in paths if p.suffix != ".md"}


def _key(source: Source, imports: list[str], library: dict[str, bytes]) -> str:
    versions = [version(name) for name in ("matplotlib", "numpy", "pillow", "sympy")]
    program = json.dumps([source.code_cells(), versions]).encode() + CAPTURE.read_bytes()
    digest, read = hashlib.sha256(program), ("data/", f"locale/{source.lang}/")
    for name in sorted({*imports, *(name for name in library if name.startswith(read))}):
        digest.update(library[name])
    for path in source.files.values():
        digest.update(path.read_bytes())
    return digest.hexdigest()
