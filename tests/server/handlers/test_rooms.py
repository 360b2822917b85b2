"""Chat, kicks and rematches, beyond the plain cases."""

from tests.support.puzzles import VALUES
from tests.support.wire import seated


async def test_a_rematch_of_a_race_has_fresh_puzzles_and_stays_private(ann, bob):
    settings = {"seats": 5, "level": "bot", "rounds": 1}
    room = (await ann.ok("create", game="sums", settings=settings, private=True))["room"]
    await bob.ok("join", room=room)
    await ann.ok("start", room=room)
    first = (await bob.next("started"))["state"]["puzzle"]
    for player in (ann, bob):
        await player.ok("resign", room=room)
    offered, again = [await ann.ok("rematch", room=room) for _ in range(2)]
    assert (again["room"], again["seq"]) == (offered["room"], offered["seq"])
    started = await bob.ok("rematch", room=room)
    assert (started["seat"], started["private"], started["settings"]["seats"]) == (1, True, 2)
    assert started["state"]["puzzle"] != first


async def test_only_someone_who_gets_a_seat_in_the_rematch_offers_it(ann, bob, cas):
    room = await seated([ann, bob, cas], "words", puzzles=[VALUES.puzzle])
    for player in (ann, bob, cas):
        await player.ok("resign", room=room)
    rematch = (await ann.ok("rematch", room=room))["room"]
    await bob.ok("rematch", room=room)
    # The offer follows the reply, and a kick in between would rightly stop it.
    await cas.next("rematch_offered", name=bob.name)
    await ann.ok("kick", room=rematch, name=bob.name)
    assert await bob.refused("rematch", room=room) == "not_allowed"
    await cas.ok("rematch", room=room)
    await bob.next("rematch_offered", name=cas.name)
    offers = [message["name"] for message in bob.seen if message["type"] == "rematch_offered"]
    assert sorted(offers) == [ann.name, bob.name, cas.name]


async def test_chat_keeps_emoji_and_any_script_whole(ann):
    room = (await ann.ok("create", game="chain", play=False))["room"]
    for text in ("👩\u200d🏫 <b>", "می\u200cخواهم", "x" * 300):
        await ann.ok("say", room=room, text=text)
        await ann.next("said", text=text)
    assert await ann.refused("say", room=room, text=" \n ") == "bad_message"


async def test_chat_is_limited_for_each_name_and_the_table_outlasts_a_crash(start_server, connect):
    server = start_server("--limit", "chat_per_minute=2")
    ann, bob, cas = [await connect(server, name) for name in ("ann", "bob", "cas")]
    room = (await ann.ok("create", game="chain", settings={"seats": 4}))["room"]
    for player in (bob, cas):
        await player.ok("join", room=room)
    for _ in range(2):
        await bob.ok("say", room=room, text="hi")
    phone = await connect(server, "bob", token=bob.token)
    refusal = await phone.ask("say", room=room, text="hi")
    assert refusal["code"] == "rate_limited" and 0 < refusal["retry_ms"] <= 30_000
    await cas.ok("say", room=room, text="hush")
    await ann.ok("set_chat", room=room, on=False)
    await ann.ok("kick", room=room, name="bob")

    server.restart()
    bob, cas = [await connect(server, each.name, token=each.token) for each in (bob, cas)]
    assert bob.welcome["rooms"] == []
    assert await bob.refused("join", room=room) == "not_allowed"
    assert await cas.refused("say", room=room, text="hi") == "not_allowed"
    said = [event["text"] for event in await cas.history(room) if event["type"] == "said"]
    assert said == ["", "", "hush"]
