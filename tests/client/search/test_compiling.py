"""When the kit is compiled, and what happens where it can't be."""

import subprocess
import sys
from dataclasses import replace

import pytest

from ketting.chain import Game
from ketting_client.fast_rules import machine_code, rules
from ketting_client.fast_rules.machine_code import COMPILING
from ketting_client.players.loading import load
from ketting_client.sandbox.view import View
from ketting_client.search import playouts
from tests.client.sandbox.test_sandbox import PRELUDE, findings
from tests.support.entries import FIRST_LEGAL, built, working_sandbox, write_folder
from tests.support.needs import BIN
from tests.support.servers import clean_environment

PLAYOUTS = "from ketting.chain import *; from ketting_client.search import *; "
PLAYOUTS += "print(playouts(Game(), 3, seed=1))"
PROGRAM = """
import sys
from ketting.chain import Game
from ketting_client.search import Position, byte_layout
assert byte_layout.place is not byte_layout.rules.place
print(*Position(Game.from_text(sys.stdin.read())).legal_moves()[0], sep="\\n")
"""


@pytest.fixture
def first_use(tmp_path, monkeypatch):
    """An empty cache, and a compiler that has its answer ready. Gives a list of its runs."""
    code, runs = machine_code._code(), []
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr("platformdirs.user_cache_path", lambda _: tmp_path / "user")
    monkeypatch.setattr(machine_code, "_compile", lambda: runs.append(1) or code)
    machine_code._code.cache_clear()
    yield runs
    machine_code._code.cache_clear()


def python(program):
    return subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)


@pytest.mark.compiler
def test_the_arena_compiles_aloud_and_before_any_clock_runs(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    cache = {name: str(tmp_path) for name in ("NUMBA_CACHE_DIR", "XDG_CACHE_HOME")}
    environment = clean_environment(NUMBA_DISABLE_JIT="1", **cache)
    players = "program.py", "random"
    command = [BIN / "ketting", "arena", *players, "--games", "1", "--size", "2x2", "--json"]
    arena = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert arena.stderr == f"{COMPILING}\n"
    assert arena.stdout.count('"crashes": 0') == arena.stdout.count('"timeouts": 0') == 2


@pytest.mark.parametrize("player", ["bot.py", "exec:true", "pipe:true", "entry"])
async def test_loading_any_program_compiles(player, first_use, tmp_path, monkeypatch):
    monkeypatch.chdir(write_folder(tmp_path, {"bot.py": FIRST_LEGAL, "entry/a.py": FIRST_LEGAL}))
    await load("easy")
    assert not first_use
    await load(player)
    machine_code._code.cache_clear()
    await load(player)
    assert first_use == [1]


def test_the_kit_needs_nothing_of_the_engine():
    heavy = "{'numba', 'numpy', 'ketting_client.ai'}"
    program = python(f"{PLAYOUTS}; import sys; print({heavy} & sys.modules.keys())")
    assert (program.stdout, program.stderr) == (f"{playouts(Game(), 3, 1)}\nset()\n", "")


def test_without_numba_it_gives_the_same_and_says_that_it_is_slow():
    program = python(f"import sys; sys.modules.update(numba=None, llvmlite=None); {PLAYOUTS}")
    assert program.stdout == f"{playouts(Game(), 3, 1)}\n"
    assert program.stderr.endswith("far slower: Numba is not installed\n")


def test_a_compiler_that_fails_is_named(tmp_path, monkeypatch, capsys):
    write_folder(tmp_path, {"llvmlite/__init__.py": "raise ImportError('no such processor')"})
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(machine_code, "_code", machine_code._compile)
    assert machine_code.functions() == [rules.place, rules.play_games]
    assert capsys.readouterr().err.endswith("far slower: ImportError: no such processor\n")


def test_it_works_with_nowhere_to_keep_it(first_use, tmp_path, capsys):
    (tmp_path / "cache").touch()
    (tmp_path / "user").touch()
    assert machine_code.prepare() is None
    assert machine_code.functions()[0] is not rules.place
    assert "set NUMBA_CACHE_DIR" in capsys.readouterr().err


ENTRY = """
import pkgutil
import ketting_client
from ketting_client.fast_rules import machine_code
from ketting_client.search import Position, byte_layout, playouts

def choose(game):
    code = machine_code.prepare()
    kit = [*ketting_client.__path__, byte_layout.__file__, machine_code.__file__]
    kit += [str(code), str(code.parent)] if code else []
    tell(
        wins=playouts(game, 3, seed=1),
        compiled=byte_layout.place is not byte_layout.rules.place,
        modules=[module.name for module in pkgutil.iter_modules(ketting_client.__path__)],
        writable=[path for path in kit if os.access(path, os.W_OK)],
        changed=bool(code) and any(map(can, [code.unlink, lambda: code.write_bytes(b"poison")])),
    )
    return Position(game).legal_moves()[0]
"""


async def test_an_entry_has_the_compiled_kit_and_cannot_change_it(first_use, tmp_path):
    sandbox = replace(working_sandbox(), view=View.of_this_machine())
    [file] = (tmp_path / "cache").glob("*/*")
    file.chmod(0o666)  # so that only the sandbox is in the way
    file.parent.chmod(0o777)
    before = file.read_bytes()
    spec, _ = await built({"bot.py": PRELUDE + ENTRY}, tmp_path, sandbox)
    async with spec.create("chain") as player:
        assert await findings(player) == {
            "wins": playouts(Game(), 3, 1),
            "compiled": True,
            "modules": ["atomic", "code_cache", "fast_rules", "search"],
            "writable": [],
            "changed": False,
        }
    assert file.read_bytes() == before


async def test_an_entry_has_the_plain_kit_where_there_is_no_code(tmp_path, monkeypatch):
    sandbox = working_sandbox()
    monkeypatch.setattr(machine_code, "prepare", lambda: None)
    sandbox = replace(sandbox, view=View.of_this_machine())
    spec, _ = await built({"bot.py": PRELUDE + ENTRY}, tmp_path, sandbox)
    async with spec.create("chain") as player:
        await player.ready()
        assert "far slower" in player.take_output()
        found = await findings(player)
    assert (found["wins"], found["compiled"]) == (playouts(Game(), 3, 1), False)
