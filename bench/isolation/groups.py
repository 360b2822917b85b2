"""The abusers of groups. The first member organises, and the others are in its large group."""

import asyncio
import itertools
from collections.abc import Callable
from typing import Any

from bench.isolation.gang import Abuser, Frames, Gang, again
from bench.isolation.scenes import LARGE_PUZZLES
from ketting.roster import MAX_ROSTER
from tests.support import groups
from tests.support.raw import request

FramesOf = Callable[[int], Frames]

_ROSTER = [{"name": f"{number} {'é' * 40}", "id": number} for number in range(MAX_ROSTER)]
_PUPILS = 60
_LESSONS = 50


async def _large_group(gang: Gang, lessons: int = 0) -> str:
    teacher, *pupils = await gang.players(_PUPILS + 1)
    code = await groups.opened(teacher, pupils, _ROSTER[len(pupils) :])
    for _ in range(lessons):
        room = await groups.lesson(teacher, code, [], start=False, seats=_PUPILS)
        await asyncio.gather(*(pupil.ok("join", room=room) for pupil in pupils))
        for type_ in ("start", "stop"):
            await teacher.ok(type_, room=room)
    await teacher.ok("keep_puzzles", group=code, title="set", game="sums", **LARGE_PUZZLES)
    return code


def _in_large_group(type_: str, lessons: int = 0, **fields: Any) -> Abuser:
    async def abuser(gang: Gang) -> FramesOf:
        return again((type_, {"group": await _large_group(gang, lessons)} | fields))

    return abuser


async def _many_groups(gang: Gang) -> FramesOf:
    return again(("create_group", {"title": "x", "roster": _ROSTER}))


async def _lists(gang: Gang) -> FramesOf:
    await _large_group(gang)
    return again(("list_groups", {"notify": True}))


async def _joins(gang: Gang) -> FramesOf:
    """Each member sends their own invitation again, which is answered with the whole group."""
    group = await gang.members[0].ok("create_group", title="x", roster=_ROSTER)
    invitations = itertools.cycle(each["invitation"] for each in group["members"])
    return lambda _: itertools.repeat(request("join_group", invitation=next(invitations)))


async def _new_slips(gang: Gang) -> FramesOf:
    """Each makes the server rewrite all the lessons."""
    code = await _large_group(gang, _LESSONS)
    changes = [{wish: at} for at in range(1, _PUPILS) for wish in ("remove", "readmit", "reinvite")]
    return again(*(("change_group", {"group": code} | each) for each in changes))


async def _deletions(gang: Gang) -> FramesOf:
    """Each is followed by a wipe of the database's files."""
    wish = {"title": "x", "roster": _ROSTER}
    codes = [(await gang.members[0].ok("create_group", **wish))["group"] for _ in range(50)]
    return again(*(("delete_group", {"group": code}) for code in codes))


ABUSERS: dict[str, Abuser] = {
    "create_group": _many_groups,
    "list_groups": _lists,
    "join_group": _joins,
    "get_group": _in_large_group("get_group", notify=True),
    "change_group": _new_slips,
    "group_results": _in_large_group("group_results", _LESSONS),
    "keep_puzzles": _in_large_group("keep_puzzles", title="x", game="sums", **LARGE_PUZZLES),
    "get_puzzles": _in_large_group("get_puzzles", title="set"),
    "delete_group": _deletions,
}
