"""Who was challenged to which room, and who is open to challenges on which node."""

from ketting.protocol import Player
from ketting.protocol.challenges import Available, AvailablePlayer
from ketting.text import printable
from ketting_server.store.blocks import BLOCKED
from ketting_server.store.database import Database
from ketting_server.store.listings import bad_cursor

_PAGE = 100
_RECEIVED = "challenges JOIN rooms ON number = challenges.room WHERE challenges.name = ?"
_SEATS = "SELECT count(*) FROM seats WHERE seats.room = number"


def forget_answered(db: Database, name: str, until: int) -> None:
    """Drop what no limit counts any more, or a popular bot's lists would get ever slower."""
    old = f"SELECT room FROM {_RECEIVED} AND sent_at <= ? AND status != 'waiting'"
    db.run(f"DELETE FROM challenges WHERE name = ? AND room IN ({old})", name, name, until)


def count_waiting(db: Database, sender: str) -> int:
    query = f"SELECT count(*) FROM {_RECEIVED} AND opener = name AND status = 'waiting'"
    return int(db.value(query, sender))


def count_unaccepted(db: Database, sender: str, name: str, since: int) -> int:
    query = (
        f"SELECT count(*) FROM {_RECEIVED} AND sent_at > ? AND opener = ?"
        f" AND ({_SEATS} AND seats.name = challenges.name) = 0"
    )
    return int(db.value(query, name, since, sender))


def count_rated(db: Database, name: str, other: str, since: int) -> int:
    """Count the rated challenges with both in them, except those that ended without a game.

    One of the two must have a seat, or a third player could use up their games.
    """
    lineup = "SELECT count(*) FROM challenges AS rivals WHERE rivals.room = number"
    query = (
        f"SELECT count(*) FROM {_RECEIVED} AND sent_at > ? AND rated = 1"
        f" AND ({lineup} AND rivals.name = ?) = 1 AND ({_SEATS} AND seats.name IN (?, ?)) > 0"
        f" AND (ended_at IS NULL OR ({_SEATS}) >= ({lineup}))"
    )
    return int(db.value(query, name, since, other, name, other))


def set_available(db: Database, node: str, name: str, player: Player | None) -> None:
    db.run("DELETE FROM available WHERE name = ? AND node = ?", name, node)
    if player:
        db.insert("available", [(name, node, int(player.bot))])


def available(db: Database, asker: str, after: str | None) -> Available:
    """Leave out whom the asker has blocked. The other way round, a visitor's list would tell."""
    if after and printable(after) != after:
        raise bad_cursor()
    rows = db.rows(
        f"SELECT name, max(bot) FROM available WHERE name > ? AND name NOT IN ({BLOCKED})"
        f" GROUP BY name ORDER BY name LIMIT {_PAGE + 1}",
        *(after or "", asker),
    )
    players = [AvailablePlayer(name, bool(bot)) for name, bot in rows[:_PAGE]]
    return Available(players, players[-1].name if len(rows) > _PAGE else None)
