"""Watch an answer as it runs: how long it takes, and what it calls."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from course_lib.checks.judging.student_code import is_own

_MOST_EVENTS = 20_000  # Watching every call would slow an honest answer that trains a network.
_NO_ANSWERS_IN = ("checks", "cells", "demos", "i18n")

on_new_limit: list[Callable[[float], None]] = []  # Each is told the seconds that a test asks for.


class TimeUp(BaseException):
    pass


class Watchdog:
    """Raises TimeUp in the calling thread. Unlike a signal, this works on Windows too."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds

    def allow(self, seconds: float) -> None:
        self.seconds = seconds
        for listener in on_new_limit:
            listener(seconds)

    @contextmanager
    def over(self, answer: Any) -> Iterator[None]:
        wall, cpu = time.monotonic(), time.process_time()

        def is_late() -> bool:
            # Both clocks must run out: a busy machine or a pause in the debugger is no fault.
            return min(time.monotonic() - wall, time.process_time() - cpu) > self.seconds

        try:
            stop = _start_thread(is_late)
        except (ImportError, RuntimeError):  # A browser has no threads.
            stop = None
        if stop is None:
            with until(lambda _lines: is_late(), answer):
                yield
            return
        try:
            yield
        finally:
            stop()


def _start_thread(is_late: Callable[[], bool]) -> Callable[[], None]:
    import ctypes
    import threading

    done, watched = threading.Event(), ctypes.c_ulong(threading.get_ident())

    def watch() -> None:
        while not done.wait(0.25):
            if is_late():
                ctypes.pythonapi.PyThreadState_SetAsyncExc(watched, ctypes.py_object(TimeUp))

    def stop() -> None:
        done.set()
        thread.join()

    thread = threading.Thread(target=watch)
    thread.start()
    return stop


@contextmanager
def each_line(act: Callable[[FrameType], object], answer: Any) -> Iterator[None]:
    """Call `act` before each line of the student's own code."""

    def step(frame: FrameType, event: str, _argument: Any) -> Any:
        if event == "line":
            act(frame)
        return step

    previous = sys.gettrace()
    sys.settrace(lambda frame, *_: step if is_own(frame, answer) else None)
    try:
        yield
    finally:
        sys.settrace(previous)


def until(is_late: Callable[[int], bool], answer: Any) -> Any:
    """A limit that needs no thread. `is_late` is told how many lines have run."""
    lines = 0

    def act(_frame: FrameType) -> None:
        nonlocal lines
        lines += 1
        if lines % 8 == 0 and is_late(lines):
            raise TimeUp

    return each_line(act, answer)


def within(lines: int, answer: Any) -> Any:
    return until(lambda count: count > lines, answer)


@contextmanager
def library_calls(found: set[str]) -> Iterator[None]:
    """Collect the names of what is called in `course_lib` from outside it."""
    previous, events = sys.getprofile(), 0

    def note(frame: FrameType, event: str, _argument: Any) -> None:
        nonlocal events
        events += 1
        if events > _MOST_EVENTS:
            sys.setprofile(None)
        elif event == "call" and _is_library(frame):
            # `calls` is the caller where the answer is itself a function of the library.
            caller = _module(frame.f_back)
            if caller == "course_lib.checks.judging.calls" or not caller.startswith("course_lib"):
                found.add(_owner(frame))

    if previous:  # Somebody's profiler cannot always be put back.
        yield
        return
    sys.setprofile(note)
    try:
        yield
    finally:
        sys.setprofile(None)


def _module(frame: FrameType | None) -> str:
    return str(frame.f_globals.get("__name__")) if frame else ""


def _is_library(frame: FrameType) -> bool:
    package, _, rest = _module(frame).partition(".")
    if package != "course_lib" or not rest or rest.startswith(_NO_ANSWERS_IN):
        return False
    # An import calls nothing, and the methods that `dataclass` writes compute nothing.
    return frame.f_code.co_name != "<module>" and not frame.f_code.co_filename.startswith("<")


def _owner(frame: FrameType) -> str:
    """The function or class that holds the code or, for a lambda outside any, its module."""
    outermost = frame.f_code.co_qualname.partition(".")[0]
    return _module(frame).rpartition(".")[2] if outermost.startswith("<") else outermost
