"""A progress bar with an estimate: redrawn in a terminal, and repeated now and then in a log."""

import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from ketting_client.matches.arena.report import show_status
from ketting_client.terminal.wording import clock

T = TypeVar("T")

_WIDTH = 30
_REDRAW_SECONDS, _REPEAT_SECONDS = 0.1, 10


def with_bar(results: Iterable[T], what: str, total: int, done_before: int = 0) -> Iterator[T]:
    began = shown = time.monotonic()
    show_status(_fitted(line(what, done_before, total, None)))
    try:
        for done, result in enumerate(results, 1):
            yield result
            now, redraw = time.monotonic(), sys.stderr.isatty()
            if now - shown >= (_REDRAW_SECONDS if redraw else _REPEAT_SECONDS):
                shown, left = now, (now - began) / done * (total - done_before - done)
                text = line(what, done_before + done, total, left)
                if redraw:
                    show_status(_fitted(text))
                else:
                    print(text, file=sys.stderr)
    finally:
        show_status("")


def line(what: str, done: int, total: int, seconds_left: float | None) -> str:
    bar = ("#" * (_WIDTH * done // max(total, 1))).ljust(_WIDTH, "-")
    estimate = "" if seconds_left is None else f", about {clock(seconds_left)} to go"
    return f"[{bar}] {done}/{total} {what}{estimate}"


def _fitted(text: str) -> str:
    """A line that wraps can't be redrawn."""
    return text[-(shutil.get_terminal_size().columns - 1) :]
