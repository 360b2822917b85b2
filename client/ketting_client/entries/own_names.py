"""Takes off the `-1` that Canvas adds to the name of a file that is handed in again."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from ketting_client.entries.files import Files, is_document

_ADDED = re.compile(r"(.+)-(?:\d\d?|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(\.[^.]+|)")
_CODE = re.compile(r"(?i)(\.(py|[cm]?js|java|rs|go|[ch](pp|xx)?|cc|sh|toml|mod|zip)|makefile)$")
_DEFINED = re.compile(rb"\b(?:def|class|fn|func|function|int|void) +(\w+) *[({:]")
# What `ketting mark` asks for. A student may well number a file for each, with a shared base.
_PARTS = {
    *(b"SomPuzzel", b"SomPuzzelRandom", b"SomPuzzelGulzig"),
    *(b"woordwaarde", b"woordwaarden", b"isgesorteerd", b"sorteer"),
}


def restored(uploaded: Files) -> dict[str, list[str]]:
    """Return each own name with the uploads that are versions of it. Both go oldest first."""
    by_own_name: dict[str, list[str]] = defaultdict(list)
    for name in uploaded:
        by_own_name[_own_name(name, uploaded)].append(name)
    found = {}
    for own, names in by_own_name.items():
        if len(names) == 1 or (_CODE.search(own) and _are_versions(uploaded[it] for it in names)):
            found[own] = names
        else:  # a series, such as part-1.py and part-2.py
            found |= {name: [name] for name in names}
    return found


def _are_versions(sources: Iterable[bytes]) -> bool:
    defined = [set(_DEFINED.findall(source)) for source in sources]
    loses_a_part = bool(_PARTS & set.union(*defined) - defined[-1])
    return not loses_a_part and (not all(defined) or bool(set.intersection(*defined)))


def _own_name(name: str, uploaded: Mapping[str, bytes]) -> str:
    """Shorten a name until the other files use it: its author may have numbered it too."""
    others = [text for path, text in uploaded.items() if path != name and not is_document(path)]
    own = name
    while "/" not in own and (parts := _ADDED.fullmatch(own)):
        shorter = parts[1] + parts[2]
        used = own.removesuffix(parts[2]) if _CODE.search(shorter) else f"{parts[1]}-"
        if parts[2] != ".java" and any(used.encode(errors="replace") in text for text in others):
            break
        own = shorter
    return own
