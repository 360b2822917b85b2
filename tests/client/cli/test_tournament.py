import csv
import io
import json
import re

import pytest

from ketting import protocol as wire
from tests.client.cli.people import eventually
from tests.support.wire import unique

WORDS = "apple pear plum cherry lemon melon grape peach mango fig date lime".replace(" ", "\n")


async def test_an_organiser_runs_a_tournament_and_exports_it(ketting, person, monkeypatch):
    monkeypatch.setenv("KETTING_NAME", "Teacher")
    flags = ("--title", "Cup", "--size", "4x3", "--map", "ring", "--json")
    created = json.loads((await ketting("tournament", "create", *flags)).out)
    code, link = created["tournament"], created["link"]
    formula, ann, late = [await person(name) for name in ("=1+1", 'Ann, "A"', "Late")]
    for entrant in (formula, ann, late):
        await entrant.request(wire.Enter(code))
    assert (await ketting("tournament", "start", code, "--name", "Late")).status == 1
    assert "2 entrants" in (await ketting("tournament", "remove", link, "late")).out
    assert "0 of 2 games" in (await ketting("tournament", "start", link)).out

    def running():
        return next((room for room in ann.rooms.values() if room.status == "playing"), None)

    widths = set()
    for _ in range(2):
        room = await eventually(running)
        widths.add(room.settings["width"])
        await ann.request(wire.Resign(room.room))
        await eventually(lambda id_=room.room: ann.rooms[id_].result)
    assert widths <= {4, 10}

    exported = (await ketting("tournament", "standings", code, "--live", "--csv")).out
    assert exported.startswith('\ufeff"place"')
    rows = [(row["name"], row["wins"]) for row in csv.DictReader(io.StringIO(exported))]
    assert rows == [("'=1+1", "2"), ('Ann, "A"', "0")]
    as_json = json.loads((await ketting("tournament", "standings", code, "--json")).out)
    assert [row["name"] for row in as_json["rows"]] == ["=1+1", 'Ann, "A"']
    assert "go by the" in (await ketting("tournament", "standings", code)).out
    assert (await ketting("tournament", "schedule", code)).out.count("=1+1 (1)") == 2


async def test_live_standings_show_each_change(terminal, person):
    ann = await person("Ann")
    code = (await ann.request(wire.CreateTournament("sums", "Cup"))).tournament
    live = await terminal("tournament", "standings", code, "--live", script=[])
    await live.expect("0 entrants")
    await ann.request(wire.Enter(code))
    await live.expect(r"1 entrant, .*\n.*\n1  Ann")


async def test_a_tournament_can_be_called_off(ketting, person, monkeypatch):
    monkeypatch.setenv("KETTING_NAME", "Organiser")
    code = json.loads((await ketting("tournament", "create", "--json")).out)["tournament"]
    await (await person("Ann")).request(wire.Enter(code))
    assert re.search(r"called off\n.*\n1  Ann", (await ketting("tournament", "stop", code)).out)
    assert re.search(f"{code} +chain +called off", (await ketting("tournament", "list")).out)


async def test_an_organisers_tools(ketting, person, monkeypatch, tmp_path):
    monkeypatch.setenv("KETTING_NAME", "Head")
    ann, bob, _ = [await person(name) for name in ("Ann Lee", "Bob Ray", "Deputy")]
    (roster := tmp_path / "6B.csv").write_text("Last name;First name\nLee;Ann\nRay;Bob\n")
    flags = (
        "--swiss",
        "--unrated",
        "--late-entry",
        "--start-at",
        "+2h",
        "--co-organiser",
        "deputy",
    )
    created = await ketting("tournament", "create", *flags, "--roster", str(roster), "--json")
    assert "2 names: Ann Lee, Bob Ray" in created.err
    code = json.loads(created.out)["tournament"]
    await ann.request(wire.Enter(code))
    cup = await bob.request(wire.Enter(code))
    assert (cup.swiss, cup.rated, cup.late_entry, cup.co_organisers) == (
        True,
        False,
        True,
        ["Deputy"],
    )
    assert "starts at 20" in (await ketting("tournament", "standings", code)).out
    assert (await ketting("tournament", "change", code, "--start-at", "soon")).status == 2
    changed = await ketting("tournament", "change", code, "--no-start-at", "--no-roster")
    assert "waiting for Head to start\nThat makes 1 game, in roughly 13 min." in changed.out
    assert "makes 2 games" in (await ketting("tournament", "change", code, "--no-swiss")).out
    await ketting("tournament", "start", code, "--name", "Deputy")
    assert "has started" in (await ketting("tournament", "change", code, "--swiss")).err
    await ketting("tournament", "remove", code, "Bob Ray")
    exported = (await ketting("tournament", "standings", code, "--live", "--csv")).out
    rows = csv.DictReader(io.StringIO(exported.lstrip("\ufeff")))
    assert [(row["place"], row["status"], row["crashes"]) for row in rows] == [
        ("1", "in", "0"), ("", "removed", "0"),
    ]  # fmt: skip
    assert "-  Bob Ray (removed)" in (await ketting("tournament", "standings", code)).out


async def test_by_itself_the_command_lists_what_it_can_do(ketting):
    status, out, _ = await ketting("tournament")
    assert status == 0
    assert "standings" in out


@pytest.mark.parametrize(
    ("flags", "content", "rounds"),
    [
        (["--level", "medium", "--table"], "1,3\n1,3\n", 1),
        (["--level", "medium", "--tables"], "1,3\n1,3\n\n2,5\n2,5\n", 2),
        (["--level", "medium", "--puzzles", 2, "--kind", "sort", "--words"], WORDS, 2),
    ],
)
async def test_the_first_round_has_the_organisers_own_puzzles(
    ketting, person, monkeypatch, tmp_path, flags, content, rounds
):
    monkeypatch.setenv("KETTING_NAME", "Setter")
    (own := tmp_path / "own.txt").write_text(content)
    status, out, err = await ketting("tournament", "create", "--json", *flags, own)
    assert (status, "own.txt: " in err) == (0, True)
    code, entrants = json.loads(out)["tournament"], [await person(unique(it)) for it in "IJ"]
    for entrant in entrants:
        await entrant.request(wire.Enter(code))
    await ketting("tournament", "start", code)
    rooms = entrants[0].rooms.values()
    room = await eventually(lambda: next((it for it in rooms if it.state), None))
    assert (room.own_puzzles, room.settings["rounds"]) == (True, rounds)
    assert room.settings["level"] == "medium"  # which the later rounds go by
    if "--words" in flags:
        assert set(room.state.puzzle.words) <= set(WORDS.upper().split())
    else:
        assert [list(row) for row in room.state.puzzle.table] == [[1, 3], [1, 3]]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--puzzles", 2], "--puzzles: it is for --game sums or words"),
        (["--table", "own.csv", "--puzzles", 2], "--puzzles: it doesn't go with --table"),
        (["--words", "own.csv", "--game", "chain"], "--words: it is for --game words"),
    ],
)
async def test_puzzle_options_that_do_not_fit_are_named(url, ketting, flags, cause):
    status, _, err = await ketting("tournament", "create", *flags)
    assert (status, cause in err) == (2, True)
