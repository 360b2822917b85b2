"""Machine code on disk, so that it is compiled only once."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ketting_client.atomic import write_atomically

SLOW_START = "getting the AI ready; the first time, that takes up to a minute"

_CHECKSUM_BYTES = hashlib.sha256().digest_size


class Kept(NamedTuple):
    path: Path
    code: bytes


def find(package: Path, name: str) -> Kept | None:
    """Find the first file of that name that is whole."""
    for folder in _folders(package):
        with suppress(OSError):
            content = (folder / name).read_bytes()
            checksum, code = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
            if checksum == hashlib.sha256(code).digest():
                return Kept(folder / name, code)
    return None


def keep(package: Path, name: str, code: bytes) -> Path | None:
    """Save it in the first folder that can be written to, if there is one."""
    for folder in _folders(package):
        with suppress(OSError):
            write_atomically(folder / name, hashlib.sha256(code).digest() + code)
            return folder / name
    return None


def _folders(package: Path) -> Iterator[Path]:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(chosen, "ketting")
    else:
        yield package / "__pycache__"
    import platformdirs  # only here, as a sandbox lacks it

    yield platformdirs.user_cache_path("ketting")
