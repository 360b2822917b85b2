"""Only what an entry's runtime needs to start and exit is free."""

from dataclasses import replace

import pytest

from ketting.chain import Game
from ketting_client.matches.entry_admission import admit
from ketting_client.matches.rules import Rules
from ketting_client.players.budget import Budget, TimeControl
from ketting_client.players.player import Overtime
from ketting_client.players.spec import Spec
from ketting_client.players.start_time import libraries_of, runtime_of
from ketting_client.players.stopwatch import Stopwatch
from tests.client.players.helpers import shell
from tests.support.entries import FIRST_LEGAL, as_files, working_sandbox, write_folder
from tests.support.needs import program

SCRIPTS = {
    "run.sh": "#!/bin/sh\ncd out\nexec java Bot # not node\n",
    "bot": "#!/usr/bin/env python3\n",
    "java": "\x7fELF",
}


@pytest.mark.parametrize(
    ("line", "runtime"),
    [
        ("cd out && LANG=C java -cp . Bot", "java"),
        ("/usr/bin/node bot.js", "node"),
        ("./run.sh", "java"),
        ("sh run.sh", "java"),
        ("./bot java", "python"),
        ("./java # java", ""),
    ],
)
def test_an_entrys_runtime_is_the_one_that_it_runs(tmp_path, line, runtime):
    spec = Spec("entry", "exec", ("sh", "-c", line), write_folder(tmp_path, SCRIPTS))
    assert runtime_of(spec) == runtime


@pytest.mark.parametrize(
    ("source", "libraries"),
    [
        ("import sys, numpy as np", ["numpy"]),
        ("try:\n    from numpy.random import rand\nexcept ImportError:\n    pass", ["numpy"]),
        ("from ketting import chain", ["ketting.chain"]),
        ("from ketting_client import search".encode("utf-16"), ["ketting_client.search"]),
        ('"""\nimport numpy\n"""\nimport numpy_free', []),
    ],
)
def test_a_given_library_is_part_of_the_start_however_it_is_imported(tmp_path, source, libraries):
    assert libraries_of(write_folder(tmp_path, {"bot.py": source})) == libraries


async def turn(spec, limit_ms):
    watch = Stopwatch()
    async with spec.create("chain") as player:
        await player.choose_timed(Game(), Budget(limit_ms), watch)
    return watch


@pytest.mark.parametrize(
    "player",
    [
        shell("exec", "sleep 0.3; read x; echo 1 1"),
        shell("pipe", "sleep 0.3; echo ready; read x; echo 1 1"),
        shell("exec", "read x; echo 1 1; sleep 0.3"),
    ],
    ids=["before reading", "before ready", "after answering"],
)
async def test_time_beyond_the_free_start_is_charged(player):
    spec = Spec.parse(player)
    assert (await turn(replace(spec, free_ms=10), 60_000)).own_ms > 100
    assert (await turn(replace(spec, free_ms=60_000), 60_000)).own_ms < 100


async def admitted(files, folder, **rules):
    rules = Rules(time=TimeControl(100), **rules)
    return (await admit("entry", as_files(files), folder / "built", rules, working_sandbox())).spec


@pytest.mark.bulk
async def test_thinking_at_import_costs_the_first_turn_unless_it_was_granted(tmp_path):
    files = {"bot.py": f"import time\nwhile time.process_time() < 1.5: pass\n{FIRST_LEGAL}"}
    with pytest.raises(Overtime, match="longer to start than an empty program may"):
        await turn(await admitted(files, tmp_path), 100)
    assert (await admitted(files, tmp_path, start_ms=5000)).free_ms is None


@pytest.mark.compiler
async def test_java_is_not_charged_for_being_java(tmp_path):
    program("javac")
    source = """public class Bot { public static void main(String[] words) {
        new java.util.Scanner(System.in).nextLine(); System.out.println("1 1"); } }"""
    java = await admitted({"Bot.java": source}, tmp_path)
    native = await admitted({"bot": "#!/bin/sh\necho 1 1"}, tmp_path / "other")
    assert java.free_ms > 2 * native.free_ms
    assert (await turn(java, 60_000)).own_ms < java.free_ms / 2
