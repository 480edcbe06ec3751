"""Time the failing checks of the blind trials: python -m scripts.benchmark_checks [SITE]

With a built site, time them in Chromium too. Each time runs from asking for the check to having its
verdict. An exercise is first checked once, so that no import is counted.
"""

import statistics
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from shutil import which

from course_lib.checks.from_text import judge_cells
from course_lib.checks.judging import exercises
from tests.content.bank import trials
from tests.site import reader

WRONG = [a for trial in trials.TRIALS for a in trials.answers(trial) if not a.is_right]
WRONG = sorted((a for a in WRONG if a.chapter != "14_pytorch"), key=lambda a: a.chapter)


def in_python() -> Iterator[tuple[float, str]]:
    for answer in WRONG:
        test = exercises.compiled(answer.exercise, exercises.named(answer.exercise).test)
        right = reader.reference_answers(answer.chapter)[answer.exercise]
        judge_cells(test, answer._replace(source=right).among_right_answers())
        began = time.perf_counter()
        judge_cells(test, answer.among_right_answers())
        yield time.perf_counter() - began, answer.exercise


def in_a_browser(site: Path) -> Iterator[tuple[float, str]]:
    from playwright.sync_api import sync_playwright

    with reader.served(site) as url, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=which("chromium")).new_page()
        for answer in WRONG:
            right = reader.reference_answers(answer.chapter)
            if answer.chapter not in page.url:
                page.goto(f"{url}{answer.chapter}.html")
                for name, source in right.items():
                    reader.check(page, name, source)
            box = reader.write(page, answer.exercise, answer.source)
            began = time.perf_counter()
            box.press("Shift+Enter")
            pane = f'[data-exercise="{answer.exercise}"] .answer .verdict'
            done = f"{pane}:not([data-kind=busy], .stale, :empty)"
            page.wait_for_function("css => document.querySelector(css)", arg=done, timeout=0)
            yield time.perf_counter() - began, answer.exercise
            reader.write(page, answer.exercise, right[answer.exercise])


def report(place: str, times: list[tuple[float, str]]) -> None:
    median = statistics.median(seconds for seconds, _ in times)
    slowest = ", ".join(f"{name} {seconds:.2f}" for seconds, name in sorted(times)[:-13:-1])
    print(f"{place}: {len(times)} checks, median {median:.2f} s. Slowest: {slowest}")


if __name__ == "__main__":
    report("Python", list(in_python()))
    for folder in sys.argv[1:]:
        report("Chromium", list(in_a_browser(Path(folder))))
