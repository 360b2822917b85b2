"""Compiles the rules on first use, and finds them again later."""

import hashlib
import os
import platform
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from ketting.errors import KettingError
from ketting_client import code_cache
from ketting_client.fast_rules import rules

COMPILING = "compiling the search kit; that happens once, and takes a few seconds"

_PACKAGE = Path(__file__).parent


class NotCompiled(KettingError):
    """Why this machine has no machine code."""


def functions() -> list[Callable[..., int]]:
    """`place` and `play_games`: compiled, or else as they are, with a warning."""
    try:
        code = _code()
        from ketting_client.fast_rules.linker import link

        return link(code)
    except (NotCompiled, ImportError, OSError) as error:
        _say(f"the search kit runs as plain Python, which is far slower: {error}")
        return [rules.place, rules.play_games]


def prepare() -> Path | None:
    """Compile now, so that no program has to on its clock. Gives the file, if there is one."""
    with suppress(NotCompiled):  # A program that does use the kit is told why.
        _code()
        return (kept := code_cache.find(_PACKAGE, _file_name())) and kept.path
    return None


@cache
def _code() -> bytes:
    if not find_spec("llvmlite"):
        raise NotCompiled("Numba is not installed")
    if kept := code_cache.find(_PACKAGE, _file_name()):
        return kept.code
    code = _compile()
    if path := code_cache.keep(_PACKAGE, _file_name(), code):
        path.chmod(0o644)  # An entry may run as another user.
    else:
        _say("the search kit can't be saved: set NUMBA_CACHE_DIR to a folder that can be written")
    return code


def _compile() -> bytes:
    """In a process of its own, which keeps Numba's memory and the user's settings for it apart."""
    _say(COMPILING)
    variables = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    compiler = subprocess.run(
        [sys.executable, "-P", "-m", f"{__package__}.compiler"],
        env=variables | {"NUMBA_CPU_NAME": "generic"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    if compiler.returncode:
        cause = compiler.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise NotCompiled(cause or f"the compiler ended with status {compiler.returncode}")
    return compiler.stdout


def _file_name() -> str:
    sources = b"".join(path.read_bytes() for path in sorted(_PACKAGE.glob("*.py")))
    digest = hashlib.sha256(sources).hexdigest()[:24]
    return f"search-{digest}.{sys.platform}-{platform.machine()}.bin"


def _say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
