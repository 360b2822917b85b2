"""Tells each runtime its memory limit. Left alone, they go by the whole machine's memory."""

import shlex
from collections.abc import Iterator

import psutil

from ketting_client.sandbox.limits import MB
from ketting_client.sandbox.view import OWN, View

_MOST_STACK_MB = 1024  # all that Java takes
_LEAST_HEAP_MB = 64
# Python's frames, with the traceback of an endless recursion, take less than this.
_PYTHON_FRAME_BYTES = 1024


def stack_bytes(memory_mb: int) -> int:
    """Return how far a stack may grow. Each thread reserves that, so the machine has to have it."""
    return min(min(memory_mb, _MOST_STACK_MB) * MB, psutil.virtual_memory().total // 2)


def variables(memory_mb: int) -> dict[str, str]:
    return {
        "GOMEMLIMIT": f"{_heap_mb(memory_mb)}MiB",
        "RUST_MIN_STACK": str(stack_bytes(memory_mb)),
    }


def files(memory_mb: int, view: View) -> Iterator[tuple[str, str]]:
    """Yield the paths and texts of files that the runtimes find before their own.

    Java announces options from a variable on every start, and Node takes no stack size there.
    An entry's own options come later, and so prevail.
    """
    heap_mb, stack_kb = _heap_mb(memory_mb), stack_bytes(memory_mb) // 1024
    for tool, options in (
        ("java", f"-Xmx{heap_mb}m -Xss{stack_kb}k"),
        ("node", f"--max-old-space-size={heap_mb} --stack-size={stack_kb * 9 // 10}"),
    ):
        if real := view.find(tool):
            yield f"{OWN}/bin/{tool}", f'#!/bin/sh\nexec {shlex.quote(real)} {options} "$@"\n'
    depth = 1024 * stack_kb // _PYTHON_FRAME_BYTES
    yield f"{OWN}/lib/sitecustomize.py", f"import sys\nsys.setrecursionlimit({depth})\n"


def _heap_mb(memory_mb: int) -> int:
    """Leave a quarter for the runtime itself, its young objects and its stack."""
    return max(memory_mb * 3 // 4, _LEAST_HEAP_MB)
