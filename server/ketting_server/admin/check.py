"""Going through a whole database for rows that can't be read."""

from collections.abc import Iterator, Sequence

from ketting_server.archive.replaying import replay_all
from ketting_server.hooks import Hooks
from ketting_server.rosters import members
from ketting_server.store import players
from ketting_server.store.damage import Damaged, damage_in
from ketting_server.store.database import Database
from ketting_server.store.listings import read_summary
from ketting_server.store.migrations import require_newest_format
from ketting_server.store.rooms import summaries_after

_ROOMS_AT_ONCE = 200


def find_damage(db: Database, hooks: Sequence[Hooks]) -> Iterator[Damaged]:
    """Name each row that makes no sense. It only reads, so a server may be running."""
    with db.transaction(write=False):
        require_newest_format(db)
        db.take_time()
        for find in (
            players.find_damage,
            _in_rooms,
            members.find_damage,
            *(each.find_damage for each in hooks),
        ):
            yield from find(db)


def _in_rooms(db: Database) -> Iterator[Damaged]:
    last = -1
    while rows := summaries_after(db, last, _ROOMS_AT_ONCE):
        yield from damage_in([rows], read_summary)
        replays = replay_all(db, [id_ for _, id_, _ in rows], check_settings=True)
        yield from (each.damage for each in replays if each.damage)
        last = rows[-1][0]
