"""An entry as the one file that is handed in, with all that its author put in it."""

import io
import stat
import zipfile
from collections.abc import Iterable
from pathlib import Path

from ketting.errors import InvalidInput
from ketting.text import printable
from ketting_client.entries import clutter, files, members
from ketting_client.entries.entry import Entry
from ketting_client.entries.members import Member


def check(path: Path) -> None:
    """Raise `InvalidInput` unless it holds one program."""
    try:
        Entry.of(files.read(path))
    except InvalidInput as error:
        raise InvalidInput(f"{printable(str(path))}: {error}") from None


def packed(path: Path, most_bytes: int) -> tuple[str, bytes]:
    """Name and read a file as it is. A folder or too large a zip loses what tools generated."""
    if path.is_dir():
        return f"{printable(path.resolve().name)}.zip", _zipped(members.of_folder(path.resolve()))
    if is_zip(path.name) and path.stat().st_size > most_bytes:
        with members.of_zip(path) as found:
            return printable(path.name), _zipped(found)
    return printable(path.name), path.read_bytes()


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def _zipped(found: Iterable[Member]) -> bytes:
    kept = clutter.without_generated(list(found))
    if sum(member.size for member in kept) > files.MAX_MB * 2**20:
        raise InvalidInput(f"an entry takes at most {files.MAX_MB} MB before it is zipped")
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for member in sorted(kept, key=lambda each: each.path):
            info = zipfile.ZipInfo(printable(member.path))
            kind = stat.S_IFLNK if member.is_link else stat.S_IFREG
            info.external_attr = (kind | 0o644) << 16
            archive.writestr(info, member.read(), zipfile.ZIP_DEFLATED)
    return content.getvalue()
