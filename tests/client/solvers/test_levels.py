import random
import subprocess
import sys
from random import Random

import pytest

from ketting import InvalidInput
from ketting.puzzles import WORD_KINDS, generate
from ketting.sums import SomPuzzelGulzig
from ketting_client.solvers import LEVELS, prepare, solve
from tests.client.solvers.clocks import after

PLENTY_MS = 100_000
KINDS = [("sums", None), *(("words", kind) for kind in WORD_KINDS)]


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(("game", "kind"), KINDS)
def test_every_level_answers_even_without_time(game, kind, level):
    puzzle, _ = generate(game, "bot", Random(0), kind)
    before = random.getstate()
    prepare(level)
    answer = solve(puzzle, level, think_ms=0)
    assert puzzle.canonical(answer) == answer
    assert random.getstate() == before


@pytest.mark.parametrize(("game", "kind"), KINDS)
def test_max_solves_and_a_seed_repeats(game, kind):
    puzzle, _ = generate(game, "hard", Random(0), kind)
    assert puzzle.miss(solve(puzzle, "max", PLENTY_MS)) == 0
    assert solve(puzzle, "random", PLENTY_MS, seed=1) == solve(puzzle, "random", PLENTY_MS, seed=1)


def test_easy_is_the_greedy_solver():
    puzzle, _ = generate("sums", "bot", Random(0))
    assert solve(puzzle, "easy", PLENTY_MS) == puzzle.canonical(
        SomPuzzelGulzig(puzzle.table).solve()
    )


@pytest.mark.parametrize(("game", "kind"), [("sums", None), ("words", "letters")])
def test_higher_levels_miss_less(game, kind):
    puzzles = [generate(game, "hard", Random(seed), kind)[0] for seed in range(8)]
    guess, easy, medium, hard, best = (
        sum(puzzle.miss(solve(puzzle, level, PLENTY_MS, seed=0)) for puzzle in puzzles)
        for level in LEVELS
    )
    assert min(guess, easy) > medium >= hard >= best == 0


def test_an_unknown_level_is_named():
    with pytest.raises(InvalidInput, match="no level 'genius'"):
        prepare("genius")


def test_a_part_of_a_deadline_ends_with_the_whole():
    whole = after(1000)
    part = whole.part(0.5)
    assert not part.passed()
    whole.cut_short()
    assert part.passed()


def test_importing_is_light():
    code = "import sys, ketting_client.cli.solve; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
