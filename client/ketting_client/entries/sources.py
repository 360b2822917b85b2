"""Looking through an entry's source files."""

import re
from pathlib import PurePosixPath

from ketting.text import decode_text
from ketting_client.entries.files import Files

_NOT_CODE = re.compile(r"""//.*|/\*[\s\S]*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])'""")


def is_library(path: str) -> bool:
    return any(name == "node_modules" or name.startswith(".") for name in path.split("/")[:-1])


def named(files: Files, suffixes: tuple[str, ...]) -> list[str]:
    return sorted(p for p in files if p.lower().endswith(suffixes) and not is_library(p))


def texts_of(files: Files, suffixes: tuple[str, ...]) -> dict[str, str]:
    return {path: decode_text(files[path]) for path in named(files, suffixes)}


def in_utf8(texts: dict[str, str]) -> Files:
    return {path: text.encode() for path, text in texts.items()}


def code_of(text: str) -> str:
    """Blank out comments and strings."""
    return _NOT_CODE.sub(" ", text)


def matching(texts: dict[str, str], pattern: str) -> list[str]:
    return [path for path, text in texts.items() if re.search(pattern, code_of(text))]


def stem(path: str) -> str:
    return PurePosixPath(path).stem
