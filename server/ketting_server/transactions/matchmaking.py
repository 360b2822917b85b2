"""Turning the queue's tickets into rooms."""

from collections.abc import Iterable
from random import SystemRandom

from ketting.protocol import Player
from ketting_server.contest.pairing import Ticket, matched_room, pair
from ketting_server.contest.ratings import Skill
from ketting_server.store import queue
from ketting_server.store.database import Database, now_ms
from ketting_server.store.ids import creation_key
from ketting_server.transactions.rooms import open_room


def match(db: Database, node: str, pools: Iterable[queue.Pool]) -> list[str]:
    """Open a room on this node for every table that can be filled."""
    db.lock("queue")
    return [
        _open(db, node, game, table)
        for game, seats in pools
        for table in pair(_tickets(db, game, seats), seats, now_ms(), SystemRandom())
    ]


def _tickets(db: Database, game: str, seats: int) -> list[Ticket]:
    return [
        Ticket(id_, name, bool(bot), bool(accepts_bots), Skill(mu).strength, since)
        for id_, name, bot, accepts_bots, mu, since in queue.waiting(db, game, seats, Skill().mu)
    ]


def _open(db: Database, node: str, game: str, table: list[Ticket]) -> str:
    ids = [ticket.id for ticket in table]
    players = [Player(ticket.name, ticket.bot) for ticket in table]
    room = open_room(db, node, creation_key("match", ids), matched_room(game, table), players)
    queue.set_room(db, ids, room)
    return room
