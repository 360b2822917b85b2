"""What an organiser may give, and which line of a roster a player may enter under."""

import re
from collections.abc import Sequence

from ketting.errors import Cause
from ketting.protocol import Code, Refused
from ketting.protocol.errors import refused_as
from ketting.reasons import Reason
from ketting.roster import clean_roster, find_on_roster
from ketting.text import printable

MAX_CO_ORGANISERS = 10
MAX_TITLE = 80
MAX_BOARDS = 20

# Stands where an erased player was listed, and admits nobody.
_PLACEHOLDER = re.compile(r"Erased \d{6}").fullmatch


def require(condition: bool, cause: str | Cause) -> None:
    if not condition:
        raise Refused(Code.BAD_SETTINGS, cause)


def check_title(title: str) -> str:
    require(len(title) <= MAX_TITLE, Reason.TITLE_TOO_LONG(n=MAX_TITLE))
    return printable(title.strip())


def check_boards(boards: Sequence[object]) -> None:
    require(len(boards) <= MAX_BOARDS, Reason.TOO_MANY_BOARDS(n=MAX_BOARDS))


def check_co_organisers(names: Sequence[str] | None, kind: str) -> None:
    most = MAX_CO_ORGANISERS
    require(len(names or ()) <= most, Reason.TOO_MANY_CO_ORGANISERS(what=kind, n=most))


def check_roster(names: list[str]) -> list[str]:
    with refused_as(Code.BAD_SETTINGS):
        return clean_roster(names)


def roster_line(roster: Sequence[str], name: str) -> str | None:
    """The name on the roster under which a player may enter, if there is a roster."""
    line = find_on_roster([each for each in roster if not _PLACEHOLDER(each)], name)
    if roster and line is None:
        raise Refused(Code.NOT_ALLOWED, Reason.NOT_ON_ROSTER(name=name))
    return line


def check_line_is_free(roster: Sequence[str], line: str, taken_by: Sequence[str]) -> None:
    if taken_by and len(taken_by) >= roster.count(line):
        cause = Reason.ROSTER_LINE_TAKEN(name=taken_by[0])
        raise Refused(Code.NOT_ALLOWED, cause)
