"""Looking through an entry's source files."""

import posixpath
import re
from collections.abc import Callable, Iterable
from pathlib import PurePosixPath

from ketting.text import decode_text
from ketting_client.entries.files import Files

_NOT_CODE = re.compile(
    r'''//.*|/\*[\s\S]*?(?:\*/|\Z)|"""[\s\S]*?"""|\bR"\([\s\S]*?(?:\)"|\Z)|`[^`]*`'''
    r"""|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])'"""
)
_WORD_IN_A_PATH = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_OLD = re.compile(r"old|oud|ancien|backups?|bak|copy|kopie|copie|archived?|examples|samples")
_TEST_OR_OUTPUT = re.compile(r"(unit)?test[a-z]*|specs?|bench(es|marks?)?|build|dist|out")


def is_library(path: str) -> bool:
    return any(name == "node_modules" or name.startswith(".") for name in path.split("/")[:-1])


def named(files: Iterable[str], suffixes: tuple[str, ...]) -> list[str]:
    return sorted(p for p in files if p.lower().endswith(suffixes) and not is_library(p))


def texts_of(files: Files, suffixes: tuple[str, ...]) -> dict[str, str]:
    return {path: decode_text(files[path]) for path in named(files, suffixes)}


def in_utf8(texts: dict[str, str]) -> Files:
    return {path: text.encode() for path, text in texts.items()}


def code_of(text: str) -> str:
    """Blank out comments and strings."""
    return _NOT_CODE.sub(" ", text)


def without_comments(text: str) -> str:
    return _NOT_CODE.sub(lambda found: " " if found[0][0] == "/" else found[0], text)


def words_in(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def stem(path: str) -> str:
    return PurePosixPath(path).stem


def beside(path: str, relative: str) -> str:
    """Follow a path that is written in a file."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), relative))


def folders_above(path: str) -> list[str]:
    """List them from the nearest to the entry itself, which is "", each with its slash.

    >>> folders_above("a/b/c.py")
    ['a/b/', 'a/', '']
    """
    return ["", *(path[: slash.end()] for slash in re.finditer("/", path))][::-1]


def distance(path: str, other: str) -> tuple[int, int]:
    """Count the folders to go up from one file, and then down, to come to the other."""
    ours, theirs = set(folders_above(path)), set(folders_above(other))
    return len(ours - theirs), len(theirs - ours)


def reached(starts: Iterable[str], following: Callable[[str], Iterable[str]]) -> list[str]:
    """List the starts, and all that they lead to."""
    found = list(dict.fromkeys(starts))
    seen = set(found)
    for each in found:
        found += (new := sorted(set(following(each)) - seen))
        seen.update(new)
    return found


def signs_of_old(path: str) -> int:
    """Count the words in a path that call it an old copy or an example."""
    return sum(bool(_OLD.fullmatch(word.lower())) for word in _WORD_IN_A_PATH.findall(path))


def signs_of_aside(path: str) -> int:
    """Count those, and the words for tests and build output. Such signs only break ties."""
    words = _WORD_IN_A_PATH.findall(path)
    return signs_of_old(path) + sum(bool(_TEST_OR_OUTPUT.fullmatch(word.lower())) for word in words)
