"""From an organiser's wishes to a plan, and from the plan and the entrants to the fixtures."""

from random import Random
from typing import Any

from ketting import protocol as wire
from ketting.protocol import Code, Fixture, Refused
from ketting.protocol.codec import without_nil
from ketting.text import printable
from ketting_server.contest.records import Plan, Tournament
from ketting_server.contest.schedule import board_turn, make_schedule, usual_rounds
from ketting_server.rooms.games import check_settings

_MAX_TITLE = 80
_MAX_BOARDS = 20
_SHAPE = ("width", "height", "board", "map")


def make_plan(request: wire.CreateTournament) -> Plan:
    def refuse_unless(condition: bool, cause: str) -> None:
        if not condition:
            raise Refused(Code.BAD_SETTINGS, cause)

    refuse_unless(len(request.title) <= _MAX_TITLE, f"a title has at most {_MAX_TITLE} characters")
    refuse_unless(len(request.boards) <= _MAX_BOARDS, f"give at most {_MAX_BOARDS} boards")
    refuse_unless(50 <= request.show_up_ms <= 86_400_000, "show_up_ms is from 50 to 86400000")
    common = {"seats": 2} | without_nil(request.settings)
    boards = [
        check_settings(request.game, _overlay(common, each)) for each in request.boards or [{}]
    ]
    seats = boards[0]["seats"]
    refuse_unless(seats > 1, "a tournament needs two seats or more at a table")
    refuse_unless(
        all(each["seats"] == seats for each in boards), "every board needs the same seats"
    )
    most = 200 if seats == 2 else 50
    refuse_unless(request.rounds is None or 1 <= request.rounds <= most, f"rounds is 1 to {most}")
    title = printable(request.title.strip())
    return Plan(request.game, title, boards, request.rounds, request.show_up_ms)


def _overlay(common: dict[str, Any], board: dict[str, Any]) -> dict[str, Any]:
    """A board's own shape replaces the common one, rather than clashing with it."""
    if board.keys() & _SHAPE:
        common = {key: value for key, value in common.items() if key not in _SHAPE}
    return common | board


def draw(tournament: Tournament, rng: Random) -> list[tuple[int, Fixture]]:
    """Every game, with the number of its board."""
    plan = tournament.plan
    names = [entrant.name for entrant in tournament.entrants]
    if len(names) < 2:
        raise Refused(Code.TOO_FEW_PLAYERS, "a tournament needs at least two entrants")
    rng.shuffle(names)
    seats = plan.boards[0]["seats"]
    rounds = plan.rounds or usual_rounds(len(names), seats)
    fixtures = []
    for number, tables in enumerate(make_schedule(len(names), seats, rounds, rng)):
        board = board_turn(number, len(names), seats) % len(plan.boards)
        fixtures += [
            (board, Fixture(number + 1, tuple(names[each] for each in table))) for table in tables
        ]
    return fixtures
