"""Writing a file whole or not at all, and by one process at a time."""

import os
import secrets
import sys
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO


def write_atomically(
    path: Path, content: bytes, *, private: bool = False, overwrite: bool = True
) -> None:
    """Write a file so that no crash, and no other process, ever meets half of it.

    Only its owner can read a `private` file. Without `overwrite`, the first writer wins.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.{secrets.token_hex(8)}.part")
    mode = 0o600 if private else 0o666
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(content)
            file.flush()
            _sync(file.fileno())
        if overwrite:
            draft.replace(path)
        else:
            with suppress(FileExistsError):
                os.link(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def make_private_folder(path: Path) -> None:
    """Make a folder that only its owner can open. One that is there already stays as it is."""
    path.mkdir(mode=0o700, parents=True, exist_ok=True)


def _sync(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":  # where that leaves the data in the drive's cache
        import fcntl

        with suppress(OSError):  # a network drive
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


def locked(path: Path) -> BinaryIO | None:
    """Open and lock a file for appending, unless another process has it. Closing unlocks it."""
    file = path.open("a+b")
    try:
        if sys.platform == "win32":
            import msvcrt

            file.seek(0)  # what is locked is the byte at the position
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        file.close()
        return None
    return file
