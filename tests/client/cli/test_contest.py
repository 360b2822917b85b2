import csv
import json
import re
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from ketting import replay
from ketting_client.cli import contest
from tests.client.players.helpers import invoke
from tests.support.entries import FIRST_LEGAL, working_sandbox, write_folder, zipped
from tests.support.needs import BIN, ROOT, program

PASSER = "#!/bin/sh\necho 0 0\n"
QUICK = ("--trust", "--jobs", 1, "--size", "3x3", "--opening", 0)


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def entries(files):
    return write_folder(Path("class"), files)


def results(*args):
    outcome = invoke(contest, *args, "--json")
    assert outcome.exit_code == 0, outcome.exception or outcome.output
    found = json.loads(outcome.stdout)
    return found | {row["name"]: row for row in found["entries"]}


def replays(out):
    return [replay.read(path.read_bytes()) for path in sorted(Path(out, "games").iterdir())]


@pytest.mark.bulk
def test_the_example_in_the_docs():
    working_sandbox(), program("gcc")
    Path("examples").symlink_to(ROOT / "examples")
    line = re.search(r"^ketting contest .*", (ROOT / "docs/contest.md").read_text("utf-8"), re.M)[0]
    printed = subprocess.check_output([BIN / "ketting", *shlex.split(line)[1:]], text=True)
    assert "eve takes no part: it raised ModuleNotFoundError" in printed
    with Path("results/results.csv").open(encoding="utf-8-sig") as file:
        rows = {row["name"]: row for row in csv.DictReader(file)}
    assert {name: (row["games"], row["crashes"]) for name, row in rows.items()} == {
        **dict.fromkeys(["ann", "bob", "chris", "dana"], ("6", "0")),
        "eve": ("0", "0"),
    }
    games = replays("results")
    assert sum(float(row["points"]) for row in rows.values()) == len(games) == 12
    assert "No module named" in Path("results/entries/eve/build.log").read_text()
    assert "Cross table" in Path("results/report.html").read_text("utf-8")


def test_broken_entries_cost_only_themselves():
    Path("class.zip").write_bytes(
        zipped(
            {
                "good.py": FIRST_LEGAL,
                "crasher": "#!/bin/sh\necho oops >&2; exit 3",
                "lost/ketting.toml": "run = './bot'",
                "typo.py": "def choose(game:",
                "forger.py": "import os\ndef choose(game): ...\nos.write(4, b'{}\\n')",
                "two/a.py": FIRST_LEGAL,
                "two/b.py": FIRST_LEGAL,
                "empty.zip": b"",
            }
        )
    )
    found = results("class.zip", *QUICK, "--rounds", 1, "--out", "out")
    assert [row["name"] for row in found["entries"] if row["place"]] == ["good", "crasher"]
    assert (found["games"], found["good"]["wins"], found["crasher"]["crashes"]) == (2, 2, 2)
    for name, problem in {
        "lost": "./bot: not found",
        "typo": "SyntaxError",
        "forger": "keeps for its answers",
        "two": "2 programs",
        "empty": "damaged",
    }.items():
        assert problem in found[name]["problem"]
        assert (found[name]["place"], found[name]["games"]) == (None, 0)
    faults = Path("out/entries/crasher/faults.txt").read_text().splitlines()
    assert re.fullmatch(r"game 1, turn \d: exited with status 3 without an answer", faults[0])
    assert "| oops" in Path("out/entries/crasher/game-0001.log").read_text()


def test_seats_boards_and_yardsticks():
    folder = entries({"a": PASSER, "b": PASSER})
    options = ("--seats", 4, "--size", "4x4", "--yardstick", "random", "--rounds", 1)
    found = results(folder, *QUICK, *options)
    assert found["entries"][0] == found["random (built-in)"]
    assert (found["entries"][0]["points"], found["a"]["place"], found["b"]["place"]) == (12, 2, 2)
    assert {(len(g.players), len(g.board)) for g in replays("class-results")} == {(3, 3), (3, 4)}


def test_a_race():
    solver = "from ketting.puzzles import *\ndef solve(p): return read_puzzle('words', p)[1]"
    folder = entries({"ann.py": solver, "bob.py": "def solve(p): 1/0", "eve.py": FIRST_LEGAL})
    options = ("--game", "words", "--kind", "values", "--puzzles", 2, "--rounds", 1)
    found = results(folder, "--trust", "--jobs", 1, *options, "--out", "out")
    assert (found["ann"]["points"], found["bob"]["crashes"]) == (1, 2)
    assert "no function solve" in found["eve"]["problem"]
    assert found["bob"]["first_fault"].startswith("game 1, puzzle 1: raised ZeroDivisionError")
    assert sorted(replays("out")[0].scores) == [0, 4]


@pytest.mark.bulk
def test_ctrl_c_and_a_second_run_go_on():
    folder = entries({"a": "#!/bin/sh\nsleep 0.2; echo 9 9", "b": PASSER})
    options = [*map(str, (folder, *QUICK, "--rounds", 6, "--out", "class/out"))]
    command = [BIN / "ketting", "contest", *options, "--jobs", "2", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as first:
        while first.poll() is None and not Path("class/out/games/game-0002.json").exists():
            time.sleep(0.01)
        first.send_signal(signal.SIGINT)
        stopped = json.load(first.stdout)
    assert first.returncode == 130
    assert 0 < stopped["games"] < 12
    assert "of 12 games were played" in Path("class/out/report.html").read_text("utf-8")
    kept = {path: path.stat().st_mtime_ns for path in Path("class/out/games").iterdir()}
    with Path("class/out/.ketting-games.jsonl").open("a") as journal:
        journal.write('{"number": 12, "cond')

    for _ in range(2):
        found = results(*options)
        assert (found["games"], found["seed"], found["a"]["illegal"]) == (12, stopped["seed"], 12)
        assert {path: path.stat().st_mtime_ns for path in kept} == kept
        assert len(Path("class/out/entries/a/faults.txt").read_text().splitlines()) == 12
        kept = {path: path.stat().st_mtime_ns for path in Path("class/out/games").iterdir()}
    Path("class/out/games/game-0003.json").unlink()
    replayed = results(*options)
    assert replayed["games"] == len(replays("class/out")) == 12
    assert results(*options) == replayed


def test_other_results_are_never_mixed_in_or_overwritten():
    folder = entries({"a": PASSER, "b": PASSER})
    options = (folder, *QUICK, "--rounds", 1)
    assert results(*options, "--seed", 1)["out"] == "class-results"

    def refusal(*more):
        return str(invoke(contest, *options, *more).exception)

    assert "its seed is 1" in refusal("--out", "class-results", "--seed", 2)
    assert "it differs in boards" in refusal("--out", "class-results", "--map", "ring")
    entries({"b": f"{PASSER}# better"})
    assert "'b' has changed" in refusal("--out", "class-results")
    assert results(*options)["out"] == "class-results-2"
    write_folder(Path("mine"), {"results.csv": "grades"})
    assert "already has results.csv" in refusal("--out", "mine")


def test_without_a_sandbox_nothing_runs_unless_trusted(monkeypatch):
    folder = entries({"a.py": "open('/dev/full')"})
    monkeypatch.setattr(sys, "platform", "darwin")
    assert re.search(r"macOS.*--trust", str(invoke(contest, folder).exception))
    assert [path.name for path in Path().iterdir()] == ["class"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--level hard", "not for --game chain"),
        ("--game sums --size 5x5", "not for --game sums"),
        ("--seats 10", "up to 9 seats"),
        ("--seats 9 --size 3x3", "seats"),
        ("--yardstick best", "the levels are"),
        ("--rounds 1 --games 5", "either"),
    ],
)
def test_a_wrong_call(options, cause):
    outcome = invoke(contest, ".", *options.split())
    assert (outcome.exit_code, cause in outcome.output) == (2, True)
