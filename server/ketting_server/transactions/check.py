"""Going through a whole database for rows that can't be read."""

from collections.abc import Iterator

from ketting_server.store import players, ratings, reviews
from ketting_server.store.damage import Damaged, damage_in
from ketting_server.store.database import Database
from ketting_server.store.listings import read_summary
from ketting_server.store.migrations import require_newest_format
from ketting_server.store.rooms import summaries_after
from ketting_server.transactions import leagues, tournament_steps
from ketting_server.transactions.replaying import replay_all

_ROOMS_AT_ONCE = 200


def find_damage(db: Database) -> Iterator[Damaged]:
    """It only reads, so a server may be running."""
    with db.transaction(write=False):
        require_newest_format(db)
        db.take_time()
        for find in (
            players.find_damage,
            ratings.find_damage,
            _in_rooms,
            reviews.find_damage,
            tournament_steps.find_damage,
            leagues.find_damage,
        ):
            yield from find(db)


def _in_rooms(db: Database) -> Iterator[Damaged]:
    last = -1
    while rows := summaries_after(db, last, _ROOMS_AT_ONCE):
        yield from damage_in([rows], read_summary)
        replays = replay_all(db, [id_ for _, id_, _ in rows], check_settings=True)
        yield from (each.damage for each in replays if each.damage)
        last = rows[-1][0]
