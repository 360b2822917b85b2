"""Lines to and from a person, or from the script that stands in for one."""

import asyncio
import json
import os
import re
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

import msgspec
from rich.cells import cell_len

from ketting.spreadsheet import to_csv
from ketting.system import input_for_thread
from ketting.text import decode_text, printable
from ketting_client.waiting import in_thread

_LONGEST_LINE = 64 * 1024
_SHOWN_LINES = 12
# Node.js and Java print an error above its stack, whose outer calls would push it out of sight.
_DEEP_STACK = re.compile(r"^((?:[ \t]+at .*\n){4})(?:[ \t]+at .*\n?){2,}", re.MULTILINE)


def show(*lines: str) -> None:
    """Print lines, any of which may hold other people's text."""
    sys.stdout.write("".join(f"{printable(line)}\n" for line in lines))


def remark(*lines: str) -> None:
    """Print lines on standard error, which leaves standard output to the result."""
    sys.stderr.write("".join(f"{printable(line)}\n" for line in lines))


def show_list(items: Sequence[object], as_json: bool, table: Iterable[str], nothing: str) -> None:
    """Print items as JSON, or else their table, or that there are none."""
    if as_json:
        show_json(items)
    else:
        show(*table if items else [nothing])


def show_json(value: object) -> None:
    print(json.dumps(msgspec.to_builtins(value), indent=2))


def printable_csv(rows: Iterable[Iterable[object]]) -> bytes:
    """Make a CSV file that is safe in a spreadsheet, and in a terminal too."""
    return to_csv([printable(it) if isinstance(it, str) else it for it in row] for row in rows)


def columns(rows: Iterable[Sequence[object]], right: Collection[int] = ()) -> list[str]:
    """Align rows in columns, those numbered in `right` to the right."""
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]

    def padded(column: int, cell: str) -> str:
        padding = " " * (widths[column] - cell_len(cell))
        return padding + cell if column in right else cell + padding

    return ["  ".join(padded(*each) for each in enumerate(row)).rstrip() for row in cells]


def paragraphs(*blocks: Sequence[str]) -> list[str]:
    """Join the blocks that have any lines, with an empty line before each."""
    return [line for block in blocks if block for line in ("", *block)]


def indented(output: str) -> list[str]:
    """Return the last lines that a player printed, safe for a terminal."""
    lines = _DEEP_STACK.sub(r"\1    ...\n", output).splitlines()
    return [f"    {printable(line.expandtabs())}" for line in lines[-_SHOWN_LINES:]]


def has_screen() -> bool:
    """Whether there is a terminal that a full-screen app can take over."""
    return Keyboard().is_live and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


class Keyboard:
    """Standard input. It only reads when asked, so a full-screen app can take over from it."""

    def __init__(self) -> None:
        #: Whether a person is typing, rather than a script.
        self.is_live = sys.stdin is not None and sys.stdin.isatty()
        self._unread = b""
        self._ended = sys.stdin is None
        self._reading: asyncio.Future[bytes] | None = None

    async def line(self) -> str | None:
        """Read the next line, or None at the end of the input. Cancelling this loses nothing."""
        while not (self._ended or b"\n" in self._unread or len(self._unread) > _LONGEST_LINE):
            reading = partial(_read, input_for_thread())
            self._reading = self._reading or asyncio.create_task(in_thread(reading))
            chunk = await asyncio.shield(self._reading)
            self._reading, self._ended = None, not chunk
            self._unread += chunk
        if not self._unread:
            return None
        line, _, self._unread = self._unread.partition(b"\n")
        return decode_text(line).strip()

    async def ask(self, question: str) -> str | None:
        print(printable(question), end=" " if self.is_live else "\n", flush=True)
        return await self.line()

    async def confirm(self, question: str) -> bool:
        return (await self.ask(f"{question} [y/N]") or "").lower() in ("y", "yes")

    async def ask_secret(self, question: str) -> str | None:
        """Ask without showing what is typed: the screen may be a projector's."""
        with _without_echo():
            return await self.ask(question)


@contextmanager
def _without_echo() -> Iterator[None]:
    if sys.platform == "win32":  # whose console has no termios
        yield
        return
    import termios

    usual, quiet = termios.tcgetattr(sys.stdin), termios.tcgetattr(sys.stdin)
    quiet[3] = quiet[3] & ~termios.ECHO | termios.ECHONL
    termios.tcsetattr(sys.stdin, termios.TCSANOW, quiet)
    try:
        yield
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSANOW, usual)


def _read(descriptor: int) -> bytes:
    try:
        # Unlike `os.read`, this gets UTF-8 from Windows' console.
        with open(descriptor, "rb", buffering=0, closefd=False) as source:
            return source.read(_LONGEST_LINE) or b""
    except OSError:  # the terminal has gone
        return b""
