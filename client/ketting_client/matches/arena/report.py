"""An arena's results for a person, and its progress while it runs."""

import sys
import textwrap
import time
from collections.abc import Iterator, Sequence

from ketting.text import printable
from ketting_client.matches.tally import Sprt, Standing, Tally

_HEADINGS = (
    *("player", "wins", "win rate (95%)", "Elo (95%)", "places"),
    *("ms/move", "max", "wall", "CPU", "crashes", "timeouts", "illegal"),
)
_SHOWN_LINES = 12
_SHOWN_WINS = 9


class Progress:
    """One line on stderr: redrawn in a terminal, and repeated now and then in a log."""

    def __init__(self, total: int) -> None:
        self._total = total
        self._redraw = sys.stderr.isatty()
        self._began = self._shown = time.monotonic()

    def show(self, tally: Tally) -> None:
        now = time.monotonic()
        if now - self._shown < (0.1 if self._redraw else 10):
            return
        self._shown = now
        wins = ":".join(str(standing.wins) for standing in tally.standings[:_SHOWN_WINS])
        wins += "…" * (len(tally.standings) > _SHOWN_WINS)
        if tally.sprt:
            line = f"{tally.games} games, wins {wins}, {_evidence(tally.sprt)}"
        else:
            left = (now - self._began) / tally.games * (self._total - tally.games)
            line = f"{tally.games}/{self._total} games, wins {wins}, about {left:.0f} s to go"
        if self._redraw:
            show_status(line)
        else:
            print(line, file=sys.stderr, flush=True)


def show_status(line: str) -> None:
    """Replace a terminal's last line. An empty one clears it."""
    if sys.stderr.isatty():
        print(f"\r{line}\x1b[K", end="", file=sys.stderr, flush=True)


def lines(tally: Tally, seed: int) -> Iterator[str]:
    order = list(range(len(tally.standings)))
    if is_round_robin := tally.seats < len(order):
        order.sort(key=lambda player: -(tally.standings[player].elo or 0))
    yield f"{_count(tally.games, 'game')} with seed {seed}"
    yield ""
    yield from aligned([_HEADINGS, *(_row(tally.standings[player]) for player in order)])
    if is_round_robin:
        yield ""
        yield from cross_table_lines(tally, order)
    if tally.sprt:
        yield ""
        yield f"SPRT: {_verdict(tally.sprt, tally.standings[0].player)} ({_evidence(tally.sprt)})"
    for remark in _remarks(tally):
        yield ""
        yield from textwrap.wrap(remark, 100)
    for standing in tally.standings:
        if standing.first_fault:
            yield ""
            yield f"{printable(standing.player)} first went wrong in {standing.first_fault}"
            yield from indented(standing.first_fault_stderr)


def cross_table_lines(tally: Tally, order: Sequence[int]) -> Iterator[str]:
    """A cell says how often the row's player finished ahead of the column's, and behind."""

    def cell(player: int, rival: int) -> str:
        ahead = tally.cross_table.ahead(player, rival)
        return "·" if ahead is None else f"{ahead:g}-{tally.cross_table.ahead(rival, player):g}"

    rows = [["ahead-behind", *map(str, range(1, len(order) + 1))]]
    for number, player in enumerate(order, 1):
        name = printable(tally.standings[player].player)
        rows.append([f"{number} {name}", *(cell(player, rival) for rival in order)])
    return aligned(rows)


def aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """A name on the left, and figures on the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *figures in rows:
        yield "  ".join([name.ljust(widths[0]), *map(str.rjust, figures, widths[1:])])


def indented(output: str) -> list[str]:
    """The last lines that a player printed, safe for a terminal."""
    return [f"    {printable(line.expandtabs())}" for line in output.splitlines()[-_SHOWN_LINES:]]


def _remarks(tally: Tally) -> Iterator[str]:
    if tally.repeated_sets:
        stopped = " The test was stopped for it." * bool(tally.sprt and tally.is_repeating)
        yield (
            f"The players repeated themselves: {_count(tally.distinct_games, 'different game')} "
            f"in {tally.games}. Repeats are no new evidence, so the rates, Elo and any SPRT leave "
            f"out {_count(tally.repeated_sets, 'set')}.{stopped} For more different games, raise "
            "--opening or add --walls."
        )
    own_ms = sum(each.mean_move_ms * each.moves for each in tally.standings)
    wall_ms = sum(each.mean_wall_ms * each.moves for each in tally.standings)
    # Handing a move over takes up to a millisecond on any machine.
    if wall_ms > 1.25 * own_ms + 1000 + sum(each.moves for each in tally.standings):
        yield (
            f"The machine was busy or stood still for {1 - own_ms / wall_ms:.0%} of the players' "
            "time. Nobody was charged for that, but a player that watches the clock thought less."
        )


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _row(standing: Standing) -> tuple[str, ...]:
    rate = elo = "-"
    if standing.win_rate is not None and standing.win_rate_interval:
        rate = "{:.0%} ({:.0%} to {:.0%})".format(standing.win_rate, *standing.win_rate_interval)
        low, high = standing.elo_interval
        elo = f"{_lead(standing.elo)} ({_lead(low, '-inf')} to {_lead(high, '+inf')})"
    return (
        *(printable(standing.player), str(standing.wins), rate, elo),
        "/".join(map(str, standing.places)),
        *(f"{standing.mean_move_ms:.1f}", f"{standing.max_move_ms:.0f}"),
        *(f"{standing.mean_wall_ms:.1f}", f"{standing.mean_cpu_ms:.1f}"),
        *map(str, (standing.crashes, standing.timeouts, standing.illegal)),
    )


def _lead(elo: float | None, endless: str = "") -> str:
    return endless if elo is None else f"{round(elo):+d}"


def _verdict(sprt: Sprt, player: str) -> str:
    return {
        "H1": f"passed, {printable(player)} leads by more than {sprt.elo0:g} Elo",
        "H0": f"failed, {printable(player)} leads by less than {sprt.elo1:g} Elo, if at all",
        None: "no answer yet",
    }[sprt.accepted]


def _evidence(sprt: Sprt) -> str:
    return f"LLR {sprt.llr:+.2f} of ±{sprt.bound:.2f}"
