import json
from contextlib import suppress
from random import Random, SystemRandom

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ketting import InvalidInput
from ketting.puzzles import (
    LEVELS,
    WORD_KINDS,
    LettersPuzzle,
    Puzzle,
    SortedPuzzle,
    SortPuzzle,
    SumsPuzzle,
    ValuesPuzzle,
    generate,
    number_names,
    puzzles_from_words,
    read_puzzle,
)
from ketting.sums import SomPuzzelGulzig
from tests.shared.sums.tables import least_imbalance, tables

GIVEN = ("ABC", [1, 2, 4], ["CAB", "A", "BA"])
SUMS = SumsPuzzle([[1, 2, 3], [4, 5, 6], [7, 8, 9]])
VALUES, SORTED, SORT = ValuesPuzzle(*GIVEN), SortedPuzzle(*GIVEN), SortPuzzle(*GIVEN)
LETTERS = LettersPuzzle("ABC", ["AB", "CC"], [5, 2], 1, 9)
every_kind = pytest.mark.parametrize("puzzle", [SUMS, VALUES, SORTED, SORT, LETTERS], ids=type)

names = st.sampled_from(["", "A", "BA", "CAB", "ABC", "é", "sums", "\ud800"])
anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | names,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(names, inner),
    max_leaves=6,
)


def wire(puzzle, **changes):
    return msgspec.to_builtins(puzzle) | changes


def game_of(puzzle):
    return "sums" if isinstance(puzzle, SumsPuzzle) else "words"


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("kind", ["sums", *WORD_KINDS])
def test_a_fresh_puzzle_is_solved_by_its_solution_and_survives_the_wire(kind, level):
    game = "sums" if kind == "sums" else "words"
    for seed in range(4):
        puzzle, solution = generate(game, level, Random(seed), kind)
        assert puzzle.miss(solution) == 0
        assert puzzle.canonical(solution) == json.loads(json.dumps(solution))
        assert wire(puzzle)["kind"] == kind
        assert msgspec.json.decode(msgspec.json.encode(puzzle), type=Puzzle) == puzzle
        assert read_puzzle(game, wire(puzzle))[0] == puzzle
    assert generate(game, level, Random(seed), kind) == (puzzle, solution)


def test_the_default_is_mixed_and_any_source_of_chance_will_do():
    assert len({type(generate("words", "easy", Random(seed))[0]) for seed in range(30)}) == 4
    assert generate("sums", "bot", SystemRandom()) != generate("sums", "bot", SystemRandom())


@pytest.mark.parametrize(
    ("level", "sides", "highest"),
    [("easy", {3}, 9), ("medium", {4}, 9), ("hard", {5, 6}, 9), ("bot", {11, 13}, 99)],
)
def test_tables_by_level(level, sides, highest):
    fresh = [generate("sums", level, Random(seed))[0] for seed in range(15)]
    assert {len(puzzle.table) for puzzle in fresh} == sides
    cells = {cell for puzzle in fresh for row in puzzle.table for cell in row}
    assert cells == set(range(1, highest + 1))
    for puzzle in fresh:
        assert puzzle.miss([] if level == "easy" else SomPuzzelGulzig(puzzle.table).solve()) > 0


@pytest.mark.parametrize(
    ("puzzle", "answer", "miss"),
    [
        (SUMS, [], 18**0.5),
        (SUMS, [[1, -1], [2, 4]], 0),
        (VALUES, [7, 1, 3], 0),
        (VALUES, [7, 0, 0], 2),
        (SORTED, False, 0),
        (SORTED, True, 1),
        (SORT, ["A", "BA", "CAB"], 0),
        (SORT, ["BA", "A", "CAB"], 2),
        (LETTERS, [2, 3, 1], 0),
        (LETTERS, [3, 2, 1], 0),
        (LETTERS, [1, 4, 2], 1),
    ],
)
def test_misses(puzzle, answer, miss):
    assert puzzle.miss(answer) == pytest.approx(miss)


def test_attempts():
    kinds = SUMS, VALUES, SORTED, SORT, LETTERS
    assert [puzzle.attempts for puzzle in kinds] == [None, 3, 1, 3, None]


def test_equal_errors_are_equal_floats():
    puzzle = SumsPuzzle([[1, 3, 9], [1, 1, 7]])
    assert puzzle.miss([[0, 1]]) == puzzle.miss([[1, 2]])


def test_moves_that_come_to_the_same_are_the_same_answer():
    assert SUMS.canonical([[2, 1], [0, 3], [1, 1], [1, -2]]) == [[1, 2], [2, 1]]


@pytest.mark.parametrize(
    ("puzzle", "answer", "cause"),
    [
        (SUMS, {"0": 1}, "list of moves"),
        (SUMS, [[0, True]], "two integers"),
        (SUMS, [[0, 1.0]], "two integers"),
        (SUMS, [[3, 1]], "no row 3"),
        (SUMS, [[0, 1]] * 10_001, "limit is 10000"),
        (VALUES, [7, 1], "3 integers"),
        (VALUES, [7, True, 3], "item 2"),
        (VALUES, [7, 1, 2**53], "beyond"),
        (SORTED, 0, "true or false"),
        (SORT, "CAB", "all 3 words"),
        (SORT, ["A", "A", "BA"], "'A' is in the answer too often"),
        (SORT, ["A", "AB", "CAB"], "'AB' is not one of the words"),
        (LETTERS, [2, 3, 2], "A and C are both 2"),
        (LETTERS, [2, 3, 10], "C is 10, outside 1 to 9"),
        (LETTERS, [2, 3, 1.0], "item 3"),
    ],
)
def test_a_malformed_answer_is_named(puzzle, answer, cause):
    for judge in (puzzle.miss, puzzle.canonical):
        with pytest.raises(InvalidInput, match=cause):
            judge(answer)


@every_kind
@given(junk=anything, data=st.data())
def test_junk_is_judged_or_refused_but_never_crashes(puzzle, junk, data):
    with suppress(InvalidInput):
        assert puzzle.miss(junk) == puzzle.miss(puzzle.canonical(junk))
    field = data.draw(st.sampled_from(list(wire(puzzle))))
    with suppress(InvalidInput):
        read, solution = read_puzzle(game_of(puzzle), wire(puzzle) | {field: junk})
        assert solution is None or read.miss(solution) == 0


@given(tables())
def test_a_small_table_of_the_hosts_comes_with_its_solution(table):
    puzzle, solution = read_puzzle("sums", {"kind": "sums", "table": table})
    assert puzzle.miss(solution) == 0 if solution is not None else least_imbalance(table) > 0


@pytest.mark.parametrize(
    ("game", "data", "cause"),
    [
        ("sums", [[1]], "must be a map"),
        ("sums", wire(VALUES), "kind must be one of sums, not 'values'"),
        ("words", wire(SUMS), "kind must be one of values"),
        ("sums", wire(SUMS, tabel=1), "not 'tabel'"),
        ("sums", wire(SUMS, table=[[1, 2], [3]]), "ragged"),
        ("sums", wire(SUMS, table=[[1.0]]), "Expected `int`"),
        ("sums", wire(SUMS, table=[[1]] * 201), "limit is 200×200"),
        ("sums", wire(SUMS, table=[[2**52], [2**52]]), "too large"),
        ("sums", wire(SUMS, table=[[1000] * 100] * 100), "limit is 32768"),
        ("words", wire(VALUES, words=["AD"]), "'D' in 'AD'"),
        ("words", wire(VALUES, words=[]), "1 to 200 words"),
        ("words", wire(VALUES, words=["A" * 41]), "1 to 40 letters"),
        ("words", wire(VALUES, values=[2**52] * 3), "a word's value is beyond"),
        ("words", wire(SORT, values=[1]), "3 letters"),
        ("words", wire(LETTERS, totals=[1]), "2 words, but 1 totals"),
        ("words", wire(LETTERS, high=2), "too few values"),
        ("words", wire(LETTERS, alphabet="ABCC"), "twice"),
    ],
)
def test_a_hosts_bad_puzzle_is_named(game, data, cause):
    with pytest.raises(InvalidInput, match=cause):
        read_puzzle(game, data)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: generate("chain", "easy", Random()), "game"),
        (lambda: generate("sums", "extreme", Random()), "level"),
        (lambda: generate("sums", "easy", Random(), "sort"), "kind"),
        (lambda: generate("words", "easy", Random(), language="xx"), "language"),
        (lambda: number_names("xx"), "no number names in 'xx'"),
        (lambda: puzzles_from_words(["cat", "CAT", "dog"], 1, "easy", Random()), "has 2"),
    ],
)
def test_an_impossible_wish_is_named(call, cause):
    with pytest.raises(InvalidInput, match=cause):
        call()


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(
    "words",
    ["tea eat ate", "école forêt château xylophone", "дом кот сад мост", "quick brown fox jumps"],
)
def test_any_teachers_list_serves_every_kind(words, level):
    puzzles = puzzles_from_words(words.split(), 4, level, Random(0))
    assert {wire(puzzle)["kind"] for puzzle in puzzles} == set(WORD_KINDS)
    for puzzle in puzzles:
        assert read_puzzle("words", wire(puzzle))[0] == puzzle
        assert any(len(word) > 1 for word in puzzle.words)
