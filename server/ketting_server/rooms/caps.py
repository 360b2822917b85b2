"""How much a player can add to one room's log. The rules themselves bound the moves."""

from ketting_server.limits import Limits
from ketting_server.rate_limit import too_many
from ketting_server.rooms import records
from ketting_server.rooms.race import Race
from ketting_server.rooms.room import Room, author_of

# These lead to an end, so there can't be many of them.
_ALWAYS = (records.Left, records.Started, records.Ended)


def check_caps(room: Room, record: records.Record, limits: Limits) -> None:
    if isinstance(record, records.Answered) and isinstance(room.match, Race):
        if (
            record.miss
            and 0 < (most := limits.answers_per_race) <= room.match.answered[record.seat]
        ):
            raise too_many(f"after {most} answers in one race, only a solution is taken")
    elif (author := author_of(record)) is not None and not isinstance(record, _ALWAYS):  # noqa: SIM102
        if 0 < (most := limits.changes_per_room) <= room.changes.get(author, 0):
            raise too_many(f"you have made {most} changes in this room, chat lines included")
