"""Finding an erased player's lines on the rosters of tournaments and leagues, and replacing them.

A school writes a name its own way, so no query finds these lines: every roster is read.
"""

import hashlib
from collections.abc import Callable, Sequence
from typing import NamedTuple

import msgspec

from ketting.protocol.codec import to_json
from ketting.roster import find_on_roster, lines_of, names_within, spellings
from ketting_server.rooms.records import NameChange
from ketting_server.store.database import Database

#: Starts the digests in `former_names` that stand for a spelling, and not for a token.
SPELLING = "spelling "

_ROSTERS_AT_ONCE = 5


class RosterPlace(NamedTuple):
    """Where a kind of competition keeps its roster and its entrants."""

    table: str
    column: str
    has_roster: str  # a pattern for that column
    entrants: str
    key: str
    is_in: str  # whether an entrant still has a claim to their line
    read: Callable[[str], list[str]]  # from that column's text
    write: Callable[[str, list[str]], object]  # into it, before it is JSON again
    note_change: Callable[[Database, str], object]


def remember(db: Database, change: NameChange) -> None:
    """Keep digests of a name that is replaced, since a roster goes on listing its player by it."""
    for digest in _digests(change.old):
        db.run("DELETE FROM former_names WHERE digest = ?", digest)
        db.insert("former_names", [(digest, change.new)])


def search(
    db: Database, kind: RosterPlace, places: Sequence[RosterPlace], name: str, after: str
) -> tuple[dict[str, list[str]], str | None]:
    """The player's lines on the next rosters, by their codes, and where to go on from."""
    rows = db.rows(
        f"SELECT code, {kind.column} FROM {kind.table} WHERE code > ? AND {kind.column} LIKE ?"
        f" ORDER BY code LIMIT {_ROSTERS_AT_ONCE}",
        *(after, kind.has_roster),
    )
    found = {}
    for code, text in rows:
        try:
            lines = _own_lines(
                db, kind, code, kind.read(text), name, _listed_names(db, places, name)
            )
        except msgspec.DecodeError:
            lines = [name] if _in_json(name) in text else []
        if lines:
            found[code] = lines
    return found, rows[-1][0] if rows else None


def replace_lines(
    db: Database, kind: RosterPlace, code: str, lines: list[str], change: NameChange
) -> None:
    """Put the placeholder on those lines. Removing them could empty a roster, and open it."""
    db.take_turns()
    text = db.value(f"SELECT {kind.column} FROM {kind.table} WHERE code = ?", code)
    if text is None or _in_json(change.new) in text:  # once more would take a namesake's line
        return
    try:
        roster = kind.read(text)
        for line in set(lines) & set(roster):
            roster[roster.index(line)] = change.new
        text = _in_json(kind.write(text, roster))
    except msgspec.DecodeError:  # a damaged row must not keep the name either
        roster, text = [], text.replace(_in_json(change.old), _in_json(change.new))
    db.run(f"UPDATE {kind.table} SET {kind.column} = ? WHERE code = ?", text, code)
    for line in set(lines) - set(roster):  # somebody may have been removed for taking it
        db.run(
            f"UPDATE {kind.entrants} SET listed_as = ?"
            f" WHERE {kind.key} = ? AND listed_as = ? AND name != ?",
            *(change.new, code, line, change.old),
        )
    kind.note_change(db, code)


def _own_lines(
    db: Database, kind: RosterPlace, code: str, roster: list[str], name: str, listed_as: list[str]
) -> list[str]:
    entered: dict[str, str] = dict(
        db.rows(
            f"SELECT name, coalesce(listed_as, name) FROM {kind.entrants}"
            f" WHERE {kind.key} = ? AND {kind.is_in}",
            code,
        )
    )
    entered_as = entered.pop(name, name)
    names = [entered_as, name, *_former_names(db, roster, name), *listed_as]
    return [
        line
        for line in lines_of(roster, names, list(entered.values()))
        if line == entered_as or _count_rivals(db, line, name) < roster.count(line)
    ]


def _former_names(db: Database, roster: list[str], name: str) -> list[str]:
    """The former names that the roster gives away: only their digests are stored."""
    query = "SELECT digest FROM former_names WHERE name = ? AND digest LIKE ?"
    known = {digest for (digest,) in db.rows(query, name, f"{SPELLING}%")}
    guesses = (guess for line in roster for guess in names_within(line)) if known else ()
    return [guess for guess in guesses if known & _digests(guess)]


def _listed_names(db: Database, places: Sequence[RosterPlace], name: str) -> list[str]:
    """The lines under which the player has entered anything."""
    return [
        line
        for kind in places
        for (line,) in db.rows(
            f"SELECT DISTINCT listed_as FROM {kind.entrants} WHERE name = ? AND {kind.is_in}", name
        )
        if line
    ]


def _count_rivals(db: Database, line: str, name: str) -> int:
    """How many other players this line fits at least as well as it fits that name."""
    whole = spellings(line)
    others = (str(other) for rows in db.batches("SELECT name FROM players") for (other,) in rows)
    if whole & spellings(name):
        return sum(bool(whole & spellings(other)) for other in others)
    return sum(find_on_roster([line], other) is not None for other in others)


def _digests(name: str) -> set[str]:
    return {SPELLING + hashlib.sha256(each.encode()).hexdigest() for each in spellings(name)}


def _in_json(value: object) -> str:
    return to_json(value).decode()
