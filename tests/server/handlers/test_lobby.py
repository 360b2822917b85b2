import random

import pytest

from tests.support.wire import play, seated


async def listed(client, **filters):
    rooms, after = {}, None
    while True:
        page = await client.ok("list", after=after, **filters)
        rooms |= {room["room"]: room for room in page["rooms"]}
        if not (after := page["next"]):
            return rooms


async def test_a_full_room_starts_by_itself(ann, bob):
    created = await ann.ok("create", game="chain")
    assert created["settings"] == {
        "seats": 2, "width": 10, "height": 10, "move_ms": 60000, "max_timeouts": 3,
    }  # fmt: skip
    assert (created["status"], created["seat"], created["host"]) == ("waiting", 1, ann.name)
    assert (created["state"], created["result"]) == (None, None)
    room = created["room"]
    joined = await bob.ok("join", room=room)
    assert (joined["status"], joined["seat"], joined["seq"]) == ("playing", 2, 3)
    assert (await ann.next("started"))["state"] == joined["state"]
    await bob.settle()
    assert [event["type"] for event in ann.events(room)] == ["joined", "started"]
    assert bob.events(room) == []


async def test_the_host_starts_with_those_seated(ann, bob, cas):
    room = (await ann.ok("create", game="chain", settings={"seats": 9}, play=False))["room"]
    await bob.ok("join", room=room)
    assert await ann.refused("start", room=room) == "too_few_players"
    await cas.ok("join", room=room)
    assert await bob.refused("start", room=room) == "not_host"
    await ann.ok("start", room=room)
    assert (await cas.next("started"))["state"]["alive"] == [1, 2]
    assert await ann.refused("start", room=room) == "room_started"
    assert await ann.refused("join", room=room) == "room_started"
    assert await bob.refused("leave", room=room) == "room_started"


async def test_without_auto_start_a_full_room_waits(ann, bob, cas):
    room = (await ann.ok("create", game="chain", auto_start=False))["room"]
    assert (await bob.ok("join", room=room))["status"] == "waiting"
    assert await cas.refused("join", room=room) == "room_full"
    assert await ann.refused("move", room=room, turn=1, x=1, y=1) == "not_playing"


async def test_seats_move_up_and_the_host_passes_on(ann, bob, cas):
    room = (await ann.ok("create", game="chain", settings={"seats": 3}))["room"]
    await bob.ok("join", room=room)
    assert await cas.refused("leave", room=room) == "not_seated"
    await ann.ok("leave", room=room)
    left = await bob.next("left")
    assert (left["host"], left["players"]) == (bob.name, [{"name": bob.name, "bot": False}])
    await bob.ok("leave", room=room)
    assert (await cas.ok("join", room=room))["host"] == cas.name


@pytest.mark.parametrize("back", ["join", "watch", None])
async def test_a_leaver_hears_more_only_after_coming_back(ann, bob, cas, back):
    room = (await ann.ok("create", game="chain", settings={"seats": 4}))["room"]
    await bob.ok("join", room=room)
    await bob.ask_at_once(*({"type": each, "room": room} for each in ("leave", back) if each))
    await cas.ok("join", room=room)
    if back:
        await bob.next("joined", name=cas.name)
    else:
        await bob.settle()
        assert [event["type"] for event in bob.events(room)] == ["left"]


async def test_the_host_removes_a_player_for_good(ann, bob):
    room = (await ann.ok("create", game="chain", auto_start=False))["room"]
    await bob.ok("join", room=room)
    assert await bob.refused("kick", room=room, name=ann.name) == "not_host"
    assert await ann.refused("kick", room=room, name="nobody") == "not_seated"
    await ann.ok("kick", room=room, name=bob.name.upper())
    await bob.next("left", name=bob.name, kicked=True)
    assert await bob.refused("join", room=room) == "not_allowed"


async def test_a_key_gives_the_same_player_the_same_room(ann, bob):
    first, again = [await ann.ok("create", game="chain", key="k\x00") for _ in range(2)]
    assert again["room"] == first["room"]
    assert again["seq"] == first["seq"]
    assert (await bob.ok("create", game="chain", key="k\x00"))["room"] != first["room"]


async def test_the_list_leaves_out_private_and_finished_rooms(ann, bob):
    private = (await ann.ok("create", game="chain", private=True))["room"]
    waiting = (await ann.ok("create", game="sums", settings={"seats": 2}))["room"]
    playing, over = await seated([ann, bob]), await seated([ann, bob])
    await bob.ok("resign", room=over)
    ours = {private, waiting, playing, over}
    assert len(private) >= 26
    assert ours & set(await listed(bob)) == {waiting, playing}
    assert ours & set(await listed(bob, game="sums")) == {waiting}
    assert ours & set(await listed(bob, status="playing")) == {playing}
    assert ours & set(await listed(bob, status="over")) == {over}
    assert (await bob.ok("join", room=private))["seat"] == 2


async def test_the_list_comes_in_pages(ann):
    rooms = {(await ann.ok("create", game="chain"))["room"] for _ in range(51)}
    assert len((await ann.ok("list"))["rooms"]) == 50
    assert rooms <= set(await listed(ann))
    assert await ann.refused("list", after="soon") == "bad_message"


@pytest.mark.parametrize(
    ("game", "settings", "cause"),
    [
        ("chess", {}, "no game 'chess'"),
        ("chain", {"seat": 3}, "unknown field `seat`"),
        ("chain", {"seats": 10}, "2 to 9"),
        ("chain", {"seats": 2.0}, "`seats`"),
        ("chain", {"width": 33}, "`width`"),
        ("chain", {"move_ms": 49}, "`move_ms`"),
        ("chain", {"width": 3, "height": 1}, "need 4 open cells"),
        ("chain", {"board": ["..X.."]}, "split"),
        ("chain", {"board": ["...", "..."], "width": 5}, "3×2"),
        ("chain", {"board": ["...", "..."], "map": "ring"}, "not both"),
        ("chain", {"map": "moon"}, "no map 'moon'"),
        ("sums", {"kind": "sort"}, "unknown field `kind`"),
        ("sums", {"seats": 501}, "`seats`"),
        ("sums", {"puzzles": [{"kind": "sums", "table": [[1, 2], [3]]}]}, "puzzle 1"),
        ("words", {"language": "xx"}, "no language 'xx'"),
    ],
)
async def test_bad_settings_name_their_cause(shared_server, connect, game, settings, cause):
    client = await connect(shared_server, "settings", token="s" * 32)
    reply = await client.ask("create", game=game, settings=settings)
    assert reply["code"] == "bad_settings"
    assert cause in reply["message"]


async def test_a_rematch_rotates_the_seats(ann, bob, cas, arrive):
    room = await seated([ann, bob, cas], width=3, height=2)
    assert await ann.refused("rematch", room=room) == "not_allowed"
    await play([ann, bob, cas], room, random.Random(1))
    rematch = (await cas.ok("rematch", room=room))["room"]
    await ann.next("rematch_offered", room=room, name=cas.name)
    stranger = await arrive("dan")
    assert await stranger.refused("rematch", room=room) == "not_seated"
    assert await stranger.refused("join", room=rematch) == "room_full"
    await ann.ok("rematch", room=room)
    started = await bob.ok("rematch", room=room)
    assert (started["room"], started["status"], started["seat"]) == (rematch, "playing", 1)
    assert [player["name"] for player in started["players"]] == [bob.name, cas.name, ann.name]
    assert started["settings"]["width"] == 3


async def test_chat(ann, bob, cas):
    room = await seated([ann, bob])
    await cas.ok("watch", room=room)
    await bob.ok("say", room=room, text=" good\nluck\x1b ")
    await cas.next("said", name=bob.name, text="good luck\ufffd", seq=4)
    assert await cas.refused("say", room=room, text="play (1, 1)") == "not_seated"
    assert await bob.refused("say", room=room, text="x" * 301) == "bad_message"
    assert await bob.refused("set_chat", room=room, on=False) == "not_host"
    await ann.ok("set_chat", room=room, on=False)
    assert await bob.refused("say", room=room, text="hello?") == "not_allowed"
    await ann.ok("set_chat", room=room, on=True)
    await bob.ok("resign", room=room)
    await bob.ok("say", room=room, text="gg")
    await ann.next("said_after", name=bob.name, text="gg")
    assert (await ann.history(room))[-1]["type"] == "ended"


async def test_a_room_that_nobody_is_in_is_abandoned(start_server, connect):
    server = start_server("--limit", "abandon_ms=100")
    ann, bob = await connect(server, "ann"), await connect(server, "bob")
    attended = (await bob.ok("create", game="chain"))["room"]
    private = (await ann.ok("create", game="chain", private=True))["room"]
    public = (await ann.ok("create", game="chain"))["room"]
    await ann.socket.close()
    while (last := (await bob.history(public))[-1])["type"] != "ended":
        pass
    assert last["reason"] == "abandoned"
    for room in (attended, private):
        assert (await bob.ok("watch", room=room))["status"] == "waiting"
