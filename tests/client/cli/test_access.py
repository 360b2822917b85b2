"""The commands on a server with a password, and in rooms that are not for everybody."""

import asyncio
import json
import signal

import pytest

from ketting import protocol as wire
from ketting.protocol.leagues import CreateLeague
from ketting_client import credentials
from tests.client.cli.people import eventually, finished_game, open_room
from tests.client.relay import Relay

PASSWORD, ADMIN_TOKEN = "open sesame", "a" * 32
PUZZLE = {"kind": "sums", "table": [[1, 3], [1, 3]]}


@pytest.fixture
def server(start_server, request):
    closed = ["--password", PASSWORD] if "member" in request.fixturenames else []
    return start_server("--admin-token", ADMIN_TOKEN, *closed)


@pytest.fixture
async def member(server, person):
    return await person("Ann", password=PASSWORD)


@pytest.fixture
def go_elsewhere(monkeypatch, tmp_path):
    """To a machine without saved names."""
    return lambda: monkeypatch.setenv("KETTING_HOME", str(tmp_path / "elsewhere"))


async def open_lesson(teacher, pupil):
    request = wire.Create("sums", {"seats": 9, "puzzles": [PUZZLE]}, play=False, auto_start=False)
    room = (await teacher.request(request)).room
    await pupil.request(wire.Join(room))
    return room


async def teach(teacher, pupil, room):
    await teacher.request(wire.Start(room))
    await pupil.request(wire.Answer(room, 1, [[0, 1]]))
    await eventually(lambda: teacher.rooms[room].result)


async def test_looking_around_takes_a_saved_name_or_the_password(
    server, member, person, ketting, go_elsewhere
):
    room = await finished_game(member, await person("Bob", password=PASSWORD))
    cup = (await member.request(wire.CreateTournament("chain"))).tournament
    league = (await member.request(CreateLeague())).league
    commands = [
        *(["rooms"], ["leaderboard"], ["leaderboard", "Ann"], ["league", "standings", league]),
        *(["watch", room], ["replay", room], ["analyse", room, "--turn", 1, "--think-ms", 1]),
        *(["tournament", "standings", cup], ["tournament", "schedule", cup]),
    ]
    for command in commands:
        assert (await ketting(*command)).status == 0, command
    go_elsewhere()
    for command in commands:
        assert (await ketting(*command, "--password", PASSWORD)).status == 0, command
        for wrong, cause in ([], "asks for its password"), (["--password", "x"], "is not this"):
            status, out, err = await ketting(*command, *wrong)
            assert (status, out, cause in err, "--password" in err) == (1, "", True, True), command
    assert (await ketting("admin", "rooms", "--admin-token", ADMIN_TOKEN)).status == 0


async def test_a_name_that_was_refused_does_not_hide_one_that_gets_in(server, member, ketting):
    assert "--password" in (await ketting("identity", "--name", "Newcomer")).err
    credentials.remember_name("Newcomer")
    assert (await ketting("rooms")).status == 0


async def test_a_visitor_is_let_in_again_after_a_restart(server, member, person):
    room, visitor = await open_room(member), await person(None, password=PASSWORD)
    await asyncio.to_thread(server.restart)
    assert (await visitor.request(wire.Watch(room))).room == room


async def test_a_bot_and_a_load_say_that_they_need_the_password(server, member, terminal):
    for command in ("bot", "random"), ("bot", "random", "--name", "New"), ("load",):
        refused = await terminal(*command)
        await refused.expect("give it with --password")
        assert await refused.status() == 1
    room = await open_room(member)
    await (await terminal("bot", "random", "--room", room, "--password", PASSWORD)).expect("seat 2")
    await eventually(lambda: member.rooms[room].players[-1].bot)
    load = await terminal("load", "--matches", 1, "--seconds", 1, "--password", PASSWORD)
    assert await load.status() == 0


async def test_a_tournaments_invitation_mentions_the_password(server, member, ketting):
    made = await ketting("tournament", "create", "--name", "Cas", "--password", PASSWORD)
    assert "--password PASSWORD" in made.out


async def test_a_typed_password_is_not_shown(server, member, terminal):
    cas = await terminal("identity", "--name", "Cas", screen=True)
    await cas.expect("password:")
    cas.type(PASSWORD)
    assert (await cas.status(), PASSWORD in cas.output) == (0, False)


async def test_a_link_gets_no_secret_that_is_set_for_another_server(
    server, member, ketting, monkeypatch, go_elsewhere, start_server
):
    code = (await member.request(wire.CreateTournament("chain"))).tournament
    command = ("tournament", "standings", f"{server.url}/?tournament={code}")
    go_elsewhere()
    for secret, value in {"PASSWORD": PASSWORD, "TOKEN": member.welcome.token}.items():
        with monkeypatch.context() as patch:
            patch.setenv(f"KETTING_{secret}", value)
            assert (await ketting(*command, "--name", "Ann")).status == 0
            patch.setenv("KETTING_SERVER", start_server().url)
            assert (await ketting(*command, "--name", "Ann")).status == 1


async def test_a_finished_lesson_opens_by_a_saved_name(server, person, ketting, go_elsewhere):
    teacher, pupil = await person("Teacher"), await person("Pupil")
    await teach(teacher, pupil, room := await open_lesson(teacher, pupil))
    await person("Stranger")  # the newest, and so the first to be tried
    for command in "watch", "replay":
        assert "Pupil" in (await ketting(command, room)).out
        assert (await ketting(command, room, "--name", "Stranger")).status == 1
    go_elsewhere()
    status, out, err = await ketting("replay", room)
    assert (status, out, "--name" in err) == (1, "", True)


async def test_looking_claims_no_erased_name(server, person, ketting):
    teacher, pupil = await person("Teacher"), await person("Pupil")
    await teach(teacher, pupil, room := await open_lesson(teacher, pupil))
    await ketting("admin", "erase", "Pupil", "--admin-token", ADMIN_TOKEN)
    assert (await ketting("replay", room, "--name", "Pupil")).status == 1
    names = await ketting("admin", "players", "--json", "--admin-token", ADMIN_TOKEN)
    assert "Pupil" not in [each["name"] for each in json.loads(names.out)]


@pytest.mark.parametrize("command", [["watch"], ["play", "--no-play", "--name", "Guest"]])
async def test_a_spectator_sees_a_lesson_to_its_end(
    server, person, terminal, go_elsewhere, command
):
    teacher, pupil = await person("Teacher"), await person("Pupil")
    room = await open_lesson(teacher, pupil)
    go_elsewhere()
    spectator = await terminal(*command, room)
    await spectator.expect("Seated: Pupil")
    await teach(teacher, pupil, room)
    await spectator.expect("Game over")
    assert await spectator.status() == 0, spectator.output


async def test_a_lesson_may_end_while_its_spectator_is_cut_off(
    server, person, terminal, go_elsewhere
):
    teacher, pupil = await person("Teacher"), await person("Pupil")
    room = await open_lesson(teacher, pupil)
    go_elsewhere()
    async with Relay(server.ws).serving() as relay:
        spectator = await terminal("watch", room, "--server", relay.url)
        await spectator.expect("Seated: Pupil")
        spectator.process.send_signal(signal.SIGSTOP)
        relay.cut()
        await teach(teacher, pupil, room)
        spectator.process.send_signal(signal.SIGCONT)
        await spectator.expect("The lesson is over")
        assert await spectator.status() == 0, spectator.output


async def test_a_host_is_asked_before_leaving_closes_a_lesson(server, person, terminal):
    pupil = await person("Pupil")
    host = await terminal("play", "--game", "sums", "--no-play", "--name", "Teacher", live=True)
    await pupil.request(wire.Watch(room := await host.room()))
    host.type("leave", "n", "show")
    await host.expect("close the room for everybody(?s:.*)Seated")
    assert (await pupil.request(wire.Watch(room))).status == "waiting"
    host.type("leave", "y")
    await host.expect("The room is closed")
    await eventually(lambda: pupil.rooms[room].result)


async def test_a_matched_player_is_offered_no_power_over_the_other(server, person, terminal):
    players = [await terminal("play", "--queue", "--name", name, live=True) for name in "AB"]
    for player in players:
        await player.room()
        player.type("help")
        offered = (await player.expect(r"(?s)\nstart .*\nquit "))[0]
        assert ("\nmute" in offered, "\nsilence" in offered, "\nkick" in offered) == (1, 0, 0)
