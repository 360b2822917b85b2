"""What happens in a real lesson: removals, unsent answers, a projector, and the next room."""

import asyncio

import pytest

from ketting import replay
from ketting.protocol.codec import convert_message
from tests.support.groups import SOLUTION, lesson, opened
from tests.support.wire import holds

VALUES = {"kind": "values", "alphabet": "AB", "values": [1, 2], "words": ["AB", "BB"]}
WORDS = ["kat", "vis", "hond", "paard", "muis", "beer"]


@pytest.fixture
async def teacher(arrive):
    return await arrive("teacher")


async def points(teacher, room):
    rows = (await teacher.ok("results", room=room))["rows"]
    return [(row["name"], row["round"], row["points"]) for row in rows]


async def saved(client, room):
    """The room's replay, after it has been written and checked."""
    replies = (
        await client.ok("watch", room=room),
        await client.ok("history", room=room, states=True),
    )
    snapshot, history = map(convert_message, replies)
    return replay.read(replay.write(replay.from_room(snapshot, history.events)))


async def test_a_removed_name_is_gone_everywhere(teacher, ann, bob, cas):
    room = await lesson(teacher, None, [ann, bob], rounds=2, seats=2, scoring="race")
    await bob.ok("say", room=room, text="something rude")
    await bob.ok("answer", room=room, round=1, answer=SOLUTION)
    await teacher.ok("kick", room=room, name=bob.name)
    await ann.next("history_changed", room=room)
    assert "something rude" not in str(await ann.ok("history", room=room))
    assert holds(await cas.ok("join", room=room), {"seat": 3, "removed": [bob.name]})
    assert await teacher.refused("readmit", room=room, name=bob.name) == "room_full"
    assert (await bob.ok("join", room=room))["state"]["absent"] == [2]
    await ann.ok("answer", room=room, round=1, answer=SOLUTION)
    await teacher.ok("stop", room=room)
    assert await points(teacher, room) == [(ann.name, 1, 2), (cas.name, 1, 0)]
    assert (await saved(teacher, room)).scores == [2, 0, 0]


@pytest.mark.parametrize("late_join", [True, False])
async def test_a_removal_and_a_resignation_can_be_undone(teacher, ann, bob, cas, late_join):
    room = await lesson(teacher, None, [ann, bob, cas], start=False, late_join=late_join)
    await teacher.ok("kick", room=room, name=bob.name)
    assert await bob.refused("join", room=room) == "not_allowed"
    await teacher.ok("readmit", room=room, name=bob.name.upper())
    await bob.ok("join", room=room)
    await teacher.ok("start", room=room)
    await ann.ok("resign", room=room)
    for _ in range(2):
        await teacher.ok("kick", room=room, name=bob.name)
    for pupil in (ann, bob, bob):
        await teacher.ok("readmit", room=room, name=pupil.name)
    assert (await cas.next("readmitted", name=ann.name))["state"]["resigned"] == [3]
    for pupil in (ann, bob):
        await pupil.ok("answer", room=room, round=1, answer=SOLUTION)
    await teacher.ok("end_round", room=room, round=1)
    assert await points(teacher, room) == [(ann.name, 1, 1), (cas.name, 1, 0), (bob.name, 1, 1)]
    assert (await saved(teacher, room)).result.places == (1, 3, 1)


@pytest.mark.parametrize("ending", ["end_round", "stop", "the clock"])
async def test_what_is_typed_when_the_round_ends_counts(teacher, ann, bob, cas, ending):
    round_ms = 2000 if ending == "the clock" else 600_000
    settings = {"seats": 3, "puzzles": [VALUES], "scoring": "solved", "round_ms": round_ms}
    room = (await teacher.ok("create", game="words", settings=settings, play=False))["room"]
    for pupil in (ann, bob, cas):
        await pupil.ok("join", room=room)
    drafts = {ann: ([9, 9], [3, 4]), bob: ([3, 4], None), cas: ([3, 4], "no list")}
    for pupil, answers in drafts.items():
        for answer in answers:
            await pupil.ok("draft", room=room, round=1, answer=answer)
    assert (await ann.ok("join", room=room))["best"] is None
    if ending != "the clock":
        await teacher.ok(ending, room=room, **{"round": 1} if ending == "end_round" else {})
    assert (await teacher.next("scored"))["points"] == [1, 0, 0]
    rows = (await teacher.ok("results", room=room))["rows"]
    assert [row["attempts"] for row in rows] == [1, 0, 0]


async def test_a_draft_that_comes_a_round_late_withdraws_nothing(teacher, ann):
    room = await lesson(teacher, None, [ann], rounds=2, host_paced=False)
    await teacher.ok("end_round", room=room, round=1)
    for number in (2, 1):
        await ann.ok("draft", room=room, round=number, answer=SOLUTION)
    await teacher.ok("end_round", room=room, round=2)
    assert await points(teacher, room) == [(ann.name, 1, 0), (ann.name, 2, 1)]


async def test_a_draft_is_no_further_attempt(teacher, ann, bob):
    settings = {"seats": 2, "puzzles": [VALUES], "scoring": "solved"}
    room = (await teacher.ok("create", game="words", settings=settings, play=False))["room"]
    for pupil in (ann, bob):
        left = (await pupil.ok("join", room=room))["attempts_left"]
    for wrong in range(left):
        await ann.ok("draft", room=room, round=1, answer=[3, 4])
        await ann.ok("answer", room=room, round=1, answer=[wrong, 0])
    await ann.ok("draft", room=room, round=1, answer=[3, 4])
    await teacher.ok("end_round", room=room, round=1)
    assert (await teacher.next("scored"))["points"] == [0, 0]


async def test_a_break_that_the_host_paces_has_no_clock(teacher, ann):
    room = await lesson(teacher, None, [ann], rounds=2, break_ms=1)
    await teacher.ok("end_round", room=room, round=1)
    await asyncio.sleep(0.05)
    assert holds((await ann.ok("join", room=room))["state"], {"round": 1, "break_ms": 0})
    await teacher.ok("next_round", room=room, round=1)
    await ann.next("round", round=2)
    settings = {"host_paced": True}
    assert await ann.refused("create_tournament", game="sums", settings=settings) == "bad_settings"


async def test_the_next_room_has_all_that_the_host_decided(teacher, ann, bob, cas):
    settings = {"seats": 9, "words": WORDS, "rounds": 1, "kind": "values", "host_paced": True}
    first = await teacher.ok("create", game="words", settings=settings, play=False, title="Week 1")
    assert "paard" not in str(first).lower()
    for pupil in (ann, bob, cas):
        await pupil.ok("join", room=(room := first["room"]))
    await teacher.ok("start", room=room)
    await teacher.ok("kick", room=room, name=cas.name)
    await teacher.ok("mute", room=room, name=bob.name)
    await teacher.ok("set_chat", room=room, on=False)
    puzzles = []
    for _ in range(2):
        puzzles.append((await ann.ok("join", room=room))["state"]["puzzle"])
        await teacher.ok("stop", room=room)
        again = await teacher.ok("rematch", room=room)
        await ann.ok("rematch", room=room)
        await teacher.ok("start", room=(room := again["room"]))
    assert puzzles[0] != puzzles[1] and {*puzzles[1]["words"]} <= {it.upper() for it in WORDS}
    kept = {"title": "Week 1", "chat": False, "removed": [cas.name], "settings": first["settings"]}
    assert holds(again, kept)
    assert (await teacher.ok("get_chat", room=room))["muted"] == [bob.name]


async def test_a_pupils_rematch_gets_no_own_words_and_no_new_voice(teacher, ann, bob):
    words = [f"qq{each}" for each in WORDS]
    settings = {"seats": 2, "words": words, "rounds": 1, "kind": "values"}
    room = (await teacher.ok("create", game="words", settings=settings, play=False))["room"]
    for pupil in (ann, bob):
        await pupil.ok("join", room=room)
    await teacher.ok("mute", room=room, name=bob.name)
    await teacher.ok("set_chat", room=room, on=False)
    await teacher.ok("stop", room=room)
    await bob.ok("rematch", room=room)
    again = await ann.ok("rematch", room=room)
    assert "QQ" not in str(again["state"]["puzzle"]) and not again["chat"]
    assert (await ann.ok("get_chat", room=again["room"]))["muted"] == [bob.name]


async def test_a_rematch_has_the_house_bots_that_were_not_removed(start_server, connect):
    host = await connect(start_server(house_bots=True), "Host")
    room = (await host.ok("create", game="chain", auto_start=False))["room"]
    for type_ in ("add_bot", "kick", "add_bot"):
        wish = {"name": "House random"} if type_ == "kick" else {"level": "random"}
        await host.ok(type_, room=room, **wish)
    for type_ in ("start", "stop"):
        await host.ok(type_, room=room)
    assert (await host.ok("rematch", room=room))["status"] == "playing"

    settings = {"seats": 2, "late_join": True}
    room = (await host.ok("create", game="sums", settings=settings))["room"]
    await host.ok("add_bot", room=room, level="random")
    await host.ok("kick", room=room, name="House random")
    await host.ok("stop", room=room)
    assert len((await host.ok("rematch", room=room))["players"]) == 1


async def test_a_class_that_waits_in_a_stopped_room_is_taken_along(teacher, ann, bob):
    await teacher.ok("stop", room=(first := await lesson(teacher, None, [ann, bob])))
    second = (await teacher.ok("rematch", room=first))["room"]
    for pupil in (ann, bob):
        await pupil.ok("rematch", room=first)
    await teacher.ok("kick", room=second, name=bob.name)
    await teacher.ok("stop", room=second)
    assert await ann.refused("rematch", room=second) == "not_allowed"
    third = (await teacher.ok("rematch", room=first, game="words", settings={"seats": 9}))["room"]
    await ann.next("rematch_offered", room=second)
    assert (await ann.ok("rematch", room=second))["room"] == third
    assert await bob.refused("rematch", room=first) == "not_allowed"


async def test_an_earlier_room_sets_no_puzzle_that_a_later_one_has_shown(teacher, ann):
    tables = [{"kind": "sums", "table": [[1, n], [1, n]]} for n in (71, 72, 73)]
    first = room = await lesson(teacher, None, [ann], puzzles=tables)
    for expected in tables[1:]:
        await teacher.ok("stop", room=room)
        room = (await teacher.ok("rematch", room=first))["room"]
        await ann.ok("join", room=room)
        await teacher.ok("start", room=room)
        assert (await ann.ok("join", room=room))["state"]["puzzle"] == expected


async def test_a_value_that_is_left_open_is_wrong_and_stays_open(teacher, ann):
    settings = {"puzzles": [VALUES]}
    room = (await teacher.ok("create", game="words", settings=settings, play=False))["room"]
    await ann.ok("join", room=room)
    await ann.ok("draft", room=room, round=1, answer=[3, None])
    await teacher.ok("stop", room=room)
    [row] = (await teacher.ok("results", room=room))["rows"]
    assert (row["answer"], row["miss"]) == ([3, None], 1)


async def test_a_phone_that_slept_through_a_room_finds_the_class(teacher, ann, bob):
    first = room = await lesson(teacher, None, [ann, bob])
    for _ in range(2):
        await teacher.ok("stop", room=room)
        room = (await teacher.ok("rematch", room=room))["room"]
        await ann.ok("join", room=room)
        await teacher.ok("start", room=room)
    assert (await bob.ok("list_offers", room=first))["names"] == [teacher.name]
    assert (await bob.ok("rematch", room=first))["room"] == room


async def test_a_projector_shows_its_lesson_and_nothing_else(start_server, connect):
    server = start_server("--password", "secret")
    teacher, ann, bob = [await connect(server, it, password="secret") for it in ("T", "A", "B")]
    group = await opened(teacher, [ann, bob])
    room, other = await lesson(teacher, group, [ann]), await lesson(teacher, group, [bob])
    public = (await teacher.ok("create", game="chain"))["room"]
    link = (await teacher.ok("make_projector_link", room=room))["link"]
    projector = await connect(server)
    await projector.ok("visit", protocol=1)
    assert await projector.refused("open_projector", link=room) == "no_room"
    shown = await projector.ok("open_projector", link=link)
    assert holds(shown, {"room": room}) and shown["listed_as"] == {"A": "Pupil 1"}
    await projector.ok("watch", room=room)
    for each in (other, public):
        assert await projector.refused("watch", room=each) == "bad_password"
    for type_, fields in ("list", {}), ("get_chat", {"room": room}), ("results", {"room": room}):
        assert await projector.refused(type_, **fields) == "bad_password"
    await teacher.ok("stop", room=room)
    await projector.next("ended")
    await projector.ok("history", room=room)
    following = (await teacher.ok("rematch", room=room))["room"]
    assert (await projector.ok("open_projector", link=link))["room"] == following
    await projector.ok("watch", room=following)


async def test_a_restart_takes_nothing_off_an_answers_time(start_server, connect):
    server = start_server()
    teacher, ann = [await connect(server, name) for name in ("Teacher", "Ann")]
    room = await lesson(teacher, None, [ann])
    opened_at = asyncio.get_running_loop().time()
    await asyncio.sleep(0.3)
    server.kill()
    ann = await connect(server.start(), "Ann", token=ann.token)
    had_ms = 1000 * (asyncio.get_running_loop().time() - opened_at)
    await ann.ok("answer", room=room, round=1, answer=SOLUTION)
    assert (await ann.ok("results", room=room))["rows"][0]["took_ms"] >= had_ms - 1
