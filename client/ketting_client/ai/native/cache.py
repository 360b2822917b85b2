"""Machine code on disk, so that it is compiled only once.

Numba's own cache misses a change in a called function's file, ignores a folder that it can't
write to, and spends a third of a second on getting ready to compile even when it has the code.
"""

import hashlib
import inspect
import os
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core import caching, compiler, serialize

from ketting_client.atomic import write_atomically

_PACKAGE = Path(__file__).parents[1]
_CHECKSUM_BYTES = hashlib.sha256().digest_size
_rebuild: Callable[..., Any] = compiler.CompileResult._rebuild
_dumps: Callable[[Any], bytes] = serialize.dumps


class CodeCache(caching.NullCache):
    """Keeps one file for each build of a function, named after all that went into it."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        name = self._file_name(sig, target_context)
        for folder in _folders():
            with suppress(OSError):
                content = (folder / name).read_bytes()
                checksum, code = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
                if checksum == hashlib.sha256(code).digest():
                    return _rebuild(target_context, *pickle.loads(code))
        return None

    def save_overload(self, sig: Any, cres: Any) -> None:
        name = self._file_name(sig, cres.target_context)
        code = _dumps(cres._reduce())
        for folder in _folders():
            with suppress(OSError):
                write_atomically(folder / name, hashlib.sha256(code).digest() + code)
                return

    def _file_name(self, signature: Any, context: Any) -> str:
        source = Path(inspect.getfile(self._function)).read_bytes()
        processor = context.codegen().magic_tuple()
        build = (source, _engine_source(), str(signature), processor, numba.__version__)
        digest = hashlib.sha256(repr(build).encode()).hexdigest()[:24]
        return f"{self._function.__name__}-{digest}.{sys.implementation.cache_tag}.bin"


def _folders() -> Iterator[Path]:
    """Where the code may be. It is saved in the first of these that can be written to."""
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(chosen, "ketting")
    else:
        yield _PACKAGE / "__pycache__"
    yield platformdirs.user_cache_path("ketting")


@cache
def _engine_source() -> bytes:
    paths = sorted([*_PACKAGE.glob("engine/*.py"), *_PACKAGE.glob("native/*.py")])
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).digest()
