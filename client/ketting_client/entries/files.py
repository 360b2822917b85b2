"""An entry's files, from a file, a folder or a zip, and within the limits."""

import hashlib
import io
import os
import posixpath
import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path, PurePosixPath

from ketting.errors import InvalidInput
from ketting.text import quoted
from ketting_client.entries import clutter, members
from ketting_client.entries.members import Member

#: By path, with forward slashes.
Files = dict[str, bytes]

MAX_MB, MAX_FILES = 32, 2000
MAX_BUILT_MB, MAX_BUILT_FILES = 256, 10_000

_MB = 2**20
# With its clutter.
_MAX_LISTED_FILES, _MAX_INNER_ZIP_MB = 200_000, 256
_MAX_NAME_BYTES, _MAX_PATH_BYTES, _MAX_DEPTH = 255, 1000, 30
_LEADS_OUT = re.compile(r"^/|^[A-Za-z]:|(^|/)\.\.(/|$)")
_SHOWN = (
    *(".png", ".jpg", ".jpeg", ".gif", ".webp", ".heic", ".svg", ".mp4", ".mov"),
    *(".doc", ".pages", ".tex", ".ppt", ".pptx", ".odp", ".xls", ".ods"),
)
# A course site puts each student's zip in a folder, and a student may have zipped it twice.
_MAX_ZIPS_WITHIN_ZIPS = 3


def read(path: Path) -> Files:
    """Read a file, folder or zip. Raises `InvalidInput` with a cause for its author."""
    real = path.resolve()
    name = members.composed(path.name)
    return gather(members.of_folder(real) if real.is_dir() else members.of_path(real, name))


def read_upload(name: str, content: bytes) -> Files:
    """Read a source file or a zip that was sent under that file name."""
    return gather([Member(name, len(content), lambda: content)])


def gather(found: Iterable[Member]) -> Files:
    """Read them, without the folders and zips that only wrap them."""
    with unzipped(found) as kept:
        files = {each.path: each.read() for each in _checked(kept, MAX_MB, MAX_FILES)}
    if not files:
        raise InvalidInput("it holds no files")
    return _unwrapped(files)


@contextmanager
def unzipped(found: Iterable[Member]) -> Iterator[list[Member]]:
    """List them without clutter, and from within the zips that only wrap them."""
    with ExitStack() as opened:
        for _ in range(_MAX_ZIPS_WITHIN_ZIPS + 1):
            kept = without_clutter(found)
            if not (zips := _lone_zips(kept)):
                yield kept
                return
            listed = {
                path: opened.enter_context(members.of_zip(io.BytesIO(content)))
                for path, content in _listable(zips).items()
            }
            found = _together(listed)
    raise InvalidInput("it is a zip within a zip, too many times over")


def without_clutter(found: Iterable[Member]) -> list[Member]:
    """List them without what tools have generated, and if that is still too much, with less."""
    listed = list(islice(found, _MAX_LISTED_FILES + 1))
    if len(listed) > _MAX_LISTED_FILES:
        raise InvalidInput(f"it has more than {MAX_FILES} files")
    kept = clutter.without_generated(listed)
    fits = len(kept) <= MAX_FILES and sum(member.size for member in kept) <= MAX_MB * _MB
    return kept if fits else clutter.without_spare(kept)


def is_document(path: str) -> bool:
    """Whether it is for people to read, as a report or a course site's index is."""
    name = PurePosixPath(path.lower())
    documents = (".md", ".txt", ".pdf", ".html", ".htm", ".csv", ".xlsx", ".docx", ".odt", ".rtf")
    return name.suffix in documents or name.name in ("readme", "license")


def is_no_program(path: str) -> bool:
    """Whether it is a document, a picture or the like."""
    return is_document(path) or path.lower().endswith(_SHOWN)


def within(files: Files, folder: str) -> Files:
    prefix = f"{folder}/" if folder else ""
    return {path.removeprefix(prefix): files[path] for path in files if path.startswith(prefix)}


def write(files: Files, folder: Path) -> None:
    _write(files.items(), folder)


def copy_built(source: Path, folder: Path) -> None:
    """Keep what a build has made, which deserves no more trust than what was handed in."""
    found = members.of_folder(source, skip=lambda _: False)
    checked = _checked(found, MAX_BUILT_MB, MAX_BUILT_FILES)
    _write(((member.path, member.read()) for member in checked), folder)


def pack(files: Files) -> bytes:
    """Zip the files. The same files give the same bytes."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, content in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(path), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def digest(files: Files) -> str:
    whole = hashlib.sha256()
    for path, content in sorted(files.items()):
        whole.update(os.fsencode(path) + b"\0" + hashlib.sha256(content).digest())
    return whole.hexdigest()


def leads_out(path: str) -> bool:
    return bool(_LEADS_OUT.search(path))


def _write(files: Iterable[tuple[str, bytes]], folder: Path) -> None:
    """Write files that anybody may read and run: zips and mail lose the run bit."""
    folder.mkdir(parents=True)
    for path, content in files:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    for written in (folder, *folder.rglob("*")):
        written.chmod(0o755)


def _lone_zips(found: list[Member]) -> list[Member]:
    """Find the zips, if they have only documents and pictures beside them."""
    found = [member for member in found if not is_no_program(member.path)]
    are_zips = all(each.path.lower().endswith(".zip") and not each.is_link for each in found)
    return found if are_zips and len(found) <= MAX_FILES else []


def _listable(zips: list[Member]) -> Files:
    """Read zips, unless it would take too much memory to hold them or to list their files."""
    if sum(each.size for each in zips) > _MAX_INNER_ZIP_MB * _MB:
        raise InvalidInput(f"it takes more than {MAX_MB} MB")
    contents = {each.path: each.read() for each in zips}
    if sum(content.count(b"PK\x01\x02") for content in contents.values()) > _MAX_LISTED_FILES:
        raise InvalidInput(f"it has more than {MAX_FILES} files")
    return contents


def _together(zips: dict[str, list[Member]]) -> list[Member]:
    """Leave out a zipped report. If several zips are left, each becomes a folder."""
    paths = [path for path in zips if not all(is_no_program(each.path) for each in zips[path])]
    if len(paths := paths or [*zips]) == 1:
        return zips[paths[0]]
    return [it._replace(path=f"{path[:-4]}/{it.path}") for path in paths for it in zips[path]]


def _checked(found: Iterable[Member], most_mb: int, most_files: int) -> list[Member]:
    """Check paths and sizes before anything is read, and put a copy in each link's place."""
    listed = {member.path: member for member in _limited(found, most_mb, most_files)}
    checked = list(_limited(_without_links(listed), most_mb, most_files))
    folders = {str(above) for each in checked for above in PurePosixPath(each.path).parents}
    if clash := next((each.path for each in checked if each.path in folders), None):
        raise InvalidInput(f"{quoted(clash, 200)} is both a file and a folder")
    return checked


def _limited(found: Iterable[Member], most_mb: int, most_files: int) -> Iterator[Member]:
    size = 0
    for count, member in enumerate(found, 1):
        size += member.size
        if count > most_files:
            raise InvalidInput(f"it has more than {most_files} files")
        if size > most_mb * _MB:
            raise InvalidInput(f"it takes more than {most_mb} MB")
        yield member._replace(path=_checked_path(member.path))


def _checked_path(path: str) -> str:
    if leads_out(path):
        raise InvalidInput(f"the path {quoted(path, 200)} leads out of the entry")
    encoded = os.fsencode(path)
    names = encoded.split(b"/")
    too_long = len(encoded) > _MAX_PATH_BYTES or max(map(len, names)) > _MAX_NAME_BYTES
    if too_long or len(names) > _MAX_DEPTH:
        raise InvalidInput(f"the path {quoted(path)} is too long")
    if "\0" in path or posixpath.normpath(path) == ".":
        raise InvalidInput(f"{quoted(path)} is no name for a file")
    return posixpath.normpath(path)


def _without_links(listed: dict[str, Member]) -> Iterator[Member]:
    files = {path: member for path, member in listed.items() if not member.is_link}
    yield from files.values()
    for link in (member for member in listed.values() if member.is_link):
        target = _target(link)
        if target in listed and target not in files:  # as libbot.so → libbot.so.1 → libbot.so.1.0
            target = _target(listed[target])
        for path, member in files.items():
            if path == target or path.startswith(f"{target}/"):
                yield member._replace(path=link.path + path.removeprefix(target))


def _target(link: Member) -> str:
    written = os.fsdecode(link.read())
    target = posixpath.normpath(posixpath.join(posixpath.dirname(link.path), written))
    if leads_out(target):
        raise InvalidInput(f"the link {quoted(link.path, 200)} leads out of the entry")
    return target


def _unwrapped(files: Files) -> Files:
    """Strip the folders that lie around everything, or everything but a report."""
    while True:
        tops = {path.partition("/")[0] for path in files if "/" in path or not _is_report(path)}
        if len(tops) != 1 or tops <= files.keys():
            return files
        files = within(files, tops.pop())


def _is_report(path: str) -> bool:
    may_be_data = path.lower().endswith((".txt", ".csv")) and "readme" not in path.lower()
    return is_document(path) and not may_be_data
