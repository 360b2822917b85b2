"""What tools leave in a project, known by the marks that they put on it and not by its name."""

import json
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress

from ketting_client.entries.members import Member

_ALL = re.compile("")
_WEB_PAGES = re.compile(r".*\.(html|js|css|png|gif|svg|zip|woff2?|ttf|map)$")
#: A file's name, and what the tool that wrote it has made in the same folder.
_MARKS = {
    "pyvenv.cfg": re.compile(r"(bin|[Ll]ib|lib64|[Ii]nclude|Scripts|share|etc)(/|$)|pyvenv\.cfg"),
    "CACHEDIR.TAG": _ALL,
    ".rustc_info.json": _ALL,
    "CMakeCache.txt": _ALL,
    **dict.fromkeys(("element-list", "package-list", "allclasses-index.html"), _WEB_PAGES),
    **dict.fromkeys(("doxygen.css", "searchindex.js", "jacoco-sessions.html"), _WEB_PAGES),
}
_CMAKE_AMONG_SOURCES = re.compile(r"CMakeCache\.txt|cmake_install\.cmake|(.*/)?CMakeFiles/")
# Hidden folders, compilers' and editors' by-products, and what is made for people.
_SPARE = re.compile(
    r"(^|/)\.(?!cargo/)[^/]*/|\.(o|obj|gch|pch|ipch|pdb|idb|ilk|sdf|tlog|exe|class|pyc|rlib|rmeta"
    r"|log|pdf|docx|pptx|odt|html|mp4|mov)$|\.dSYM/",
    re.IGNORECASE,
)
_PACKAGE = re.compile(r"(?:^|/)node_modules/((?:@[^/]+/)?[^/]+)/")
_MAX_READ_BYTES, _MAX_MANIFESTS = 64 * 1024, 10


def without_generated(found: list[Member]) -> list[Member]:
    """Drop environments, build folders and generated docs, but for what a manifest names."""
    paths = {member.path for member in found}
    made: dict[str, list[re.Pattern[str]]] = {}
    for path in paths:
        folder, name = posixpath.split(path)
        if posixpath.basename(folder) == "conda-meta":
            made[posixpath.dirname(folder)] = [_ALL]
        elif name == "CMakeCache.txt" and posixpath.join(folder, "CMakeLists.txt") in paths:
            made.setdefault(folder, []).append(_CMAKE_AMONG_SOURCES)
        elif name in _MARKS:
            made.setdefault(folder, []).append(_MARKS[name])
    if not made:
        return found
    wanted = set(_named_by_manifests(found))
    return [each for each in found if each.path in wanted or not _is_made(each.path, made)]


def without_spare(found: list[Member]) -> list[Member]:
    """Drop what a program hardly ever needs, which is only done to an entry that is too large."""
    wanted, packages = set(_named_by_manifests(found)), _needed_packages(found)

    def is_needed(path: str) -> bool:
        package = _PACKAGE.search(path)
        return not _SPARE.search(path) and (not package or package[1] in packages)

    return [member for member in found if member.path in wanted or is_needed(member.path)]


def _is_made(path: str, made: dict[str, list[re.Pattern[str]]]) -> bool:
    starts = (0, *(slash.end() for slash in re.finditer("/", path)))
    return any(
        pattern.match(path[start:])
        for start in starts
        for pattern in made.get(path[:start].removesuffix("/"), ())
    )


def _named_by_manifests(found: list[Member]) -> Iterator[str]:
    manifests = [each for each in found if each.path.lower().endswith("ketting.toml")]
    for manifest in manifests[:_MAX_MANIFESTS]:
        for word in re.findall(r"[\w./+-]+", _text(manifest)):
            yield posixpath.normpath(posixpath.join(posixpath.dirname(manifest.path), word))


def _needed_packages(found: list[Member]) -> set[str]:
    """Name what is in node_modules for the program, as opposed to for its tests and tools."""
    listings: dict[str, list[Member]] = {}
    for member in found:
        if posixpath.basename(member.path) == "package.json":
            package = _PACKAGE.search(member.path)
            listings.setdefault(package[1] if package else "", []).append(member)
    needed, pending = set(), [""]
    while pending:
        for listing in listings.pop(pending.pop(), ()):
            with suppress(ValueError, LookupError, TypeError, RecursionError):
                names = {*json.loads(_text(listing))["dependencies"]}
                needed |= names
                pending += names
    return needed


def _text(member: Member) -> str:
    return member.read().decode("utf-8-sig", "replace") if member.size <= _MAX_READ_BYTES else ""
