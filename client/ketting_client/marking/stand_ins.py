"""Right functions and methods, to take the place of a student's wrong ones in the other parts.

This module never enters the sandbox. The text of a stand-in does, but never into one
that goes on to mark what it stands in for.
"""

import inspect
from collections.abc import Collection, Iterable, Sequence
from typing import Any

#: In the sandbox: the stand-ins that were sent along, by name.
CHOSEN: dict[str, Any] = {}


def source_for(names: Collection[str]) -> str:
    """Write the code whose `mend(namespace)` puts these stand-ins in a student's module."""
    sent = ("mend", "_Puzzle", "_table_in", *names)
    texts = (inspect.getsource(globals()[name]) for name in sent)
    chosen = ", ".join(f"{name!r}: {name}" for name in names)
    return "\n".join(["from __future__ import annotations", *texts, f"CHOSEN = {{{chosen}}}"])


def mend(namespace: dict[str, Any]) -> None:
    for name, stand_in in CHOSEN.items():
        is_method = stand_in.__code__.co_varnames[0] == "self"
        if hasattr(namespace.get("SomPuzzel" if is_method else name), "__spec__"):
            continue  # a module that is named after its part, which gets the stand-in itself
        if not is_method:
            namespace[name] = stand_in
            continue
        if not isinstance(namespace.get("SomPuzzel"), type):
            namespace["SomPuzzel"] = _Puzzle
        if name != "__init__":  # also where the student has pasted the method
            for part in ("SomPuzzel", "SomPuzzelRandom", "SomPuzzelGulzig"):
                if isinstance(namespace.get(part), type):
                    setattr(namespace[part], name, stand_in)
        elif "_own_init" not in vars(base := namespace["SomPuzzel"]):
            base._own_init, base.__init__ = base.__init__, stand_in


class _Puzzle:
    """The base class of a student who has none. Its table goes by any name."""

    def __init__(self, table: Iterable[Iterable[int]]) -> None:
        self._rows = [list(row) for row in table]

    def __getattr__(self, name: str) -> object:
        if name.startswith("__"):
            raise AttributeError(name)
        return self._rows


def _table_in(puzzle: object) -> tuple[str, Any]:
    """Find the attribute in which a student keeps the table, and its value."""
    slots = [name for kind in type(puzzle).__mro__ for name in getattr(kind, "__slots__", ())]
    for name in (*getattr(puzzle, "__dict__", ()), *slots):
        try:
            if hasattr((table := getattr(puzzle, name))[0][0], "__index__"):
                return name, table
        except (AttributeError, LookupError, TypeError):
            continue
    raise LookupError("no table")


def __init__(self: Any, table: Iterable[Iterable[int]], *more: object) -> None:
    """Run the student's own, but on lists that no other puzzle has."""
    base = next(kind for kind in type(self).__mro__ if "_own_init" in vars(kind))
    vars(self).update({name: [*it] for name, it in vars(base).items() if isinstance(it, list)})
    self._own_init([list(row) for row in table], *more)


def __str__(self: object) -> str:
    return str([[int(cell) for cell in row] for row in _table_in(self)[1]])


def __lshift__(self: object, move: tuple[int, int]) -> None:
    (name, table), (a, b) = _table_in(self), move
    row = list(table[a])
    row = row[b % len(row) :] + row[: b % len(row)]
    if isinstance(table, tuple):
        setattr(self, name, (*table[:a], type(table[a])(row), *table[a + 1 :]))
    else:
        table[a] = row if hasattr(table[a], "dtype") else type(table[a])(row)


def fout(self: object) -> float:
    sums = [sum(column) for column in zip(*_table_in(self)[1], strict=True)]
    return float((sum(s * s for s in sums) - sum(sums) ** 2 / len(sums)) ** 0.5)


def woordwaarde(woord: str, alfabet: str, waarden: Sequence[int]) -> int:
    return sum(waarden[alfabet.index(letter)] for letter in woord)


def woordwaarden(woorden: str, alfabet: str, waarden: Sequence[int]) -> tuple[int, ...]:
    worth = dict(zip(alfabet, waarden, strict=True))
    return tuple(sum(worth[letter] for letter in woord) for woord in woorden.split(","))


def isgesorteerd(reeks: Iterable[Any], dalend: bool = False, strikt: bool = False) -> bool:
    series = list(reeks)
    return series == sorted(set(series) if strikt else series, reverse=dalend)
