"""A race of more than 64 seats, where only those who lead it hear of each join and attempt."""

import asyncio
import json
import subprocess
from collections import Counter
from unittest.mock import ANY

import pytest

from ketting import protocol
from ketting_client.connection import Connection
from tests.support.hall import NEARLY_EVEN, RIGHT, WORSE, WRONG, assert_no_gaps, open_hall
from tests.support.needs import BIN, program
from tests.support.puzzles import VALUES
from tests.support.releases import LATEST_RELEASE, environment_of
from tests.support.wire import unique


@pytest.fixture
def people(shared_server, connect):
    """Every other one speaks JSON."""

    async def arrive(count):
        return await asyncio.gather(
            *(connect(shared_server, unique("Pupil"), text=bool(at % 2)) for at in range(count))
        )

    return arrive


def kinds(client):
    return Counter("recap" if it.get("recap") else it["type"] for it in client.seen)


async def test_what_a_pupil_is_sent_does_not_grow_with_the_class(people):
    host, *pupils = await people(71)
    room = await open_hall(host, pupils, seats=500)
    await host.ok("start", room=room)
    for number in (1, 2):
        for answer in (WRONG, RIGHT):
            await asyncio.gather(
                *(it.ok("answer", room=room, round=number, answer=answer) for it in pupils)
            )
        await host.ok("next_round", room=room, round=number)
    for each in (host, *pupils):
        await each.next("ended")
        assert_no_gaps(each)

    assert (kinds(host)["joined"], kinds(host)["progress"], kinds(host)["recap"]) == (70, 280, 0)
    assert kinds(host)["online"] < 35
    rounds = {"started": 1, "round": 1, "scored": 2, "ended": 1}
    for seat, pupil in enumerate(pupils, 1):
        recaps = 3 if seat < 70 else 2  # the last to come has missed no join
        assert kinds(pupil) == {"welcome": 1, "snapshot": 1, "judged": 4, "recap": recaps} | rounds
        assert len(json.dumps(pupil.seen)) < 40_000
        assert {it["seat"] for it in pupil.seen if it["type"] == "snapshot"} == {seat}
        assert pupil.events(room) == [it for it in host.events(room) if it["type"] in rounds]
    assert len((await host.ok("results", room=room))["rows"]) == 140
    own = (await pupils[3].ok("results", room=room))["rows"]
    assert [(it["name"], it["round"]) for it in own] == [(pupils[3].name, 1), (pupils[3].name, 2)]


async def test_at_64_seats_everybody_hears_everything(people):
    host, ann, bob = await people(3)
    room = await open_hall(host, [ann, bob], seats=64)
    await host.ok("start", room=room)
    await bob.ok("answer", room=room, round=1, answer=WRONG)
    await ann.next("joined", name=bob.name)
    await ann.next("progress", seat=2)
    assert await ann.refused("history", room=room, brief=True) == "bad_message"


async def test_a_recap_is_the_snapshot_that_its_reader_would_get_and_has_no_others_answer(people):
    host, ann, bob, onlooker = await people(4)
    room = await open_hall(host, [ann, bob], game="words", puzzles=[VALUES.puzzle] * 2)
    await host.ok("start", room=room)
    await onlooker.ok("watch", room=room)
    guess = [7] * len(VALUES.puzzle["words"])
    await ann.ok("answer", room=room, round=1, answer=guess)
    await host.ok("set_chat", room=room, on=False)
    for each, own in ((ann, (1, 2, guess)), (bob, (2, 3, None)), (onlooker, (0, None, None))):
        seq = (await each.next("chat_set"))["seq"]
        recap = await each.next(recap=True, seq=seq - 1)
        assert (recap["seat"], recap["attempts_left"], recap["best"]) == own
        assert recap.keys() - {"recap"} == (await each.ok("watch", room=room)).keys() - {"id"}


async def test_leaving_and_resigning_reach_only_their_player_but_a_removal_everybody(people):
    host, ann, bob, cas, dan = await people(5)
    room = await open_hall(host, [dan, ann, bob, cas])
    await dan.ok("leave", room=room)
    await host.ok("start", room=room)
    await cas.ok("answer", room=room, round=1, answer=WRONG)
    await bob.ok("resign", room=room)
    await host.ok("kick", room=room, name=cas.name)
    for pupil, reason in [(bob, "resigned"), (cas, "kicked")]:
        assert (await pupil.ask("answer", room=room, round=1, answer=RIGHT))["reason"] == reason
    await host.ok("readmit", room=room, name=cas.name)
    for each in (host, ann, bob, cas):
        await each.next("readmitted", name=cas.name)
        assert_no_gaps(each)
    await dan.next("left", name=dan.name)
    assert [kinds(it)["resigned"] for it in (host, ann, bob, cas)] == [2, 1, 2, 1]
    assert not (kinds(ann)["left"] or kinds(ann)["history_changed"])
    assert [it["seat"] for it in ann.seen if it["type"] == "snapshot"] == [2, 1, 1]


async def test_whoever_has_not_answered_hears_once_that_a_table_was_made_worse(people):
    host, *pupils = await people(5)
    idle, early, first, second = pupils
    room = await open_hall(host, pupils, puzzles=[NEARLY_EVEN] * 2)
    await host.ok("start", room=room)
    for pupil, answer in ((early, []), (first, WORSE), (second, WORSE)):
        await pupil.ok("answer", room=room, round=1, answer=answer)
    await host.ok("stop", room=room)
    for pupil in pupils:
        await pupil.next("ended")
        assert_no_gaps(pupil)
    heard = [[it["seat"] for it in each.seen if it["type"] == "progress"] for each in pupils]
    assert heard == [[3], [], [], [3]]
    assert {it["best"] for it in idle.seen if it.get("recap")} == {None}


async def test_a_blocked_or_removed_pupil_is_not_heard(people):
    host, ann, bob, cas = await people(4)
    room = await open_hall(host, [ann, bob, cas])
    await ann.ok("block", name=bob.name)
    await host.ok("start", room=room)
    await cas.ok("answer", room=room, round=1, answer=WRONG)
    for each in (bob, cas):
        await each.ok("say", room=room, text=f"I am {each.name}")
    await host.ok("kick", room=room, name=cas.name)
    assert await cas.refused("say", room=room, text="still here") == "not_seated"
    await ann.next("resigned", cause="removed")
    assert [it["name"] for it in ann.seen if it.get("text")] == [cas.name]
    brief = (await ann.ok("history", room=room, brief=True))["events"]
    assert [it["text"] for it in brief if it["type"] == "said"] == ["", ""]


async def test_a_pupils_line_costs_no_recap_and_stays_in_the_brief_history(people):
    host, ann, bob = await people(3)
    room = await open_hall(host, [ann, bob])
    await bob.ok("say", room=room, text="hi")
    await ann.next("said_after", name=bob.name, text="hi")
    await bob.next("said", text="hi")
    assert not kinds(ann)["recap"]
    await host.ok("say", room=room, text="quiet")
    await ann.next("said", text="quiet")
    assert_no_gaps(ann)

    async def brief(**options):
        return (await ann.ok("history", room=room, brief=True, **options))["events"]

    await host.ok("start", room=room)
    for answer in (WRONG, RIGHT):
        await bob.ok("answer", room=room, round=1, answer=answer)
    whole = await ann.history(room, states=True)
    assert await brief(states=True) == [*whole[2:5], whole[6]]
    await host.ok("end_round", room=room, round=1)
    await host.ok("next_round", room=room, round=1)
    await host.ok("mute", room=room, name=bob.name)
    assert [it.get("text", it["type"]) for it in await brief()] == [
        *("", "quiet", "started", "scored", "round")
    ]
    await host.ok("mute", room=room, name=bob.name, muted=False)
    assert (await brief())[0]["text"] == "hi" and "state" not in (await brief())[2]
    assert [it["type"] for it in await brief(after=7)] == ["scored", "round"]


async def test_the_projector_a_colleague_and_an_heir_hear_everything(
    shared_server, connect, people
):
    host, colleague, ann, bob, cas = await people(5)
    wish = {"title": "Hall", "roster": ["Ann"], "co_organisers": [colleague.name]}
    group = await host.ok("create_group", **wish)
    await ann.ok("join_group", invitation=group["members"][0]["invitation"])
    room = await open_hall(host, [], group=group["group"])
    link = (await host.ok("make_projector_link", room=room))["link"]
    wall = await connect(shared_server)
    await wall.ok("visit", protocol=1)
    await wall.ok("open_projector", link=link)
    for each in (wall, colleague):
        await each.ok("watch", room=room)
    await ann.ok("join", room=room)
    for each in (wall, colleague):
        await each.next("joined", name=ann.name)
        await each.next("online", names=[ann.name])

    room = (await host.ok("create", game="sums", settings={"seats": 65}))["room"]
    await bob.ok("join", room=room)
    await host.ok("leave", room=room)
    await cas.ok("join", room=room)
    await bob.next("joined", name=cas.name, host=bob.name)
    assert_no_gaps(bob)


async def test_a_hall_goes_on_after_a_restart_and_its_results_follow_a_rename(
    start_server, connect
):
    server = start_server("--admin-token", token := "a" * 32)
    host, ann, bob, cas = [await connect(server, it) for it in ("Host", "Ann", "Bob", "Cas")]
    room = await open_hall(host, [ann, bob, cas])
    await cas.ok("leave", room=room)
    server.restart()
    host, ann, bob, cas = [
        await connect(server, it.name, token=it.token) for it in (host, ann, bob, cas)
    ]
    assert [it.welcome["rooms"] for it in (ann, bob, cas)] == [[room], [room], []]
    await ann.ok("join", room=room)
    await host.ok("start", room=room)
    await bob.ok("answer", room=room, round=1, answer=RIGHT)
    await host.ok("stop", room=room)
    await ann.next("ended")
    assert_no_gaps(ann)

    async def names():
        return [row["name"] for row in (await host.ok("results", room=room))["rows"]]

    assert await names() == ["Ann", "Bob"]
    await host.ok("operate", token=token)
    await host.ok("rename", name="Bob", to="Rob")
    assert await names() == ["Ann", "Rob"]
    following = (await host.ok("rematch", room=room))["room"]
    await ann.next("rematch_offered", name="Host")
    assert (await ann.ok("rematch", room=room))["room"] == following


async def test_the_client_keeps_a_right_copy(shared_server, people):
    host, bob = await people(2)
    room = await open_hall(host, [], game="words", puzzles=[VALUES.puzzle] * 2)
    async with Connection(shared_server.url, unique("Ann")) as ann:
        await ann.request(protocol.Join(room))
        await bob.ok("join", room=room)
        await host.ok("start", room=room)
        await ann.request(protocol.Answer(room, 1, [7] * len(VALUES.puzzle["words"])))
        assert (ann.rooms[room].attempts_left, len(ann.rooms[room].players)) == (2, 2)
        await host.ok("stop", room=room)
        heard = []
        while "Ended" not in heard:
            heard.append(type(await anext(ann)).__name__)
    assert heard == ["Welcome", *("Snapshot",) * 2, "Started", "Snapshot", "Scored", "Ended"]


async def test_a_recap_does_not_bring_the_client_back_into_a_room(shared_server, people):
    host, bob = await people(2)
    room = await open_hall(host, [])
    async with Connection(shared_server.url, unique("Ann")) as ann:
        await ann.request(protocol.Join(room))
        await bob.ok("join", room=room)
        del ann.rooms[room]  # as the reply to `leave` does, which the recap may follow or overtake
        await ann.request(protocol.Leave(room))
        await ann.request(protocol.List())
        heard = []
        while ann.has_unread:
            heard.append(type(await anext(ann)).__name__)
        assert (heard, ann.rooms) == (["Welcome", "Snapshot"], {})


@pytest.mark.bulk
async def test_a_bot_of_the_last_release_races_in_a_room_of_64(shared_server, people, tmp_path):
    program("git")
    host, ann = await people(2)
    room = await open_hall(host, [ann], seats=64, host_paced=False)
    released = environment_of(LATEST_RELEASE, tmp_path / "release") | {"KETTING_HOME": tmp_path}
    command = [BIN / "ketting", "bot", "max", "--server", shared_server.url, "--room", room]
    with subprocess.Popen(command, env=released, stdout=subprocess.DEVNULL) as bot:
        try:
            await host.next("joined", players=[ANY, ANY])
            await host.ok("start", room=room)
            for number in (1, 2):
                await ann.next("progress", round=number, seat=2, done=True)
                await ann.ok("answer", room=room, round=number, answer=RIGHT)
            assert await asyncio.to_thread(bot.wait, 30) == 0
        finally:
            bot.kill()
    assert (await ann.next("ended"))["places"] == [2, 1]


async def test_only_a_room_that_somebody_opens_can_be_a_hall(people):
    [host] = await people(1)
    assert await host.refused("queue", game="sums", seats=65) == "bad_settings"
    wish = {"game": "sums", "settings": {"seats": 65}}
    assert await host.refused("create_tournament", **wish) == "bad_settings"


async def test_mistyped_passwords_do_not_add_up(start_server, connect):
    server = start_server(
        "--password", "sesame", "--limit", "guesses_per_minute=2", rate_limits=True
    )
    for number in range(4):
        pupil = await connect(server)
        hello = {"protocol": 1, "name": f"Pupil {number}"}
        assert await pupil.refused("hello", password="sesam", **hello) == "bad_password"
        await pupil.ok("hello", password="sesame", **hello)


@pytest.mark.bulk
async def test_a_roster_of_500_plays_from_one_address_and_gets_the_right_marks(
    start_server, connect
):
    server, size = start_server(rate_limits=True), 500
    host = await connect(server, "Teacher")
    group = await host.ok("create_group", title="Hall", roster=[f"P {n}" for n in range(size)])
    room = await open_hall(host, [], group=group["group"], seats=size)
    pupils = []
    for member in group["members"]:
        pupils.append(pupil := await connect(server, f"Pupil {member['member']}"))
        await pupil.ok("join_group", invitation=member["invitation"])
        await pupil.ok("join", room=room)
        pupil.seen.clear()
    await host.ok("start", room=room)
    for pupil in pupils[:-1]:
        await pupil.ok("answer", room=room, round=1, answer=RIGHT)
    await host.ok("stop", room=room)

    rows = (page := await host.ok("results", room=room))["rows"]
    while page["next"]:
        rows += (page := await host.ok("results", room=room, after=page["next"]))["rows"]
    points = [*range(size, 1, -1), 0]
    assert [(it["name"], it["points"]) for it in rows] == [
        (pupil.name, won) for pupil, won in zip(pupils, points, strict=True)
    ]
    marks = (await host.ok("group_results", group=group["group"]))["rows"]
    assert [it["points"] for it in marks] == [[won] for won in points]
    for at in (0, 250, -1):
        assert (await pupils[at].ok("results", room=room))["rows"] == [rows[at]]
        [own] = (await pupils[at].ok("group_results", group=group["group"]))["rows"]
        assert own["points"] == [points[at]]
