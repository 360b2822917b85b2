"""From an organiser's wishes to a plan."""

from typing import Any

from msgspec.structs import replace

from ketting import protocol as wire
from ketting.errors import InvalidInput
from ketting.protocol import Code, Refused
from ketting.protocol.codec import without_nil
from ketting.roster import clean_roster
from ketting.text import printable
from ketting_server.contest.records import Plan
from ketting_server.rooms.games import check_settings

MAX_CO_ORGANISERS = 10
MAX_TITLE = 80
MAX_BOARDS = 20

_SHAPE = ("width", "height", "board", "map")
_YEAR_MS = 366 * 86_400_000


def make_plan(request: wire.CreateTournament) -> Plan:
    _require(len(request.title) <= MAX_TITLE, f"a title has at most {MAX_TITLE} characters")
    _require(len(request.boards) <= MAX_BOARDS, f"give at most {MAX_BOARDS} boards")
    _require(50 <= request.show_up_ms <= 86_400_000, "show_up_ms is from 50 to 86400000")
    common: dict[str, Any] = {"seats": 2} | without_nil(request.settings)
    if (puzzles := common.pop("puzzles", None)) is not None:
        check_settings(request.game, {"puzzles": puzzles})  # once, and not for each board
    boards = [
        check_settings(request.game, _overlay(common, each)) for each in request.boards or [{}]
    ]
    seats = boards[0]["seats"]
    _require(seats > 1, "a tournament needs two seats or more at a table")
    _require(all(each["seats"] == seats for each in boards), "every board needs the same seats")
    title = printable(request.title.strip())
    plan = Plan(request.game, title, boards, request.rounds, request.show_up_ms, puzzles)
    plan.rated, plan.swiss, plan.late_entry = request.rated, request.swiss, request.late_entry
    plan.roster = check_roster(request.roster)
    return _checked(plan)


def changed_plan(plan: Plan, wish: wire.ChangeTournament) -> Plan:
    """For a wish whose roster has been checked."""
    fields = ("roster", "late_entry", "swiss", "rounds")
    plan = replace(plan, **without_nil({field: getattr(wish, field) for field in fields}))
    return _checked(replace(plan, rounds=plan.rounds or None))


def check_roster(names: list[str]) -> list[str]:
    try:
        return clean_roster(names)
    except InvalidInput as error:
        raise Refused(Code.BAD_SETTINGS, str(error)) from None


def check_start_time(starts_at: int | None, now: int) -> None:
    if starts_at:
        # A minute's slack, for a request that is sent again and for a client's own clock.
        _require(starts_at > now - 60_000, "the start time has passed")
        _require(starts_at < now + _YEAR_MS, "the start time is more than a year away")


def check_co_organisers(names: list[str] | None) -> None:
    most = MAX_CO_ORGANISERS
    _require(len(names or ()) <= most, f"a tournament has at most {most} co-organisers")


def _checked(plan: Plan) -> Plan:
    most = 200 if plan.seats == 2 else 50
    _require(plan.rounds is None or 1 <= plan.rounds <= most, f"rounds is 1 to {most}")
    _require(
        not plan.late_entry or plan.swiss or (plan.seats == 2 and plan.rounds is None),
        "late entry needs Swiss pairing, or two seats and everyone meeting everyone",
    )
    return plan


def _require(condition: bool, cause: str) -> None:
    if not condition:
        raise Refused(Code.BAD_SETTINGS, cause)


def _overlay(common: dict[str, Any], board: dict[str, Any]) -> dict[str, Any]:
    """A board's own shape replaces the common one, rather than clashing with it."""
    if board.keys() & _SHAPE:
        common = {key: value for key, value in common.items() if key not in _SHAPE}
    return common | board
