"""Which member an organiser means, and who on a class list is new."""

from collections.abc import Sequence

from ketting.errors import InvalidInput
from ketting.protocol.groups import Correction, Line, Member
from ketting.protocol.names import name_key
from ketting.roster import find_on_roster
from ketting.roster.names import plain_words
from ketting.text import quoted
from ketting_client.terminal.wording import listing


def find(members: Sequence[Member], typed: str) -> Member:
    """Find a member by their number, or by a name that fits only them."""
    if typed.strip().isdecimal():
        found = [each for each in members if str(each.member) == typed.strip()]
    else:
        line = find_on_roster([each.listed_as for each in members], typed) or typed
        found = [each for each in members if name_key(each.listed_as) == name_key(line)]
    if len(found) > 1:
        numbers = listing(str(each.member) for each in found)
        raise InvalidInput(f"{quoted(typed)} fits members {numbers}: give the number")
    if not found:
        raise InvalidInput(f"{quoted(typed)} is no member's number, nor the name of just one")
    return found[0]


def news_in(
    lines: Sequence[Line], members: Sequence[Member]
) -> tuple[list[Line], list[Correction]]:
    """Find who on a class list is no member yet, and the student numbers that members lacked.

    A line is a member's by its student number, or else by its name if no number says otherwise.
    """
    by_id = {each.student_id: each.listed_as for each in members if each.student_id}
    for line in lines:
        if (known := by_id.get(str(line.id))) and not {*plain_words(known)} & {
            *plain_words(line.name)
        }:
            whose = f"is {quoted(known)} in the group, and {quoted(line.name)} in this list"
            raise InvalidInput(f"the student number {quoted(str(line.id))} {whose}")
    known_ids = by_id.keys() & {line.id for line in lines}
    unmatched = [each for each in members if each.student_id not in known_ids]
    new, numbered = [], []
    for line in (line for line in lines if line.id not in known_ids):
        namesakes = (it for it in unmatched if name_key(it.listed_as) == name_key(line.name))
        if member := next((it for it in namesakes if not (line.id and it.student_id)), None):
            unmatched.remove(member)
            numbered += [Correction(member.member, member.listed_as, line.id)] * bool(line.id)
        else:
            new.append(line)
    return new, numbered
