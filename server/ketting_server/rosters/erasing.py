"""Finding an erased player's lines on every roster, and replacing them.

A school writes a name its own way, so no query finds these lines: every roster is read.
"""

import hashlib
from contextlib import suppress

from ketting.roster import find_on_roster, lines_of, names_within, spellings
from ketting_server.rooms.records import NameChange
from ketting_server.rosters import members
from ketting_server.rosters.rules import Member
from ketting_server.store.damage import Damaged
from ketting_server.store.database import Database
from ketting_server.store.listings import OWN_GROUPS
from ketting_server.store.name_places import Erasing, change_column

#: Starts the digests in `former_names` that stand for a spelling, and not for a token.
SPELLING = "spelling "

NAME_PLACES = {
    "members.name": Erasing.LEAVES_A_PLACEHOLDER,
    "organisers.name": Erasing.DELETES_THE_ROW,
    "groups.organiser": Erasing.LEAVES_A_PLACEHOLDER,
}

_ROSTERS_AT_ONCE = 5


def remember(db: Database, change: NameChange) -> None:
    """Keep digests of a name that is replaced, since a roster goes on listing its player by it."""
    for digest in _digests(change.old):
        db.run("DELETE FROM former_names WHERE digest = ?", digest)
        db.insert("former_names", [(digest, change.new)])


def search(db: Database, name: str, after: str) -> tuple[list[Member], str | None]:
    """Find the player's lines on the next rosters, and where to go on from.

    In a group they can only be told by the invitation, and a line like theirs is a namesake's.
    """
    rosters = db.rows(
        "SELECT DISTINCT roster FROM members WHERE roster > ? AND invitation IS NULL"
        f" ORDER BY roster LIMIT {_ROSTERS_AT_ONCE}",
        after,
    )
    listed_as = [each.listed_as for each in members.where(db, "name = ?", name)]
    found: list[Member] = []
    for (roster,) in rosters:
        with suppress(Damaged):
            lines = members.where(db, "roster = ? AND invitation IS NULL", roster)
            found += _own_lines(db, lines, name, listed_as)
    return found, rosters[-1][0] if rosters else None


def replace_lines(db: Database, lines: list[Member], change: NameChange) -> None:
    """Put the placeholder on those lines. Removing them could empty a roster, and open it."""
    # Once more on one roster would take a namesake's line.
    done = {each.roster for each in members.where(db, "listed_as = ?", change.new)}
    for line in (each for each in lines if each.roster not in done):
        update = (
            "UPDATE members SET listed_as = ?, student_id = NULL"
            " WHERE roster = ? AND number = ? AND listed_as = ?"
        )
        db.run(update, change.new, line.roster, line.number, line.listed_as)


def change_name(db: Database, change: NameChange) -> list[str]:
    """Change a player's name on every roster and among all organisers. Returns which it was on."""
    rows = db.rows(OWN_GROUPS, change.old, change.old)
    if change.erased:
        db.run(
            "UPDATE members SET listed_as = ?, student_id = NULL, invitation = NULL,"
            " removed = CASE WHEN invitation IS NULL THEN removed ELSE 1 END WHERE name = ?",
            *(change.new, change.old),
        )
    for place, erasing in NAME_PLACES.items():
        change_column(db, place, erasing, change)
    return [roster for (roster,) in rows]


def _own_lines(db: Database, roster: list[Member], name: str, listed_as: list[str]) -> list[Member]:
    own = [each for each in roster if each.name == name]
    others = [each.listed_as for each in roster if each.name not in (None, name)]
    texts = [each.listed_as for each in roster if not each.removed]
    names = [*(each.listed_as for each in own), name, *_former_names(db, texts, name), *listed_as]
    for text in lines_of(texts, names, others):
        free = [each for each in roster if each.listed_as == text and each.name is None]
        is_new = all(each.listed_as != text for each in own)
        if is_new and _count_rivals(db, text, name) < texts.count(text):
            own += free[:1]
    return own


def _former_names(db: Database, roster: list[str], name: str) -> list[str]:
    """The former names that the roster gives away: only their digests are stored."""
    query = "SELECT digest FROM former_names WHERE name = ? AND digest LIKE ?"
    known = {digest for (digest,) in db.rows(query, name, f"{SPELLING}%")}
    guesses = (guess for line in roster for guess in names_within(line)) if known else ()
    return [guess for guess in guesses if known & _digests(guess)]


def _count_rivals(db: Database, line: str, name: str) -> int:
    """How many other players this line fits at least as well as it fits that name."""
    whole = spellings(line)
    others = (str(other) for rows in db.batches("SELECT name FROM players") for (other,) in rows)
    if whole & spellings(name):
        return sum(bool(whole & spellings(other)) for other in others)
    return sum(find_on_roster([line], other) is not None for other in others)


def _digests(name: str) -> set[str]:
    return {SPELLING + hashlib.sha256(each.encode()).hexdigest() for each in spellings(name)}
