"""A folder or a zip with many entries in it, as a teacher has it from a course site."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ketting.errors import InvalidInput
from ketting.roster.names import plain_words
from ketting.text import decode_text, printable, quoted
from ketting_client.entries import course_sites, files, manifest, members, own_names
from ketting_client.entries.course_sites import Label
from ketting_client.entries.files import Files
from ketting_client.entries.languages import SUFFIXES
from ketting_client.entries.members import Member

MAX_ENTRIES = 1000

_MAX_BYTES, _MAX_RECEIPT_BYTES = files.MAX_MB * 2**20, 2**20
_SOURCES = (*SUFFIXES, ".ipynb")
_PAPERS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages")
_TEACHERS_PAPER = re.compile(
    r"assignment|instruction|rubric|readme|notes|rules|syllabus|grad(es|ing)|marks|^report$|task"
    r"|exercise|handout|opdracht|opgave|oefening|cijfers|^verslag$|enonce|consigne|sujet|bareme"
)


class HandIn(NamedTuple):
    """All that one student handed in.

    `read` raises `InvalidInput` if it can't be used. An `OSError` is not the student's doing.
    """

    name: str
    read: Callable[[], Files]
    #: The name of its file or folder in the collection; of the first, if it has more.
    source: str
    label: Label | None = None
    #: What was chosen, for the teacher and the student to know.
    notes: tuple[str, ...] = ()
    #: Whether it is a loose document, which need not be a student's.
    is_paper: bool = False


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
    def is_document(self) -> bool:
        return not self.is_folder and _is_no_program(self.name)

    @property
    def entry_name(self) -> str:
        return printable(self.name if self.is_folder else PurePosixPath(self.name).stem)


_Upload = tuple[Label, _TopItem]


@contextmanager
def opened(path: Path, is_ours: Callable[[Path], bool] = lambda _: False) -> Iterator[Collection]:
    """Open a collection, to read one entry at a time. `is_ours` tells results from entries.

    A source file is a collection of one.
    """
    if path.is_dir():
        yield _collection(_in_folder(path, is_ours))
    elif not path.is_file():
        raise InvalidInput(f"there is no folder or zip {quoted(str(path), 200)}")
    elif path.suffix.lower() in _SOURCES and not zipfile.is_zipfile(path):
        name = members.composed(path.name)
        yield _collection([_TopItem(name, False, partial(members.of_path, path.resolve(), name))])
    else:
        with members.of_zip(path) as found:
            if stray := next((each for each in found if each.path.startswith(("/", "../"))), None):
                raise InvalidInput(f"the path {quoted(stray.path, 200)} leads out of the zip")
            yield _collection(_in_zip(found))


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
    match [item for item in items if not item.is_document]:
        case [only] if only.is_folder and not _labels([only]):
            return only.name
    return None


def _likelier(wrapped: list[_TopItem], inner: list[_TopItem]) -> list[_TopItem]:
    """Choose what is in that folder, unless it is plainly a single entry."""
    names = [item.name.lower() for item in inner if not item.is_document]
    is_one = len(names) < 2 or manifest.NAME in names
    return wrapped if is_one and not _labels(inner) else inner


def _within(found: Iterable[Member]) -> Iterator[Member]:
    return (member._replace(path=member.path.partition("/")[2]) for member in found)


def _is_no_program(path: str) -> bool:
    return files.is_no_program(path) and not path.lower().endswith(".py.txt")  # as Notepad has it


def _labels(items: Sequence[_TopItem]) -> dict[str, Label]:
    by_name = {item.name: item for item in items}

    def text_of(name: str) -> str:
        with suppress(InvalidInput):  # the names say enough without a receipt
            for member in by_name[name].members():
                if member.size <= _MAX_RECEIPT_BYTES:
                    return decode_text(member.read())
        return ""

    return course_sites.labels(sorted(by_name), text_of)


def _collection(items: list[_TopItem]) -> Collection:
    labels, loose = _labels(items), []
    students: dict[tuple[str, ...], list[_Upload]] = defaultdict(list)
    for item in sorted(items, key=lambda item: item.name):
        if label := labels.get(item.name):
            students[label.student].append((label, item))
        else:
            loose.append(item)
    programs = [item for item in loose if not item.is_document]
    papers = [item for item in loose if not labels and _is_handed_in_alone(item, programs)]
    namesakes: dict[str, list[_TopItem]] = defaultdict(list)
    for item in (*programs, *papers):
        namesakes[item.entry_name.casefold()].append(item)
    if (count := len(students) + len(namesakes)) > MAX_ENTRIES:
        raise InvalidInput(f"a contest takes up to {MAX_ENTRIES} entries, not {count}")
    if download := next(filter(_is_download, programs), None):
        raise InvalidInput(
            f"{quoted(download.name, 200)} is no entry, but a course site's download for a class: "
            "name only that, or move it away from the entries"
        )
    entries = [*map(_from_a_site, students.values()), *map(_loose, namesakes.values())]
    return Collection(
        sorted(entries, key=lambda entry: entry.name.casefold()),
        [item.name for item in loose if item.is_document and item not in papers],
    )


def _is_download(item: _TopItem) -> bool:
    """Tell whether it holds a class's work, which would else be marked as one student's."""
    with suppress(InvalidInput), files.unzipped(_contents(item)) as found:
        code = (each.path for each in found if each.path.lower().endswith((*_SOURCES, ".zip")))
        return course_sites.holds_a_class(code)
    return False


def _is_handed_in_alone(item: _TopItem, programs: Sequence[_TopItem]) -> bool:
    """Tell a student's paper from the assignment, and from the report beside a program."""
    if item.is_folder or not item.name.lower().endswith(_PAPERS):
        return False
    words = plain_words(item.entry_name)
    others = (set(plain_words(each.entry_name)) for each in programs)
    is_beside = any(other <= set(words) or other >= set(words) for other in others)
    return not (is_beside or _TEACHERS_PAPER.search(" ".join(words)))


def _loose(namesakes: list[_TopItem]) -> HandIn:
    first = namesakes[0]
    read = partial(_read, namesakes)
    return HandIn(first.entry_name, read, first.name, is_paper=first.is_document)


def _read(namesakes: list[_TopItem]) -> Files:
    item, *others = namesakes
    if others and not item.is_document:
        names = " and ".join(quoted(each.name, 200) for each in namesakes)
        raise InvalidInput(f"{names} have the same name: remove or rename all but one")
    return files.gather(_contents(item))


def _contents(item: _TopItem) -> Iterator[Member]:
    return _renamed(item, "" if item.is_folder else item.name)


def _from_a_site(uploads: list[_Upload]) -> HandIn:
    """Take a student's last attempt, passing over any later one that only adds a report."""
    by_attempt: dict[str, list[_Upload]] = defaultdict(list)
    for label, item in sorted(uploads, key=lambda it: (it[0].moment or datetime.min, it[0].upload)):
        by_attempt[label.attempt].append((label, item))
    attempts = list(by_attempt.values())
    usable = [it for it in attempts if len(attempts) == 1 or any(map(_may_hold_a_program, it))]
    chosen = (usable or attempts)[-1]
    label, item = chosen[-1]
    read, notes = partial(_read_attempt, chosen), []
    if len(usable) > 1 and not all(attempt[0][0].moment for attempt in usable):
        read = partial(_refuse_unordered, [attempt[0][0].attempt for attempt in usable])
    elif len(attempts) > 1:
        when = f", of {label.moment:%Y-%m-%d %H:%M}" if label.moment else ""
        why = "" if chosen is attempts[-1] else ", as no later one holds a program"
        notes.append(f"attempt {attempts.index(chosen) + 1} of {len(attempts)} counts{when}{why}")
    notes += _uploads_that_count(chosen)
    return HandIn(printable(" ".join(label.who.split())), read, item.name, label, tuple(notes))


def _may_hold_a_program(upload: _Upload) -> bool:
    label, item = upload
    if label.file is None:
        return False
    with suppress(InvalidInput), files.unzipped(_renamed(item, label.file)) as found:
        return not all(_is_no_program(member.path) for member in found)
    return True  # and why it can't be read is its problem


def _refuse_unordered(attempts: Sequence[str]) -> Files:
    dates = " and ".join(quoted(attempt) for attempt in attempts)
    raise InvalidInput(f"it is not clear which of {dates} is later: remove all attempts but one")


def _read_attempt(uploads: Sequence[_Upload]) -> Files:
    if all(label.file is None for label, _ in uploads):
        raise InvalidInput("only a text or a link was handed in, and no file")
    found = [each[-1]._replace(path=own) for own, each in _versions(uploads)]
    return files.gather(member for member in found if not members.is_clutter(member.path))


def _uploads_that_count(uploads: Sequence[_Upload]) -> Iterator[str]:
    """Say which version of a file was taken, as the results only show its own name."""
    with suppress(InvalidInput):  # which is the hand-in's problem
        for own, each in _versions(uploads) if len(uploads) > 1 else ():
            if len(each) > 1:
                last = quoted(each[-1].path, 200)
                yield f"{quoted(own, 200)} is {last}, the last of {len(each)} uploads"


def _versions(uploads: Sequence[_Upload]) -> list[tuple[str, list[Member]]]:
    """List an attempt's own names, each with its uploads. Only Canvas has more than one."""
    own = [(label.file, item) for label, item in uploads if label.file is not None]
    found = [member for name, item in own for member in _renamed(item, name)]
    if uploads[0][0].site != course_sites.CANVAS or sum(m.size for m in found) > _MAX_BYTES:
        return [(member.path, [member]) for member in found]
    by_path = {member.path: member for member in found if not member.is_link}
    names = own_names.restored({path: member.read() for path, member in by_path.items()})
    return [(name, [by_path[path] for path in paths]) for name, paths in names.items()]


def _renamed(item: _TopItem, name: str) -> Iterator[Member]:
    """Yield an item's members under another name; a folder's also under none."""
    for member in item.members():
        if item.is_folder:
            inner = member.path.partition("/")[2]
            yield member._replace(path=f"{name}/{inner}" if name else inner)
        elif member.is_link:
            raise InvalidInput("it is a link, which could lead to anybody's files")
        else:
            yield member._replace(path=name or item.name)
