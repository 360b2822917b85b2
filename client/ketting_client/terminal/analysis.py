"""An analysis and a review, in words and as a graph."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean

from ketting.chain import PASS, Cell, Game
from ketting.chain.review import ReviewedTurn, accuracy, deciding_mistake, final_chances
from ketting.replay import ChainReplay
from ketting_client.ai import Analysis
from ketting_client.terminal.console import columns
from ketting_client.terminal.departures import departures
from ketting_client.terminal.mishaps import mishaps
from ketting_client.terminal.wording import verdict

_SIGNS = {"inaccuracy": ".", "mistake": "?", "blunder": "!"}
_PLURALS = {"inaccuracy": "inaccuracies", "mistake": "mistakes", "blunder": "blunders"}
_BLOCKS = " ▁▂▃▄▅▆▇█"
_DUEL_ROWS, _CROWD_ROWS = 8, 3
_MARGIN = 5
_TICK_EVERY = 10
_TURNING_POINTS = 12


def percent(chance: float) -> str:
    """Write a chance as a percentage, which rounding never makes look certain."""
    if 0 < chance < 0.01 or 0.99 < chance < 1:
        return "<1%" if chance < 0.5 else ">99%"
    return f"{chance:.0%}"


def move_text(cell: Cell) -> str:
    return "pass" if cell == PASS else f"{cell[0]} {cell[1]}"


def chances_text(chances: Sequence[float], seats: Sequence[int]) -> str:
    return f"Chances: {', '.join(f'seat {seat} {percent(chances[seat - 1])}' for seat in seats)}."


def accuracy_text(turns: list[ReviewedTurn], names: list[str]) -> str:
    shares = zip(names, accuracy(turns, len(names)), strict=True)
    return f"Accuracy: {', '.join(f'{name} {share:.0%}' for name, share in shares if share)}."


def strip(turns: list[ReviewedTurn], total: int, seat: int, at: int, width: int) -> list[str]:
    """Draw a low graph of the turns so far, out of `total`, with a caret under turn `at`."""
    groups, step = _in_columns(turns, total, width - _MARGIN - 1)
    chances = [fmean(turn.chances[seat - 1] for turn in group) for group in groups]
    signs, caret = "".join(map(_sign, groups)), (at - 1) // step
    return [
        *_bars(chances, _CROWD_ROWS),
        f"{'':{_MARGIN}}{signs[:caret]:{caret}}^{signs[caret + 1 :]}",
    ]


def describe_position(game: Game, analysis: Analysis) -> Iterator[str]:
    yield f"Seat {game.next} is to move." if game.next else "The game is over."
    yield chances_text(analysis.chances, game.alive)
    if analysis.proven and game.next:
        yield f"Seat {analysis.proven} can force a win."
    rows = [
        (move_text(move.line[0]), percent(move.chance), ", ".join(map(move_text, move.line[1:])))
        for move in analysis.moves
    ]
    if rows:
        yield from ["", *columns([("move", "chance", "and then"), *rows], right={1})]


def describe_review(replay: ChainReplay, turns: list[ReviewedTurn], width: int) -> Iterator[str]:
    names = [player.name for player in replay.players]
    yield " ".join([verdict(replay.players, replay.result), *departures(replay)])
    if turns:
        yield from _graphs(replay, turns, width - _MARGIN - 1)
        yield from [
            "",
            *_turning_points(names, turns, mishaps(replay)),
            "",
            *_accuracies(names, turns),
        ]


def where_lost(replay: ChainReplay, turns: list[ReviewedTurn], seat: int) -> ReviewedTurn | None:
    """Find the deciding mistake, if this is the seat of a player who lost."""
    has_lost = seat and replay.result.places and replay.result.places[seat - 1] > 1
    return deciding_mistake(turns, seat) if has_lost else None


def comment(turn: ReviewedTurn, names: Sequence[str]) -> str:
    missed = f" {names[turn.seat - 1]} had a forced win." * (turn.proven == turn.seat)
    return f"{str(turn.mark).title()}: {_fall(turn)}. Better was {move_text(turn.best)}.{missed}"


def _fall(turn: ReviewedTurn) -> str:
    before = turn.chances[turn.seat - 1]
    return f"{percent(before)} to {percent(max(before - turn.loss, 0))}"


def _graphs(replay: ChainReplay, turns: list[ReviewedTurn], width: int) -> Iterator[str]:
    """Draw each player's chances. With two seats, one graph tells both."""
    seats = len(replay.players)
    groups, _ = _in_columns(turns, len(turns), width)
    last = final_chances(replay.result, seats)
    for index, player in enumerate(replay.players[: 1 if seats == 2 else seats]):
        chances = [fmean(turn.chances[index] for turn in group) for group in groups]
        yield from ["", f"The chance of {player.name}"]
        yield from _bars([*chances, last[index]], _DUEL_ROWS if seats == 2 else _CROWD_ROWS)
        own = [[turn for turn in group if seats == 2 or turn.seat == index + 1] for group in groups]
        yield (" " * _MARGIN + "".join(map(_sign, own))).rstrip()
    ticks = (f"{group[0].turn:<{_TICK_EVERY}}" for group in groups[::_TICK_EVERY])
    yield f"{'turn':<{_MARGIN}}{''.join(ticks)}".rstrip()
    yield " " * _MARGIN + "   ".join(f"{sign} {mark}" for mark, sign in _SIGNS.items())


def _in_columns(
    turns: list[ReviewedTurn], total: int, width: int
) -> tuple[list[list[ReviewedTurn]], int]:
    """Group the turns into columns, and say how many a full one has."""
    step = max(-(-total // max(width - 1, _TICK_EVERY)), 1)
    return [turns[start : start + step] for start in range(0, len(turns), step)], step


def _bars(chances: list[float], rows: int) -> Iterator[str]:
    steps = len(_BLOCKS) - 1
    heights = [round(chance * rows * steps) for chance in chances]
    for row in reversed(range(rows)):
        label = {rows - 1: "100%", 0: "0%"}.get(row, "")
        bars = "".join(_BLOCKS[min(max(height - row * steps, 0), steps)] for height in heights)
        yield f"{label:>{_MARGIN - 1}}│{bars}".rstrip()


def _sign(turns: list[ReviewedTurn]) -> str:
    worst = max(turns, key=lambda turn: turn.loss, default=None)
    return _SIGNS[worst.mark] if worst and worst.mark else " "


def _turning_points(names: list[str], turns: list[ReviewedTurn], lost: dict[int, str]) -> list[str]:
    marked = sorted((turn for turn in turns if turn.mark), key=lambda turn: -turn.loss)
    if not marked:
        return ["No turn gave much away."]
    rows = [
        (
            *(turn.turn, names[turn.seat - 1], _played(turn, lost), turn.mark, _fall(turn)),
            move_text(turn.best) + ", a forced win" * (turn.proven == turn.seat),
        )
        for turn in sorted(marked[:_TURNING_POINTS], key=lambda turn: turn.turn)
    ]
    title = "Turning points"
    if len(marked) > len(rows):
        title += f": the {len(rows)} largest of {len(marked)}"
    return [title, *columns([("turn", "player", "played", "", "chance", "better"), *rows], {0})]


def _played(turn: ReviewedTurn, lost: dict[int, str]) -> str:
    kind, move = lost.get(turn.turn), move_text(turn.played)
    return f"{move}, illegal" if kind == "illegal" else kind or move


def _accuracies(names: list[str], turns: list[ReviewedTurn]) -> list[str]:
    marks = Counter((turn.seat, turn.mark) for turn in turns)
    rows = [
        (name, "" if share is None else f"{share:.0%}", *(marks[seat, mark] for mark in _PLURALS))
        for seat, (name, share) in enumerate(
            zip(names, accuracy(turns, len(names)), strict=True), 1
        )
    ]
    return columns([("player", "accuracy", *_PLURALS.values()), *rows], right={1, 2, 3, 4})
