"""What an organiser may give, and which line of a roster a player may enter under."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ketting.errors import Cause
from ketting.protocol import Code, Refused
from ketting.protocol.errors import refused_as
from ketting.reasons import Reason
from ketting.roster import clean_roster, find_on_roster, spellings

MAX_CO_ORGANISERS = 10
MAX_BOARDS = 20

# Stands where an erased player was listed, and admits nobody.
_PLACEHOLDER = re.compile(r"Erased \d{6}").fullmatch


class Member(NamedTuple):
    """A line of a roster."""

    roster: str
    number: int
    listed_as: str
    name: str | None = None  # in the events: the player's if `bound`, or else what stands in for it
    bound: bool = False
    removed: bool = False
    student_id: str | None = None
    invitation: str | None = None  # only in a group, where it stays once it is used


def require(condition: bool, cause: str | Cause) -> None:
    if not condition:
        raise Refused(Code.BAD_SETTINGS, cause)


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


def first_free(namesakes: Sequence[Member], name: str) -> Member:
    """Choose among the lines with one text. One that a disqualified player has is not free."""
    for line in sorted(namesakes, key=lambda each: each.name != name):
        if line.name in (None, name):
            return line
    if not namesakes:  # the roster has just been changed
        raise Refused(Code.NOT_ALLOWED, Reason.NOT_ON_ROSTER(name=name))
    raise Refused(Code.NOT_ALLOWED, Reason.ROSTER_LINE_TAKEN(name=namesakes[0].name or ""))


def _in_any_order(line: str) -> str:
    return max(spellings(line), key=len)


def relisted(roster: str, before: Sequence[Member], lines: Sequence[str]) -> list[Member]:
    """The members for other lines. Whoever's line is gone stays behind them, as removed."""
    holders: dict[str, list[Member]] = defaultdict(list)
    for each in (it for it in before if it.name):
        holders[_in_any_order(each.listed_as)].append(each)
    listed = []
    for line in lines:
        namesakes = holders[_in_any_order(line)]
        listed.append((line, namesakes.pop(0).name if namesakes else None, False))
    dropped = [(it.listed_as, it.name, True) for left in holders.values() for it in left]
    return [
        Member(roster, number, line, name, name is not None, removed)
        for number, (line, name, removed) in enumerate([*listed, *dropped], 1)
    ]
