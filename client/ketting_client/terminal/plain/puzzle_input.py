"""For each kind of puzzle: the question, and the answer that a person builds up line by line."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, Generic, TypeVar

from ketting.errors import InvalidInput
from ketting.puzzles import (
    LettersPuzzle,
    Puzzle,
    SortedPuzzle,
    SortPuzzle,
    SumsPuzzle,
    ValuesPuzzle,
)
from ketting.sums import table as tables
from ketting.text import quoted
from ketting_client.terminal.console import columns

P = TypeVar("P", bound=Puzzle)

_INTEGER = r"[-+]?\d{1,16}"
_ASSIGNMENT = re.compile(rf"[\s,;]*([^\W\d_])\s*(?:[=:]?\s*({_INTEGER})|=\s*\??)")
_LETTERS_A_LINE = 10
_TRUTHS = {"y": True, "yes": True, "true": True, "n": False, "no": False, "false": False}


class PuzzleInput(ABC, Generic[P]):
    def __init__(self, puzzle: P, best: Any = None) -> None:
        self.puzzle = puzzle

    @abstractmethod
    def question(self) -> list[str]:
        """Say what is asked, and how to answer."""

    def working(self) -> list[str]:
        """Show where the person has got to, for the puzzles that are solved step by step."""
        return []

    @abstractmethod
    def enter(self, line: str) -> Any | None:
        """Take a line, and return the answer that it amounts to, if there is one yet."""

    @abstractmethod
    def spelled(self, answer: Any) -> str:
        """Write an answer as a person would type it."""

    def claims(self, line: str) -> bool:
        return False


class SumsInput(PuzzleInput[SumsPuzzle]):
    def __init__(self, puzzle: SumsPuzzle, best: Any = None) -> None:
        super().__init__(puzzle)
        self._moves: list[list[int]] = best or []

    def question(self) -> list[str]:
        return [
            "Rotate the rows until all columns have the same sum.",
            "Type a row and the places to rotate it left, such as `1 2`, or `reset`.",
        ]

    def working(self) -> list[str]:
        table = tables.after_moves(self.puzzle.table, self._moves)
        sums = tables.column_sums(table)
        rows = [(f"row {number}:", *row) for number, row in enumerate(table)]
        lines = columns([*rows, ("sums:", *sums)], right=range(len(sums) + 1))
        return [*lines, f"Aim: {sum(sums) / len(sums):.12g}. Error: {tables.error(table):.2f}."]

    def enter(self, line: str) -> list[list[int]] | None:
        if line.lower() == "reset":
            self._moves = []
            return None
        numbers = _integers(line, "type a row and the places to rotate it left, such as 1 2")
        moves = [numbers[at : at + 2] for at in range(0, len(numbers), 2)]
        self._moves = self.puzzle.canonical([*self._moves, *moves])
        return self._moves

    def spelled(self, answer: list[list[int]]) -> str:
        return ", ".join(f"{row} {places}" for row, places in answer) or "no move at all"


class ValuesInput(PuzzleInput[ValuesPuzzle]):
    def question(self) -> list[str]:
        return [
            *_given(self.puzzle),
            "What is each word worth? Type the numbers on one line, in that order.",
        ]

    def enter(self, line: str) -> list[int]:
        advice = f"type {len(self.puzzle.words)} numbers, one for each word"
        if len(numbers := _integers(line, advice)) != len(self.puzzle.words):
            raise InvalidInput(advice)
        return numbers

    def spelled(self, answer: list[int]) -> str:
        return ", ".join(map("{} {}".format, self.puzzle.words, answer))


class SortedInput(PuzzleInput[SortedPuzzle]):
    def question(self) -> list[str]:
        direction = "fall" if self.puzzle.descending else "rise"
        ties = "Equal values don't count" if self.puzzle.strict else "Equal values are fine"
        return [*_given(self.puzzle), f"Do the words' values {direction}? {ties}. Type yes or no."]

    def enter(self, line: str) -> bool:
        if (answer := _TRUTHS.get(line.lower())) is None:
            raise InvalidInput("type yes or no")
        return answer

    def spelled(self, answer: bool) -> str:
        return "yes" if answer else "no"


class SortInput(PuzzleInput[SortPuzzle]):
    def question(self) -> list[str]:
        first, ties = ("highest", "Z to A") if self.puzzle.descending else ("lowest", "A to Z")
        return [
            *_given(self.puzzle),
            f"Type the words on one line, the {first} value first and equal ones from {ties}.",
        ]

    def enter(self, line: str) -> list[str]:
        return self.puzzle.canonical(_words(line.upper()))

    def spelled(self, answer: list[str]) -> str:
        return " ".join(answer)

    def claims(self, line: str) -> bool:
        words = _words(line.upper())
        return len(words) > 1 and set(words) <= set(self.puzzle.words)


class LettersInput(PuzzleInput[LettersPuzzle]):
    def __init__(self, puzzle: LettersPuzzle, best: Any = None) -> None:
        super().__init__(puzzle)
        self._values: dict[str, int] = dict(zip(puzzle.alphabet, best or (), strict=False))

    def question(self) -> list[str]:
        puzzle, letter = self.puzzle, self.puzzle.alphabet[0]
        return [
            f"Give each letter its own value from {puzzle.low} to {puzzle.high},"
            " so that every word adds up.",
            f"Type one or more such as `{letter}={puzzle.high}`;"
            f" `{letter}=` clears one and `reset` all.",
        ]

    def working(self) -> list[str]:
        puzzle = self.puzzle
        rows = map(self._row, puzzle.words, puzzle.totals)
        values = [self._values.get(letter, "?") for letter in puzzle.alphabet]
        twice = [f"More than one letter is {value}." for value in self._repeated()]
        return [*columns(rows, right={1}), *_letter_lines(puzzle.alphabet, values), *twice]

    def enter(self, line: str) -> list[int] | None:
        merged = {} if line.lower() == "reset" else self._values | dict(self._assignments(line))
        self._values = {letter: value for letter, value in merged.items() if value is not None}
        if len(self._values) < len(self.puzzle.alphabet) or self._repeated():
            return None
        return [self._values[letter] for letter in self.puzzle.alphabet]

    def spelled(self, answer: list[int]) -> str:
        return " ".join(map("{}={}".format, self.puzzle.alphabet, answer))

    def _assignments(self, line: str) -> Iterator[tuple[str, int | None]]:
        puzzle = self.puzzle
        if _ASSIGNMENT.sub("", line).strip(" ,;"):
            raise InvalidInput(f"type a letter and its value, such as {puzzle.alphabet[0]}=3")
        for letter, value in _ASSIGNMENT.findall(line.upper()):
            if letter not in puzzle.alphabet:
                raise InvalidInput(f"there is no {letter} in this puzzle")
            if value and not puzzle.low <= int(value) <= puzzle.high:
                raise InvalidInput(f"the values go from {puzzle.low} to {puzzle.high}")
            yield letter, int(value) if value else None

    def _row(self, word: str, total: int) -> tuple[str, int, str]:
        so_far = sum(self._values.get(letter, 0) for letter in word)
        unknown = [letter for letter in word if letter not in self._values]
        if len(unknown) == len(word):
            return word, total, ""
        if unknown:
            return word, total, f"now {' + '.join([str(so_far), *unknown])}"
        return word, total, "right" if so_far == total else f"now {so_far}: wrong"

    def _repeated(self) -> list[int]:
        return [value for value, count in Counter(self._values.values()).items() if count > 1]


_INPUTS: dict[type[Puzzle], type[PuzzleInput[Any]]] = {
    SumsPuzzle: SumsInput,
    ValuesPuzzle: ValuesInput,
    SortedPuzzle: SortedInput,
    SortPuzzle: SortInput,
    LettersPuzzle: LettersInput,
}


def input_for(puzzle: Puzzle, best: Any = None) -> PuzzleInput[Any]:
    """Make an empty input, or one that goes on from the best answer so far."""
    return _INPUTS[type(puzzle)](puzzle, best)


def _given(puzzle: ValuesPuzzle | SortedPuzzle | SortPuzzle) -> list[str]:
    return [
        "A word is worth the sum of its letters.",
        *_letter_lines(puzzle.alphabet, puzzle.values),
        f"Words: {' '.join(puzzle.words)}",
    ]


def _letter_lines(alphabet: str, values: Sequence[object]) -> list[str]:
    pairs = list(map("{}={}".format, alphabet, values))
    starts = range(0, len(pairs), _LETTERS_A_LINE)
    return ["  ".join(pairs[start : start + _LETTERS_A_LINE]) for start in starts]


def _words(line: str) -> list[str]:
    return re.findall(r"[^\s,;]+", line)


def _integers(line: str, advice: str) -> list[int]:
    for word in (words := _words(line)):
        if not re.fullmatch(_INTEGER, word):
            raise InvalidInput(f"{quoted(word)} is no number: {advice}")
    return [int(word) for word in words]
