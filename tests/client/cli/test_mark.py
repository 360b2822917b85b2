import csv
import json
import re
import shlex
import subprocess
from html import unescape
from pathlib import Path

import pytest

from ketting_client.cli import mark
from tests.client.marking.answers import SUMS, WORDS, words
from tests.client.players.helpers import invoke
from tests.support.entries import working_sandbox, write_folder
from tests.support.needs import BIN, ROOT


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(mark, "usable_cores", lambda: 1)


def marks(*args):
    outcome = invoke(mark, *args, "--trust", "--json")
    assert outcome.exit_code == 0, outcome.exception or outcome.output
    found = json.loads(outcome.stdout)
    return found | {row["name"]: row for row in found["entries"]}


def table(out):
    with Path(out, "results.csv").open(encoding="utf-8-sig") as file:
        return {row["name"]: row for row in csv.DictReader(file)}


@pytest.mark.bulk
def test_the_example_in_the_docs():
    working_sandbox()
    Path("examples").symlink_to(ROOT / "examples")
    page = (ROOT / "docs/marking.md").read_text("utf-8")
    line, shown = re.findall(r"```\w+\n(.*?)```", page, re.DOTALL)
    assert shown in subprocess.check_output([BIN / "ketting", *shlex.split(line)[1:]], text=True)
    assert table("hand_ins-marks")["bob"]["first_failure"].startswith("woordwaarde('BOBBEE'")


def test_one_file_gets_the_parts_of_its_exercise():
    Path("ann.py").write_text(SUMS)
    (ann,) = marks("sompuzzel", "ann.py")["entries"]
    assert (ann["name"], ann["passed"], ann["problem"]) == ("ann", ann["total"], None)
    assert ann["parts"] == {
        name: {"passed": total, "total": total, "first_failure": None}
        for name, total in (("SomPuzzel", 15), ("SomPuzzelRandom", 13), ("SomPuzzelGulzig", 14))
    }


def test_one_file_may_be_a_notebook():
    Path("ann.ipynb").write_text(json.dumps({"cells": [{"cell_type": "code", "source": SUMS}]}))
    (ann,) = marks("sompuzzel", "ann.ipynb")["entries"]
    assert (ann["name"], ann["passed"]) == ("ann", ann["total"])


def test_everybody_on_the_roster_has_a_row_and_a_page_of_their_own():
    wrong = words("tuple(lijst)", "'<b>\\x1b' + 'ja'")
    files = {"Ann Li.py": wrong, "Bob Vos.py": wrong, "Cas Mol/verslag.pdf": "%PDF"}
    write_folder(Path("class"), files)
    Path("roster.csv").write_text("Student ID,Name\n1,Ann Li\n2,Bob Vos\n3,Cas Mol\n4,Dee Kok\n")
    found = marks("woordwaarde", "class", "--roster", "roster.csv")
    rows = table(found["out"])
    assert [(it["student_id"], it["passed"], it["same_as"]) for it in rows.values()] == [
        *(("1", "43", "Bob Vos"), ("2", "43", "Ann Li"), ("3", "0", ""), ("4", "0", ""))
    ]
    assert rows["Cas Mol"]["problem"].startswith("no Python file in it has any of woordwaarde, ")
    assert found["Dee Kok"]["problem"] == "nothing was handed in"
    assert found["Dee Kok"]["total"] == found["Ann Li"]["total"]
    page = Path("class-marks/entries/Ann Li/feedback.html").read_text("utf-8")
    assert [text for text in ("Bob", "<b>", "\x1b") if text in page] == []
    for text in ("woordwaarden('ZERO,ONE,", "<dd>(-15, -23, 1,", r"<dd>'<b>\x1bja'"):
        assert text in unescape(page)


def test_a_second_run_replaces_its_own_results_and_nothing_else():
    write_folder(Path("class"), {"ann.py": "", "bob.py": ""})
    write_folder(Path("class-marks"), {"results.csv": "mine"})
    assert marks("woordwaarde", "class")["out"] == "class-marks-2"
    assert Path("class-marks-2").stat().st_mode & 0o777 == 0o700
    Path("class/bob.py").unlink()
    Path("class/ann.py").write_text(WORDS)
    assert marks("woordwaarde", "class")["out"] == "class-marks-2"
    assert [path.name for path in Path("class-marks-2/entries").iterdir()] == ["ann"]
    assert table("class-marks-2")["ann"]["passed"] == "55"
    assert marks("sompuzzel", "class")["out"] == "class-marks-3"
    for out, cause in (
        ("class-marks", "already has results.csv"),
        ("class-marks-3", "another exercise"),
        ("class", "between the hand-ins"),
        ("class/ann.py", "is no folder"),
    ):
        assert cause in str(invoke(mark, "woordwaarde", "class", "--out", out).exception)
    assert Path("class-marks/results.csv").read_text() == "mine"


def test_marks_among_the_hand_ins_are_no_student():
    write_folder(Path(), {"ann.py": "", "bob.py": ""})
    first, second = marks("sompuzzel", "."), marks("sompuzzel", ".")
    assert first == second
    assert {"ann", "bob"} <= first.keys()
