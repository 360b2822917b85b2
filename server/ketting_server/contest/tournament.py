"""A tournament's rules: who may do what, what its rooms are like and how their games count."""

from collections.abc import Sequence

from ketting.protocol import Code, Fixture, Refused, RoomSummary, Standings
from ketting.protocol.names import name_key
from ketting.text import quoted
from ketting_server.contest.order import absentees
from ketting_server.contest.records import Tournament
from ketting_server.contest.standings import NO_SHOW, standings
from ketting_server.rooms.games import load_settings
from ketting_server.rooms.records import Opened

MAX_ENTRANTS = 100


def check_organiser(tournament: Tournament, name: str) -> None:
    if name != tournament.organiser:
        raise Refused(Code.NOT_HOST, "only the tournament's organiser can do that")


def check_free_place(tournament: Tournament) -> None:
    _check_waiting(tournament)
    if len(tournament.entrants) >= MAX_ENTRANTS:
        raise Refused(Code.ROOM_FULL, f"a tournament has at most {MAX_ENTRANTS} entrants")


def entrant_to_withdraw(tournament: Tournament, asker: str, name: str) -> str:
    """The entrant's name as it is stored, if the asker may withdraw them."""
    if name_key(name) != name_key(asker):
        check_organiser(tournament, asker)
    _check_waiting(tournament)
    for entrant in tournament.entrants:
        if name_key(entrant.name) == name_key(name):
            return entrant.name
    raise Refused(Code.NOT_SEATED, f"{quoted(name)} has not entered this tournament")


def fixture_room(
    tournament: Tournament, board: int, fixture: Fixture, before: Sequence[Fixture]
) -> Opened:
    """The room for a fixture, given its players' previous games."""
    plan = tournament.plan
    settings = plan.boards[board] | {"seats": len(fixture.names)}
    return Opened(
        plan.game,
        settings,
        host=tournament.organiser,
        rated=load_settings(plan.game, settings).can_be_rated,
        lineup=fixture.names,
        tournament=tournament.code,
        show_up_ms=plan.show_up_ms,
        absentees=absentees(fixture, before),
    )


def places_in(fixture: Fixture, ended: RoomSummary) -> tuple[int, ...]:
    """The place of each of the fixture's players in its finished room."""
    assert ended.result
    # A game that the operator stopped has no places, and counts as a draw.
    shared = [1] * len(ended.players)
    names = (player.name for player in ended.players)
    places = dict(zip(names, ended.result.places or shared, strict=True))
    return tuple(places.get(name, NO_SHOW) for name in fixture.names)


def shown(tournament: Tournament, fixtures: Sequence[Fixture]) -> Standings:
    plan = tournament.plan
    return Standings(
        tournament=tournament.code,
        title=plan.title,
        game=plan.game,
        status=tournament.status,
        organiser=tournament.organiser,
        settings=load_settings(plan.game, plan.boards[0]).shown(),
        rounds=fixtures[-1].round if fixtures else plan.rounds,
        played=sum(fixture.places is not None for fixture in fixtures),
        total=len(fixtures),
        rows=standings(tournament.entrants, fixtures),
        playing=[fixture for fixture in fixtures if fixture.room and fixture.places is None],
    )


def _check_waiting(tournament: Tournament) -> None:
    if tournament.status != "waiting":
        stage = "is over" if tournament.status == "over" else "has started"
        raise Refused(Code.ROOM_STARTED, f"the tournament {stage}")
