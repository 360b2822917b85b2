"""Chat that outlasts a game, and chat that is hidden."""

from ketting_server.store.chat import KEPT_LINES
from tests.support.wire import seated


async def lines(reader, room):
    """The texts that a newcomer gets, during the game and after it."""
    during = [event["text"] for event in await reader.history(room) if event["type"] == "said"]
    after = (await reader.ok("get_chat", room=room))["said_after"]
    return during, [line["text"] for line in after]


async def chatty_game(ann, bob):
    room = await seated([ann, bob])
    for player, text in [(ann, "hello"), (bob, "rude")]:
        await player.ok("say", room=room, text=text)
    await bob.ok("resign", room=room)
    for player, text in [(bob, "ruder"), (ann, "bye")]:
        await player.ok("say", room=room, text=text)
    return room


async def test_the_latest_lines_after_a_game_are_kept(ann, bob, cas):
    room = await chatty_game(ann, bob)
    assert await lines(cas, room) == (["hello", "rude"], ["ruder", "bye"])
    texts = [str(number) for number in range(KEPT_LINES)]
    await ann.ask_at_once(*({"type": "say", "room": room, "text": text} for text in texts))
    assert (await lines(cas, room))[1] == texts
    assert await cas.refused("get_chat", room="no\0room") == "no_room"


async def test_the_host_mutes_one_player(ann, bob, cas):
    room = await chatty_game(ann, bob)
    assert await bob.refused("mute", room=room, name=ann.name) == "not_host"
    assert await ann.refused("mute", room=room, name=ann.name) == "not_allowed"
    assert await ann.refused("mute", room=room, name="nobody at all") == "no_player"
    for _ in range(2):
        await ann.ok("mute", room=room, name=bob.name.upper())
    await bob.next("history_changed", room=room)
    assert await bob.refused("say", room=room, text="rudest") == "not_allowed"
    assert (await cas.ok("get_chat", room=room))["muted"] == [bob.name]
    assert await lines(cas, room) == (["hello", ""], ["bye"])
    await bob.ok("say", room=await seated([cas, bob]), text="elsewhere")

    await ann.ok("mute", room=room, name=bob.name, muted=False)
    await bob.ok("say", room=room, text="sorry")
    assert await lines(cas, room) == (["hello", "rude"], ["ruder", "bye", "sorry"])


async def test_a_banned_names_chat_is_hidden_for_as_long_as_the_ban(ann, bob, operator):
    room = await chatty_game(ann, bob)
    await operator.ok("ban", name=bob.name)
    await ann.next("history_changed", room=room)
    assert await lines(ann, room) == (["hello", ""], ["bye"])
    await operator.ok("ban", name=bob.name, banned=False)
    assert await lines(ann, room) == (["hello", "rude"], ["ruder", "bye"])
