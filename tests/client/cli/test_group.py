"""A class, through `ketting group` and the commands that open events for it."""

import csv
import json
from pathlib import Path

import pytest

from ketting import protocol as wire
from ketting.protocol import groups
from ketting.puzzles import SortPuzzle
from ketting_client import Connection, credentials
from ketting_client.address import Address
from tests.client.cli.people import eventually
from tests.client.relay import Relay
from tests.support.groups import SOLUTION, TABLE
from tests.support.wire import unique

ROSTER = [groups.Line("Mei Li", "007"), groups.Line("=Jan de Vries", "008"), "Noor"]


class Class:
    """Mei and Jan have joined, and Noor has not."""

    def __init__(self, teacher, mei, jan, code):
        self.teacher, self.mei, self.jan, self.code = teacher, mei, jan, code
        self.as_teacher, self.as_mei = (("--name", it.welcome.name) for it in (teacher, mei))

    async def lesson(self, title="Sums", rounds=1):
        settings = {"seats": 9, "puzzles": [TABLE] * rounds, "host_paced": True}
        create = wire.Create("sums", settings, play=False, title=title, group=self.code)
        return (await self.teacher.request(create)).room

    async def taught(self):
        room = await self.lesson()
        for pupil in self.mei, self.jan:
            await pupil.request(wire.Join(room))
        await self.teacher.request(wire.Start(room))
        await self.mei.request(wire.Answer(room, 1, SOLUTION))
        await self.teacher.request(wire.EndRound(room, 1))
        return room

    async def change(self, **changes):
        return await self.teacher.request(groups.ChangeGroup(self.code, **changes))


async def assembled(person):
    teacher, mei, jan = [await person(unique(name)) for name in ("Teacher", "Nick", "Nick")]
    group = await teacher.request(groups.CreateGroup("6B", ROSTER))
    for pupil, member in zip((mei, jan), group.members, strict=False):
        await pupil.request(groups.JoinGroup(member.invitation))
    return Class(teacher, mei, jan, group.group)


@pytest.fixture
async def six_b(person):
    return await assembled(person)


def sheet(finished):
    assert finished.status == 0, finished.err
    return list(csv.DictReader(finished.out.removeprefix("\ufeff").splitlines()))


def parsed(finished):
    assert finished.status == 0, finished.err
    return json.loads(finished.out)


async def test_a_class_comes_from_a_file_whose_columns_can_be_picked(url, ketting):
    Path("6b.csv").write_text("Student ID,Name,Calls herself\n007,Mei Li,May\n008,Jan Bos,Jay\n")
    me = ("--name", unique("Teacher"))
    create = ("group", "create", "--title", "6B", "--roster", "6b.csv", *me)
    picked = await ketting(*create, "--name-column", 3, "--id-column", 0, "--dry-run")
    assert picked.err.splitlines()[:3] == ["6b.csv: 2 names.", "  May", "  Jay"]
    assert parsed(await ketting("group", "list", "--json", *me)) == []
    made = await ketting(*create, "--json")
    assert "Mei Li   007" in made.err

    Path("6b.csv").write_text("Student ID,Name\n008,Jan Bos\n009,Mei Li\n")
    change = ("group", "change", parsed(made)["link"], *me)
    assert "#slip=" in (await ketting(*change, "--roster", "6b.csv")).out
    assert "fits members 1 and 3" in (await ketting(*change, "--remove", "mei li")).err
    await ketting(*change, "--remove", 3, "--correct", "bos jan", "--listed-as", "Jan Vos")
    group = parsed(await ketting(*change, "--add", "Noor", "--title", "7B", "--json"))
    assert group["title"] == "7B"
    assert [(it["listed_as"], it.get("student_id"), it["status"]) for it in group["members"]] == [
        ("Mei Li", "007", "invited"),
        ("Jan Vos", "008", "invited"),
        ("Mei Li", "009", "removed"),
        ("Noor", None, "invited"),
    ]


async def test_a_link_lets_a_pupil_past_a_password_under_a_neutral_name(
    start_server, ketting, monkeypatch, tmp_path
):
    there = ("--server", start_server("--password", "open sesame").url, "--name", "T")
    Path("6b.txt").write_text("Mei Li\nNoor\n")
    create = ("create", "--title", "6B", "--roster", "6b.txt", "--password", "open sesame")
    code = parsed(await ketting("group", *create, "--json", *there))["group"]
    slip, _ = parsed(await ketting("group", "invitations", code, "--json", *there))
    monkeypatch.setenv("KETTING_HOME", str(tmp_path / "pupil"))
    for _ in range(2):
        assert (await ketting("group", "join", slip["link"] + "x")).status == 1
    for _ in range(2):
        assert "You are in 6B, as Mei Li" in (await ketting("group", "join", slip["link"])).out
    assert credentials.remembered_name().startswith("Pupil ")
    assert "only the group's" in (await ketting("group", "invitations", code, *there[:2])).err


async def test_results_have_every_member_and_event_and_a_pupil_only_their_own(six_b, ketting):
    room, _ = await six_b.taught(), await six_b.taught()
    await six_b.change(remove=2)
    rows = sheet(await ketting("group", "results", six_b.code, "--csv", *six_b.as_teacher))
    assert [heading[:9] for heading in rows[0]][-2:] == ["1. Sums (", "2. Sums ("]
    assert [[*row.values()] for row in rows] == [
        ["Mei Li", "007", "1", "in", "2", "2"],
        ["'=Jan de Vries", "008", "2", "removed", "0", "0"],
        ["Noor", "", "3", "invited", "", ""],
    ]
    (own,) = parsed(await ketting("group", "results", six_b.code, "--json", *six_b.as_mei))
    assert own["listed_as"] == "Mei Li"
    assert "2. Sums" in (await ketting("group", "results", six_b.code, *six_b.as_mei)).out

    await six_b.change(reinvite=1)
    first, *_ = sheet(await ketting("results", room, "--csv", *six_b.as_teacher))
    assert (first["name"], first["student_id"]) == ("Mei Li", "007")
    for _ in range(2):
        await ketting("results", room, "--save", *six_b.as_teacher)
    assert len([*Path().glob("ketting-Sums-20??-??-??*.csv")]) == 2
    assert "Mei Li" in (await ketting("replay", room, *six_b.as_teacher)).out


async def test_results_go_on_past_the_first_page(server, person, ketting):
    six_b = await assembled(person)
    for _ in range(51):
        await six_b.taught()
    rows = parsed(await ketting("group", "results", six_b.code, "--json", *six_b.as_teacher))
    assert [[*row.values()][4:] for row in rows] == [[2] * 51, [0] * 51, [None] * 51]


async def test_a_tournament_and_a_league_are_found_without_a_code(six_b, ketting):
    ours = ("--group", six_b.code, "--json", *six_b.as_teacher)
    cup = parsed(await ketting("tournament", "create", *ours))["tournament"]
    league = parsed(await ketting("league", "create", *ours))["league"]
    for listing in ("list",), ("show", six_b.code):
        shown = (await ketting("group", *listing, *six_b.as_mei)).out
        assert f"play --tournament {cup}" in shown
        assert f"--league {league}" in shown
    for pupil in six_b.mei, six_b.jan:
        await pupil.request(wire.Enter(cup))
    assert (await ketting("tournament", "remove", cup, "=jan de vries", *six_b.as_teacher)).out
    Path("bot.py").write_text("def choose(game):\n    return 0, 0\n")
    await ketting("submit", "bot.py", "--league", league, *six_b.as_mei)
    for kind, code in ("tournament", cup), ("league", league):
        row, *_ = sheet(await ketting(kind, "standings", code, "--csv", *six_b.as_teacher))
        assert (row["name"], row["student_id"]) == ("Mei Li", "007")
        row, *_ = sheet(await ketting(kind, "standings", code, "--csv", *six_b.as_mei))
        assert (row["name"], "student_id" in row) == ("Mei Li", False)
    assert (await ketting("league", "export", league, "out", *six_b.as_teacher)).status == 0
    assert Path("out/entries/Mei Li/source.zip").exists()
    assert "007" in Path("out/results.csv").read_text("utf-8")


async def test_a_lesson_from_a_kept_set_with_a_removal_that_is_undone(six_b, ketting, terminal):
    Path("week.csv").write_text("1,3\n1,3\n\n2,4\n2,5\n")
    keep = ("group", "keep", six_b.code, "W1", "--tables", "week.csv", *six_b.as_teacher)
    assert "numbers.\nweek.csv: table 2 has no solution.\nKept" in (await ketting(*keep)).out
    lesson = ("--group", six_b.code, "--set", "W1", "--title", "Turning", "--host-paced")
    teacher = await terminal("play", "--no-play", *lesson, *six_b.as_teacher)
    room = await teacher.room()
    mei = await terminal("play", room, *six_b.as_mei)
    await teacher.expect(r"Mei Li joins \(1/")
    await six_b.jan.request(wire.Join(room))
    teacher.type("projector", "start", "kick mei li", "end")
    await teacher.expect(r"/projector\.html#\w+[\s\S]*A player is removed")
    scores = await teacher.expect(r"Round 1 is over[\s\S]*Round 2 starts when the host says so")
    assert ("=Jan de Vries" in scores[0], "Mei" in scores[0]) == (True, False)
    await mei.expect("The host has removed you")
    teacher.type("readmit", "next")
    await mei.expect(r"Mei Li is readmitted[\s\S]*Round 2 of 2")
    assert "Nick" not in teacher.output
    mine = (await ketting("rooms", "--mine", *six_b.as_teacher)).out.splitlines()
    assert (mine[0].split()[1:3], mine[1].split()[1]) == (["Title", "Opened"], "Turning")

    await six_b.change(reinvite=1)
    await mei.expect("you are no longer in this group")
    assert (await mei.status(), "Traceback" in mei.output) == (1, False)


async def test_playing_again_makes_fresh_puzzles_of_the_own_word_list(six_b, terminal):
    Path("farm.txt").write_text("cow, goat, sheep, horse, hen\n")
    flags = ("--words", "farm.txt", "--kind", "sort", "--rounds", 1, "--group", six_b.code)
    teacher = await terminal("play", "--no-play", *flags, *six_b.as_teacher, script=[])
    room = await teacher.room()
    for _ in range(2):
        await six_b.mei.request(wire.Join(room))
        await six_b.teacher.request(wire.Start(room))
        puzzle = (await eventually(lambda at=room: six_b.mei.rooms[at].state)).puzzle
        assert isinstance(puzzle, SortPuzzle)
        assert set(puzzle.words) <= {"COW", "GOAT", "SHEEP", "HORSE", "HEN"}
        await six_b.teacher.request(wire.EndRound(room, 1))
        room = (await six_b.teacher.request(wire.Rematch(room))).room


@pytest.mark.parametrize("way", ["--room", "--tournament"])
async def test_a_bot_that_is_shut_out_says_so_and_ends(six_b, terminal, way):
    if way == "--room":
        code = (
            await six_b.teacher.request(wire.Create("chain", play=False, group=six_b.code))
        ).room
    else:
        create = wire.CreateTournament("chain", group=six_b.code)
        code = (await six_b.teacher.request(create)).tournament
    bot = await terminal("bot", "random", way, code, *six_b.as_mei)
    await bot.expect("waiting|entered")
    await six_b.change(reinvite=1)
    await bot.expect("you are no longer in this group")
    assert await bot.status() == 0


async def test_delete_asks_first(six_b, ketting, terminal):
    delete = ("group", "delete", six_b.code, *six_b.as_teacher)
    hesitant = await terminal(*delete, script=[""])
    await hesitant.expect(r"Delete '6B' for good[\s\S]*nothing was deleted")
    assert (await ketting(*delete, "--yes")).out == "'6B' is deleted.\n"
    assert (await six_b.mei.request(groups.ListGroups())).groups == []


@pytest.mark.parametrize("kind", ["room", "tournament"])
async def test_a_shut_out_during_an_outage_is_found_out(url, six_b, kind):
    async with Relay(Address.parse(url).websocket).serving() as relay:
        name, token = six_b.mei.welcome.name, six_b.mei.welcome.token
        async with Connection(relay.url, name, token=token) as mei:
            if kind == "room":
                await mei.request(wire.Join(await six_b.lesson()))
            else:
                cup = await six_b.teacher.request(wire.CreateTournament("chain", group=six_b.code))
                await mei.request(wire.Enter(cup.tournament))
            relay.swaps["shut_out"] = None
            await six_b.change(remove=1)
            await eventually(lambda: six_b.code in mei.shut_out_of)
