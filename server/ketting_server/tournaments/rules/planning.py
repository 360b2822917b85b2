"""From an organiser's wishes to a plan."""

from typing import Any

from msgspec.structs import replace

from ketting import protocol as wire
from ketting.games import MAX_RACERS, is_hall
from ketting.protocol.codec import without_nil
from ketting.reasons import Reason
from ketting_server.rooms.games import check_settings
from ketting_server.rooms.opening import check_title
from ketting_server.rosters.rules import check_boards, require
from ketting_server.tournaments.rules.records import TournamentPlan

_SHAPE = ("width", "height", "board", "map")
_YEAR_MS = 366 * 86_400_000


def make_plan(request: wire.CreateTournament) -> TournamentPlan:
    title = check_title(request.title)
    check_boards(request.boards)
    require(50 <= request.show_up_ms <= 86_400_000, "show_up_ms is from 50 to 86400000")
    common: dict[str, Any] = {"seats": 2} | without_nil(request.settings)
    if (puzzles := common.pop("puzzles", None)) is not None:
        check_settings(request.game, {"puzzles": puzzles})  # once, and not for each board
    boards = [
        check_settings(request.game, _overlay(common, each)) for each in request.boards or [{}]
    ]
    seats = boards[0]["seats"]
    require(seats > 1, "a tournament needs two seats or more at a table")
    require(not is_hall(seats), f"a tournament's table has at most {MAX_RACERS} seats")
    require(all(each["seats"] == seats for each in boards), "every board needs the same seats")
    plan = TournamentPlan(request.game, title, boards, request.rounds, request.show_up_ms, puzzles)
    plan.swiss, plan.late_entry = request.swiss, request.late_entry
    plan.side_by_side = plan.is_slow
    plan.rated = request.rated and not request.group  # or its results would be on the leaderboard
    require(not any(each.get("host_paced") for each in boards), "nobody paces a tournament's table")
    return _checked(plan)


def changed_plan(plan: TournamentPlan, wish: wire.ChangeTournament) -> TournamentPlan:
    fields = ("late_entry", "swiss", "rounds")
    plan = replace(plan, **without_nil({field: getattr(wish, field) for field in fields}))
    return _checked(replace(plan, rounds=plan.rounds or None))


def check_start_time(starts_at: int | None, now: int) -> None:
    if starts_at:
        # A minute's slack, for a request that is sent again and for a client's own clock.
        require(starts_at > now - 60_000, Reason.START_PASSED())
        require(starts_at < now + _YEAR_MS, Reason.START_TOO_FAR())


def _checked(plan: TournamentPlan) -> TournamentPlan:
    most = 200 if plan.seats == 2 else 50
    require(plan.rounds is None or 1 <= plan.rounds <= most, Reason.ROUNDS(n=most))
    require(
        not plan.late_entry or plan.swiss or (plan.seats == 2 and plan.rounds is None),
        Reason.LATE_ENTRY(),
    )
    return plan


def _overlay(common: dict[str, Any], board: dict[str, Any]) -> dict[str, Any]:
    """Lay a board over the common settings. Its own shape replaces theirs."""
    if board.keys() & _SHAPE:
        common = {key: value for key, value in common.items() if key not in _SHAPE}
    return common | board
