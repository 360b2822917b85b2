"""A small puzzle of each kind, with answers."""

from typing import Any, NamedTuple


class Exercise(NamedTuple):
    game: str
    puzzle: dict
    right: Any
    wrong: list
    misses: list  # of the wrong answers
    attempts: int | None


def _words(kind, *words, **more):
    return {"kind": kind, "alphabet": "ABC", "values": [1, 20, 300], "words": list(words), **more}


SUMS = Exercise(
    "sums",
    {"kind": "sums", "table": [[1, 2, 6], [5, 1, 6]]},
    [[1, 2]],
    [[], [[1, 1]]],
    [42**0.5, 42**0.5],
    None,
)
VALUES = Exercise(
    "words",
    _words("values", "AB", "CAB"),
    [21, 321],
    [[7, 7], [21, 7], [7, 321]],
    [2, 1, 1],
    3,
)
SORTED = Exercise(
    "words", _words("sorted", "BB", "AA", descending=False, strict=True), False, [True], [1], 1
)
SORT = Exercise(
    "words",
    _words("sort", "CC", "BA", "AC", descending=False),
    ["BA", "AC", "CC"],
    [["AC", "CC", "BA"], ["AC", "BA", "CC"], ["BA", "CC", "AC"]],
    [3, 2, 2],
    3,
)
LETTERS = Exercise(
    "words",
    {"kind": "letters", "alphabet": "BEO", "words": ["O", "BOB", "BEE"], "totals": [3, 5, 9]}
    | {"low": 1, "high": 9},
    [1, 4, 3],
    [[9, 8, 7], [1, 5, 3], [1, 6, 3]],
    [3, 1, 1],
    None,
)
EXERCISES = {each.puzzle["kind"]: each for each in (SUMS, VALUES, SORTED, SORT, LETTERS)}
