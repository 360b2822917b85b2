import errno
import json
import re

import pytest

from ketting.chain import Game
from ketting_client.cli import arena, check
from ketting_client.players.budget import Budget
from ketting_client.players.building import MissingTool, NotBuilt, account_in
from ketting_client.players.loading import load
from ketting_client.sandbox.trouble import MachineTrouble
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
    with pytest.raises(MachineTrouble, match="No space left on device"):
        await built({"bot.py": FROM_DATA}, tmp_path, None)


def fake_compiler(script, tmp_path, monkeypatch):
    write_folder(tmp_path, {"bin/gcc": f"#!/bin/sh\n{script}\n"}).joinpath("bin/gcc").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=":")


@pytest.mark.parametrize("manifest", [{}, {"ketting.toml": "build = 'cd . && gcc'\nrun = 'a'"}])
async def test_nor_is_a_broken_compiler(manifest, tmp_path, monkeypatch):
    fake_compiler("echo 'gcc: fatal error: cannot execute cc1'; exit 1", tmp_path, monkeypatch)
    with pytest.raises(MissingTool, match=r"needs gcc, which is broken on this machine.*cc1"):
        await built({"a.c": "int main() {}"} | manifest, tmp_path, None)


async def test_nor_is_a_compiler_that_is_killed(tmp_path, monkeypatch):
    fake_compiler(f"mkdir '{tmp_path}/once' && kill -9 $$; exit 0", tmp_path, monkeypatch)
    await built({"a.c": "int main() {}"}, tmp_path / "first", None)
    fake_compiler("kill -9 $$", tmp_path, monkeypatch)
    with pytest.raises(MachineTrouble, match="killed a compiler twice"):
        await built({"a.c": "int main() {}"}, tmp_path, None)


@pytest.mark.parametrize("line", ["kill -9 $$", "echo sh: sh: not found, Killed; exit 1"])
async def test_a_build_that_ends_itself_is_the_authors_fault(line, tmp_path):
    with pytest.raises(NotBuilt, match="did not build"):
        await built({"ketting.toml": f"build = '{line}'\nrun = 'a'"}, tmp_path, None)


@pytest.mark.parametrize(
    "files",
    [
        {"bot.py": "print(input()", "py_compile.py": "import os\nos.kill(os.getpid(), 9)"},
        {"bot.c": '#include "ocamlopt"\nint main() {}'},
    ],
    ids=["killed", "not found"],
)
async def test_a_source_cannot_blame_the_machine_for_its_build(files, tmp_path):
    program("gcc")
    with pytest.raises(NotBuilt, match="did not build"):
        await built(files, tmp_path, working_sandbox())


async def test_a_module_named_like_pythons_own_is_not_run_by_the_build(tmp_path):
    files = {"bot.py": "input(), print(1, 2)", "argparse.py": "raise SystemExit(1)"}
    assert await first_move((await built(files, tmp_path, None)).spec) == (1, 2)


PACKAGES = {
    "relative": {"src/p/bot.py": "from .q.far import MOVE", "src/p/q/far.py": "MOVE = 2, 3"},
    "unwrapped": {"bot.py": "from . import MOVE", "__init__.py": "MOVE = 2, 3"},
    "by its lost name": {"bot.py": "from src.far import MOVE", "far.py": "MOVE = 2, 3"},
    "from the top": {"src/bot.py": "from lib.far import MOVE", "lib/far.py": "MOVE = 2, 3"},
}


@pytest.mark.parametrize("package", PACKAGES.values(), ids=PACKAGES)
@pytest.mark.parametrize("end", ["def choose(game): return MOVE", "input(), print(*MOVE)"])
async def test_python_imports_as_in_its_authors_editor(package, end, tmp_path):
    main = next(iter(package))
    files = package | {main: f"{package[main]}\n{end}", "plot.py": "print()"}
    spec, log = await built(files, tmp_path, None)
    assert await first_move(spec) == (2, 3)
    assert account_in(log)[1:] == ["left out 'plot.py': reads no position"]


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
