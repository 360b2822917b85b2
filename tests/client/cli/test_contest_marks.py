"""From a course site's download to each student's row and page."""

import csv
import json
import re
from pathlib import Path

import pytest

from ketting_client.cli import contest
from ketting_client.entries import files
from tests.client.cli.test_contest import PASSER, QUICK, entries, replays, results
from tests.client.players.helpers import invoke
from tests.support.entries import FIRST_LEGAL

CRASHER = "#!/bin/sh\necho '<b>only mine</b>' >&2; exit 3"
CANVAS = {
    "appelann_101_9001_bot-1.py": FIRST_LEGAL,
    "bergbo_LATE_102_9002_bot": CRASHER,
    "claescy_103_9003_report.pdf": "",
}
ROSTER = "Name,Student ID\nAnn Appel,007\nBo Berg,008\nCy Claes,009\nDi de Wit,010"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("roster.csv").write_text(ROSTER)


def pages(out="out"):
    found = Path(out).glob("entries/*/feedback.html")
    return {path.parent.name: path.read_text("utf-8") for path in found}


@pytest.mark.bulk
def test_everybody_has_a_row_and_a_page_with_only_their_own():
    options = (entries(CANVAS), *QUICK, "--rounds", 1, "--out", "out", "--roster", "roster.csv")
    outcome = invoke(contest, *options)
    assert "Found 3 hand-ins from Canvas" in outcome.stderr
    with Path("out/results.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [(row["name"], row["place"]) for row in rows] == [
        *(("Ann Appel", "1"), ("Bo Berg", "2"), ("Cy Claes", ""), ("Di de Wit", "")),
    ]
    assert all(row["student_id"].endswith(n) for row, n in zip(rows, "7890", strict=True))
    assert "report.pdf" in rows[2]["problem"]
    assert rows[3]["problem"] == "nothing was handed in"
    found = pages()
    assert len(found) == 4
    for name, page in found.items():
        assert [other for other in found if other in page] == [name]
        assert ("&lt;b&gt;only mine" in page) == ("<svg" in page) == (name == "Bo Berg")
        assert not re.search("<script|<link|src=|href=", page)
    assert "handed in late" in found["Bo Berg"]
    assert "forfeited after it exited with status 3" in found["Bo Berg"]
    assert "1 of 2" in found["Ann Appel"]

    assert results(*options)["Bo Berg"]["late"] is True
    assert pages() == found


def test_a_roster_can_be_added_to_games_that_were_played_under_the_sites_names():
    download = {"aaa_101_9001_bot": CRASHER, "zzz_102_9002_bot": PASSER}
    options = (entries(download), *QUICK, "--out", "out")
    before = results(*options, "--rounds", 1)
    # As a plan was stored when each file was an entry of its own, and was told 50 ms.
    plan = json.loads((stored := Path("out/.ketting-contest.json")).read_text())
    for name, (source, text) in zip(plan["players"], download.items(), strict=True):
        plan["players"][name] = files.digest({source: text.encode()})
    del plan["has_forfeits"]
    plan["rules"]["time"]["think_ms"] = 50
    stored.write_text(json.dumps(plan))
    Path("roster.csv").write_text("Zed Aaa\nAl Zzz")

    after = results(*options, "--rounds", 2, "--roster", "roster.csv")
    assert (after["games"], after["seed"]) == (4, before["seed"])
    assert after["Zed Aaa"]["crashes"] == 2 * before["aaa"]["crashes"] > after["Al Zzz"]["crashes"]
    assert {player.name for game in replays("out") for player in game.players} == set(pages())
    assert "An earlier release" in Path("out/report.html").read_text("utf-8")
    assert Path("out/entries/Zed Aaa/game-0001.log").exists()


def test_no_page_stays_under_a_name_that_has_no_row():
    download = {"aaa_101_9001_bot": PASSER, "bbb_102_9002_bot": PASSER, "ccc_103_9003_a.pdf": ""}
    options = (entries(download), *QUICK, "--rounds", 1, "--out", "out")
    results(*options, "--roster", "roster.csv")
    Path("out/entries/Ann Appel/remarks.txt").write_text("the teacher's")
    Path("roster.csv").write_text("Zed Aaa\nAl Bbb\nCy Ccc")
    results(*options, "--roster", "roster.csv")
    assert set(pages()) == {"Zed Aaa", "Al Bbb", "Cy Ccc"}
    others = [path for path in Path("out/entries").iterdir() if path.name not in pages()]
    assert [[file.name for file in path.iterdir()] for path in others] == [["remarks.txt"]]


def test_a_stopped_contest_that_is_asked_for_fewer_games_gives_all_equally_many():
    options = (entries(dict.fromkeys("abc", PASSER)), *QUICK, "--out", "out")
    options += ("--yardstick", "random")
    results(*options, "--rounds", 2, "--yardstick-games", 6)
    for folder, kept in (("out", 14), ("out/yardsticks", 10)):
        for path in sorted(Path(folder, "games").iterdir())[kept:]:
            path.unlink()
    found = results(*options, "--rounds", 1, "--yardstick-games", 2)
    assert {(found[name]["games"], found[name]["games_vs_random"]) for name in "abc"} == {(10, 4)}


@pytest.mark.bulk
def test_a_yardsticks_verdict_does_not_depend_on_classmates():
    options = (*QUICK, "--yardstick", "random", "--games", 1, "--seed", 5)

    def verdict(row):
        return {name: value for name, value in row.items() if name.endswith("_random")}

    alone = results(entries({"m.py": FIRST_LEGAL}), *options, "--out", "alone")
    folder = entries({"a": CRASHER, "z": PASSER})
    few = results(folder, *options, "--out", "out", "--yardstick-games", 2)
    assert (few["a"]["beats_random"], few["a"]["games_vs_random"]) == ("can't tell", 2)
    found = results(folder, *options, "--out", "out")
    assert verdict(found["m"]) == verdict(alone["m"])
    assert (found["a"]["beats_random"], found["a"]["games_vs_random"]) == ("no", 20)
    assert found["a"]["low_vs_random"] == 0 < found["a"]["high_vs_random"] < 0.5
    assert found["a"]["games"] == few["a"]["games"]
    assert "does not beat the level random" in (first := pages())["a"]
    assert "beats_random" in Path("out/results.csv").read_text("utf-8-sig")
    assert (results(folder, *options, "--out", "out"), pages()) == (found, first)


def test_a_missing_compiler_marks_nobody(monkeypatch):
    folder = entries({"a": PASSER, "b/ketting.toml": "build = 'ghc b.hs'\nrun = './b'"})
    monkeypatch.setenv("PATH", "")
    outcome = invoke(contest, folder, *QUICK, "--out", "out")
    assert re.search(r"can't build b.*ghc", str(outcome.exception))
    assert not Path("out").exists()
