"""A tournament's own progress: a survey of all of it, and the short steps that follow from that.

A step is planned outside any commit. It is taken only if no other came in between, so any node
may try, and none has to lead.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from time import thread_time
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from ketting.protocol import Fixtures, RoomSummary, Standings
from ketting_server.live.new_rooms import open_room
from ketting_server.store.damage import Damaged, damage_in, reading
from ketting_server.store.database import Database
from ketting_server.store.ids import creation_key
from ketting_server.tournaments.queries import entrants, fixtures
from ketting_server.tournaments.queries import tournaments as stored
from ketting_server.tournaments.rules.agenda import Agenda, agenda
from ketting_server.tournaments.rules.checks import check_schedule, fixture_room
from ketting_server.tournaments.rules.records import Slot, Tournament
from ketting_server.tournaments.rules.views import shown

T = TypeVar("T")


class Overtaken(Exception):
    """The tournament has changed since the step was planned."""


class Survey(NamedTuple):
    tournament: Tournament
    agenda: Agenda
    standings: Standings
    uncounted: list[RoomSummary]  # games that ended while their fixture was damaged
    seconds: float  # of CPU time that this took


def load(db: Database, code: str) -> tuple[Tournament, list[Slot]]:
    return stored.get(db, code), fixtures.load(db, code)


def survey(db: Database, code: str) -> Survey:
    started = thread_time()
    tournament, slots = load(db, code)
    with reading(f"tournament {code}"):
        check_schedule(tournament, slots)
        due, standings = agenda(tournament, slots), shown(tournament, slots)
    uncounted = fixtures.ended_among(db, [str(each.room) for each in standings.playing])
    return Survey(tournament, due, standings, uncounted, thread_time() - started)


def schedule(db: Database, code: str, after: str | None) -> Fixtures:
    return fixtures.page(db, code, stored.get(db, code).plan.seats, after)


def find_damage(db: Database) -> Iterator[Damaged]:
    """Yield whatever would set a tournament aside."""
    for code in stored.every_code(db):
        found = list(damage_in([fixtures.rows(db, code)], partial(fixtures.read_row, code)))
        try:
            stored.get(db, code) if found else survey(db, code)
        except Damaged as damage:
            found.append(damage)
        yield from found


def take(db: Database, code: str, after: int, step: Callable[..., T], *args: object) -> T:
    if not stored.take_step(db, code, after):
        raise Overtaken
    return step(db, code, *args)


def add_games(db: Database, code: str, slots: Sequence[Slot], byes: list[str], last: bool) -> None:
    fixtures.add(db, code, slots)
    entrants.add_bye(db, code, byes)
    if last:
        stored.forget_seed(db, code)


def forfeit_games(db: Database, code: str, slots: Sequence[Slot]) -> None:
    for slot in slots:
        fixtures.save(db, code, slot)


def open_games(
    db: Database, code: str, node: str, tournament: Tournament, slots: Sequence[Slot]
) -> list[str]:
    opened = []
    for slot in slots:
        key = creation_key("fixture", code, slot.number)
        room = open_room(db, node, key, *fixture_room(tournament, slot))
        fixtures.release_room_id(db, room)
        fixtures.save(db, code, slot._replace(fixture=replace(slot.fixture, room=room)))
        opened.append(room)
    return opened
