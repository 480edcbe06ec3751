"""A quiz: the same questions for everyone, each paper on its own numbers."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from course_tools.quizzes.questions import Question
from course_tools.quizzes.variants import Variant, for_practice, variants

MAX_PAPERS = 2000
POOL_SIZE = 50


@dataclass(frozen=True)
class Request:
    """What the instructor asked for, apart from the number of papers."""

    lang: str
    chapters: list[str] = field(default_factory=list)  # With none, all.
    questions: int | None = None
    only: list[str] = field(default_factory=list)
    without: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Quiz:
    name: str
    request: Request
    seed: str
    questions: list[Question]
    papers: list[tuple[Variant, ...]] = field(default_factory=list)
    # Printed on paper and key alike, to show that they belong together. By its last paper.
    codes: dict[int, str] = field(default_factory=dict)

    def with_papers(self, count: int, generators: Sequence[Question]) -> "Quiz":
        """Those that it has stay as they are, and so does their code."""
        columns = []
        for index, question in enumerate(generators):
            public = {each.text for each in for_practice(question, self.lang)}
            earlier = [paper[index] for paper in self.papers]
            columns.append(variants(question, self.seed, count, self.lang, earlier, public))
        papers = list(zip(*columns))
        whole = [(v.text, v.solution, v.answer, v.options) for paper in papers for v in paper]
        code = hashlib.sha256(repr((self.name, whole)).encode()).hexdigest()[:6]
        return replace(self, papers=papers, codes=self.codes | {count: code})

    @property
    def lang(self) -> str:
        return self.request.lang

    @property
    def points(self) -> int:
        return sum(question.points for question in self.questions)

    @property
    def minutes(self) -> int:
        return sum(question.minutes for question in self.questions)

    def code(self, paper: int) -> str:
        return next(code for last, code in self.codes.items() if paper <= last)

    def columns(self) -> list[tuple[Question, tuple[Variant, ...]]]:
        return list(zip(self.questions, zip(*self.papers)))

    def pools(self) -> list[tuple[Question, dict[int, Variant]]]:
        """Each question's different variants, by the number of the first paper that has them."""
        pools = []
        for question, column in self.columns():
            first: dict[str, tuple[int, Variant]] = {}
            for paper, variant in enumerate(column, start=1):
                first.setdefault(variant.text, (paper, variant))
            pools.append((question, dict(list(first.values())[:POOL_SIZE])))
        return pools
