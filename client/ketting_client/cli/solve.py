"""`ketting solve`: the solvers, on a puzzle of your own and without a server."""

import json
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from typing import Annotated, TypeVar

import typer

from ketting.errors import InvalidInput, located
from ketting.spreadsheet import MAX_FILE_BYTES, whole_number
from ketting.sums.files import read_table
from ketting.text import quoted
from ketting.words.files import plain_word, read_clues
from ketting.words.numbers import NUMBER_NAME_LANGUAGES, names_to_twenty
from ketting.words.puzzle import MAX_NUMBER, check_clues
from ketting_client.cli.duration_option import millis
from ketting_client.cli.options import AsJson, number
from ketting_client.solvers import reports
from ketting_client.solvers.deadline import Deadline

command = typer.Typer(help="Solve a sum puzzle, or find letter values.")

_Read = TypeVar("_Read")
_ThinkMs = Annotated[int, millis("Stop after this long, with the best found.", min=0)]
_THINK_MS = 10_000
_QUIET_SECONDS = 2


@command.command()
def sums(
    file: Annotated[str, typer.Argument(help="A table as CSV or JSON; - for standard input.")],
    think_ms: _ThinkMs = _THINK_MS,
    as_json: AsJson = False,
) -> None:
    """Rotate a table's rows until all columns have the same sum."""
    table = _read(file, read_table)
    from ketting_client.solvers.sums.solver import solve_table

    errors: list[float] = []
    with _thinking(think_ms, lambda: f"the lowest error so far is {errors[-1]:.3f}") as deadline:
        outcome = solve_table(table, deadline, Random(0), errors.append)
    print(json.dumps(reports.sums_data(outcome)) if as_json else reports.sums_text(table, outcome))


@command.command()
def words(
    clues: Annotated[
        list[str],
        typer.Argument(
            metavar="LANGUAGE | FILE | WORD=TOTAL...",
            help=f"The number names in a language ({', '.join(NUMBER_NAME_LANGUAGES)}), "
            "or your own words and totals.",
        ),
    ],
    low: Annotated[int | None, number("The lowest value allowed.", min=-MAX_NUMBER)] = None,
    high: Annotated[
        int | None, number("The highest value allowed.", min=None, max=MAX_NUMBER)
    ] = None,
    think_ms: _ThinkMs = _THINK_MS,
    as_json: AsJson = False,
) -> None:
    """Find distinct letter values that give words their totals.

    Shows the longest run of words that can be right at once, the smallest values for it, and
    what blocks the next word.
    """
    span = (-MAX_NUMBER if low is None else low, MAX_NUMBER if high is None else high)
    if span[0] > span[1]:
        raise typer.BadParameter(f"the range from {span[0]} to {span[1]} is empty")
    listed, totals = _clues(clues)
    check_clues(listed, totals)
    from ketting_client.solvers.letters.longest_run import find_longest_run

    with _thinking(think_ms, lambda: "still searching") as deadline:
        bounded = low is not None or high is not None
        longest = find_longest_run(listed, totals, span if bounded else None, deadline, Random(0))
    if as_json:
        print(json.dumps(reports.run_data(listed, longest)))
    else:
        print(reports.run_text(listed, totals, longest))


def _clues(arguments: list[str]) -> tuple[list[str], list[int]]:
    first = arguments[0]
    if len(arguments) == 1 and first.lower() in NUMBER_NAME_LANGUAGES:
        names = names_to_twenty(first.lower())
        return names, list(range(len(names)))
    if len(arguments) == 1 and "=" not in first and (first == "-" or Path(first).exists()):
        return _read(first, read_clues)
    typed = [clue.partition("=") for clue in ",".join(arguments).split(",") if clue.strip()]
    for word, equals, _ in typed:
        if not equals:
            languages = ", ".join(NUMBER_NAME_LANGUAGES)
            raise typer.BadParameter(
                f"{quoted(word)} is not a language ({languages}), a file or WORD=TOTAL"
            )
    listed = [plain_word(word) for word, _, _ in typed]
    return listed, [_total(word, total) for word, _, total in typed]


def _total(word: str, total: str) -> int:
    with located(word=quoted(word)):
        return whole_number(total.strip())


def _read(file: str, reader: Callable[[bytes], _Read]) -> _Read:
    with sys.stdin.buffer if file == "-" else Path(file).open("rb") as stream:
        data = stream.read(MAX_FILE_BYTES + 1)
    try:
        return reader(data)
    except InvalidInput as error:
        raise InvalidInput(f"{'standard input' if file == '-' else file}: {error}") from None


@contextmanager
def _thinking(think_ms: int, news: Callable[[], str]) -> Iterator[Deadline]:
    """Yield a deadline that shows progress, ever less often, and that Ctrl-C brings forward."""
    due = float(_QUIET_SECONDS)

    def show(elapsed: float) -> None:
        nonlocal due
        if elapsed >= due:
            due = elapsed + max(_QUIET_SECONDS, elapsed / 5)
            print(f"{elapsed:.0f} of {think_ms / 1000:g} s: {news()}", file=sys.stderr)

    deadline = Deadline(think_ms / 1000, watcher=show)
    before = signal.signal(signal.SIGINT, lambda *_: deadline.cut_short())
    try:
        yield deadline
    finally:
        signal.signal(signal.SIGINT, before)
