"""Puzzle rooms through the real `ketting play`."""

import json
import re
from csv import DictReader
from pathlib import Path

from ketting import protocol as wire
from tests.client.cli.people import open_room
from tests.support import hall
from tests.support.workbooks import xlsx

GIVEN = {"alphabet": "ABSY", "values": [1, 2, 3, 4], "words": ["BAY", "SAY", "AB"]}
EVERY_KIND = [
    {"kind": "values", **GIVEN},
    {"kind": "sorted", **GIVEN},
    {"kind": "sort", **GIVEN, "descending": True},
    {
        "kind": "letters",
        "alphabet": "BO",
        "words": ["O", "BOB"],
        "totals": [3, 5],
        "low": 1,
        "high": 9,
    },
]


async def test_a_script_solves_every_kind_of_word_puzzle(terminal, person, ketting):
    teacher = await person("Teacher")
    create = wire.Create("words", {"puzzles": EVERY_KIND}, play=False)
    room = (await teacher.request(create)).room
    # The answer to `sort` starts like the chat command.
    script = ["7 8 4", "7 8", "7 8 3", "no", "say bay ab", "O=3", "B=2", "B=1"]
    ann = await terminal("play", room, "--name", "Ann", script=script)
    assert await ann.status() == 0
    await ann.expect(r"No: 1 value wrong\. 2 attempts left\.\nType 3 numbers")
    await ann.expect(r"BOB  5  now 7: wrong")
    assert len(re.findall(r"Ann  solved  \+1", ann.output)) == 4

    replay = await ketting("replay", room)
    assert "A solution: SAY BAY AB" in replay.out


async def test_a_teachers_tables_become_the_rounds(url, terminal):
    Path("first.csv").write_text("Week 1\r\n1;2\r\n1;2\r\n", encoding="utf-16")
    Path("second.json").write_text("[[1, 2, 3], [1, 2, 3], [1, 2, 3]]")
    tables = ("--table", "first.csv", "--table", "second.json")
    ann = await terminal("play", "--name", "Ann", *tables, script=["1 1", "1 1", "2 2"])
    await ann.expect("first.csv: 2 rows of 2 numbers")
    await ann.expect(r"Round 1 of 2[\s\S]*sums:  2  4[\s\S]*Round 2 of 2[\s\S]*sums:  4  7  7")
    await ann.expect(r"Ann  solved  \+1  2 points")
    assert await ann.status() == 0


async def test_a_teacher_hosts_a_word_list_without_playing(terminal, person):
    Path("farm.txt").write_text("cow, goat, sheep, horse, hen\n")
    flags = ("--words", "farm.txt", "--kind", "sort", "--rounds", "1", "--no-play")
    teacher = await terminal("play", "--name", "Teacher", *flags)
    await teacher.expect("farm.txt: 5 words, from COW to HEN")
    room, ann = await teacher.room(), await person("Ann")
    teacher.type("start")
    await ann.request(wire.Join(room))
    await teacher.expect("Round 1 of 1")
    puzzle = (await ann.request(wire.Watch(room))).state.puzzle
    assert set(puzzle.words) <= {"COW", "GOAT", "SHEEP", "HORSE", "HEN"}
    await ann.request(wire.Answer(room, 1, puzzle.known_solution()))
    await teacher.expect(r"Ann has handed in an answer[\s\S]*Ann wins")
    assert await teacher.status() == 0


async def test_whoever_comes_back_goes_on_from_their_best_answer(terminal, person):
    table = [[1, 2, 3], [1, 2, 3], [1, 2, 3]]
    room = await open_room(await person("Ann"), "sums", puzzles=[{"kind": "sums", "table": table}])
    first = await terminal("play", room, "--name", "Ann", script=["1 1"])
    await first.expect("Handed in")
    assert await first.status() == 0
    second = await terminal("play", room, "--name", "Ann", script=["2 2"])
    await second.expect(r"sums:  4  7  7[\s\S]*Ann  solved")


async def test_a_teacher_paces_a_lesson_and_gets_its_results(terminal, person, ketting):
    Path("sums.xlsx").write_bytes(xlsx([[1, 2], [1, 2], [], [3, 4], [3, 4]], [[5, 6], [5, 6]]))
    pace = ("--late-join", "--break-ms", "600000", "--scoring", "solved")
    teacher = await terminal("play", "--name", "T", "--no-play", "--tables", "sums.xlsx", *pace)
    await teacher.expect("sums.xlsx: 3 tables, of 2×2, 2×2 and 2×2 numbers")
    room = await teacher.room()
    ann = await terminal("play", room, "--name", "=Ann", script=["1 1", "1 1"])
    teacher.type("start")
    await teacher.expect(r"Round 2 starts in 10:00\. Type next")
    await (await person("Bob")).request(wire.Join(room))
    teacher.type("next")
    await teacher.expect("=Ann has solved it")
    teacher.type("end", "qr", "stop", "results")
    await teacher.expect(r"█▀▀▀█|█ ▄▄▄▄▄ █")
    await teacher.expect(r"Bob +2  no answer")
    assert await ann.status() == 0

    sheet = (await ketting("results", room, "--name", "T", "--csv")).out.removeprefix("\ufeff")
    rows = [(row["name"], row["answer"], row["points"]) for row in DictReader(sheet.splitlines())]
    assert rows == [("'=Ann", "[[1,1]]", "1")] * 2 + [("Bob", "", "0")]
    own = json.loads((await ketting("results", room, "--name", "=Ann", "--json")).out)
    assert [row["round"] for row in own] == [1, 2]

    bob = await person("Bob")
    other = await terminal("play", "--name", "T", "--again", room, "--game", "words")
    following = await other.room()
    seated = await bob.request(wire.Rematch(room))
    assert (seated.room, seated.game, seated.host) == (following, "words", "T")


async def test_in_a_hall_a_puzzle_is_set_once_and_many_winners_are_counted(
    terminal, person, ketting
):
    teacher = await person("Teacher")
    settings = {"seats": 65, "puzzles": [hall.PUZZLE], "scoring": "solved"}
    room = (await teacher.request(wire.Create("sums", settings, play=False, auto_start=False))).room
    ann = await terminal("play", room, "--name", "Ann")
    await ann.expect("sum puzzles, 1 round of 2 min")  # a host's own table has no level
    assert "  1 round of 2 min" in (await ketting("rooms", "--mine", "--name", "Ann")).out
    others = [await person(f"Pupil {number}") for number in range(10)]
    for pupil in others:
        await pupil.request(wire.Join(room))
    await teacher.request(wire.Start(room))
    await ann.expect("Round 1 of 1")
    for pupil in others[1:]:
        await pupil.request(wire.Answer(room, 1, hall.RIGHT))
    ann.type("0 1")
    await ann.expect("Solved!")
    await teacher.request(wire.EndRound(room, 1))
    await ann.expect(r"Game over\. 10 players share first place\.")
    assert ann.output.count("Round 1 of 1") == 1
