"""What must hold of every variant of every question, whatever the seed."""

import math
import re
from collections import Counter
from contextlib import suppress
from functools import cache

import numpy as np
import pytest

from course_tools import layout, markup
from course_tools.quizzes.questions import KINDS, bank
from course_tools.quizzes.quiz import Quiz, Request
from course_tools.quizzes.selection import select
from course_tools.quizzes.variants import LETTERS, for_practice, variants

BANK = bank(layout.chapters())
CHINESE = re.compile("[\u4e00-\u9fff]")
every_question = pytest.mark.parametrize("question", BANK, ids=lambda question: question.name)
FROM_TEX = {
    r"\\frac\{(\d+)\}\{(\d+)\}": r"(\1/\2)",
    r"\\cdot": "*",
    r"\\lfloor": "floor(",
    r"\\rfloor": ")",
    r"\\[,;]|\\": "",
    r"\^": "**",
    r"\{": "(",
    r"\}": ")",
    r"\) *\(": ")*(",
}


def equations(text):
    """For each chain of equals signs, the values of those sides that hold only numbers."""
    names = {"sqrt": math.sqrt, "floor": math.floor, "max": max, "__builtins__": {}}
    for formula in re.findall(r"\$(.+?)\$", text):
        for old, new in FROM_TEX.items():
            formula = re.sub(old, new, formula)
        for chain in formula.split("Rightarrow"):
            sides = []
            for side in chain.split("="):
                if re.fullmatch(r"([-+*/(),.\d ]|sqrt|floor|max)+", side):
                    with suppress(TypeError):
                        sides.append(np.array(eval(side, names), float))
            if len(sides) > 1 and len({side.shape for side in sides}) == 1:
                yield sides


def texts(variant):
    return [variant.text, *variant.solution, *(option.shown for option in variant.options)]


def check(variant):
    kind, options = variant.question.kind, variant.options
    right = [option for option in options if not option.mistake]
    if kind in ("work", "choose"):
        assert len(right) == 1 and len({option.plain for option in options}) == len(options)
        numbers = re.findall(r"\d+(?:\.\d+)?", right[0].plain)
        assert all(number in variant.solution[0] for number in numbers), "never worked out"
    if kind == "choose":
        assert len(options) == 4 and options[LETTERS.index(variant.answer)] is right[0]
        lengths = sorted(len(option.plain) for option in options if option.mistake)
        assert 0.85 * lengths[0] <= len(right[0].plain) <= 1.15 * lengths[-1]
    if kind == "work":
        assert variant.answer == right[0].plain
    if kind in ("bug", "reason"):
        assert len(variant.solution) == variant.question.points
    for text in texts(variant):
        assert "<<" not in text and not re.search(r"\.\d{5}|\d{7}|\bnan\b", text), text
        for first, *others in equations(text):
            assert all(np.allclose(first, other) for other in others), text


def test_the_arithmetic_of_a_solution_is_read():
    found = list(equations(r"$L = \frac{1}{2} (3^{2} + 2 \cdot ({-1})) = 4$, $x = \sqrt{9} = 3$"))
    assert found == [[3.5, 4], [3, 3]]


@pytest.mark.parametrize("chapter", layout.chapters())
def test_each_chapter_has_ten_questions_and_every_kind(chapter):
    kinds = Counter(question.kind for question in BANK if question.chapter == chapter)
    assert kinds.total() >= 10 and set(kinds) == set(KINDS)
    assert kinds["work"] + kinds["choose"] >= 6


def test_what_a_question_gives_away_is_another_question():
    names = {question.name for question in BANK}
    assert all(set(question.gives_away) <= names - {question.name} for question in BANK)


def test_no_paper_gives_a_question_away_and_a_term_repeats_none():
    """The teaching plan's papers."""
    plan = [
        ("012", 5),
        ("345", 5),
        ("0123456", 14),
        ("789", 5),
        ("abc", 5),
        ("0123456789abcde", 15),
    ]
    for seed in range(20):
        met = set()
        for chapters, count in plan:
            known = [q for q in BANK if f"{int(q.chapter[:2]):x}" in chapters]
            asked = select(known, f"{seed} {chapters}", Request("en", questions=count), met)
            names = {question.name for question in asked}
            assert len(names) == count and names.isdisjoint(met)
            assert len({question.chapter for question in asked}) == len(chapters)
            assert all(names.isdisjoint(question.gives_away) for question in asked)
            if "bug_in_the_update" in names:
                assert not any(r"\eta y \mathbf{x}" in question.ask[0] for question in asked)
            met |= names


def test_papers_avoid_the_numbers_of_the_public_practice():
    asked = [question for question in BANK if question.name == "two_steps_downhill"]
    public = {variant.text for variant in for_practice(asked[0], "en")}
    quiz = Quiz("q", Request("en"), "seed", asked).with_papers(100, asked)
    assert len(public) > 5 and public.isdisjoint(paper[0].text for paper in quiz.papers)


@every_question
def test_both_editions_ask_the_same(question):
    editions = [variants(question, "a", 3, lang) for lang in ("en", "zh")]
    assert len({variant.text for variant in editions[0]}) == 3
    if question.kind == "work":
        assert len({variant.answer for variant in editions[0]}) == 3
    for english, chinese in zip(*editions):
        check(english)
        assert [each.plain for each in english.options] == [each.plain for each in chinese.options]
        assert CHINESE.search(chinese.text) and not CHINESE.search("".join(texts(english)))
        assert all(CHINESE.search(each.mistake) for each in chinese.options if each.mistake)
        for ours, theirs in zip(texts(english), texts(chinese), strict=True):
            assert numbers_in_formulas(ours) == numbers_in_formulas(theirs), theirs
    for text in (*texts(english), *texts(chinese)):
        page = markup.prose(text)
        assert "$" not in page and "\\" not in page, text


def numbers_in_formulas(text):
    return set(re.findall(r"-?\d+(?:\.\d+)?", " ".join(re.findall(r"\$(.+?)\$", text))))


@cache
def many(name):
    question = next(question for question in BANK if question.name == name)
    return [variants(question, f"seed {seed}", 1, "en")[0] for seed in range(200)]


@pytest.mark.proof
@every_question
def test_200_seeds(question):
    for variant in many(question.name):
        check(variant)
    assert len({variant.text for variant in many(question.name)}) >= 3
    rights = [
        next((option.plain for option in each.options if not option.mistake), each.answer)
        for each in many(question.name)
    ]
    [(_, commonest)] = Counter(rights).most_common(1)
    assert commonest <= (60 if question.kind == "work" else 140), "too many share one answer"


def guesses(variant):
    """For each way to guess without reading the question, its chance of being right."""
    entries = [re.findall(r"-?[\d.]+", option.plain) for option in variant.options]
    lengths = [len(option.plain) for option in variant.options]
    sizes = np.array([sum(map(float, each)) for each in entries])
    shared = [sum(a == b for other in entries for a, b in zip(own, other)) for own in entries]
    scores = {"longest": lengths, "shortest": np.negative(lengths), "most alike": shared}
    scores |= {f"size {i}": sizes == size for i, size in enumerate(sorted(sizes))}
    scores |= dict(zip(LETTERS, np.eye(4)))
    best = {way: np.equal(score, max(score)) for way, score in scores.items()}
    return {
        way: picked[LETTERS.index(variant.answer)] / sum(picked) for way, picked in best.items()
    }


@pytest.mark.proof
def test_guessing_does_not_pay():
    chances = {}
    for name in (question.name for question in BANK if question.kind == "choose"):
        tried = list(map(guesses, many(name)))
        chances[name] = {way: np.mean([each[way] for each in tried]) for way in tried[0]}
    assert [(n, w) for n, ways in chances.items() for w in ways if ways[w] > 0.55] == []
    for way in tried[0]:
        assert np.mean([each[way] for each in chances.values()]) < 0.35, way
