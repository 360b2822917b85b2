"""Names, the queue and restarts, each on a server of its own."""

import asyncio
import signal
import socket

import pytest

from ketting import KettingError
from ketting import protocol as wire
from ketting_client import run_bot
from tests.client.bots.helpers import SMALL, Host, bot_process, finished, gated, restart
from tests.client.players.helpers import eventually, ketting, pid_in, shell


async def test_a_killed_server_costs_no_move_and_no_second_search(server, host, spawn, tmp_path):
    room = await host.open()
    bot = spawn(run_bot(gated(tmp_path), server=server.url, rooms=[room]))
    await host.move(room)
    await pid_in(tmp_path / "pid")
    await restart(server)
    await host.request(wire.Join(room))
    await host.until(room, lambda r: "gated bot" in r.online)
    (tmp_path / "go").touch()
    await host.move(room)
    await host.my_turn(room)
    await host.request(wire.Resign(room))
    await bot
    assert (tmp_path / "asked").read_text().split() == ["2", "4"]
    assert await host.outcomes(room) == ["placed"] * 4


async def test_bots_with_one_player_meet_from_one_machine_or_two(
    server, host, spawn, tmp_path, monkeypatch
):
    def start():
        return spawn(run_bot("max", server=server.url, game="sums", seats=3, games=1))

    bots = [start(), start()]
    await eventually(lambda: len(list(tmp_path.rglob("*.ours"))) == 2)
    monkeypatch.setenv("KETTING_HOME", str(tmp_path / "another machine"))
    await asyncio.gather(*bots, start())
    (room,) = await host.listed("over")
    assert {player.name for player in room.players} == {"max bot", "max bot 2", "max bot 3"}


async def test_the_ladder_keeps_its_counts_across_a_restart(server, host, spawn):
    async def match():
        known = set(host.rooms)
        await host.request(wire.Queue("chain"))
        return (await eventually(lambda: set(host.rooms) - known)).pop()

    bot = spawn(run_bot("random", server=server.url, games=3, concurrency=2))
    first = await match()
    await restart(server)
    second = await match()
    await host.request(wire.Resign(first))
    third = await match()
    await host.request(wire.Queue("chain"))
    for room in (second, third):
        await host.request(wire.Resign(room))
    await bot
    assert (len(await host.listed("over")), await host.listed("playing")) == (3, [])


async def test_a_restarted_bot_gets_its_name_and_seat_back(server, host, spawn):
    lobby, room = await host.open(seats=3), await host.open()
    first = spawn(run_bot("random", server=server.url, rooms=[lobby]))
    await host.until(lobby, lambda r: len(r.players) == 2)
    with bot_process(server, "random", "--room", room) as second:
        await host.move(room)
        await host.my_turn(room)
        second.send_signal(signal.SIGTERM)
        status, printed, complaints = await finished(second)
    assert (status, complaints) == (0, "")
    assert f"room {room}: playing chain in seat 2, against Host" in printed
    # The lower number is free again, but it is the other name that has a game to finish.
    await host.request(wire.Kick(lobby, "random bot"))
    await first
    again = spawn(run_bot("random", server=server.url, games=1))
    await host.move(room)
    assert (await host.my_turn(room)).players[1].name == "random bot 2"
    await host.request(wire.Resign(room))
    await again
    assert await host.outcomes(room) == ["placed"] * 4


async def test_a_program_that_cannot_start_plays_no_rated_game(server, host, tmp_path, caplog):
    (entry := tmp_path / "entry").write_text("echo 1 1\n")
    entry.chmod(0o755)
    await host.request(wire.Queue("chain"))
    for player, cause in [
        (f"exec:{entry}", "could not be started: .* a script without a #! line"),
        ("exec:sh absent.sh", "exited with status"),
    ]:
        with pytest.raises(KettingError, match=cause):
            await run_bot(player, server=server.url)
    assert "absent.sh" in caplog.text
    assert host.rooms == {}
    with pytest.raises(KettingError, match="could not be started"):
        await run_bot(f"exec:{entry}", server=server.url, rooms=[await host.open()])


async def test_a_program_that_only_ever_crashes_leaves_the_queue(server, host, spawn):
    spawn(run_bot("random", server=server.url))
    with pytest.raises(KettingError, match="no answer in 3 games: it exited with status 5"):
        await run_bot(shell("exec", "read seat; exit 5"), server=server.url)
    assert len(await host.listed("over")) + len(await host.listed("playing")) == 3


def test_without_a_server_it_fails_with_one_line():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        outcome = ketting("bot", "--server", f"127.0.0.1:{closed.getsockname()[1]}")
    assert outcome.returncode == 1
    (line,) = outcome.stderr.splitlines()
    assert line.startswith("ketting: can't reach a server at http://127.0.0.1:")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"rooms": ["a"], "tournament": "b"}, "either in rooms or in a tournament"),
        ({"rooms": ["127.0.0.1:1/?room=a", "127.0.0.1:2/?room=b"]}, "different servers"),
        ({"rooms": ["http://127.0.0.1:1/"]}, r"no \?room="),
        ({"seats": 12}, "2 to 9 seats"),
        ({"game": "go"}, "no game 'go'"),
    ],
)
async def test_a_wrong_call_is_refused_before_connecting(options, cause):
    with pytest.raises(KettingError, match=cause):
        await run_bot("random", **options)


async def is_a_bots(server, name):
    async with Host(server.url, name) as connection:
        room = await connection.open()
        return connection.rooms[room].players[0].bot


@pytest.mark.parametrize("way", ["room", "tournament", "queue"])
async def test_under_a_persons_name_it_plays_only_what_it_is_told_also_after_a_restart(
    server, host, player, spawn, way
):
    ann = await player(server.url, "Ann")
    own = (await ann.request(wire.Create("chain", SMALL))).room
    await host.request(wire.Join(own))
    options = {"games": 1}
    if way == "room":
        options = {"rooms": [await host.open()]}
    elif way == "tournament":
        code = (await host.request(wire.CreateTournament("chain", settings=SMALL))).tournament
        await host.request(wire.Enter(code))
        options = {"tournament": code}
    else:
        await host.request(wire.Queue("chain"))
    bot = spawn(run_bot("random", server=server.url, name="Ann", **options))
    if way == "tournament":
        await eventually(lambda: len(host.standings[code].rows) == 2)
        await host.request(wire.StartTournament(code))
    (given,) = await eventually(lambda: host.rooms.keys() - {own})
    await host.move(given)
    await host.my_turn(given)

    bot.cancel()
    await asyncio.wait([bot])
    await host.move(given)
    spawn(run_bot("random", server=server.url, name="Ann", **options))
    await host.my_turn(given)
    assert set(await host.outcomes(given)) == {"placed"}
    assert await host.moves(own) == []
    assert not await is_a_bots(server, "Ann")
    assert wire.Player("Ann", bot=True) in host.rooms[given].players


async def test_two_bots_of_one_name_keep_to_their_own_rooms(server, host, spawn, tmp_path):
    first, second = await host.open(), await host.open()
    spawn(run_bot(gated(tmp_path), server=server.url, name="Twin", rooms=[first]))
    await host.move(first)
    other = spawn(run_bot("random", server=server.url, name="Twin", rooms=[second]))
    await host.move(second)
    await host.request(wire.Resign(second))
    await other
    assert await host.moves(first, seat=2) == []


async def test_a_queueing_bot_goes_on_from_another_machine(server, host, player, spawn):
    room, token = await host.open(), "t" * 32
    await (await player(server.url, "Rover", token=token, bot=True)).request(wire.Join(room))
    await host.move(room)
    spawn(run_bot("random", server=server.url, name="Rover", token=token))
    await host.my_turn(room)
    assert await host.outcomes(room) == ["placed"] * 2


@pytest.mark.parametrize("token", [None, "t" * 32])
async def test_a_new_name_becomes_a_bots_and_stays_one(server, host, spawn, token):
    room = await host.open()
    spawn(run_bot("random", server=server.url, name="Robo", token=token, rooms=[room]))
    await host.move(room)
    options = ["--token", token] if token else []
    assert ketting("identity", "--server", server.url, "--name", "Robo", *options).returncode == 0
    assert await is_a_bots(server, "Robo")
