"""For each game of chain reaction that a player lost, where and how that happened."""

from collections.abc import Sequence
from typing import NamedTuple

from ketting.chain import Cell
from ketting.chain.review import ReviewedTurn
from ketting.levels import playable_levels
from ketting.replay import ChainReplay, Detail, Step
from ketting.text import printable
from ketting_client.matches.conduct import NotedFault
from ketting_client.matches.played import PlayedGame
from ketting_client.terminal.analysis import move_text, percent
from ketting_client.terminal.mishaps import mishap, told_steps
from ketting_client.terminal.wording import counted

_MISHAPS = {"crash": "crashed", "timeout": "ran out of time", "illegal": "played an illegal move"}


class Loss(NamedTuple):
    """The deciding moment of a lost game. `deed` follows the player's name."""

    turn: int
    deed: str
    #: The player's own fault, if it was one: `crash`, `timeout`, `illegal` or `pass`.
    fault: str | None = None
    #: The chance that the turn gave away, where the engine runs.
    cost: float = 0
    played: Cell | None = None
    better: Cell | None = None

    def line(self, title: str, name: str) -> str:
        return f"{title}{f', turn {self.turn}' * bool(self.turn)}: {printable(name)} {self.deed}"


def losses_in(game: PlayedGame) -> dict[int, Loss]:
    """Explain the loss of each seat that lost. No other game sways the answer."""
    replay = game.replay
    if not isinstance(replay, ChainReplay):
        return {}
    steps, found = told_steps(replay), {}
    for seat in (seat for seat, place in enumerate(game.places, 1) if place != 1):
        own = [(step, detail) for step, detail in steps if step.seat == seat]
        explain = _forfeit if seat in replay.forfeits else _defeat
        found[seat] = explain(replay, own, game.conduct[seat - 1].faults)
    return found


def _forfeit(
    replay: ChainReplay, own: Sequence[tuple[Step, Detail]], faults: Sequence[NotedFault]
) -> Loss:
    asked = [each for each in own if each[1].took_ms is not None]
    step, detail = asked[-1] if asked else (None, Detail())
    if step is None or step.outcome == "placed":  # so it failed to start
        kind, turn = "crash", 0
    else:
        kind, turn = mishap(replay, step, detail) or "pass", step.turn
    cause = faults[-1].cause if faults else turn and _MISHAPS.get(kind, "passed")
    return Loss(
        faults[-1].when.number if faults else turn,
        f"forfeited after it {cause}" if cause else "forfeited",
        kind,
        played=(step.x, step.y) if step and kind == "illegal" else None,
    )


def _defeat(
    replay: ChainReplay, own: Sequence[tuple[Step, Detail]], faults: Sequence[NotedFault]
) -> Loss:
    if not own:
        return Loss(0, "was out before its first turn")
    if (last := own[-1][0]).outcome == "resigned":
        return Loss(last.turn, "was put out of the game")
    review = _deciding_turn(replay, last.seat)
    step, detail = next(each for each in own if each[0].turn == (review or last).turn)
    kind, played = mishap(replay, step, detail), (step.x, step.y)
    is_drawn = bool(replay.took_ms) and detail.took_ms is None and not kind
    if kind:
        noted = (each.cause for each in faults if each.when.number == step.turn)
        deed = f"{next(noted, _MISHAPS[kind])}, and so lost the turn"
    elif is_drawn:
        deed = f"was dealt the opening move {move_text(played)}"
    else:
        deed = "passed" if step.outcome == "pass" else f"played {move_text(played)}"
    better = review.best if review and review.mark and not is_drawn else None
    if review:
        deed += f" with a chance of {percent(review.chances[step.seat - 1])}"
    else:
        deed += " (its last turn)"
    deed += f"; {move_text(better)} was better" if better else ""
    if others := sum(bool(mishap(replay, *each)) for each in own) - bool(kind):
        deed += f"; faults cost it {counted(others, 'other turn')}"
    return Loss(step.turn, deed, kind, review.loss if review and better else 0, played, better)


def _deciding_turn(replay: ChainReplay, seat: int) -> ReviewedTurn | None:
    if "max" not in playable_levels():
        return None
    from ketting_client.ai.analysis.losing_turn import LosingTurns

    return LosingTurns().find(list(replay.turns()), seat)
