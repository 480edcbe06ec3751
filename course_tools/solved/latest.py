"""Each chapter's run: recorded, kept from last time, or made now."""

from collections.abc import Callable, Sequence

from course_tools.solved.recording import without_pytorch
from course_tools.solved.runs import Run, Source, Store, kept_run, new_runs


def latest_runs(
    sources: Sequence[Source], store: Store, report: Callable[[str], None]
) -> dict[Source, Run]:
    for folder in (store.runs, store.pictures):
        folder.mkdir(parents=True, exist_ok=True)
    runs = {source: run for source in sources if (run := without_pytorch(source, store))}
    for chapter in dict.fromkeys(source.chapter for source, run in runs.items() if not run.key):
        report(f"{chapter} has changed, and will have no figures: PyTorch is not installed.")
    runs |= {s: run for s in sources if s not in runs and (run := kept_run(s, store))}
    changed = [source for source in sources if source not in runs]
    report(f"Notebooks to run: {len(changed)} of {len(sources)}.")
    for done, (source, run) in enumerate(new_runs(changed, store), 1):
        runs[source] = run
        report(f"[{done}/{len(changed)}] Ran {source.chapter} ({source.lang})")
    return {source: runs[source] for source in sources}
