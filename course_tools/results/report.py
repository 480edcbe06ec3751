"""The class report: how the scores fell, and what to teach again."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median

from course_lib.i18n import Text, translator
from course_tools.classroom import paths
from course_tools.marks.holds import held
from course_tools.marks.outcomes import ExerciseOutcome, Outcome, assignments_of
from course_tools.messages import in_language
from course_tools.results.mistakes import MistakeGroup, group_mistakes
from course_tools.results.pages import write_page
from course_tools.results.term import TermMark
from course_tools.results.term_glance import glance
from course_tools.spelling import as_id
from course_tools.students.roster import DIVISIONS, Student
from course_tools.submission.cells import title_in
from course_tools.templates import HTML_TAGS

BINS = 10
MISTAKES_PER_EXERCISE = 3
MISTAKES_OVERALL = 8


@dataclass(frozen=True)
class ExerciseSummary:
    name: str
    marked: int
    passed: int
    unmarked: int
    unattempted: int
    blocked: Counter[str]  # answers that fail for want of an earlier one, by its name
    mistakes: list[MistakeGroup]

    @property
    def percent(self) -> int:
        """With full marks. It is 0 or 100 only if that is exact."""
        nearest = int(100 * self.passed / self.marked + 0.5)
        return min(max(nearest, 1), 99) if 0 < self.passed < self.marked else nearest


@dataclass(frozen=True)
class ChapterSummary:
    name: str
    max_score: float
    statuses: Counter[str]
    scores: list[float]
    histogram: list[int]
    exercises: list[ExerciseSummary]


def summarise(outcomes: Sequence[Outcome], lang: str = "en") -> ChapterSummary:
    """Of one chapter. Only `graded` submissions count: the others say nothing about learning."""
    graded = [outcome for outcome in outcomes if outcome.status == "graded"]
    max_score = max(outcome.max_score for outcome in outcomes)
    scores = [outcome.score for outcome in graded if outcome.score is not None]
    shares = (round(BINS * score / max_score, 9) if max_score else 0 for score in scores)
    bins = Counter(min(max(int(share), 0), BINS - 1) for share in shares)
    by_exercise = defaultdict(list)
    for outcome in graded:
        for exercise in outcome.exercises:
            by_exercise[exercise.grade_id].append((outcome, exercise))
    return ChapterSummary(
        outcomes[0].assignment,
        max_score,
        Counter(outcome.standing for outcome in outcomes),
        scores,
        [bins[index] for index in range(BINS)],
        [_summarise_exercise(results, lang) for results in by_exercise.values()],
    )


def _summarise_exercise(
    results: Sequence[tuple[Outcome, ExerciseOutcome]], lang: str
) -> ExerciseSummary:
    marked = [(outcome, each) for outcome, each in results if each.score is not None]
    failed = [(outcome, each) for outcome, each in marked if (each.score or 0) < each.max_score]
    unattempted, wrong = 0, []
    blocked: Counter[str] = Counter()
    for outcome, each in failed:
        verdict = each.verdict
        if verdict and verdict.passed:  # The instructor lowered the mark.
            continue
        if each.is_blank or each.is_absent or (verdict and verdict.kind == "not attempted"):
            unattempted += 1
        elif verdict and verdict.needs:
            blocked[verdict.needs] += 1
        else:
            wrong.append((outcome, each))
    return ExerciseSummary(
        results[0][1].name,
        marked=len(marked),
        passed=len(marked) - len(failed),
        unmarked=len(results) - len(marked),
        unattempted=unattempted,
        blocked=blocked,
        mistakes=group_mistakes(wrong, lang),
    )


@dataclass(frozen=True)
class Division:
    """A section, or one TA's students."""

    kind: str
    name: str
    file: str
    ids: set[str]
    median: float | None
    held: int


def write_reports(
    path: Path,
    outcomes: Sequence[Outcome],
    roster: Sequence[Student],
    term: Mapping[str, TermMark],
    lang: str,
) -> None:
    """The class's, and the same for each of its divisions."""
    labels = {student.id: student.label for student in roster}
    titles = {name: title_in(paths.release(path.parent, name)) for name in assignments_of(outcomes)}
    divisions, title = (
        list(_divisions(outcomes, roster, term)),
        Text("Class report").in_language(lang),
    )
    shared = {"who": lambda id: labels.get(id, id), "named": lambda name: titles[name] or name}
    _write(path, outcomes, term, lang, title=title, divisions=divisions, **shared)
    for each in divisions:
        own = [outcome for outcome in outcomes if outcome.student_id in each.ids]
        heading = f"{title} · {each.name}"
        _write(path.parent / each.file, own, term, lang, title=heading, divisions=[], **shared)
    current = {path.parent / each.file for each in divisions}
    for kind in DIVISIONS:
        for stale in set((path.parent / paths.REPORTS).glob(f"{kind}-*.html")) - current:
            stale.unlink()


def _divisions(
    outcomes: Sequence[Outcome], roster: Sequence[Student], term: Mapping[str, TermMark]
) -> Iterator[Division]:
    for kind in DIVISIONS:
        names = sorted({getattr(student, kind) for student in roster} - {""})
        stems = [as_id(name)[:60] for name in names]
        is_plain = len({stem.casefold() for stem in stems}) == len(stems)
        for place, (name, stem) in enumerate(zip(names, stems) if names[1:] else (), start=1):
            ids = {student.id for student in roster if getattr(student, kind) == name}
            percents = [p for id in ids & term.keys() if (p := term[id].percent) is not None]
            yield Division(
                kind,
                name,
                f"{paths.REPORTS}/{kind}-{stem if is_plain else f'{place}-{stem}'}.html",
                ids,
                median(percents) if percents else None,
                sum(bool(o.holds) and not o.is_awaited for o in outcomes if o.student_id in ids),
            )


def _write(
    path: Path,
    outcomes: Sequence[Outcome],
    term: Mapping[str, TermMark],
    lang: str,
    **values: object,
) -> None:
    by_chapter = defaultdict(list)
    for outcome in outcomes:
        by_chapter[outcome.assignment].append(outcome)
    chapters = [summarise(by_chapter[name], lang) for name in assignments_of(outcomes)]
    mistakes = [
        (chapter.name, exercise, mistake)
        for chapter in chapters
        for exercise in chapter.exercises
        for mistake in exercise.mistakes
        if mistake.example.is_diagnosed or not by_chapter[chapter.name][0].is_from_a_sheet
    ]
    write_page(
        path,
        "report.html",
        language=HTML_TAGS[lang],
        _=translator(lang),
        said=lambda message: in_language(message, lang),
        students=len({outcome.student_id for outcome in outcomes}),
        chapters=chapters,
        mistakes=sorted(mistakes, key=lambda each: -len(each[2].students))[:MISTAKES_OVERALL],
        mistakes_per_exercise=MISTAKES_PER_EXERCISE,
        held=held(outcomes),
        flagged=[outcome for outcome in outcomes if outcome.status == "flagged"],
        term=glance(outcomes, term),
        mean=mean,
        median=median,
        **values,
    )
