"""The turns of a replay that were lost rather than played, which the rules count as passes."""

from ketting.replay import ChainReplay, Detail, Step


def mishaps(replay: ChainReplay) -> dict[int, str]:
    """By turn, why it was lost: `crash`, `timeout`, `illegal` or `forfeit`."""
    return {
        step.turn: kind
        for step, detail in told_steps(replay)
        if step.outcome != "resigned" and (kind := mishap(replay, step, detail))
    }


def told_steps(replay: ChainReplay) -> list[tuple[Step, Detail]]:
    steps = (step for step, _ in replay.positions() if step)
    return list(zip(steps, replay.details(), strict=True))


def mishap(replay: ChainReplay, step: Step, detail: Detail) -> str | None:
    if detail.fault or step.outcome in ("timeout", "illegal"):
        return detail.fault or step.outcome
    # A referee no longer asks a seat that has forfeited, and so doesn't time it.
    is_unasked = step.outcome != "placed" and detail.took_ms is None
    return "forfeit" if is_unasked and step.seat in replay.forfeits else None
