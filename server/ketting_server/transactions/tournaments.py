"""A tournament's steps. Each is in the transaction that makes it due, so no node has to lead."""

from collections.abc import Sequence

from msgspec.structs import replace

from ketting.protocol import Fixture, Player, RoomSummary, Standings
from ketting_server.contest import tournament as rules
from ketting_server.contest.order import link
from ketting_server.contest.records import Plan, Tournament
from ketting_server.rate_limit import too_many
from ketting_server.store import tournaments as stored
from ketting_server.store.database import Database
from ketting_server.store.ids import creation_key
from ketting_server.transactions.rooms import open_room
from ketting_server.transactions.upgrading import check_every_node_knows


def create(db: Database, key: str, organiser: str, plan: Plan, most_waiting: int) -> str:
    check_every_node_knows(db, (key for board in plan.boards for key in board))
    while (code := stored.find_created(db, key)) is None:
        if 0 < most_waiting <= stored.count_waiting(db, organiser):
            raise too_many(f"you have {most_waiting} tournaments that have not started; stop one")
        stored.insert(db, key, organiser, plan)
    return code


def enter(db: Database, code: str, player: Player) -> None:
    tournament = stored.get_for_change(db, code)
    if all(entrant.name != player.name for entrant in tournament.entrants):
        rules.check_free_place(tournament)
        stored.add_entrant(db, code, player, position=tournament.version)


def withdraw(db: Database, code: str, asker: str, name: str) -> None:
    tournament = stored.get_for_change(db, code)
    stored.remove_entrant(db, code, rules.entrant_to_withdraw(tournament, asker, name))


def start(
    db: Database, node: str, seen: Tournament, drawn: Sequence[tuple[int, Fixture]]
) -> list[str] | None:
    """Store the fixtures, each with its board's number, and open the first rooms.

    Returns None if the entrants are no longer the ones that the fixtures were drawn for.
    """
    tournament = stored.get_for_change(db, seen.code)
    if tournament.status != "waiting":
        return []
    if tournament.entrants != seen.entrants:
        return None
    linked = link(fixture for _, fixture in drawn)
    stored.add_fixtures(db, seen.code, zip((board for board, _ in drawn), linked, strict=True))
    stored.set_status(db, seen.code, "playing")
    first = [number for number, fixture in enumerate(linked) if not fixture.before]
    return _open_ready(db, node, tournament, first)


def stop(db: Database, code: str, asker: str) -> None:
    """Drop the games that have no room yet. It is over once the others have ended."""
    rules.check_organiser(stored.get_for_change(db, code), asker)
    kept = {
        each: stored.fixture(db, code, each) for each in stored.drop_unopened_fixtures(db, code)
    }
    running = {number: fixture for number, fixture in kept.items() if fixture.places is None}
    for number, fixture in running.items():
        stored.save_fixture(db, code, number, replace(fixture, after=[]))
    if not running:
        stored.set_status(db, code, "over")


def record(db: Database, node: str, code: str, ended: RoomSummary) -> list[str]:
    """Count a game that has ended, and open the rooms that were waiting for it."""
    tournament = stored.get_for_change(db, code)
    number = stored.fixture_number(db, ended.room)
    fixture = stored.fixture(db, code, number)
    stored.save_fixture(db, code, number, replace(fixture, places=rules.places_in(fixture, ended)))
    if not fixture.after and all(each.places is not None for each in stored.fixtures(db, code)):
        stored.set_status(db, code, "over")
    return _open_ready(db, node, tournament, fixture.after)


def standings(db: Database, code: str) -> tuple[int, Standings]:
    """The standings, and the version of the tournament that they show."""
    tournament = stored.get(db, code)
    return tournament.version, rules.shown(tournament, stored.fixtures(db, code))


def _open_ready(db: Database, node: str, tournament: Tournament, numbers: list[int]) -> list[str]:
    """Open those of these fixtures in which nobody has an earlier game to finish."""
    code, entrants = tournament.code, {each.name: each for each in tournament.entrants}
    rooms = []
    for number in numbers:
        fixture = stored.fixture(db, code, number)
        before = [stored.fixture(db, code, earlier) for earlier in fixture.before]
        if all(earlier.places is not None for earlier in before):
            board = stored.board_number(db, code, number)
            opened = rules.fixture_room(tournament, board, fixture, before)
            players = [entrants[name] for name in fixture.names]
            room = open_room(db, node, creation_key("fixture", code, number), opened, players)
            stored.save_fixture(db, code, number, replace(fixture, room=room))
            rooms.append(room)
    return rooms
