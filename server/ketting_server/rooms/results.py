"""What each player answered in each round of a race, from the room's log."""

from itertools import islice

from ketting import protocol as wire
from ketting.games import GAMES
from ketting.protocol import Code, Refused
from ketting.protocol.codec import to_json
from ketting_server.access import Thing, may_see_work
from ketting_server.rooms.room import Room

_PAGE_BYTES = 64 * 1024


def collect_results(rows: list[wire.RoundResult], room: Room, event: wire.Event) -> None:
    """Add a scored round's rows. Call it after each event: a race keeps one round's answers."""
    if isinstance(event, wire.Scored) and room.race:
        rows += room.race.results()


def results_page(
    room: Room, rows: list[wire.RoundResult], name: str, thing: Thing, skipped: int
) -> wire.Results:
    """One page of the rows that this player may see, by round and then by seat."""
    if not GAMES[room.opened.game].is_race:
        raise Refused(Code.BAD_MESSAGE, "only a race has results by round")
    removed = set(room.struck_off)
    own = (it for it in rows if it.name not in removed and may_see_work(name, it.name, thing))
    page: list[wire.RoundResult] = []
    size = 0
    for row in islice(own, skipped, None):
        if size > _PAGE_BYTES:
            return wire.Results(room.id, page, str(skipped + len(page)))
        page.append(row)
        size += len(to_json(row))
    return wire.Results(room.id, page, None)
