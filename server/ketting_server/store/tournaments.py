"""Tournaments. Each step happens in the transaction that makes it due, so none needs a keeper."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ketting.protocol import Code, Fixture, Fixtures, Player, Refused, RoomSummary, Standings
from ketting.protocol.codec import to_json
from ketting.protocol.names import name_key
from ketting.text import quoted
from ketting_server.allowance import too_many
from ketting_server.contest import standings as table
from ketting_server.contest.order import Linked, absentees, link
from ketting_server.rooms.games import load_settings
from ketting_server.rooms.records import Opened
from ketting_server.store import ids, rooms
from ketting_server.store.database import Database, as_one_text, in_order, marks
from ketting_server.store.listings import read_cursor

MAX_ENTRANTS = 100

_PAGE_SEATS = 2_000
_read_fixtures = msgspec.json.Decoder(list[tuple[int, Fixture]]).decode


class Plan(Struct):
    """What the organiser chose. This is a stored format."""

    game: str
    title: str
    boards: list[dict[str, Any]]  # whole room settings, used in turn
    rounds: int | None
    show_up_ms: int


class Tournament(NamedTuple):
    code: str
    organiser: str
    status: str
    version: int
    plan: Plan
    entrants: list[Player]


def create(db: Database, key: str, organiser: str, plan: Plan, most_waiting: int) -> str:
    while (code := db.value("SELECT code FROM tournaments WHERE creation_key = ?", key)) is None:
        waiting = "SELECT count(*) FROM tournaments WHERE organiser = ? AND status = 'waiting'"
        if 0 < most_waiting <= db.value(waiting, organiser):
            raise too_many(f"you have {most_waiting} tournaments that have not started; stop one")
        row = (ids.new_id(ids.CODE_LENGTH), key, organiser, "waiting", 0, to_json(plan).decode())
        db.insert("tournaments", [row], unless_there=True)
    return str(code)


def get(db: Database, code: str) -> Tournament:
    query = "SELECT organiser, status, version, plan FROM tournaments WHERE code = ?"
    if not ids.could_be_id(code) or (row := db.row(query, code)) is None:
        raise Refused(Code.NO_TOURNAMENT, f"there is no tournament {quoted(code)}")
    rows = db.rows("SELECT name, bot FROM entrants WHERE tournament = ? ORDER BY position", code)
    entrants = [Player(name, bool(bot)) for name, bot in rows]
    return Tournament(
        code, row[0], row[1], row[2], msgspec.json.decode(row[3], type=Plan), entrants
    )


def takes_part(db: Database, code: str, name: str) -> bool:
    query = (
        "SELECT 1 FROM entrants WHERE tournament = ? AND name = ?"
        " UNION SELECT 1 FROM tournaments WHERE code = ? AND organiser = ?"
    )
    return bool(ids.could_be_id(code) and db.row(query, code, name, code, name))


def enter(db: Database, code: str, player: Player) -> None:
    tournament = _change(db, code)
    if any(entrant.name == player.name for entrant in tournament.entrants):
        return
    _check_waiting(tournament)
    if len(tournament.entrants) >= MAX_ENTRANTS:
        raise Refused(Code.ROOM_FULL, f"a tournament has at most {MAX_ENTRANTS} entrants")
    db.insert("entrants", [(code, player.name, int(player.bot), tournament.version)])


def withdraw(db: Database, code: str, asker: str, name: str) -> None:
    tournament = _change(db, code)
    if name_key(name) != name_key(asker):
        check_organiser(tournament, asker)
    _check_waiting(tournament)
    found = [each.name for each in tournament.entrants if name_key(each.name) == name_key(name)]
    if not found:
        raise Refused(Code.NOT_SEATED, f"{quoted(name)} has not entered this tournament")
    db.run("DELETE FROM entrants WHERE tournament = ? AND name = ?", code, found[0])


def start(
    db: Database, node: str, seen: Tournament, fixtures: Sequence[tuple[int, Fixture]]
) -> list[str] | None:
    """Store the fixtures, each with its board's number, and open the first rooms.

    Returns None if the entrants are no longer the ones that the fixtures were drawn for.
    """
    tournament = _change(db, seen.code)
    if tournament.status != "waiting":
        return []
    if tournament.entrants != seen.entrants:
        return None
    linked = link(fixture for _, fixture in fixtures)
    rows = [
        (seen.code, number, None, board, to_json(linked[number]).decode())
        for number, (board, _) in enumerate(fixtures)
    ]
    db.insert("fixtures", rows)
    _set_status(db, seen.code, "playing")
    first = [number for number, fixture in enumerate(linked) if not fixture.before]
    return _open_ready(db, node, tournament, first)


def stop(db: Database, code: str, asker: str) -> None:
    """Drop the games that have no room yet. It is over once the others have ended."""
    check_organiser(_change(db, code), asker)
    db.run("DELETE FROM fixtures WHERE tournament = ? AND room IS NULL", code)
    numbers = db.rows("SELECT number FROM fixtures WHERE tournament = ?", code)
    kept = {number: _load(db, code, number) for (number,) in numbers}
    running = {number: fixture for number, fixture in kept.items() if fixture.places is None}
    for number, fixture in running.items():
        _save(db, code, number, replace(fixture, after=[]))
    if not running:
        _set_status(db, code, "over")


def record(db: Database, node: str, code: str, ended: RoomSummary) -> list[str]:
    """Count a game that has ended, and open the rooms that were waiting for it."""
    assert ended.result
    tournament = _change(db, code)
    number = db.value("SELECT number FROM fixtures WHERE room = ?", ended.room)
    fixture = _load(db, code, number)
    # A game that the operator stopped has no places, and counts as a draw.
    shared = [1] * len(ended.players)
    names = (player.name for player in ended.players)
    places = dict(zip(names, ended.result.places or shared, strict=True))
    by_name = tuple(places.get(name, table.NO_SHOW) for name in fixture.names)
    _save(db, code, number, replace(fixture, places=by_name))
    if not fixture.after and all(each.places is not None for each in _fixtures(db, code)):
        _set_status(db, code, "over")
    return _open_ready(db, node, tournament, fixture.after)


def versions(db: Database, codes: Sequence[str]) -> dict[str, int]:
    query = f"SELECT code, version FROM tournaments WHERE code IN {marks(len(codes))}"
    return dict(db.rows(query, *codes))


def standings(db: Database, code: str) -> tuple[int, Standings]:
    """The standings, and the version of the tournament that they show."""
    tournament, fixtures = get(db, code), _fixtures(db, code)
    plan = tournament.plan
    return tournament.version, Standings(
        tournament=code,
        title=plan.title,
        game=plan.game,
        status=tournament.status,
        organiser=tournament.organiser,
        settings=load_settings(plan.game, plan.boards[0]).shown(),
        rounds=fixtures[-1].round if fixtures else plan.rounds,
        played=sum(fixture.places is not None for fixture in fixtures),
        total=len(fixtures),
        rows=table.standings(tournament.entrants, fixtures),
        playing=[fixture for fixture in fixtures if fixture.room and fixture.places is None],
    )


def schedule(db: Database, code: str, after: str | None) -> Fixtures:
    page = _PAGE_SEATS // get(db, code).plan.boards[0]["seats"]
    fixtures, start = _fixtures(db, code), read_cursor(after, 0)
    end = start + page
    return Fixtures(code, fixtures[start:end], str(end) if end < len(fixtures) else None)


def check_organiser(tournament: Tournament, name: str) -> None:
    if name != tournament.organiser:
        raise Refused(Code.NOT_HOST, "only the tournament's organiser can do that")


def _check_waiting(tournament: Tournament) -> None:
    if tournament.status != "waiting":
        stage = "is over" if tournament.status == "over" else "has started"
        raise Refused(Code.ROOM_STARTED, f"the tournament {stage}")


def _change(db: Database, code: str) -> Tournament:
    """Raise the version, which also makes other nodes' changes wait for this one."""
    db.lock("tournaments")  # before the row's own lock, or a game's end could deadlock with this
    if ids.could_be_id(code):
        db.run("UPDATE tournaments SET version = version + 1 WHERE code = ?", code)
    return get(db, code)


def _set_status(db: Database, code: str, status: str) -> None:
    db.run("UPDATE tournaments SET status = ? WHERE code = ?", status, code)


def _open_ready(db: Database, node: str, tournament: Tournament, numbers: list[int]) -> list[str]:
    """Open those of these fixtures in which nobody has an earlier game to finish."""
    opened = []
    for number in numbers:
        fixture = _load(db, tournament.code, number)
        before = [_load(db, tournament.code, earlier) for earlier in fixture.before]
        if all(earlier.places is not None for earlier in before):
            opened.append(_open(db, node, tournament, number, fixture, absentees(fixture, before)))
    return opened


def _open(
    db: Database,
    node: str,
    tournament: Tournament,
    number: int,
    fixture: Linked,
    absent: tuple[str, ...],
) -> str:
    code, plan = tournament.code, tournament.plan
    board = db.value("SELECT board FROM fixtures WHERE tournament = ? AND number = ?", code, number)
    settings = plan.boards[board] | {"seats": len(fixture.names)}
    opened = Opened(
        plan.game,
        settings,
        host=tournament.organiser,
        rated=load_settings(plan.game, settings).can_be_rated,
        lineup=fixture.names,
        tournament=code,
        show_up_ms=plan.show_up_ms,
        absentees=absent,
    )
    entrants = {entrant.name: entrant for entrant in tournament.entrants}
    players = [entrants[name] for name in fixture.names]
    room = rooms.create(db, node, ids.creation_key("fixture", code, number), opened, players)
    _save(db, code, number, replace(fixture, room=room))
    return room


def _load(db: Database, code: str, number: int) -> Linked:
    query = "SELECT fixture FROM fixtures WHERE tournament = ? AND number = ?"
    return msgspec.json.decode(db.value(query, code, number), type=Linked)


def _save(db: Database, code: str, number: int, fixture: Linked) -> None:
    db.run(
        "UPDATE fixtures SET room = ?, fixture = ? WHERE tournament = ? AND number = ?",
        *(fixture.room, to_json(fixture).decode(), code, number),
    )


def _fixtures(db: Database, code: str) -> list[Fixture]:
    query = f"SELECT {as_one_text('number', 'fixture')} FROM fixtures WHERE tournament = ?"
    return in_order(_read_fixtures, db.value(query, code))
