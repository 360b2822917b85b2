"""A folder or a zip with many entries in it, as a teacher has it from a course site."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ketting.errors import InvalidInput
from ketting.text import printable, quoted
from ketting_client.entries import files, manifest, members
from ketting_client.entries.files import Files
from ketting_client.entries.members import Member

MAX_ENTRIES = 1000


class HandIn(NamedTuple):
    """One entry of a collection. `read` raises `InvalidInput` if it can't be used."""

    name: str
    read: Callable[[], Files]


class Collection(NamedTuple):
    """A collection's entries, and the names of the documents that lay between them."""

    entries: list[HandIn]
    skipped: list[str]


class _TopItem(NamedTuple):
    """A file or a folder at the top. The paths of its members start with its name."""

    name: str
    is_folder: bool
    members: Callable[[], Iterable[Member]]

    @property
    def is_skipped(self) -> bool:
        return not self.is_folder and files.is_document(self.name)

    @property
    def entry_name(self) -> str:
        return printable(self.name if self.is_folder else PurePosixPath(self.name).stem)


@contextmanager
def opened(path: Path, is_ours: Callable[[Path], bool] = lambda _: False) -> Iterator[Collection]:
    """Open a collection, to read one entry at a time. `is_ours` tells results from entries."""
    if path.is_dir():
        yield _collection(_in_folder(path, is_ours))
    elif path.is_file():
        with members.of_zip(path) as found:
            if stray := next((each for each in found if each.path.startswith(("/", "../"))), None):
                raise InvalidInput(f"the path {quoted(stray.path, 200)} leads out of the zip")
            yield _collection(_in_zip(found))
    else:
        raise InvalidInput(f"there is no folder or zip {quoted(str(path), 200)}")


def _in_folder(folder: Path, is_ours: Callable[[Path], bool]) -> list[_TopItem]:
    items = []
    for path in folder.iterdir():
        if not (_is_hidden(name := members.composed(path.name)) or is_ours(path)):
            is_folder = path.is_dir() and not path.is_symlink()
            items.append(_TopItem(name, is_folder, partial(members.of_path, path, name)))
    wrapper = _wrapper(items)
    paths = (path for path in folder.iterdir() if members.composed(path.name) == wrapper)
    return _likelier(items, _in_folder(next(paths), is_ours)) if wrapper else items


def _in_zip(found: Iterable[Member]) -> list[_TopItem]:
    groups: dict[str, list[Member]] = defaultdict(list)
    for member in found:
        if not _is_hidden(top := member.path.partition("/")[0]):
            groups[top].append(member)
    items = [_TopItem(top, "/" in group[0].path, group.copy) for top, group in groups.items()]
    if wrapper := _wrapper(items):
        return _likelier(items, _in_zip(_within(groups[wrapper])))
    return items


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or members.is_clutter(name)


def _wrapper(items: list[_TopItem]) -> str | None:
    """Name the folder that lies alone, as it may hold the entries."""
    match [item for item in items if not item.is_skipped]:
        case [only] if only.is_folder:
            return only.name
    return None


def _likelier(wrapped: list[_TopItem], inner: list[_TopItem]) -> list[_TopItem]:
    """Choose what is in that folder, unless it is plainly a single entry."""
    names = [item.name.lower() for item in inner if not item.is_skipped]
    return wrapped if len(names) < 2 or manifest.NAME in names else inner


def _within(found: Iterable[Member]) -> Iterator[Member]:
    return (member._replace(path=member.path.partition("/")[2]) for member in found)


def _collection(items: list[_TopItem]) -> Collection:
    namesakes: dict[str, list[_TopItem]] = defaultdict(list)
    for item in sorted(items, key=lambda item: item.name):
        if not item.is_skipped:
            namesakes[item.entry_name.casefold()].append(item)
    if len(namesakes) > MAX_ENTRIES:
        raise InvalidInput(f"a contest takes up to {MAX_ENTRIES} entries, not {len(namesakes)}")
    return Collection(
        [HandIn(same[0].entry_name, partial(_read, same)) for _, same in sorted(namesakes.items())],
        sorted(item.name for item in items if item.is_skipped),
    )


def _read(namesakes: list[_TopItem]) -> Files:
    item, *others = namesakes
    if others:
        names = " and ".join(quoted(each.name, 200) for each in namesakes)
        raise InvalidInput(f"{names} have the same name: remove or rename all but one")
    try:
        return files.gather(_within(item.members()) if item.is_folder else _no_link(item))
    except OSError as error:
        raise InvalidInput(f"it can't be read: {error.strerror}") from None


def _no_link(item: _TopItem) -> Iterator[Member]:
    for member in item.members():
        if member.is_link:
            raise InvalidInput("it is a link, which could lead to anybody's files")
        yield member
