"""What an organiser may give, and which line of a roster a player may enter under."""

import re
from collections.abc import Sequence

from ketting.errors import InvalidInput
from ketting.protocol import Code, Refused
from ketting.roster import clean_roster, find_on_roster
from ketting.text import printable, quoted

MAX_CO_ORGANISERS = 10
MAX_TITLE = 80
MAX_BOARDS = 20

# Stands where an erased player was listed, and admits nobody.
_PLACEHOLDER = re.compile(r"Erased \d{6}").fullmatch


def require(condition: bool, cause: str) -> None:
    if not condition:
        raise Refused(Code.BAD_SETTINGS, cause)


def check_title(title: str) -> str:
    require(len(title) <= MAX_TITLE, f"a title has at most {MAX_TITLE} characters")
    return printable(title.strip())


def check_boards(boards: Sequence[object]) -> None:
    require(len(boards) <= MAX_BOARDS, f"give at most {MAX_BOARDS} boards")


def check_co_organisers(names: Sequence[str] | None, kind: str) -> None:
    most = MAX_CO_ORGANISERS
    require(len(names or ()) <= most, f"a {kind} has at most {most} co-organisers")


def check_roster(names: list[str]) -> list[str]:
    try:
        return clean_roster(names)
    except InvalidInput as error:
        raise Refused(Code.BAD_SETTINGS, str(error)) from None


def roster_line(roster: Sequence[str], name: str) -> str | None:
    """The name on the roster under which a player may enter, if there is a roster."""
    line = find_on_roster([each for each in roster if not _PLACEHOLDER(each)], name)
    if roster and line is None:
        advice = "use your first and last name as the organiser has them"
        raise Refused(Code.NOT_ALLOWED, f"{quoted(name)} is not on the roster; {advice}")
    return line


def check_line_is_free(roster: Sequence[str], line: str, taken_by: Sequence[str]) -> None:
    if taken_by and len(taken_by) >= roster.count(line):
        cause = f"{quoted(taken_by[0])} has already entered under your name on the roster"
        raise Refused(Code.NOT_ALLOWED, cause)
