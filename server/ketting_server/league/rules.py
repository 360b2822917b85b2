"""What an organiser may choose, and who may hand in."""

from collections.abc import Sequence

import msgspec

from ketting.chain import Board
from ketting.chain.board import check_seats
from ketting.errors import InvalidInput
from ketting.protocol import Code, Refused
from ketting.protocol.codec import explain, without_nil
from ketting.protocol.leagues import CreateLeague
from ketting.roster import MAX_ROSTER, find_on_roster
from ketting.text import printable, quoted
from ketting_server.contest.planning import MAX_BOARDS, MAX_CO_ORGANISERS, MAX_TITLE
from ketting_server.league.records import Entrant, League, Plan, Stage, Terms

MAX_ENTRANTS = MAX_ROSTER

_MAX_FILE_NAME = 200
_YEAR_MS = 366 * 86_400_000


def make_plan(request: CreateLeague) -> Plan:
    if len(request.title) > MAX_TITLE:
        raise Refused(Code.BAD_SETTINGS, f"a title has at most {MAX_TITLE} characters")
    if len(request.boards) > MAX_BOARDS:
        raise Refused(Code.BAD_SETTINGS, f"give at most {MAX_BOARDS} boards")
    try:
        terms = msgspec.convert(without_nil(request.settings), Terms)
        boards = [Board.from_rows(rows) for rows in request.boards] or [Board()]
        for board in boards:
            check_seats(board, terms.seats)
    except msgspec.ValidationError as error:
        raise Refused(Code.BAD_SETTINGS, f"settings: {explain(error)}") from None
    except InvalidInput as error:
        raise Refused(Code.BAD_SETTINGS, str(error)) from None
    rows = [board.rows for board in boards]
    return Plan(printable(request.title.strip()), terms, rows, request.late_entry)


def check_deadline(deadline: int | None, now: int) -> None:
    # A minute's slack, for a request that is sent again and for a client's own clock.
    if deadline and deadline < now - 60_000:
        raise Refused(Code.BAD_SETTINGS, "the deadline has passed")
    if deadline and deadline > now + 10 * _YEAR_MS:
        raise Refused(Code.BAD_SETTINGS, "the deadline is more than ten years away")


def check_co_organisers(names: Sequence[str] | None) -> None:
    if len(names or ()) > MAX_CO_ORGANISERS:
        raise Refused(Code.BAD_SETTINGS, f"a league has at most {MAX_CO_ORGANISERS} co-organisers")


def check_file_name(name: str) -> None:
    if not 0 < len(name) <= _MAX_FILE_NAME or printable(name) != name or {*name} & {"/", "\\"}:
        cause = f"a file's name has 1 to {_MAX_FILE_NAME} printable characters, and no folder"
        raise Refused(Code.BAD_MESSAGE, cause)


def check_hand_in(league: League, entrant: Entrant | None, now: int) -> None:
    if league.stage is not Stage.OPEN:
        raise Refused(Code.ROOM_STARTED, "the hand-in is closed: the final has begun")
    may_be_late = league.plan.late_entry and not (entrant and entrant.playing)
    if league.deadline and now > league.deadline and not may_be_late:
        raise Refused(Code.ROOM_STARTED, "the hand-in is closed: the deadline has passed")


def roster_line(roster: Sequence[str], name: str) -> str | None:
    """The name on the roster under which a player may hand in, if there is a roster."""
    line = find_on_roster(roster, name)
    if roster and line is None:
        advice = "use your first and last name as the organiser has them"
        raise Refused(Code.NOT_ALLOWED, f"{quoted(name)} is not on the roster; {advice}")
    return line


def check_line_is_free(roster: Sequence[str], line: str, taken_by: Sequence[str]) -> None:
    if taken_by and len(taken_by) >= roster.count(line):
        cause = f"{quoted(taken_by[0])} has already entered under your name on the roster"
        raise Refused(Code.NOT_ALLOWED, cause)
