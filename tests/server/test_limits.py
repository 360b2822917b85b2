"""Past each limit comes a clear refusal, while other people's games go on."""

import asyncio
import random

import pytest
from websockets.exceptions import InvalidStatus

from tests.support.operating import BEHIND_PROXY, Household, limits, others_play_on, refusals
from tests.support.raw import PING, frame, request
from tests.support.servers import eventually
from tests.support.wire import play, seated, unique

ADMIN_TOKEN = "the-operators-own-token"


@pytest.fixture(scope="module")
def tight_server(start_shared_server):
    few = limits(
        # Twice this is less than a connection may have waiting. Otherwise a busy server, which
        # reads slower than the limit, would only slow a flood down.
        request_burst=50,
        connections_per_address=6,
        new_names_per_hour=4,
        new_rooms_per_minute=5,
        guesses_per_minute=2,
        chat_per_minute=6,
        rooms_per_player=2,
        rooms_per_connection=3,
        tournaments_per_player=1,
        spectators=2,
        frame_bytes=20_000,
        nesting=4,
    )
    return start_shared_server(*BEHIND_PROXY, *few, "--admin-token", ADMIN_TOKEN, rate_limits=True)


@pytest.fixture(scope="module")
def usual_server(start_shared_server):
    return start_shared_server(*BEHIND_PROXY, rate_limits=True)


@pytest.fixture
async def tight(tight_server):
    async with others_play_on(tight_server):
        yield tight_server


@pytest.fixture
async def usual(usual_server):
    async with others_play_on(usual_server):
        yield usual_server


async def limited(client, type_, **fields):
    """What a request past a limit is told."""
    error = await client.ask(type_, **fields)
    assert error.get("code") == "rate_limited" and error["retry_ms"] > 0, error
    return error["message"]


async def visitor(home, server):
    await (client := await home.connect(server)).ok("visit", protocol=1)
    return client


async def test_connections_per_address(tight, home):
    first, *_ = [await visitor(home, tight) for _ in range(6)]
    with pytest.raises(InvalidStatus, match="429") as refusal:
        await home.connect(tight)
    assert f"already 6 connections from {home.address}" in refusal.value.response.body.decode()
    await first.socket.close()
    await eventually(lambda: tight.metric("ketting_connections") == 7)
    await visitor(home, tight)


async def test_new_names_per_address(tight, home):
    ann, *_ = [await home.connect(tight, "ann") for _ in range(4)]
    late = await home.connect(tight)
    assert "too many new names" in await limited(late, "hello", protocol=1, name=unique("bob"))
    await late.hello(ann.name, ann.token)


async def test_rooms_per_player_per_connection_and_per_address(tight, home):
    ann, bob, cas = [await home.connect(tight, name) for name in ("ann", "bob", "cas")]
    rooms = [(await host.ok("create", game="chain"))["room"] for host in (ann, ann, bob, bob, cas)]
    assert "you are in 2 unfinished rooms" in await limited(ann, "create", game="chain")
    assert "you are in 2 unfinished rooms" in await limited(ann, "join", room=rooms[2])
    assert "you are in 2 unfinished rooms" in await limited(ann, "queue", game="chain")
    assert "too many new rooms" in await limited(cas, "create", game="chain")
    await ann.ok("watch", room=rooms[2])
    assert "can be in 3 rooms" in await limited(ann, "watch", room=rooms[3])
    await cas.ok("join", room=rooms[0])
    await ann.ok("resign", room=rooms[0])
    await ann.ok("join", room=rooms[3])


async def test_spectators_never_keep_a_player_out(tight, home):
    ann, bob = await home.connect(tight, "ann"), await home.connect(tight, "bob")
    room = await seated([ann, bob])
    first, second, third = [await visitor(home, tight) for _ in range(3)]
    for spectator in (first, second):
        await spectator.ok("watch", room=room)
    assert "already has 2 spectators" in await limited(third, "watch", room=room)
    await third.hello(ann.name, ann.token)
    assert (await third.ok("join", room=room))["seat"] == 1


async def test_chat_and_tournaments(tight, home):
    ann = await home.connect(tight, "ann")
    room = (await ann.ok("create", game="chain"))["room"]
    for _ in range(2):
        await ann.ok("say", room=room, text="hi")
    assert "too many chat lines" in await limited(ann, "say", room=room, text="hi")
    await ann.ok("create_tournament", game="chain")
    assert "have not started" in await limited(ann, "create_tournament", game="chain")


async def test_message_size_and_nesting(tight, home):
    ann = await home.connect(tight, "ann")
    assert "no field 'extra'" in (await ann.ask("list", extra=[[[]]]))["message"]
    assert "inside each other" in (await ann.ask("list", extra=[[[[]]]]))["message"]
    await ann.send("list", extra="x" * 20_000)
    assert await ann.closed() == 1009


async def test_guessing_at_rooms_finds_no_private_one_and_stops_no_game(tight, home):
    ann, bob, cas = [await home.connect(tight, name) for name in ("ann", "bob", "cas")]
    own = (await ann.ok("create", game="chain", private=True))["room"]
    public = (await ann.ok("create", game="chain"))["room"]
    await bob.ok("join", room=own)
    code = (await ann.ok("create_tournament", game="chain"))["tournament"]
    assert await cas.refused("join", room="x" * 26) == "no_room"
    assert await cas.refused("follow", tournament="x" * 12) == "no_tournament"
    move = {"turn": 1, "x": 1, "y": 1}
    for room in (own, "x" * 26):  # a right guess looks like a wrong one
        for type_ in ("join", "watch", "unwatch", "history", "resign", "leave", "rematch"):
            assert "too many unknown ids" in await limited(cas, type_, room=room)
        assert "too many unknown ids" in await limited(cas, "move", room=room, **move)
    await limited(cas, "follow", tournament=code)
    await ann.ok("move", room=own, **move)
    back = await (await home.connect(tight)).hello(bob.name, bob.token)
    await back.ok("join", room=own)
    await cas.ok("join", room=public)


async def test_a_class_at_one_address_gets_in_while_some_mistype_the_code(usual, home):
    teacher = await home.connect(usual, "teacher")
    lesson = (await teacher.ok("create", game="sums", play=False, settings={"seats": 40}))["room"]
    for _ in range(40):
        pupil = await home.connect(usual, "pupil")
        for typo in (lesson[:5], f"{lesson[:5]}0", f"1{lesson[1:]}"):
            assert await pupil.refused("join", room=typo) == "no_room"
        await pupil.ok("join", room=lesson)


async def test_new_connections_buy_an_address_only_so_many_guesses(start_server, home):
    server = start_server(*limits(guesses_per_minute=2, address_guesses_per_minute=4))
    teacher, pupil = [await home.connect(server, name) for name in ("teacher", "pupil")]
    lesson = (await teacher.ok("create", game="sums", play=False, settings={"seats": 2}))["room"]
    await pupil.ok("join", room=lesson)
    for _ in range(2):
        guesser = await visitor(home, server)
        assert [await guesser.refused("watch", room="000000") for _ in range(2)] == ["no_room"] * 2
        await limited(guesser, "watch", room=lesson)
    for code in (lesson, "000000"):
        assert "from your address" in await limited(await visitor(home, server), "watch", room=code)
    await (await (await home.connect(server)).hello(pupil.name, pupil.token)).ok(
        "join", room=lesson
    )


async def test_guessing_at_tokens_locks_out_nobody_else(tight, home):
    ann, bob = await home.connect(tight, "ann"), await home.connect(tight, "bob")
    thief, hello = await home.connect(tight), {"protocol": 1, "name": ann.name}
    for _ in range(2):
        assert await thief.refused("hello", token="x" * 32, **hello) == "bad_token"
        assert await bob.refused("operate", token="x" * 32) == "bad_token"
    assert "too many wrong tokens" in await limited(thief, "hello", token=ann.token, **hello)
    assert "too many wrong admin tokens" in await limited(bob, "operate", token=ADMIN_TOKEN)
    await thief.hello(bob.name, bob.token)
    elsewhere = Household()
    await (await (await elsewhere.connect(tight)).hello(ann.name, ann.token)).ok(
        "operate", token=ADMIN_TOKEN
    )
    elsewhere.leave()


async def test_guessing_at_the_password_and_a_full_server(start_server, home):
    few = limits(guesses_per_minute=2, connections=2, rooms=1)
    server = start_server("--password", "sesame", *few)
    ann = await (await home.connect(server)).hello("ann", password="sesame")
    bob, hello = await home.connect(server), {"protocol": 1, "name": "bob"}
    for _ in range(2):
        assert await bob.refused("hello", password="guess", **hello) == "bad_password"
    assert "too many wrong passwords" in await limited(bob, "hello", password="sesame", **hello)
    await bob.hello("ann", ann.token)  # a claimed name needs none
    room = (await ann.ok("create", game="chain"))["room"]
    assert "the server is full" in await limited(ann, "create", game="chain")
    await bob.ok("join", room=room)
    with pytest.raises(InvalidStatus, match="503"):
        await home.connect(server)
    assert refusals(server, "too_many_connections") == 1


async def test_time_to_finish_the_handshake_and_to_say_hello(start_server, home):
    server = start_server(*limits(handshake_ms=1_000, hello_ms=1_000))
    async with others_play_on(server):
        silent, slow = await home.socket(server), await home.socket(server)
        slow.write(b"GET /ws HTTP/1.1\r\nHost:")
        nameless = await home.connect(server)
        assert await nameless.refused("list") == "hello_first"
        assert await silent.rest() == await slow.rest() == b""
        assert await nameless.closed() == 1008
        assert nameless.socket.close_reason == "no hello in time"


async def test_a_move_in_turn_is_never_throttled(start_server, home):
    server = start_server(*limits(requests_per_second=4, request_burst=20))
    ann, bob = await home.connect(server, "ann"), await home.connect(server, "bob")
    room = await seated([ann, bob], width=32, height=32)
    while (answer := await ann.ask("list"))["type"] == "rooms":
        pass
    assert (answer["code"], answer["message"][:17]) == ("rate_limited", "too many requests")
    for turn in range(1, 101):
        await (bob, ann)[turn % 2].ok(
            "move", room=room, turn=turn, x=turn % 32 + 1, y=turn // 32 + 1
        )
    await asyncio.sleep(answer["retry_ms"] / 1000 + 0.25)  # the refused request counted too
    await ann.ok("list")


@pytest.mark.parametrize(
    "flood",
    [
        request("list") * 3_000,
        request("move", room="k7m2qx", turn=1, x=1, y=1) * 3_000,
        frame(b"\xc1") * 3_000,
        frame(b"", PING) * 3_000,
        frame(b"", fin=False) + frame(b"", 0, fin=False) * 3_000,
        request("visit", protocol=1, extra="x" * 19_000) * 390,
    ],
    ids=["requests", "wrong moves", "nonsense", "pings", "empty parts", "large frames"],
)
async def test_a_flood_is_cut_off(tight, home, flood):
    before, raw = refusals(tight, "flood"), await home.websocket(tight, "ann")
    raw.write(flood)
    assert await raw.close_code() == 1008
    assert refusals(tight, "flood") == before + 1


async def test_sixty_people_behind_one_address_all_play(usual, home):
    async def pair(number):
        """Each has a page and a bot open, and one in three gets the room's id wrong at first."""
        ann, bob = [await home.connect(usual, "pupil") for _ in range(2)]
        bots = [await home.connect(usual, "bot") for _ in range(2)]
        room = (
            await ann.ok("create", game="chain", settings={"width": 2, "height": 2}, private=True)
        )["room"]
        if number % 3:
            assert await bob.refused("join", room=room[:-1]) == "no_room"
        await bob.ok("join", room=room)
        await bob.ok("say", room=room, text="good luck")
        rng, theirs = random.Random(number), await seated(bots, width=2, height=2)
        return [await play([ann, bob], room, rng), await play(bots, theirs, rng)]

    games = await asyncio.gather(*map(pair, range(30)))
    assert [game["status"] for both in games for game in both] == ["over"] * 60


@pytest.mark.bulk
async def test_long_histories_keep_nobody_from_their_game(server, home):
    ann = await home.connect(server, "ann")
    room = (await ann.ok("create", game="chain"))["room"]
    for _ in range(50):
        await ann.ask_at_once(*[{"type": "say", "room": room, "text": "and so on"}] * 100)
    await ann.ok("say", room=room, text="the end")
    readers = [await visitor(home, server) for _ in range(30)]
    back, pages, done = await home.connect(server), [], asyncio.Event()

    async def keep_reading(reader):
        while not done.is_set():
            pages.append(await reader.ok("history", room=room, after=5_001))

    reading = asyncio.gather(*map(keep_reading, readers))
    await back.hello(ann.name, ann.token)
    for _ in range(5):
        await back.ok("list")
    done.set()
    assert len(pages) < 3 * len(readers)  # behind them, each request would wait for a whole round
    await reading
