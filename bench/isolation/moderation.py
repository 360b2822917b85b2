"""The abusers of blocks and reports."""

from collections.abc import Callable

from bench.isolation.gang import Abuser, Frames, Gang, again

FramesOf = Callable[[int], Frames]


async def _blocks(gang: Gang) -> FramesOf:
    name = (await gang.players(2))[1].name
    return again(*(("block", {"name": name, "blocked": on}) for on in (True, False)))


async def _lists_of_blocks(gang: Gang) -> FramesOf:
    for each in await gang.players(20):
        await gang.everyone("block", name=each.name)
    return again(("list_blocks", {}))


async def _reports(gang: Gang) -> FramesOf:
    """Each copies a chat that is as long as a report keeps."""
    host, *others = await gang.players(60)
    room = (await host.ok("create", game="sums", settings={"seats": 64}))["room"]
    for each in others:
        await each.ok("join", room=room)
        for _ in range(6):
            await each.ask("say", room=room, text="\N{POUTING FACE}" * 300)
    return again(("report", {"name": others[-1].name, "room": room, "text": "x" * 1000}))


ABUSERS: dict[str, Abuser] = {"block": _blocks, "list_blocks": _lists_of_blocks, "report": _reports}
