"""The options that name a host's own puzzles. Reading one says what the file holds."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from ketting import puzzles
from ketting.sums import files
from ketting.words.files import read_words
from ketting_client.cli.options import valued
from ketting_client.terminal.console import show
from ketting_client.terminal.named_files import read_file
from ketting_client.terminal.wording import counted, listing


@dataclass(frozen=True)
class PuzzleFiles:
    table: Annotated[list[Path] | None, valued("FILE", "Your own sum puzzle; repeat for more.")] = (
        None
    )
    tables: Annotated[
        Path | None, valued("FILE", "Your own sum puzzles, with empty rows between.")
    ] = None
    words: Annotated[Path | None, valued("FILE", "Your own word list to make puzzles of.")] = None

    def read_tables(self) -> list[puzzles.SumsPuzzle]:
        return _all_in(self.tables) if self.tables else [*map(_one_in, self.table or ())]

    def read_words(self) -> list[str]:
        if self.words is None:
            return []
        words = list(read_file(self.words, read_words))
        # A heading that was taken for a word shows up here.
        show(f"{self.words}: {len(words)} words, from {words[0]} to {words[-1]}.")
        return words


def _one_in(path: Path) -> puzzles.SumsPuzzle:
    puzzle = read_file(path, _checked_table)
    show(f"{path}: {len(puzzle.table)} rows of {len(puzzle.table[0])} numbers.")
    _show_doubts([puzzle], path)
    return puzzle


def _all_in(path: Path) -> list[puzzles.SumsPuzzle]:
    tables = read_file(path, lambda data: files.read_tables(data, puzzles.MAX_ROUNDS))
    sizes = listing(f"{len(table)}×{len(table[0])}" for table in tables)
    show(f"{path}: {counted(len(tables), 'table')}, of {sizes} numbers.")
    _show_doubts(found := [*map(puzzles.SumsPuzzle, tables)], path)
    return found


def _show_doubts(found: list[puzzles.SumsPuzzle], path: Path) -> None:
    doubts = puzzles.doubts_about(found)
    for numbers, verdict in (doubts.unsolvable, "has no"), (doubts.unsure, "may have no"):
        show(*(f"{path}: table {number} {verdict} solution." for number in numbers))


def _checked_table(content: bytes) -> puzzles.SumsPuzzle:
    puzzle = puzzles.SumsPuzzle(files.read_table(content))
    puzzle.check()
    return puzzle
