"""What `ketting solve` prints, for people and as JSON."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from ketting.sums.table import Rows, after_moves, column_sums

if TYPE_CHECKING:
    from ketting_client.solvers.letters.record import Record
    from ketting_client.solvers.sums.solver import Outcome

_LINE = 80


def sums_data(outcome: "Outcome") -> dict[str, Any]:
    return {
        "solved": outcome.error == 0,
        "moves": outcome.moves,
        "error": outcome.error,
        "impossible": outcome.impossible,
    }


def sums_text(table: Rows, outcome: "Outcome") -> str:
    lowest = f"The lowest error found is {outcome.error:.3f}."
    if outcome.error == 0:
        verdict = "Solved." if outcome.moves else "The table is already solved."
    elif outcome.impossible:
        verdict = f"There is no solution. {lowest}"
    else:
        verdict = f"Stopped before the search was done, so a solution may exist. {lowest}"
    after = after_moves(table, outcome.moves)
    sums = column_sums(after)
    width = max(len(str(cell)) for row in (*after, sums) for cell in row)
    *rows, foot = (" ".join(f"{cell:{width}}" for cell in row) for row in (*after, sums))
    for a, places in outcome.moves:
        rows[a] += f"   row {a}: {places} to the left"
    return "\n".join((verdict, "", *rows, "-" * len(foot), foot))


def record_data(words: Sequence[str], record: "Record") -> dict[str, Any]:
    return {
        "solved": record.run == len(words),
        "run": record.run,
        "words": words[: record.run],
        "values": record.values,
        "largest": record.largest,
        "smallest": record.smallest,
        "blocker": record.blocker,
    }


def record_text(words: Sequence[str], totals: Sequence[int], record: "Record") -> str:
    if record.run == len(words):
        lines = ["Every word has its total."]
    elif record.run:
        last = f"{words[record.run - 1]} = {totals[record.run - 1]}"
        which = "The longest run" if record.blocker else "The longest run found"
        lines = [f"{which} is {record.run} of {len(words)} words, up to {last}."]
    else:
        lines = []
    if record.blocker:
        lines.append(f"{words[record.run]} is blocked: {record.blocker}.")
    elif record.run < len(words):
        lines.append(f"Stopped before the search was done, so {words[record.run]} may still fit.")
    if record.values:
        lines.append(
            f"The smallest values stay within ±{record.largest}:"
            if record.smallest
            else f"These values stay within ±{record.largest}; time ran out looking for smaller:"
        )
        lines += ["", *_columns(f"{at} = {value}" for at, value in record.values.items())]
    return "\n".join(lines)


def _columns(items: Iterable[str]) -> list[str]:
    cells = list(items)
    width = max(map(len, cells)) + 3
    across = max(1, _LINE // width)
    return [
        "".join(cell.ljust(width) for cell in cells[at : at + across]).rstrip()
        for at in range(0, len(cells), across)
    ]
