"""`ketting league` and `ketting submit`, with real workers."""

import csv
import io
import json
import re
import zipfile
from pathlib import Path
from random import Random

import pytest

from ketting import replay
from ketting.kits import KITS
from ketting.protocol import leagues as wire
from ketting_client.entries import files
from ketting_client.league import builds, packing
from ketting_client.league.transfer import conduct_of, game_log
from ketting_client.matches.conduct import Moment, PlayerConduct
from ketting_client.matches.rules import Rules
from ketting_client.players.budget import TimeControl
from ketting_client.sandbox.trouble import MachineTrouble
from tests.client.cli.people import eventually
from tests.client.cli.test_docs import examples, shell
from tests.support.entries import FIRST_LEGAL, working_sandbox, write_folder
from tests.support.needs import ROOT

TEACHER = ("--name", "Teacher")
CRASHES = """
def choose(game):
    print("my secret")
    if game.turn > 6:
        raise ValueError("oops")
    return game.legal_moves()[0]
"""


@pytest.fixture
def server(start_server):
    return start_server("--limit", "job_lease_ms=1000")


@pytest.fixture
async def code(url, ketting):
    made = await ketting("league", "create", "--size", "4x3", "--move-ms", 9000, "--json", *TEACHER)
    assert json.loads(made.out)["link"].endswith(f"/?league={json.loads(made.out)['league']}")
    return json.loads(made.out)["league"]


@pytest.fixture
def hand_in(ketting, code):
    async def submit(name, content):
        write_folder(Path(name), content)
        return await ketting("submit", name, "--league", code, "--name", name, "--json")

    return submit


def results(folder):
    with Path(folder, "results.csv").open(encoding="utf-8-sig") as file:
        return {row["name"]: row for row in csv.DictReader(file)}


@pytest.mark.bulk
def test_the_guide_leads_from_nothing_to_the_grades(url):
    working_sandbox()
    Path("examples").symlink_to(ROOT / "examples")
    create, *steps = examples("leagues.md")
    code = re.match(r"League (\w+) is open until", shell(create))[1]
    said = [shell(step.replace("CODE", code)) for step in steps]
    assert "4 games played" in said[3] and "The final is over, after 2 games" in said[4]
    assert {(row["games"], row["version"]) for row in results("grades").values()} == {("2", "1")}
    assert [
        len(replay.read(path.read_bytes()).players) for path in Path().glob("grades/games/*")
    ] == [2, 2]
    assert files.read(Path("grades/entries/Bob/source.zip")) == files.read(
        Path("examples/entries/bob")
    )


async def test_failures_reach_their_author_and_the_teacher(ketting, terminal, code, hand_in):
    weights = {"weights.bin": Random(1).randbytes(100_000)}
    assert json.loads((await hand_in("Ann", {"bot.py": FIRST_LEGAL} | weights)).out) == {
        "version": 1
    }
    await hand_in("Bob", {"bot.py": CRASHES})
    await hand_in("Cas", {"bot.py": "import sys\nsys.exit('no such luck')\n"})
    two = await hand_in("Dan", {"a.py": FIRST_LEGAL, "b.py": FIRST_LEGAL})
    assert two.status == 1 and "it holds 2 programs" in two.err
    Path("next.py").write_text("import nowhere\n" + FIRST_LEGAL)
    waiting = await terminal("submit", "next.py", "--league", code, "--wait", "--name", "Ann")
    await waiting.expect("Version 2 of Ann is handed in(.|\n)*No worker is running")
    assert (
        "only the league's organiser"
        in (await ketting("league", "final", code, "--name", "Ann")).err
    )

    worker = await terminal("league", "work", code, "--games", 3, "--jobs", 2, "--trust", *TEACHER)
    assert (await worker.status(), await waiting.status()) == (0, 1), worker.output
    assert "No module named 'nowhere'" in waiting.output
    public = await ketting("league", "standings", code, "--json")
    assert json.loads(public.out)["games"] == 3 and "luck" not in public.out
    assert "no such luck" in (await ketting("league", "standings", code, "--name", "Cas")).out

    assert (await ketting("league", "export", code, "out", *TEACHER)).status == 0
    ann, bob, cas = (results("out")[name] for name in ("Ann", "Bob", "Cas"))
    assert (ann["version"], ann["games"], ann["problem"], cas["place"]) == ("1", "3", "", "")
    faults = Path("out/entries/Bob/faults.txt").read_text().splitlines()
    assert len(faults) == int(bob["crashes"]) and all("oops" in fault for fault in faults)
    assert "no such luck" in Path("out/entries/Cas/build.log").read_text()
    assert "not an empty folder" in (await ketting("league", "export", code, "out", *TEACHER)).err


@pytest.mark.bulk
async def test_a_killed_workers_game_is_played_again(
    server, ketting, terminal, person, code, hand_in
):
    gate = Path("gate").absolute()
    waits = f"""
    import pathlib, time
    def choose(game):
        pathlib.Path({f"{gate}.reached"!r}).touch()
        while not pathlib.Path({str(gate)!r}).exists():
            time.sleep(0.02)
        return game.legal_moves()[0]
    """
    for name in ("Ann", "Bob", "Cas"):
        await hand_in(name, {"bot.py": waits})
    doomed = await terminal("league", "final", code, "--jobs", 1, "--trust", *TEACHER)
    await eventually(Path(f"{gate}.reached").exists)
    await doomed.close()
    gate.touch()
    await ketting("league", "change", code, "--remove", "Cas", *TEACHER)
    final = await terminal("league", "final", code, "--jobs", 1, "--trust", "--json", *TEACHER)
    assert await final.status() == 0, final.output
    outcome = json.loads(final.output)
    assert [(row["games"], row["place"] is None) for row in outcome["entries"]] == [
        *[(4, False), (4, False), (4, True)]
    ]
    listed = await (await person(None)).request(wire.GetLeagueGames(code))
    assert [game.number for game in listed.games] == [6, 5, 4, 3, 2, 1]


async def test_the_export_tells_an_unchanged_starter_kit(ketting, code, hand_in):
    await hand_in("Ann", KITS["python"].files())
    await hand_in("Bob", {"bot.py": FIRST_LEGAL})
    assert (await ketting("league", "export", code, "out", *TEACHER)).status == 0
    told = {name: "starter kit, unchanged" in row["note"] for name, row in results("out").items()}
    assert told == {"Ann": True, "Bob": False}


@pytest.mark.bulk
async def test_a_final_asks_before_it_leaves_somebody_out(ketting, terminal, code, hand_in):
    Path("class.csv").write_text("Student ID,Name\n1,Ann\n2,Bob\n3,Cas\n4,Dan Claes\n")
    await ketting("league", "change", code, "--roster", "class.csv", "--title", "New", *TEACHER)
    await hand_in("Ann", {"code/bot.py": FIRST_LEGAL, "report.pdf": "my report"})
    await hand_in("Bob", {"bot.py": FIRST_LEGAL})
    Path("bot.rs").write_text("fn main() {}")
    for name in ("Bob", "Cas"):
        await ketting("submit", "bot.rs", "--league", code, "--name", name)

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", "")  # so that there is no compiler
        final = ("league", "final", code, "--jobs", 1, "--trust", *TEACHER)
        asked = await ketting(*final, "--json")
        assert asked.status == 1 and "the final waits" in asked.err
        assert "Bob would play with version 1" in asked.err and "Cas would be left out" in asked.err
        played = await ketting(*final, "--yes")
    assert "after 2 games" in played.out and "not the latest, 2" in played.out

    assert (await ketting("league", "export", code, "out", *TEACHER)).status == 0
    found = results("out")
    assert {name: (row["student_id"], row["same_as"]) for name, row in found.items()} == {
        "Ann": ("1", "Bob"),
        "Bob": ("2", "Ann"),
        "Cas": ("3", ""),
        "Dan Claes": ("4", ""),
    }
    for file in ("entries/Bob/versions.txt", "entries/Bob/feedback.html", "report.html"):
        assert "Version 2, the latest, was not built before" in Path("out", file).read_text()
    assert Path("out/entries/Bob/versions/2/bot.rs").read_text() == "fn main() {}"
    with zipfile.ZipFile("out/entries/Ann/source.zip") as source:
        assert source.read("report.pdf") == b"my report"

    hesitant = await terminal("league", "reopen", code, *TEACHER, script=[""])
    await hesitant.expect(r"after 2 games[\s\S]*the final stands")
    assert "hand-in is open" in (await ketting("league", "reopen", code, "--yes", *TEACHER)).out


@pytest.mark.bulk
async def test_a_final_says_that_too_few_entries_build(ketting, code, hand_in):
    await hand_in("Ann", {"bot.py": FIRST_LEGAL})
    await hand_in("Bob", {"bot.py": "import nowhere\n" + FIRST_LEGAL})
    said = await ketting("league", "final", code, "--jobs", 1, "--trust", *TEACHER)
    assert said.status == 1 and "it needs two entries that build" in said.err


def test_a_zip_is_handed_in_as_it_is_unless_it_is_too_large(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "mine.zip", "w") as archive:
        for name in ("report.pdf", "code/bot.py", "env/pyvenv.cfg"):
            archive.writestr(name, "x")
    assert packing.packed(path, 1000) == ("mine.zip", path.read_bytes())
    with zipfile.ZipFile(io.BytesIO(packing.packed(path, 10)[1])) as smaller:
        assert smaller.namelist() == ["code/bot.py", "report.pdf"]


async def test_a_full_disk_leaves_a_build_for_later(tmp_path, monkeypatch):
    class Process:
        async def do(self, job):
            raise MachineTrouble("the disk is full")

    async def download(*_):
        return "bot.py", b""

    monkeypatch.setattr(builds, "download", download)
    own = builds.Builds(None, "code", Rules(time=TimeControl(1000)), None, tmp_path)
    admission, _ = await own.get(wire.JobSeat("Ann", 1, "entry"), Process())
    assert admission.lacks_tool and "the disk is full" in admission.entrant.problem


def test_a_fault_keeps_what_was_printed_before_it():
    conduct = PlayerConduct()
    conduct.add_output(Moment(1, 1), "thinking\n")
    conduct.add_fault(Moment(1, 3), "crashed", "a | b\nValueError\n")
    assert conduct_of(wire.Outcome(1), conduct.log).faults == conduct.faults


def test_a_long_log_keeps_the_end_of_what_came_before_each_fault():
    conduct = PlayerConduct()
    for turn in (1, 3):
        conduct.add_fault(Moment(7, turn), "crashed", "thinking\n" * 500 + f"Error {turn}\n")
    conduct.add_output(Moment(7, 5), "more\n" * 500)
    log = game_log(conduct, 1000)
    assert len(log) <= 1000
    faults = conduct_of(wire.Outcome(2), log).faults
    assert [fault.output[-17:] for fault in faults] == [f"thinking\nError {n}\n" for n in (1, 3)]


def test_a_long_log_keeps_its_faults_and_its_end():
    conduct = PlayerConduct()
    conduct.add_fault(Moment(1, 1), "crashed", "")
    conduct.add_output("game 1, turn 2", "[é]\n" * 20_000 + "the end")
    log = game_log(conduct, 1000)
    assert len(log.encode()) <= 1000 and log.endswith("the end\n")
    assert conduct_of(wire.Outcome(1), log).faults == conduct.faults


async def test_no_upload_ends_the_worker(tmp_path, monkeypatch):
    terms = (tmp_path / "entry", Rules(time=TimeControl(1000)), None, True)
    damaged, _ = await builds.admit_upload("Ann", ("bot.zip", b"no zip"), *terms)
    assert "the zip is damaged" in damaged.entrant.problem and not damaged.lacks_tool
    monkeypatch.setattr(builds, "read_upload", lambda *_: 1 / 0)
    unforeseen, _ = await builds.admit_upload("Ann", ("bot.py", b""), *terms)
    assert "ZeroDivisionError" in unforeseen.entrant.problem and unforeseen.lacks_tool
