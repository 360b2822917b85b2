"""The renames and erasures that are under way, and what became of a name that somebody had."""

import hashlib
import secrets
from collections.abc import Iterable, Sequence

from ketting.protocol import Code, Refused
from ketting.protocol.names import name_key
from ketting.text import quoted
from ketting_server.hooks import Hooks, competitions
from ketting_server.rooms.records import NameChange
from ketting_server.rosters import erasing
from ketting_server.store import name_places, players
from ketting_server.store.database import Database, Row, Unavailable
from ketting_server.store.players import hash_token


def begin(db: Database, hooks: Sequence[Hooks], name: str, to: str | None) -> NameChange:
    """Rename a player, or without `to` erase one. `live.name_changes` does the rest."""
    db.take_turns()
    for change in name_places.pending_changes(db):
        is_same = change.erased if to is None else change.new == to
        if name_key(change.old) == name_key(name) and is_same and not change.group:
            return change
    for each in (name, to or name):
        if name_places.is_changing(db, each):
            raise Refused(Code.NOT_ALLOWED, f"{quoted(each)} is being changed; wait for that")
    player = players.get(db, name)
    change = NameChange(player.name, to or _placeholder(db, hooks), erased=to is None)
    if to is None:
        players.delete(db, player.name)
    else:
        _check_free(db, to, player.name)
        players.rename(db, player.name, to)
        erasing.remember(db, change)
    digest = _digest(player.name, player.token_hash)
    db.run("DELETE FROM former_names WHERE digest = ?", digest)
    db.insert("former_names", [(digest, player.name)])
    follow = "UPDATE former_names SET name = ? WHERE name = ? AND digest NOT LIKE ?"
    # An erasure needs the former spellings until it has been through the rosters.
    db.run(follow, to, player.name, f"{erasing.SPELLING}%" if change.erased else "")
    name_places.add_pending(db, change, playable=False)
    name_places.change_column(db, "mutes.name", name_places.Erasing.DELETES_THE_ROW, change)
    for each_feature in hooks:
        each_feature.change_name(db, change)
    return change


def mark_playable(db: Database, change: NameChange) -> None:
    """Let the new name sign in. Only finished rooms are left, so it finds all of its seats."""
    db.run("UPDATE name_changes SET playable = 1 WHERE old = ?", change.old)


def finish(db: Database, hooks: Sequence[Hooks], change: NameChange) -> None:
    """Delete the last rows with the old name. Of an erasure, `wiping_of` stays pending."""
    db.run("DELETE FROM name_changes WHERE old = ?", change.old)
    if change.erased:
        db.run("DELETE FROM former_names WHERE name = ?", change.old)
        for each in hooks:  # the games that it was taken out of have rated the placeholder
            each.change_name(db, wiping_of(change))
        name_places.add_pending(db, wiping_of(change), playable=True)


def wiping_of(change: NameChange) -> NameChange:
    """Return what is left of an erasure once no row has the name: wiping, also after a restart."""
    return change._replace(old=change.new)


def note_wiped(db: Database, erasures: Iterable[NameChange]) -> None:
    for erasure in erasures:
        db.run("DELETE FROM name_changes WHERE old = ?", erasure.old)


def check_playable(db: Database, name: str) -> None:
    if db.row("SELECT 1 FROM name_changes WHERE new = ? AND playable = 0", name):
        raise Unavailable("the name is being changed")


def check_claimable(db: Database, name: str) -> None:
    """Refuse a name that is being changed, or its next owner would inherit what is left of it."""
    if name_places.is_changing(db, name):
        raise Unavailable("the name is being changed")


def what_became_of(db: Database, name: str, token: str) -> Row | None:
    """For a name and token that were changed, a row with the name of today; None if erased."""
    digest = _digest(name, hash_token(token))
    return db.row("SELECT name FROM former_names WHERE digest = ?", digest)


def _digest(name: str, token_hash: str) -> str:
    """Hash a name with its token's hash. Once that is deleted, no guess can be checked."""
    return hashlib.sha256(f"{token_hash} {name_key(name)}".encode()).hexdigest()


def _check_free(db: Database, name: str, instead_of: str) -> None:
    holder = players.find(db, name)
    if holder and (holder.name != instead_of or name == instead_of):
        raise Refused(Code.NAME_TAKEN, f"the name {quoted(holder.name)} is taken")
    players.check_new(db, name, instead_of)


def _placeholder(db: Database, hooks: Sequence[Hooks]) -> str:
    while True:
        name = "Erased " + "".join(secrets.choice("23456789") for _ in range(6))
        has_entered = any(kind.codes_with(db, name) for kind in competitions(hooks))
        has_played = db.row("SELECT 1 FROM seats WHERE name = ? LIMIT 1", name)
        is_listed = db.row("SELECT 1 FROM members WHERE name = ? LIMIT 1", name)
        if not (players.find(db, name) or has_played or has_entered or is_listed):
            return name
