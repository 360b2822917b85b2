from itertools import permutations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ketting.puzzles import LANGUAGES, LEVELS, LettersPuzzle, generate, puzzles_from_words
from ketting.words.numbers import names_to_twenty
from ketting.words.values import alphabet_of, word_values
from ketting_client.solvers.letters import lattice_search
from ketting_client.solvers.letters.longest_run import find_longest_run
from ketting_client.solvers.letters.repair import repaired
from ketting_client.solvers.letters.solver import best_values
from tests.client.solvers.clocks import after, never
from tests.support.needs import vectors


@st.composite
def small_clues(draw):
    """Totals from real values, sometimes a little off."""
    words = draw(st.lists(st.text("ABCD", min_size=1, max_size=5), min_size=1, max_size=4))
    values = draw(st.permutations(range(-3, 5)))[:4]
    slips = st.sampled_from([0, 0, 0, 1, -2])
    return words, [total + draw(slips) for total in word_values(words, "ABCD", values)]


def totals_of(words, values):
    return word_values(words, "".join(values), list(values.values()))


def every_record(words, totals, low, high):
    """The longest run and its smallest values, by trying everything."""
    for run in range(len(words), -1, -1):
        alphabet = alphabet_of(words[:run])
        spelled = [[alphabet.index(letter) for letter in word] for word in words[:run]]
        sizes = [
            max(map(abs, values), default=0)
            for values in permutations(range(low, high + 1), len(alphabet))
            if all(
                sum(values[at] for at in word) == t
                for word, t in zip(spelled, totals[:run], strict=True)
            )
        ]
        if sizes:
            return run, min(sizes)
    raise AssertionError("an empty run always fits")


@settings(max_examples=100)
@given(small_clues(), st.integers(-3, 1), st.sampled_from([2, 256]))
def test_records_agree_with_trying_everything(clues, low, batch):
    words, totals = clues
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lattice_search, "_BATCH", batch)
        longest = find_longest_run(words, totals, (low, 4), never(), Random(0))
    assert (longest.length, longest.largest) == every_record(words, totals, low, 4)
    assert totals_of(words[: longest.length], longest.values) == totals[: longest.length]
    assert len(set(longest.values.values()) & set(range(low, 5))) == len(longest.values)
    assert longest.smallest
    assert (longest.blocker is None) == (longest.length == len(words))


@pytest.mark.parametrize(
    "case", vectors("words")["number_names"], ids=lambda case: case["language"]
)
def test_the_records_of_the_number_names(case):
    longest = find_longest_run(
        names_to_twenty(case["language"]), range(21), None, never(), Random(0)
    )
    assert (longest.length, longest.largest) == (len(case["names"]), case["smallest_largest_abs"])
    assert totals_of(case["names"], longest.values) == list(range(longest.length))
    assert len(set(longest.values.values())) == len(longest.values)
    assert longest.smallest


@pytest.mark.parametrize(
    ("words", "totals", "blocker"),
    [
        (names_to_twenty("fr"), range(21), "a total of 14 would force E = U"),
        (["AB", "BA"], [3, 4], "the words before it make it worth 3, not 4"),
        (["A", "ABBB"], [1, 3], "it can only be 1 more than a multiple of 3, and 3 is not"),
        (["AA"], [3], "it can only be a multiple of 2, and 3 is not"),
    ],
)
def test_what_blocks_the_next_word(words, totals, blocker):
    assert find_longest_run(words, totals, None, never(), Random(0)).blocker == blocker


def test_without_time_a_record_is_valid_and_claims_no_more():
    names = names_to_twenty("en")
    longest = find_longest_run(names, range(21), None, after(0), Random(0))
    assert totals_of(names[:13], longest.values) == list(range(13))
    assert not longest.smallest
    bounded = find_longest_run(names, range(21), (-10, 10), after(0), Random(0))
    assert bounded.length < 13
    assert bounded.blocker is None


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("level", LEVELS)
def test_what_rooms_serve_is_solved(level, language):
    for seed in range(5):
        puzzle, _ = generate("words", level, Random(seed), "letters", language)
        assert puzzle.miss(best_values(puzzle, never(), Random(seed))) == 0


@pytest.mark.parametrize("level", LEVELS)
def test_a_teachers_puzzles_are_solvable(level):
    words = ["castle", "knight", "dragon", "moat", "tower", "queen"]
    for puzzle in puzzles_from_words(words, 3, level, Random(0), "letters"):
        assert puzzle.miss(best_values(puzzle, never(), Random(0))) == 0


@pytest.mark.parametrize(("low", "high", "scale"), [(1, 2**53 - 1, 1), (-(2**50), 2**50, 2**44)])
def test_wide_ranges_and_large_values(low, high, scale):
    words = ["STONE", "TOAST", "NEST", "RAIN", "ROOT"]
    alphabet = alphabet_of(words)
    values = [scale * value + 1 for value in range(len(alphabet))]
    puzzle = LettersPuzzle(alphabet, words, word_values(words, alphabet, values), low, high)
    assert puzzle.miss(best_values(puzzle, after(5000), Random(0))) == 0


def test_without_a_solution_most_totals_are_still_right():
    puzzle = LettersPuzzle("ABCD", ["AB", "BA", "BC", "CD"], [3, 4, 9, 15], 1, 9)
    assert puzzle.miss(best_values(puzzle, after(2000), Random(0))) == 1


def test_substitution_alone_climbs_a_ladder():
    puzzle = LettersPuzzle("BDEO", ["ODD", "BEE", "BOB", "O"], [7, 9, 5, 3], 1, 9)
    assert repaired(puzzle, 0, never(), Random(0)) == [1, 2, 4, 3]
