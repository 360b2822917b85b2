"""Tells entries with the same code, whatever their files' names, comments and layout."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from ketting.kits import KITS
from ketting.text import decode_text
from ketting_client.entries.files import Files
from ketting_client.entries.languages import SUFFIXES, own_sources
from ketting_client.entries.sources import stem

STARTER = "it is the starter kit, unchanged"

_TEXT = r""""(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'"""
_DOCSTRING = r'''^[ \t]*[rR]?(?:"""[\s\S]*?(?:"""|\Z)|\'\'\'[\s\S]*?(?:\'\'\'|\Z))'''
# Each finds the tokens, and an empty text for a comment.
_IN_SCRIPT = re.compile(rf"#.*|{_DOCSTRING}|({_TEXT}|\w+|\S)", re.MULTILINE)
_IN_BRACES = re.compile(rf"//.*|/\*[\s\S]*?(?:\*/|\Z)|({_TEXT}|\w+|\S)")
_TEST = re.compile(r"(^|/)([Tt]ests?/|test_)|([._](test|spec)|Tests?)\.\w+$")
_IMPORT = re.compile(r"\b(?:import|from|include|require|mod)\b[^\w\n]*(\w+)")
_WORD = re.compile(r"\w+")


def fingerprint(files: Files) -> str | None:
    """Hash an entry's code, if it has any."""
    scripts = [path for path, content in files.items() if content.startswith(b"#!")]
    paths = set(own_sources(files) or scripts)
    paths = {path for path in paths if not _TEST.search(path)} or paths
    sources = list(filter(None, (_tokens(path, files[path]) for path in paths)))
    # Who renames a file has to rename its class or its imports too.
    imported = {name for source in sources for name in _IMPORT.findall(source)}
    own = {stem(path) for path in paths if stem(path) in imported or path.endswith(".java")}
    nameless = {_WORD.sub(lambda word: "?" if word[0] in own else word[0], it) for it in sources}
    whole = "\0".join(sorted(nameless)).encode(errors="replace")
    return hashlib.sha256(whole).hexdigest() if sources else None


@cache
def starters() -> set[str | None]:
    """Return the fingerprints of the starter kits."""
    return {fingerprint(kit.files()) for kit in KITS.values()}


def twins(fingerprints: Mapping[str, str | None]) -> dict[str, str]:
    """Name, for each entry that has one, the first other with the same code."""
    holders = defaultdict(list)
    for name, code in fingerprints.items():
        if code:
            holders[code].append(name)
    groups = (names for names in holders.values() if len(names) > 1)
    return {name: names[1 if name == names[0] else 0] for names in groups for name in names}


def _tokens(path: str, content: bytes) -> str:
    is_script = path.lower().endswith(".py") or not path.lower().endswith(SUFFIXES)
    tokens = (_IN_SCRIPT if is_script else _IN_BRACES).findall(decode_text(content))
    return " ".join(filter(None, tokens)).replace("'", '"')
