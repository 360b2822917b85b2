"""What `ketting solve` prints, for people and as JSON."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from ketting.sums.table import Rows, after_moves, column_sums

if TYPE_CHECKING:
    from ketting_client.solvers.letters.longest_run import LongestRun
    from ketting_client.solvers.sums.solver import BestMoves

_LINE = 80


def sums_data(outcome: "BestMoves") -> dict[str, Any]:
    return {
        "solved": outcome.error == 0,
        "moves": outcome.moves,
        "error": outcome.error,
        "impossible": outcome.impossible,
    }


def sums_text(table: Rows, outcome: "BestMoves") -> str:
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


def run_data(words: Sequence[str], longest: "LongestRun") -> dict[str, Any]:
    return {
        "solved": longest.length == len(words),
        "run": longest.length,
        "words": words[: longest.length],
        "values": longest.values,
        "largest": longest.largest,
        "smallest": longest.smallest,
        "blocker": longest.blocker,
    }


def run_text(words: Sequence[str], totals: Sequence[int], longest: "LongestRun") -> str:
    if longest.length == len(words):
        lines = ["Every word has its total."]
    elif longest.length:
        last = f"{words[longest.length - 1]} = {totals[longest.length - 1]}"
        which = "The longest run" if longest.blocker else "The longest run found"
        lines = [f"{which} is {longest.length} of {len(words)} words, up to {last}."]
    else:
        lines = []
    if longest.blocker:
        lines.append(f"{words[longest.length]} is blocked: {longest.blocker}.")
    elif longest.length < len(words):
        lines.append(
            f"Stopped before the search was done, so {words[longest.length]} may still fit."
        )
    if longest.values:
        lines.append(
            f"The smallest values stay within ±{longest.largest}:"
            if longest.smallest
            else f"These values stay within ±{longest.largest}; time ran out looking for smaller:"
        )
        lines += ["", *_columns(f"{at} = {value}" for at, value in longest.values.items())]
    return "\n".join(lines)


def _columns(items: Iterable[str]) -> list[str]:
    cells = list(items)
    width = max(map(len, cells)) + 3
    across = max(1, _LINE // width)
    return [
        "".join(cell.ljust(width) for cell in cells[at : at + across]).rstrip()
        for at in range(0, len(cells), across)
    ]
