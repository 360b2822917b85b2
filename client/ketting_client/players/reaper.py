"""Ends the players' process groups when the process that started them is gone, even by SIGKILL.

Run as a script, it reads `+GROUP` and `-GROUP` lines, and kills what is left when its input closes.
"""

import os
import signal
import sys
from contextlib import suppress
from functools import cache

CREATION_FLAGS = 0


def start() -> None:
    """Do this before starting a player, which is unwatched until `watch` returns."""
    _reaper()


def watch(group: int) -> None:
    _tell(f"+{group}")


def end(group: int) -> None:
    """Kill a watched group now."""
    _kill(group)
    _tell(f"-{group}")


def _tell(line: str) -> None:
    with suppress(BrokenPipeError):
        os.write(_reaper(), f"{line}\n".encode())


@cache
def _reaper() -> int:
    """Start the reaper in a session of its own, out of reach of Ctrl-C, and return its pipe."""
    import subprocess

    reading, writing = os.pipe()
    command = [sys.executable, "-I", "-S", __file__]
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(
        command, stdin=reading, stdout=quiet, stderr=quiet, start_new_session=True
    )
    process.returncode = 0  # it is meant to outlive us, so nobody waits for it
    os.close(reading)
    return writing


def _kill(group: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)


def _main() -> None:
    groups: set[int] = set()
    for line in sys.stdin:
        (groups.add if line.startswith("+") else groups.discard)(int(line[1:]))
    for group in groups:
        _kill(group)


if __name__ == "__main__":
    _main()
