"""The shell examples in the pages on playing, on lessons, on classes and on contests."""

import csv
import json
import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from ketting import protocol as wire
from tests.support.entries import working_sandbox, write_folder
from tests.support.needs import BIN, ROOT
from tests.support.workbooks import xlsx


@pytest.fixture
def server(start_server):
    return start_server(house_bots=True)


def examples(page):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)
    return "".join(blocks).splitlines()


def shell(line):
    environment = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "env": environment}
    return subprocess.run(line, shell=True, check=True, text=True, **options).stdout


def test_a_scripted_game_leaves_a_replay(server, url):
    *_, position = map(shell, examples("playing.md"))
    assert position.startswith("2\nXXXXXX\nX1   X\n")


def test_a_lesson_opens_from_a_workbook(url):
    Path("list.xlsx").write_bytes(xlsx([["de appel"], ["de peer"], ["ice cream"]]))
    (command,) = examples("lesson.md")
    assert "3 words, from DEAPPEL to ICECREAM" in shell(f"{command} --name Teacher")


def test_a_class_from_its_roster_to_its_marks(url, monkeypatch):
    monkeypatch.setenv("KETTING_NAME", "Teacher")
    Path("6b.csv").write_text("Student ID,Name\n007,Mei Li\n")
    Path("sums.csv").write_text("1,3\n1,3\n")
    create, *steps = examples("class.md")
    code = re.match(r"Group (\w+) is open", shell(create))[1]
    assert "Sums, " in "".join(shell(step.replace("CODE", code)) for step in steps)
    assert '"Mei Li","007"' in Path("marks.csv").read_text("utf-8")


@pytest.mark.bulk
async def test_a_contest_from_nothing_to_the_results(person, terminal):
    Path("examples").symlink_to(ROOT / "examples")
    working_sandbox()
    write_folder(Path("entries/bob"), {"bot": "#!/bin/sh\necho 0; echo 0\n"})
    create, *steps = (line for line in examples("contest.md") if "tournament" in line)
    code = re.match(r"Tournament (\w+) is open", shell(create))[1]
    visitor, entrants = await person(None), 0
    await visitor.request(wire.Follow(code))
    for step in (step.replace("CODE", code) for step in steps):
        if not step.endswith("&"):
            shell(step)
            continue
        await terminal(*shlex.split(step)[1:-1])
        entrants += 1
        while len(getattr(await anext(visitor), "rows", ())) < entrants:
            pass
    with Path("results.csv").open(encoding="utf-8-sig") as file:
        assert [(row["name"], row["wins"]) for row in csv.DictReader(file)] == [
            ("Ann", "2"),
            ("Bob", "0"),
        ]
    assert json.loads(Path("results.json").read_text())["status"] == "over"
