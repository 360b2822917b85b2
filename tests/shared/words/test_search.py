from random import Random

import pytest

from ketting import puzzles
from ketting.words.search import small_solution


@pytest.mark.parametrize("level", ["easy", "medium", "hard"])
def test_letter_puzzles_for_people_are_solved(level):
    rng = Random(1)
    for _ in range(30):
        puzzle, _ = puzzles.generate("words", level, rng, "letters", "nl")
        assert puzzle.miss(puzzle.known_solution()) == 0


def test_values_have_to_differ_and_a_long_search_is_given_up():
    assert small_solution("AB", ["A", "B"], [1, 1], 1, 9) is None
    assert small_solution("AB", ["AABB"], [2**50 + 1], -(2**52), 2**52) is None
