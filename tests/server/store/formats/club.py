"""What a class and a club store, for the sample: a group, challenges, blocks and reports."""

from tests.server.store.formats.hosted import DAY_MS
from tests.support import groups
from tests.support.wire import Client, first_moves


async def group(ann, zoe, mei):
    """With marks, kept puzzles, an open invitation and a removed member."""
    code = await groups.opened(ann, [zoe, mei], absent=["Kim"])
    await groups.taught(ann, code, [zoe], [mei])
    await ann.ok("keep_puzzles", group=code, title="Week 1", game="sums", puzzles=[groups.TABLE])
    await ann.ok("change_group", group=code, remove=2)
    return code


async def challenges(ann, zoe, mei):
    """One that is open, one that was declined, and one that is being played."""

    async def challenge(rival):
        wishes = {"game": "chain", "settings": {"move_ms": 14 * DAY_MS}, "rated": True}
        return (await ann.ok("challenge", names=[rival.name], **wishes))["room"]

    await zoe.ok("join", room=(played := await challenge(zoe)))
    await first_moves([ann, zoe], played)
    await mei.ok("decline", room=await challenge(mei))
    await challenge(zoe)


async def game_with_a_takeback(ann):
    room = (await ann.ok("create", game="chain", settings={"move_ms": DAY_MS}))["room"]
    await ann.ok("add_bot", room=room, level="random")
    await ann.ok("move", room=room, turn=1, x=2, y=2)
    await ann.next("moved", room=room, turn=2)
    await ann.ok("take_back", room=room, turn=3)
    await ann.ok("resign", room=room)


async def pest(server, ann):
    rude = await (await Client.open(server)).hello("Pest")
    room = (await ann.ok("create", game="chain", settings={"seats": 3}))["room"]
    await rude.ok("join", room=room)
    await rude.ok("say", room=room, text="boo")
    await ann.ok("report", name=rude.name, room=room, text="Rude")
    await ann.ok("block", name=rude.name)
    await ann.ok("end_room", room=room)


async def ask_about_it(ask, code):
    await ask("list_groups")
    await ask("get_group", group=code)
    await ask("group_results", group=code)
    await ask("get_puzzles", group=code, title="Week 1")
    await ask("list_blocks")
    await ask("get_push_key")
    for each in (await ask("list_reports"))["reports"]:
        await ask("get_report", report=each["report"])
