"""The flags of `ketting play`, the question of a name, and the offline game."""

import socket
import sys
from pathlib import Path

import psutil
import pytest

from ketting import protocol as wire
from ketting_client import credentials
from ketting_client.terminal import startup
from ketting_client.terminal.session.room_plans import Hosting


@pytest.fixture
def nowhere():
    """An address of our own at which nothing listens."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{reserved.getsockname()[1]}"


@pytest.mark.parametrize(
    ("args", "status", "cause"),
    [
        ("--size big", 2, "--size: 'big' is no size"),
        ("--size 33x2", 2, "1 to 32 cells a side"),
        ("--map moon", 2, "the maps are pillars"),
        ("--map ring --size 4", 2, "one board"),
        ("--level hard", 2, "house bots have --bot-level"),
        ("--game sums --map ring", 2, "--map: it is for --game chain"),
        ("--bots 2 --seats 2", 2, "3 players need as many seats"),
        ("abc --seats 3", 2, "--seats: it doesn't go with a ROOM"),
        ("--queue --offline", 2, "--offline: it doesn't go with --queue"),
        ("--table ragged.txt --puzzles 2", 2, "--puzzles: it doesn't go with --table"),
        ("--move-ms 15d", 2, "at most 14 d, not 15 d"),
        ("--bank-ms soon", 2, "'soon' is no duration"),
        ("--table ragged.txt --rounds 2", 2, "doesn't go with --table"),
        ("--board ragged.txt", 1, "ragged.txt: line 3"),
        ("--table ragged.txt", 1, "ragged.txt: "),
        ("--words missing.txt", 1, "missing.txt: No such file"),
        ("--name Ann", 1, "can't reach a server"),
    ],
)
async def test_a_wrong_call_gets_one_line(ketting, nowhere, args, status, cause):
    Path("ragged.txt").write_text("...\n...\n..\n")
    result = await ketting("play", "--server", nowhere, *args.split())
    assert (result.status, result.out, result.err.count("\n")) == (status, "", 1)
    assert cause in result.err


async def test_flags_become_the_rooms_settings(terminal, person):
    Path("board.txt").write_bytes("######\r\n#    #\r\n## # #\r\n######\r\n".encode("utf-16"))
    flags = ("--board", "board.txt", "--seats", 3, "--move-ms", 5000)
    ann = await terminal("play", "--name", "Ann", *flags, script=[])
    room = await (await person("Bob")).request(wire.Watch(await ann.room()))
    assert room.settings.items() >= {"board": ["....", "X.X."], "seats": 3, "move_ms": 5000}.items()
    assert not room.auto_start


@pytest.mark.parametrize("command", [["play"], ["tournament", "create"]])
async def test_settings_that_the_server_refuses_are_a_wrong_call(url, ketting, command):
    status, _, err = await ketting(*command, "--name", "Ann", "--seats", 12)
    assert status == 2
    assert "2 to 9 seats" in err


async def test_a_pipe_is_told_about_the_name_flag(url, ketting, person, monkeypatch, tmp_path):
    await person("Ann")
    monkeypatch.setenv("KETTING_HOME", str(tmp_path))
    for args in ([], ["--name", "Ann"]):
        status, _, err = await ketting("play", *args)
        assert (status, err.count("\n")) == (1, 1)
        assert "--name" in err


async def test_a_person_is_asked_for_a_name_until_one_is_free_and_then_no_more(
    terminal, person, monkeypatch, tmp_path
):
    await person("Ann")
    monkeypatch.setenv("KETTING_HOME", str(tmp_path))
    first = await terminal("play", live=True)
    first.type("x" * 25, "ann", "Zoë", "leave")
    await first.expect(r"at most 24[\s\S]*'ann' is taken[\s\S]*Seated: Zoë")
    assert await first.status() == 0
    assert credentials.remembered_name() == "Zoë"
    second = await terminal("play", script=[])
    await second.expect("Seated: Zoë")
    assert "still have a seat" not in second.output


async def test_the_offline_game_can_be_declined(ketting, nowhere, monkeypatch):
    monkeypatch.setattr("ketting_client.terminal.session.login.DEFAULT_SERVER", nowhere)
    Path("answer").write_text("no\n")
    with Path("answer").open() as answer:
        monkeypatch.setattr("sys.stdin", answer)
        status, out, err = await ketting("play")
    assert status == 1
    assert nowhere in out
    assert "--offline" in err


async def test_without_a_server_an_offline_game_is_offered_and_can_be_resumed(
    terminal, nowhere, monkeypatch
):
    monkeypatch.setenv("KETTING_HOST", "for.a.real.server.invalid")
    with_another_default = (
        f"from ketting_client import address; address.DEFAULT_SERVER = {nowhere!r}\n"
        "from ketting_client.cli import main; main()"
    )
    first = await terminal("play", program=(sys.executable, "-c", with_another_default))
    first.type("2", "5 5")
    await first.expect(r"1 to 8[\s\S]*House easy 2 plays[\s\S]*Your turn")
    children = psutil.Process(first.process.pid).children(recursive=True)
    first.end_input()
    await first.expect("To go on: ketting play --offline")
    assert await first.status() == 0
    assert children
    assert not psutil.wait_procs(children, timeout=30)[1]

    second = await terminal("play", "--offline", script=["cells", "5 5", "5 5"])
    await second.expect(r"Player: 5 5 has 1 of 4[\s\S]*House easy 2 plays")
    assert await second.status() == 0


async def test_an_offline_puzzle_is_solo_has_no_clock_and_is_not_won_by_giving_up(terminal):
    Path("table.json").write_text("[[1, 2], [1, 2]]")
    tables = ("--table", "table.json") * 2
    ann = await terminal("play", "--offline", "--name", "Ann", *tables, script=["1 1", "resign"])
    await ann.expect(r"Round 1 of 2 \(no hurry\)[\s\S]*Game over. Ann solved 1 of 2 puzzles.")
    assert await ann.status() == 0
    assert "House" not in ann.output
    assert "wins" not in ann.output


@pytest.mark.parametrize(("given", "round_ms"), [({}, 86_400_000), ({"round_ms": 5000}, 5000)])
def test_a_bot_brings_no_clock_to_an_offline_puzzle(given, round_ms):
    plan = startup._against_the_house(Hosting("words", {"seats": 2, **given}, bots=1))
    assert (plan.bots, plan.settings["round_ms"]) == (1, round_ms)
