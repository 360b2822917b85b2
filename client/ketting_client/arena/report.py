"""An arena's results for a person, and its progress while it runs."""

import sys
import time
from collections.abc import Iterator

from ketting.text import printable
from ketting_client.arena.tally import Sprt, Standing, Tally

_HEADINGS = (
    *("player", "wins", "win rate (95%)", "Elo (95%)", "places"),
    *("ms/move", "max", "crashes", "timeouts", "illegal"),
)
_SHOWN_LINES = 12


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
        wins = ":".join(str(standing.wins) for standing in tally.standings)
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
    yield f"{tally.games} game{'s' * (tally.games != 1)} with seed {seed}"
    yield ""
    rows = [_HEADINGS, *map(_row, tally.standings)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *figures in rows:
        yield "  ".join([name.ljust(widths[0]), *map(str.rjust, figures, widths[1:])])
    if tally.sprt:
        yield ""
        yield f"SPRT: {_verdict(tally.sprt, tally.standings[0].player)} ({_evidence(tally.sprt)})"
    for standing in tally.standings:
        if standing.first_fault:
            yield ""
            yield f"{printable(standing.player)} first went wrong in {standing.first_fault}"
            yield from indented(standing.first_fault_stderr)


def indented(output: str) -> list[str]:
    """The last lines that a player printed, safe for a terminal."""
    return [f"    {printable(line.expandtabs())}" for line in output.splitlines()[-_SHOWN_LINES:]]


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
