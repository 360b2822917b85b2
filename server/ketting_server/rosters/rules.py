"""What an organiser may give, and which line of a roster a player may enter under."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from ketting.errors import Cause
from ketting.protocol import Code, Refused
from ketting.protocol.errors import refused_as
from ketting.reasons import Reason
from ketting.roster import clean_roster, find_on_roster, spellings
from ketting.text import printable, quoted

MAX_CO_ORGANISERS = 10
MAX_BOARDS = 20
MAX_STUDENT_ID = 64

_NUMBER_BEHIND = re.compile(r"( \(?[A-Za-z]|\(?)\d+\)?$")

#: A placeholder stands where an erased player was listed, and admits nobody.
is_placeholder = re.compile(r"Erased \d{6}").fullmatch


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


def check_student_id(given: str | int | None) -> str | None:
    id_ = "" if given is None else str(given).strip()
    require(len(id_) <= MAX_STUDENT_ID, f"{quoted(id_)} is too long for a student number")
    return printable(id_) or None


def check_numbered_roster(
    names: list[str], student_ids: Sequence[str | None]
) -> tuple[list[str], list[str | None]]:
    """Clean up a roster and its student numbers.

    Namesakes get none: who enters by name could take the other's line, and so their mark.
    """
    lines = check_roster(names)
    if not student_ids:
        return lines, []
    require(len(student_ids) == len(names), "`student_ids` has one item for each line of `roster`")
    ids = [id_ for name, id_ in zip(names, student_ids, strict=True) if clean_roster([name])]
    times = Counter(keys := list(map(_in_any_order, lines)))
    numbered = zip(keys, map(check_student_id, ids), strict=True)
    return lines, [id_ if times[key] == 1 else None for key, id_ in numbered]


def roster_line(roster: Sequence[str], name: str) -> str | None:
    """The name on the roster under which a player may enter, if there is a roster.

    Two players can't have one name, so namesakes may put a number behind theirs.

    >>> roster_line(["Li, Mei", "Li, Mei"], "Mei Li (s2021)")
    'Li, Mei'
    """
    lines = [each for each in roster if not is_placeholder(each)]
    if (line := find_on_roster(lines, name)) is None:
        line = find_on_roster(lines, _NUMBER_BEHIND.sub("", name))
        line = line if line and lines.count(line) > 1 else None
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


def relisted(
    roster: str, before: Sequence[Member], lines: Sequence[str], ids: Sequence[str | None] = ()
) -> list[Member]:
    """The members for other lines. Whoever's line is gone stays behind them, as removed."""
    holders: dict[str, list[Member]] = defaultdict(list)
    for each in (it for it in before if it.name):
        holders[_in_any_order(each.listed_as)].append(each)
    listed = []
    for line, id_ in zip_longest(lines, ids):
        namesakes = holders[_in_any_order(line)]
        was = namesakes.pop(0) if namesakes else Member(roster, 0, line)
        listed.append(was._replace(listed_as=line, removed=False, student_id=id_ or was.student_id))
    dropped = [it._replace(removed=True) for left in holders.values() for it in left]
    return [it._replace(number=number) for number, it in enumerate([*listed, *dropped], 1)]
