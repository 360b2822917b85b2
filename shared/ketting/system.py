"""Where Windows differs in what both commands need: standard streams and command lines."""

import errno
import io
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterable
from functools import cache
from typing import Any

WINDOWS = sys.platform == "win32"

#: The options that start a child out of reach of Ctrl-C.
APART: dict[str, Any] = {
    "start_new_session": True,
    "creationflags": getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
}


def set_up_output() -> None:
    """Let the output take any script, which some terminals and Windows' pipes otherwise don't."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = "utf-8" if WINDOWS and "PYTHONIOENCODING" not in os.environ else None
            stream.reconfigure(encoding=encoding, errors="replace", line_buffering=True)


def is_broken_pipe(error: BaseException | None) -> bool:
    """Whether the reader has gone. Windows calls that an invalid argument, and says no more."""
    if WINDOWS and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return not (error.filename or getattr(error, "winerror", None))
    return isinstance(error, BrokenPipeError)


def drop_output() -> None:
    """Discard the output once its reader has gone, as `head` does, so that no later flush fails."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def input_for_thread() -> int:
    """Standard input's descriptor, for a thread to wait on."""
    return _moved_input() if WINDOWS and not sys.stdin.isatty() else sys.stdin.fileno()


@cache
def _moved_input() -> int:
    """Move standard input aside: while a thread reads a pipe, Windows holds up NumPy and others."""
    moved = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    return moved


def split_command(line: str, windows: bool = WINDOWS) -> list[str]:
    """Split into words, or raise `ValueError`. A Windows path has backslashes, or an O'Brien."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if windows:
        words.escape = ""
        words.quotes = '"' if re.search(r"\w'\w", line) else words.quotes
    return list(words)


def join_command(words: Iterable[str], windows: bool = WINDOWS) -> str:
    """A line to copy into a terminal. cmd knows only double quotes, and PowerShell takes them."""
    if not windows:
        return shlex.join(words)
    return " ".join(
        word if re.fullmatch(r"[\w./:\\-]+", word) else '"{}"'.format(word.replace('"', '""'))
        for word in words
    )
