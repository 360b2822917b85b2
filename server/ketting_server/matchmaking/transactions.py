"""Reading the queue's tickets, and turning a table of them into a room."""

from collections import defaultdict
from collections.abc import Collection

import msgspec

from ketting.protocol import Player
from ketting_server.live.new_rooms import open_room
from ketting_server.matchmaking import queries
from ketting_server.matchmaking.rules import Ticket, matched_room
from ketting_server.pairing.ratings import Skill
from ketting_server.store.damage import readable, reading
from ketting_server.store.database import Database, Row
from ketting_server.store.ids import creation_key


def waiting(db: Database, pools: Collection[queries.Pool]) -> dict[queries.Pool, list[Ticket]]:
    """Each pool's tickets, oldest first, with a `since` of 0."""
    return {pool: _tickets(db, pool) for pool in pools}


def seat(db: Database, node: str, game: str, table: list[Ticket]) -> str | None:
    """Open a room on this node, unless a ticket has gone or a block has come meanwhile."""
    ids = [ticket.id for ticket in table]
    if not queries.all_wait(db, ids) or queries.any_block(db, [it.name for it in table]):
        return None
    players = [Player(ticket.name, ticket.bot) for ticket in table]
    room = open_room(db, node, creation_key("match", ids), matched_room(game, table), players)
    queries.set_room(db, ids, room)
    return room


def _tickets(db: Database, pool: queries.Pool) -> list[Ticket]:
    avoids = defaultdict(set)
    for name, blocked in queries.blocks_in(db, *pool):
        avoids[name].add(blocked)
        avoids[blocked].add(name)
    tickets = readable(queries.waiting(db, *pool), _ticket)
    return [ticket._replace(avoids=frozenset(avoids[ticket.name])) for ticket in tickets]


def _ticket(row: Row) -> Ticket:
    with reading(f"the ticket of {row[1]!r}"):
        id_, name, bot, accepts_bots = msgspec.convert(row[:4], tuple[str, str, int, int])
    # A damaged rating keeps nobody from playing.
    skill = Skill(row[4]) if isinstance(row[4], float) else Skill()
    return Ticket(id_, name, bool(bot), bool(accepts_bots), skill.strength, since=0)
