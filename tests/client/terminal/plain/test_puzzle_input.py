from random import Random

import pytest

from ketting import InvalidInput, puzzles
from ketting.puzzles import LettersPuzzle, SortedPuzzle, SortPuzzle, SumsPuzzle, ValuesPuzzle
from ketting_client.terminal.plain.puzzle_input import input_for

SUMS = SumsPuzzle([[1, 2, 3], [1, 2, 3], [1, 2, 3]])
LETTERS = LettersPuzzle("BEO", ["O", "BOB", "BEE"], [3, 5, 9], 1, 9)
GIVEN = ("BEO", [1, 4, 3], ["BEE", "BOB"])


def test_column_sums_follow_the_rotations():
    entered = input_for(SUMS)
    assert entered.working()[-2].split() == ["sums:", "3", "6", "9"]
    entered.enter("1 1")
    assert entered.working()[-2].split() == ["sums:", "4", "7", "7"]
    assert entered.enter("2, -1") == [[1, 1], [2, 2]]
    assert entered.working()[-1] == "Aim: 6. Error: 0.00."
    entered.enter("reset")
    assert entered.working() == input_for(SUMS).working()


def test_word_totals_follow_the_letters():
    entered = input_for(LETTERS)
    assert entered.enter("o=3, e 2") is None
    assert entered.working() == [
        "O    3  right",
        "BOB  5  now 3 + B + B",
        "BEE  9  now 4 + B",
        "B=?  E=2  O=3",
    ]
    assert entered.enter("B=2") is None
    assert entered.working()[-1] == "More than one letter is 2."
    assert entered.enter("B= E=4") is None
    assert entered.enter("b=1") == [1, 4, 3]


def test_an_input_goes_on_from_the_best_answer():
    assert input_for(SUMS, [[1, 1]]).enter("2 2") == [[1, 1], [2, 2]]
    assert input_for(LETTERS, [1, 5, 3]).enter("E=4") == [1, 4, 3]


@pytest.mark.parametrize(
    ("puzzle", "line", "cause"),
    [
        (SUMS, "1 1 3 1", "no row 3"),
        (SUMS, "1", "two integers"),
        (SUMS, "1 " + "9" * 5000, "is no number"),
        (LETTERS, "O=3 Z=1", "no Z"),
        (LETTERS, "O=3 B=10", "from 1 to 9"),
        (LETTERS, "O=3 BOB", "a letter and its value"),
        (ValuesPuzzle(*GIVEN), "9", "2 numbers"),
        (ValuesPuzzle(*GIVEN), "9 5.0", "'5.0' is no number"),
        (SortedPuzzle(*GIVEN), "maybe", "yes or no"),
        (SortPuzzle(*GIVEN), "bob bea", "'BEA' is not one of the words"),
    ],
)
def test_a_slip_is_named_and_changes_nothing(puzzle, line, cause):
    entered = input_for(puzzle)
    with pytest.raises(InvalidInput, match=cause):
        entered.enter(line)
    assert entered.working() == input_for(puzzle).working()


@pytest.mark.parametrize("kind", ["sums", "sorted", "sort", "letters"])
@pytest.mark.parametrize("level", ["easy", "hard"])
def test_a_shown_solution_can_be_typed_back_in(kind, level):
    game = "sums" if kind == "sums" else "words"
    puzzle, solution = puzzles.generate(game, level, Random(5), kind)
    entered = input_for(puzzle)
    assert puzzle.miss(entered.enter(entered.spelled(solution))) == 0
