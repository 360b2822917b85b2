"""Somebody else's entry reads none of your files, and steers no terminal of yours."""

import json
import stat
from pathlib import Path

import pytest

from ketting import protocol as wire
from ketting.protocol import leagues
from ketting_client.league import transfer
from tests.client.cli.people import open_room
from tests.support.entries import FIRST_LEGAL, working_sandbox, write_folder

STEERING = "\x1b[2J\x9b2J\x07\x08\x7f\u202e"
LOUD = f"""
def choose(game):
    print("hello\\t" + {STEERING!r})
    raise ValueError({STEERING!r})
"""
UNBUILDABLE = {"ketting.toml": 'build = "cat log; exit 1"\nrun = "x"', "log": f"error: {STEERING}"}
BRIEF = ("--jobs", 1, "--size", "3x3", "--trust")


def assert_harmless(*texts):
    whole = "".join(texts)
    assert "\ufffd" in whole or "\\u009b" in whole
    assert set(whole).isdisjoint(set(STEERING) - set("[2J"))


def assert_private_and_harmless(folder):
    assert stat.S_IMODE(Path(folder).stat().st_mode) == 0o700
    files = [path for path in Path(folder).rglob("*") if path.is_file() and path.suffix != ".zip"]
    assert_harmless(*(f"{path}{path.read_text('utf-8')}" for path in files))


@pytest.fixture
def loud():
    return write_folder(Path(f"class/loud{STEERING}"), {"bot.py": LOUD})


async def test_a_contest_and_its_folder(ketting, loud):
    write_folder(Path("class/broken"), UNBUILDABLE)
    write_folder(Path("class"), {"good.py": FIRST_LEGAL})
    done = await ketting("contest", "class", "--rounds", 1, "--out", "out", *BRIEF)
    assert done.status == 0
    assert_harmless(done.out, done.err)
    assert_private_and_harmless("out")
    assert "| hello\t\ufffd[2J" in next(Path("out").rglob("game-*.log")).read_text("utf-8")


@pytest.mark.parametrize("form", [[], ["--json"]])
async def test_the_arena_and_a_check(ketting, loud, form):
    broken = write_folder(Path("broken"), UNBUILDABLE)
    for command in (
        ("arena", loud, "random", "--games", 2, "--save", "out", *BRIEF),
        ("arena", broken, "random", *BRIEF),
        ("check", loud, broken, "--trust"),
    ):
        done = await ketting(*command, *form)
        assert_harmless(done.out, done.err)
    assert_private_and_harmless("out")


async def test_a_bot(server, terminal, person, loud):
    ann = await person("Ann")
    room = await open_room(ann)
    bot = await terminal("bot", loud, "--trust", "--room", room)
    await bot.expect("playing chain")
    await ann.request(wire.Move(room, 1, 1, 1))
    assert await bot.status() == 0
    assert_harmless(bot.output)


async def test_a_league_whose_worker_stored_it_as_it_came(ketting, person):
    teacher = await person("Teacher")
    code = (await teacher.request(leagues.CreateLeague())).league
    await transfer.submit(await person("Ann"), code, "ann.py", FIRST_LEGAL.encode())
    [seat] = (await teacher.request(leagues.ClaimJob(code, "k" * 24))).seats
    await teacher.request(leagues.ReportBuild(code, seat.entry, STEERING, log=STEERING))
    assert (await ketting("league", "export", code, "out", "--name", "Teacher")).status == 0
    assert_private_and_harmless("out")
    assert_harmless((await ketting("league", "standings", code, "--csv", "--name", "Ann")).out)


@pytest.mark.parametrize("trust", [[], ["--trust"]])
async def test_an_entry_reads_your_files_only_if_trusted(server, ketting, terminal, person, trust):
    working_sandbox()
    (marks := Path("marks.txt").absolute()).write_text("")
    source = f"import os\ndef choose(game):\n    assert not os.path.exists({str(marks)!r})\n"
    entry = write_folder(Path("entry"), {"bot.py": source + "    return game.legal_moves()[0]"})
    for command in (("check", entry), ("arena", entry, "random", "--games", 1, "--jobs", 1)):
        done = await ketting(*command, "--move-ms", 60_000, "--json", *trust)
        assert bool(json.loads(done.out)["players"][0]["crashes"]) == bool(trust)

    ann = await person("Ann")
    room = await open_room(ann)
    await (await terminal("bot", entry, "--room", room, *trust)).expect("playing chain")
    await ann.request(wire.Move(room, 1, 1, 1))
    async for message in ann:
        if isinstance(message, wire.Moved) and message.seat == 2:
            assert message.fault == ("crash" if trust else None)
            break


async def test_without_a_sandbox_an_entry_is_refused(ketting, monkeypatch, tmp_path):
    entry = write_folder(Path("entry"), {"bot.py": FIRST_LEGAL})
    monkeypatch.setenv("PATH", str(tmp_path))
    for command in (("check", entry), ("arena", entry, "random"), ("move", entry)):
        done = await ketting(*command)
        assert (done.status, "With --trust" in done.err) == (1, True)
