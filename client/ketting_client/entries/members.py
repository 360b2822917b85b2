"""The files in a folder or a zip, listed alike. Nothing is read yet, and no link is followed."""

import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from ketting.errors import InvalidInput
from ketting.text import quoted

# What systems, editors and tools leave behind.
_CLUTTER = re.compile(
    r"(^|/)(__MACOSX|\.DS_Store|\._[^/]*|Thumbs\.db|desktop\.ini|\.git|\.idea|\.vscode|\.?venv"
    r"|__pycache__|\.\w+_cache|\.ipynb_checkpoints|target/debug|target/release/deps)(/|$)"
)
_ENCRYPTED, _NAMED_IN_UTF8 = 0x1, 0x800
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError)


class Member(NamedTuple):
    """A file in a folder or zip. `path` has forward slashes, and a link reads as its target."""

    path: str
    size: int
    read: Callable[[], bytes]
    is_link: bool = False


def is_clutter(path: str) -> bool:
    return bool(_CLUTTER.search(path))


def composed(name: str) -> str:
    """Compose accents: a Mac stores é as e and an accent, where a program says é."""
    return unicodedata.normalize("NFC", name)


def of_path(path: Path, name: str, skip: Callable[[str], bool] = is_clutter) -> Iterator[Member]:
    """Yield a file under that name, or a folder's files below it, but no pipes or devices."""
    pending = [(path, name)]
    while pending:
        path, name = pending.pop()
        status = path.lstat()
        if stat.S_ISLNK(status.st_mode):
            yield Member(name, 0, partial(os.fsencode, path.readlink()), is_link=True)
        elif stat.S_ISREG(status.st_mode):
            yield Member(name, status.st_size, path.read_bytes)
        elif stat.S_ISDIR(status.st_mode):
            pending += _inside(path, f"{name}/", skip)


def of_folder(folder: Path, skip: Callable[[str], bool] = is_clutter) -> Iterator[Member]:
    for path, name in _inside(folder, "", skip):
        yield from of_path(path, name, skip)


def _inside(folder: Path, prefix: str, skip: Callable[[str], bool]) -> list[tuple[Path, str]]:
    named = ((path, prefix + composed(path.name)) for path in folder.iterdir())
    return [(path, name) for path, name in named if not skip(name)]


@contextmanager
def of_zip(file: Path | IO[bytes]) -> Iterator[list[Member]]:
    try:
        archive = zipfile.ZipFile(file)
    except _DAMAGE:
        raise InvalidInput("the zip is damaged, or is another kind of file") from None
    with archive:
        named = ((_path_of(info), info) for info in archive.infolist())
        yield [
            Member(path, info.file_size, partial(_unzip, archive, info), _is_link(info))
            for path, info in named
            if path and not path.endswith("/") and not is_clutter(path)
        ]


def _path_of(info: zipfile.ZipInfo) -> str:
    name = info.filename
    if not info.flag_bits & _NAMED_IN_UTF8:
        with suppress(UnicodeError):  # a Mac writes UTF-8 without saying so
            name = name.encode("cp437").decode()
    return re.sub(r"(?<![^/])(\./+)+", "", composed(name).replace("\\", "/"))


def _is_link(info: zipfile.ZipInfo) -> bool:
    return stat.S_ISLNK(info.external_attr >> 16)


def _unzip(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    if info.flag_bits & _ENCRYPTED:
        raise InvalidInput("the zip has a password: make it again without one")
    # Only with these two does `zipfile` unpack no more than it is asked for.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InvalidInput("the zip is compressed in an unusual way: make it again with Deflate")
    try:
        with archive.open(info) as file:
            return file.read(info.file_size + 1)
    except _DAMAGE:
        raise InvalidInput(f"the zip is damaged at {quoted(info.filename, 200)}") from None
