from random import Random
from string import ascii_uppercase

import numpy as np
import pytest

from ketting.puzzles import LANGUAGES, generate, number_names
from ketting.words.vocabulary import VOCABULARY
from tests.support.needs import vectors

every_language = pytest.mark.parametrize("language", LANGUAGES)


def letters_puzzles(level, language):
    return [generate("words", level, Random(seed), "letters", language)[0] for seed in range(12)]


@every_language
def test_a_vocabulary_uses_all_of_a_to_z_and_nothing_else(language):
    words = VOCABULARY[language]
    assert set("".join(words)) == set(ascii_uppercase)
    assert len(set(words)) == len(words)


@every_language
def test_an_easy_clue_adds_one_letter(language):
    for puzzle in letters_puzzles("easy", language):
        counts = [len(set("".join(puzzle.words[:end]))) for end in range(1, 6)]
        assert counts == [1, 2, 3, 4, 5]


@every_language
@pytest.mark.parametrize("level", ["medium", "hard"])
def test_harder_clues_have_to_be_combined_and_then_fix_every_letter(level, language):
    for puzzle in letters_puzzles(level, language):
        assert set(puzzle.words) <= set(VOCABULARY[language])
        assert all(len(set(word)) > 1 for word in puzzle.words)
        counts = [[word.count(letter) for letter in puzzle.alphabet] for word in puzzle.words]
        assert np.linalg.matrix_rank(counts) == len(puzzle.alphabet) >= 5


@every_language
def test_bots_get_a_to_z(language):
    for puzzle in letters_puzzles("bot", language):
        assert (puzzle.alphabet, puzzle.low, puzzle.high) == (ascii_uppercase, 1, 26)
        assert 18 <= len(set(puzzle.words)) <= 26


def test_guessing_whether_words_are_sorted_is_a_coin_toss():
    answers = [generate("words", "easy", Random(seed), "sorted")[1] for seed in range(200)]
    assert 80 <= sum(answers) <= 120


def test_words_to_sort_are_not_in_order_yet():
    for seed in range(50):
        puzzle, _ = generate("words", "easy", Random(seed), "sort")
        assert puzzle.miss(puzzle.words) > 0


@pytest.mark.parametrize(
    "case", vectors("words")["number_names"], ids=lambda case: case["language"]
)
def test_the_number_names_are_the_records(case):
    puzzle, solution = number_names(case["language"])
    assert puzzle.words == case["names"]
    assert puzzle.totals == list(range(len(case["names"])))
    assert -puzzle.low == puzzle.high == case["smallest_largest_abs"]
    assert puzzle.miss(solution) == 0
