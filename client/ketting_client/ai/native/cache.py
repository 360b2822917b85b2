"""Machine code on disk, so that it is compiled only once.

Numba's own cache misses a change in a called function's file, ignores a folder that it can't
write to, and spends a third of a second on getting ready to compile even when it has the code.
"""

import hashlib
import inspect
import logging
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, compiler, serialize

from ketting_client import code_cache

log = logging.getLogger(__name__)

_PACKAGE = Path(__file__).parents[1]
_dumps: Callable[[Any], bytes] = serialize.dumps


class CodeCache(caching.NullCache):
    """Keeps one file for each build of a function, named after all that went into it."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    # These use Numba's private API. Whatever goes wrong in them costs a compile, and no more.

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with suppress(Exception):
            if kept := code_cache.find(_PACKAGE, self._file_name(sig, target_context)):
                result: Any = compiler.CompileResult
                return result._rebuild(target_context, *pickle.loads(kept.code))
        _announce_compiling()
        return None

    def save_overload(self, sig: Any, cres: Any) -> None:
        with suppress(Exception):
            name = self._file_name(sig, cres.target_context)
            code_cache.keep(_PACKAGE, name, _dumps(cres._reduce()))

    def _file_name(self, signature: Any, context: Any) -> str:
        source = Path(inspect.getfile(self._function)).read_bytes()
        processor = context.codegen().magic_tuple()
        build = (source, _engine_source(), str(signature), processor, numba.__version__)
        digest = hashlib.sha256(repr(build).encode()).hexdigest()[:24]
        return f"{self._function.__name__}-{digest}.{sys.implementation.cache_tag}.bin"


@cache
def _announce_compiling() -> None:
    """Once in a process. A warning is shown even where nobody has set logging up."""
    log.warning(code_cache.SLOW_START)


@cache
def _engine_source() -> bytes:
    paths = sorted([*_PACKAGE.glob("engine/*.py"), *_PACKAGE.glob("native/*.py")])
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).digest()
