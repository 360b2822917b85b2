"""The puzzles of a challenge room: fresh ones, a host's own, and the number names.

Every kind of puzzle has `attempts` (None for any number), `miss(answer)`, which is 0 for a
solution, and `canonical(answer)`. Both raise `InvalidInput` for a malformed answer.
"""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import cycle, islice
from random import Random
from typing import Any, NamedTuple

import msgspec

from ketting.errors import InvalidInput
from ketting.reasons import Reason
from ketting.sums.generate import generate_sums
from ketting.sums.puzzle import SumsPuzzle
from ketting.sums.search import has_solution
from ketting.text import quoted
from ketting.words.files import check_listed, plain_word
from ketting.words.generate import GENERATORS
from ketting.words.numbers import NUMBER_NAME_LANGUAGES, number_names
from ketting.words.puzzle import LettersPuzzle, SortedPuzzle, SortPuzzle, ValuesPuzzle
from ketting.words.vocabulary import VOCABULARY

__all__ = [
    "LANGUAGES",
    "LEVELS",
    "NUMBER_NAME_LANGUAGES",
    "WORD_KINDS",
    "Doubts",
    "LettersPuzzle",
    "Puzzle",
    "SortPuzzle",
    "SortedPuzzle",
    "SumsPuzzle",
    "ValuesPuzzle",
    "doubts_about",
    "generate",
    "number_names",
    "puzzles_from_words",
    "read_puzzle",
]

Puzzle = SumsPuzzle | ValuesPuzzle | SortedPuzzle | SortPuzzle | LettersPuzzle

LEVELS = ("easy", "medium", "hard", "bot")
WORD_KINDS = tuple(GENERATORS)
LANGUAGES = tuple(VOCABULARY)

# Half a frame, so that the puzzle fits in one and so does any answer that repeats its words.
MAX_PUZZLE_BYTES = 32 * 1024
MAX_ROUNDS = 50
_FEWEST_WORDS = 3
_ENOUGH_WORDS = 300  # for one puzzle to choose from; more only take longer

KINDS_BY_GAME: dict[str, dict[str, type[Puzzle]]] = {
    "sums": {"sums": SumsPuzzle},
    "words": {
        "values": ValuesPuzzle,
        "sorted": SortedPuzzle,
        "sort": SortPuzzle,
        "letters": LettersPuzzle,
    },
}


def generate(
    game: str, level: str, rng: Random, kind: str | None = None, language: str = "en"
) -> tuple[Puzzle, Any]:
    """A fresh puzzle and a solution in the form of an answer. Without `kind`, of any kind.

    >>> puzzle, solution = generate("words", "medium", Random(1), "letters", "nl")
    >>> puzzle.miss(solution)
    0
    """
    kinds = KINDS_BY_GAME[_one_of(KINDS_BY_GAME, game, "game")]
    kind = rng.choice(list(kinds)) if kind is None else _one_of(kinds, kind, "kind")
    _one_of(LEVELS, level, "level")
    if game == "sums":
        return generate_sums(level, rng)
    return GENERATORS[kind](VOCABULARY[_one_of(LANGUAGES, language, "language")], level, rng)


def read_puzzle(game: str, data: object) -> tuple[Puzzle, Any | None]:
    """A host's own puzzle in the wire's form, and its solution if that is cheap to know.

    >>> read_puzzle("sums", {"kind": "sums", "table": [[1, 2], [1, 2]]})
    (SumsPuzzle(table=[[1, 2], [1, 2]]), [[1, 1]])
    """
    puzzle = check_puzzle(game, data)
    return puzzle, puzzle.known_solution()


def check_puzzle(game: str, data: object) -> Puzzle:
    """As `read_puzzle`, without the work of solving it."""
    kinds = KINDS_BY_GAME[_one_of(KINDS_BY_GAME, game, "game")]
    if not isinstance(data, Mapping):
        raise InvalidInput("a puzzle must be a map with a kind")
    struct = kinds[_one_of(kinds, data.get("kind"), "kind")]
    for key in data:
        _one_of(("kind", *struct.__struct_fields__), key, "puzzle's key")
    try:
        given = {key: value for key, value in data.items() if value is not None}
        puzzle = msgspec.convert(given, struct)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InvalidInput(f"not a {data['kind']} puzzle: {error}") from None
    puzzle.check()
    size = len(json.dumps(msgspec.to_builtins(puzzle), separators=(",", ":")))
    if size > MAX_PUZZLE_BYTES:
        raise InvalidInput(f"the puzzle takes {size} bytes, and the limit is {MAX_PUZZLE_BYTES}")
    return puzzle


class Doubts(NamedTuple):
    """Tables, by their numbers from 1."""

    unsolvable: list[int]
    unsure: list[int]  # a short search could not tell


def doubts_about(puzzles: Sequence[Puzzle]) -> Doubts:
    """Which of a host's own tables have no solution, or may have none.

    >>> doubts_about([SumsPuzzle([[1, 2], [1, 2]]), SumsPuzzle([[1, 2], [1, 3]])])
    Doubts(unsolvable=[2], unsure=[])
    """
    doubts = Doubts([], [])
    for number, puzzle in enumerate(puzzles, 1):
        if isinstance(puzzle, SumsPuzzle) and not (solvable := has_solution(puzzle.table)):
            (doubts.unsure if solvable is None else doubts.unsolvable).append(number)
    return doubts


def puzzles_from_words(
    words: Sequence[str], rounds: int, level: str, rng: Random, kind: str | None = None
) -> list[Puzzle]:
    """A puzzle for each round from a teacher's list. Without `kind`, the kinds take turns."""
    return [puzzle for puzzle, _ in islice(deal_from_words(words, level, rng, kind), rounds)]


def deal_from_words(
    words: Sequence[str], level: str, rng: Random, kind: str | None = None
) -> Iterator[tuple[Puzzle, Any]]:
    """Make puzzles from a teacher's list without end, each with a solution."""
    _one_of(LEVELS, level, "level")
    check_listed(words)
    vocabulary = list(dict.fromkeys(map(plain_word, words)))
    usable = [word for word in vocabulary if len(set(word)) > 1]
    if len(usable) < _FEWEST_WORDS:
        raise InvalidInput(Reason.TOO_FEW_WORDS(n=_FEWEST_WORDS, found=len(usable)))
    if kind is None:
        kinds = rng.sample(WORD_KINDS, len(WORD_KINDS))
    else:
        kinds = [_one_of(WORD_KINDS, kind, "kind")]
    for each in cycle(kinds):
        some = rng.sample(usable, _ENOUGH_WORDS) if len(usable) > _ENOUGH_WORDS else vocabulary
        puzzle, solution = GENERATORS[each](some, level, rng)
        puzzle.check()
        yield puzzle, solution


def _one_of(choices: Collection[str], choice: object, what: str) -> str:
    if isinstance(choice, str) and choice in choices:
        return choice
    given = f", not {quoted(choice)}" if isinstance(choice, str) else ""
    raise InvalidInput(f"the {what} must be one of {', '.join(choices)}{given}")
