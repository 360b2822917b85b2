"""The abusers of challenges."""

from collections.abc import Callable

from bench.isolation.gang import Abuser, Frames, Gang, again

FramesOf = Callable[[int], Frames]

_RIVALS = 8
_LARGE = {"game": "chain", "settings": {"width": 32, "height": 32}, "rated": True}


async def _challenges(gang: Gang) -> FramesOf:
    """Each is checked against the limits for all 36 pairs at its table."""
    rivals = [each.name for each in await gang.players(_RIVALS + 1)][1:]
    return again(("challenge", {"names": rivals, **_LARGE}))


async def _refusals(gang: Gang) -> FramesOf:
    sender, *rivals = await gang.players(_RIVALS + 1)
    room = (await sender.ok("challenge", names=[each.name for each in rivals], **_LARGE))["room"]
    return again(("decline", {"room": room}))


async def _comings_and_goings(gang: Gang) -> FramesOf:
    return again(*(("set_available", {"on": on}) for on in (True, False)))


async def _lists(gang: Gang) -> FramesOf:
    for each in await gang.players(200):
        await each.ok("set_available", on=True)
    return again(("list_available", {}))


ABUSERS: dict[str, Abuser] = {
    "challenge": _challenges,
    "decline": _refusals,
    "set_available": _comings_and_goings,
    "list_available": _lists,
}
