import errno
import json
import re

import pytest

from ketting.chain import Game
from ketting_client.cli import arena, check
from ketting_client.players.budget import Budget
from ketting_client.players.building import MissingTool, NotBuilt
from ketting_client.players.loading import load
from tests.client.players.helpers import invoke
from tests.support.entries import FIRST_LEGAL, built, working_sandbox, write_folder, zipped
from tests.support.needs import ROOT, program

FROM_DATA = "def choose(game):\n    return [int(n) for n in open('move.txt').read().split()]\n"


async def first_move(spec):
    async with spec.create("chain") as player:
        return await player.choose(Game(), Budget(20_000))


async def test_an_entry_runs_in_its_own_folder_and_a_bare_file_in_ours(tmp_path, monkeypatch):
    files = {"move.txt": "1 1", "ann/move.txt": "2 2", "ann/bot.py": FROM_DATA}
    files["ann/old/program.py"] = "print(open('move.txt').read())"
    monkeypatch.chdir(write_folder(tmp_path, files))
    specs = [await load(text, trust=True) for text in ("ann/", "ann/bot.py", "ann/old/program.py")]
    assert [await first_move(spec) for spec in specs] == [(2, 2), (1, 1), (1, 1)]
    assert [spec.stem for spec in specs] == ["ann", "bot", "program"]


async def test_a_script_from_windows_without_its_run_bit(tmp_path):
    files = {"ketting.toml": "run = './bot'", "bot": b"#!/bin/sh\r\necho 3 4\r\n"}
    assert await first_move((await built(files, tmp_path, None)).spec) == (3, 4)


async def test_a_missing_compiler_is_not_the_authors_fault(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(MissingTool, match="needs go, which this machine lacks"):
        await built({"a.go": "func main() {}"}, tmp_path, None)


async def test_nor_is_one_that_make_misses(tmp_path):
    program("make")
    files = {"ketting.toml": "build = 'make'\nrun = './bot'", "Makefile": "bot:\n\tocamlopt a.ml"}
    with pytest.raises(MissingTool, match="needs ocamlopt"):
        await built(files, tmp_path, None)


async def test_make_replaces_a_binary_that_was_handed_in(tmp_path):
    program("make")
    files = {"ketting.toml": "build = 'make'\nrun = 'sh bot'", "Makefile": "bot:\n\tcp new bot"}
    files |= {"bot": "echo 1 1", "new": "echo 2 2"}
    assert await first_move((await built(files, tmp_path, None)).spec) == (2, 2)


async def test_a_full_disk_is_not_the_authors_fault(tmp_path, monkeypatch):
    def write(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("ketting_client.entries.files.write", write)
    with pytest.raises(MissingTool, match="needs room on this machine's disk"):
        await built({"bot.py": FROM_DATA}, tmp_path, None)


async def test_a_build_has_a_time_limit(tmp_path):
    files = {"ketting.toml": "run = 'true'\nbuild = 'echo begun; sleep 20'"}
    with pytest.raises(NotBuilt, match=r"took more than 0\.3 s") as failure:
        await built(files, tmp_path, None, seconds=0.3)
    assert failure.value.log.endswith("\nbegun\n")


def test_the_arena_and_the_check_take_entries(tmp_path, monkeypatch):
    working_sandbox(), program("gcc")
    files = {"ann.zip": zipped({"x/bot.py": FIRST_LEGAL}), "bad.c": "int main() { oops }"}
    monkeypatch.chdir(write_folder(tmp_path, files))
    options = ("--games", 2, "--jobs", 1, "--size", "3x3", "--json")
    played = invoke(arena, ROOT / "examples/contest.c", "ann.zip", *options)
    players = json.loads(played.stdout)["players"]
    assert [(each["moves"] > 0, each["crashes"]) for each in players] == [(True, 0)] * 2
    (finding,) = json.loads(invoke(check, "bad.c", "--json").stdout)["players"][0]["checks"]
    assert finding["fault"].startswith("did not build: ./bad.c:1:14: error: ")


def test_the_example_in_the_docs(monkeypatch):
    working_sandbox(), program("gcc")
    monkeypatch.chdir(ROOT)
    entry = re.search(r"^ketting check (.*)", (ROOT / "docs/entries.md").read_text("utf-8"), re.M)
    assert "passed all" in invoke(check, entry[1]).stdout
