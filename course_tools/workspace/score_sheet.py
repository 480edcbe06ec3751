"""What `nncourse check` prints: a line for each untouched chapter, and detail for the rest."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from course_lib.i18n import Text
from course_tools.workspace.self_check import Checked

Line = tuple[Text | str, str]  # with its style


def score_sheet(results: Mapping[Path, Checked]) -> Iterator[Line]:
    copies: dict[str, list[Path]] = defaultdict(list)
    for path, result in results.items():
        if not result.problem:
            copies[result.chapter].append(path)
    counted = []
    for chapter, paths in sorted(copies.items()):
        best = max(paths, key=lambda p: (results[p].score, results[p].is_begun, p.stem == chapter))
        counted.append(results[best])
        others = [path for path in paths if path != best and results[path].is_begun]
        yield from _chapter(results[best], best, others)
    for path, result in results.items():
        if result.problem:
            yield Text("{path} was not checked. {why}", path=path, why=result.problem), "red"
    if len(results) > 1:
        score, most = sum(each.score for each in counted), sum(each.most for each in counted)
        yield Text("Total: {score:g} / {most:g}", score=score, most=most), "bold"


def _chapter(result: Checked, path: Path, others: list[Path]) -> Iterator[Line]:
    if not result.is_begun:
        line = Text("{chapter}: 0 / {most:g}, not begun", chapter=result.chapter, most=result.most)
        yield line, "dim"
        return
    yield f"{result.chapter}: {result.score:g} / {result.most:g}  ({path})", "bold"
    yield from _exercises(result)
    for note in result.notes:
        yield Text("  Note: {note}", note=note), ""
    if others:
        files = ", ".join(map(str, others))
        yield Text("  Not counted, as this copy scores at least as much: {files}", files=files), ""


def _exercises(result: Checked) -> Iterator[Line]:
    width = max(len(exercise.name) for exercise in result.exercises)
    left = []
    for exercise in result.exercises:
        line = f"  {exercise.name:{width}}  {exercise.score:g} / {exercise.max_score:g}"
        if exercise.verdict is None or exercise.verdict.kind == "not attempted":
            left.append(exercise.name)
        elif exercise.verdict.passed:
            yield "\n    ".join([line, *map(str, exercise.verdict.rows)]), "green"
        else:
            why = textwrap.dedent("\n".join(map(str, exercise.verdict.rows)))
            yield f"{line}\n{textwrap.indent(why, ' ' * 6)}", ""
    if left:
        yield Text("  Not attempted: {names}", names=", ".join(left)), ""
