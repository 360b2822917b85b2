"""An arena's results, for a person."""

import textwrap
from collections.abc import Iterator, Sequence

from ketting.text import printable
from ketting_client.matches.arena.evidence import ArenaRow, Evidence, Sprt
from ketting_client.matches.tally import Tally
from ketting_client.terminal.console import columns, indented
from ketting_client.terminal.wording import counted

_HEADINGS = (
    *("player", "wins", "win rate (95%)", "Elo (95%)", "places"),
    *("ms/move", "max", "wall", "CPU", "crashes", "timeouts", "illegal"),
)
_SHOWN_WINS = 9


def progress(evidence: Evidence) -> str:
    """Return the text beside the progress bar."""
    players = evidence.tally.players
    wins = ":".join(str(each.wins) for each in players[:_SHOWN_WINS])
    wins += "…" * (len(players) > _SHOWN_WINS)
    return f"games, wins {wins}" + (f", {_llr(evidence.sprt)}" if evidence.sprt else "")


def lines(evidence: Evidence, seed: int) -> Iterator[str]:
    rows, sprt = evidence.rows(), evidence.sprt
    order = list(range(len(rows)))
    if is_round_robin := evidence.seats < len(order):
        order.sort(key=lambda player: -(rows[player].elo or 0))
    yield f"{counted(evidence.tally.games, 'game')} with seed {seed}"
    yield ""
    yield from _aligned([_HEADINGS, *(_cells(rows[player]) for player in order)])
    if is_round_robin:
        yield ""
        yield from _cross_table(evidence.tally, order)
    if sprt:
        yield ""
        yield f"SPRT: {_verdict(sprt, rows[0].player)} ({_llr(sprt)})"
    for remark in _remarks(evidence):
        yield ""
        yield from textwrap.wrap(remark, 100)
    for row in rows:
        if row.first_fault:
            yield ""
            yield f"{printable(row.player)} first went wrong in {row.first_fault}"
            yield from indented(row.first_fault_stderr)


def _cross_table(tally: Tally, order: Sequence[int]) -> list[str]:
    """Show how often the row's player finished ahead of the column's, and behind."""

    def cell(player: int, rival: int) -> str:
        ahead = tally.ahead(player, rival)
        return "·" if ahead is None else f"{ahead:g}-{tally.ahead(rival, player):g}"

    rows = [["ahead-behind", *map(str, range(1, len(order) + 1))]]
    for number, player in enumerate(order, 1):
        name = tally.players[player].name
        rows.append([f"{number} {name}", *(cell(player, rival) for rival in order)])
    return _aligned(rows)


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    return columns(rows, right=range(1, len(rows[0])))


def _remarks(evidence: Evidence) -> Iterator[str]:
    tally = evidence.tally
    if evidence.repeated_sets:
        stopped = " The test was stopped for it." * bool(evidence.sprt and evidence.is_repeating)
        yield (
            f"The players repeated themselves: {counted(tally.distinct_games, 'different game')} "
            f"in {tally.games}. Repeats are no new evidence, so the rates, Elo and any SPRT leave "
            f"out {counted(evidence.repeated_sets, 'set')}.{stopped} For more different games, "
            "raise --opening or add --walls."
        )
    own_ms = sum(each.conduct.total_ms for each in tally.players)
    wall_ms = sum(each.conduct.wall_ms for each in tally.players)
    # Handing a move over takes up to a millisecond on any machine.
    if wall_ms > 1.25 * own_ms + 1000 + sum(each.conduct.turns for each in tally.players):
        yield (
            f"The machine was busy or stood still for {1 - own_ms / wall_ms:.0%} of the players' "
            "time. Nobody was charged for that, but a player that watches the clock thought less."
        )


def _cells(row: ArenaRow) -> tuple[str, ...]:
    rate = elo = "-"
    if row.win_rate is not None and row.win_rate_interval:
        rate = "{:.0%} ({:.0%} to {:.0%})".format(row.win_rate, *row.win_rate_interval)
        low, high = row.elo_interval
        elo = f"{_lead(row.elo)} ({_lead(low, '-inf')} to {_lead(high, '+inf')})"
    return (
        *(printable(row.player), str(row.wins), rate, elo),
        "/".join(map(str, row.places)),
        *(f"{row.mean_move_ms:.1f}", f"{row.max_move_ms:.0f}"),
        *(f"{row.mean_wall_ms:.1f}", f"{row.mean_cpu_ms:.1f}"),
        *map(str, (row.crashes, row.timeouts, row.illegal)),
    )


def _lead(elo: float | None, endless: str = "") -> str:
    return endless if elo is None else f"{round(elo):+d}"


def _verdict(sprt: Sprt, player: str) -> str:
    return {
        "H1": f"passed, {printable(player)} leads by more than {sprt.elo0:g} Elo",
        "H0": f"failed, {printable(player)} leads by less than {sprt.elo1:g} Elo, if at all",
        None: "no answer yet",
    }[sprt.accepted]


def _llr(sprt: Sprt) -> str:
    return f"LLR {sprt.llr:+.2f} of ±{sprt.bound:.2f}"
