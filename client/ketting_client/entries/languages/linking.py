"""Which source files a main file needs, in languages that don't import by a file's name."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import NamedTuple

#: Everything mentions this.
ALWAYS = ""


class Unit(NamedTuple):
    """A source file, as a linker would see it."""

    #: It is needed by what mentions one of these.
    offers: set[str]
    #: What no other file of the program may define too.
    owns: set[str]
    mentions: set[str]


def linked(
    main: str, units: Mapping[str, Unit], rank: Callable[[str], tuple[int, ...]]
) -> list[str]:
    """List the main file, and what it needs of the units.

    Of two that define the same, the lower rank counts. Equals both stay, for the compiler to name.
    """
    ranks = {path: () if path == main else rank(path) for path in units}
    offering = defaultdict(list)
    for path, unit in units.items():
        for name in unit.offers:
            offering[name].append(path)
    taken: dict[str, None] = {}
    owners: dict[str, str] = {}
    wanted = {main, *offering.pop(ALWAYS, ())}
    while wanted:
        wanted.remove(path := min(wanted, key=lambda each: (ranks[each], each)))
        rivals = (owners[name] for name in units[path].owns if name in owners)
        if path not in taken and not any(ranks[rival] < ranks[path] for rival in rivals):
            taken[path] = None
            owners |= dict.fromkeys(units[path].owns, path)
            wanted.update(*(offering.pop(name) for name in offering.keys() & units[path].mentions))
    return [*taken]
