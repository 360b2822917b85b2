"""What an organiser may choose, and who may hand in."""

import msgspec

from ketting.chain import Board
from ketting.chain.board import check_seats
from ketting.protocol import Code, Refused
from ketting.protocol.codec import without_nil
from ketting.protocol.leagues import CreateLeague
from ketting.protocol.settings import LeagueSettings
from ketting.reasons import Reason
from ketting.roster import MAX_ROSTER
from ketting.text import printable
from ketting_server.leagues.rules.records import (
    Build,
    LeaguePlan,
    LeagueStage,
    StoredLeague,
)
from ketting_server.rooms.games import refusing_bad_settings
from ketting_server.rooms.opening import check_title
from ketting_server.rosters.rules import check_boards

MAX_ENTRANTS = MAX_ROSTER

_MAX_FILE_NAME = 200
_YEAR_MS = 366 * 86_400_000


def make_plan(request: CreateLeague) -> LeaguePlan:
    title = check_title(request.title)
    check_boards(request.boards)
    with refusing_bad_settings():
        terms = msgspec.convert(without_nil(request.settings), LeagueSettings)
        boards = [Board.from_rows(rows) for rows in request.boards] or [Board()]
        for board in boards:
            check_seats(board, terms.seats)
    rows = [board.rows for board in boards]
    return LeaguePlan(title, terms, rows, request.late_entry)


def check_deadline(deadline: int | None, now: int) -> None:
    # A minute's slack, for a request that is sent again and for a client's own clock.
    if deadline and deadline < now - 60_000:
        raise Refused(Code.BAD_SETTINGS, "the deadline has passed")
    if deadline and deadline > now + 10 * _YEAR_MS:
        raise Refused(Code.BAD_SETTINGS, "the deadline is more than ten years away")


def check_file_name(name: str) -> None:
    if not 0 < len(name) <= _MAX_FILE_NAME or printable(name) != name or {*name} & {"/", "\\"}:
        cause = f"a file's name has 1 to {_MAX_FILE_NAME} printable characters, and no folder"
        raise Refused(Code.BAD_MESSAGE, cause)


def check_hand_in(league: StoredLeague, best: Build | None, now: int) -> bool:
    """Refuse an entry that comes too late, and return whether late entry takes it.

    `best` is how far the entrant's versions have come. One that waits counts as good until it has
    failed, or a slow worker would give its author more time than the others had.
    """
    if league.stage is not LeagueStage.OPEN:
        raise Refused(Code.ROOM_STARTED, Reason.FINAL_BEGUN())
    if league.deadline is None or now <= league.deadline:
        return False
    if not league.plan.late_entry or best is Build.GOOD:
        raise Refused(Code.ROOM_STARTED, Reason.DEADLINE_PASSED())
    if best is Build.WAITING:
        raise Refused(Code.ROOM_STARTED, Reason.LATE_WHILE_WAITING())
    return True
