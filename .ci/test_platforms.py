"""What other machines would install, and the engine on the plainest processor."""

import re
import sys
from itertools import product

import pytest
from trial import run

from tests.support.needs import BIN, ROOT
from tests.support.servers import clean_environment

PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
#: Each system, with the Pythons on which it goes without the engine.
SYSTEMS = {
    "x86_64-pc-windows-msvc": (),
    "aarch64-pc-windows-msvc": ("3.11", "3.12"),
    "x86_64-apple-darwin": ("3.14", "3.15"),
    "aarch64-apple-darwin": (),
    "x86_64-manylinux_2_28": (),
    "aarch64-manylinux_2_28": (),
}
# python-calamine has no wheel for this one.
SUPPORTED = [
    each for each in product(SYSTEMS, PYTHONS) if each != ("aarch64-pc-windows-msvc", "3.15")
]

SEEDED_GAMES = """
from ketting.chain import Board, Game
from ketting_client import ai

for game in (Game(Board(5, 5)), Game(Board(5, 5, [(2, 2)])), Game(Board(5, 5), seats=3)):
    ai.prepare("hard")
    level = ai.create("hard", seed=1)
    while game.next:
        print(move := level.choose(game, 600_000))
        game = game.play(*move)
"""


@pytest.mark.parametrize(("system", "python"), SUPPORTED)
def test_the_pinned_versions_have_wheels(system, python):
    chosen = run(
        *(BIN / "uv", "pip", "compile", "--python", sys.executable, "--only-binary", ":all:"),
        *("--python-platform", system, "--python-version", python),
        *(ROOT / "pyproject.toml", "--constraint", ROOT / "constraints.txt"),
    )
    names = re.findall(r"^([\w-]+)==", chosen, re.MULTILINE)
    assert "numpy" in names
    assert ("numba" in names) == (python not in SYSTEMS[system])


def test_the_engine_plays_the_same_without_avx():
    """The generic target is also what ARM gets, outside Macs."""
    own = run(sys.executable, "-c", SEEDED_GAMES)
    generic = clean_environment(NUMBA_CPU_NAME="generic")
    assert run(sys.executable, "-c", SEEDED_GAMES, env=generic) == own
    assert own.count("\n") > 50
