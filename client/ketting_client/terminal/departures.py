"""Who left a game other than by being beaten, in words."""

from itertools import pairwise

from ketting.replay import ChainReplay
from ketting_client.terminal.wording import listing

_CAUSES = {None: "resigned", "timeouts": "ran out of time", "removed": "got removed"}
_CRASHED = "stopped giving moves"


def departures(replay: ChainReplay) -> list[str]:
    """Give a sentence for each way in which players left."""
    ways: dict[str, list[str]] = {}
    for seat, way in _ways_out(replay).items():
        ways.setdefault(way, []).append(replay.players[seat - 1].name)
    return [f"{listing(names)} {way}." for way, names in ways.items()]


def _ways_out(replay: ChainReplay) -> dict[int, str]:
    found: dict[int, str] = {}
    faults: dict[int, str | None] = {}  # of each seat's latest turn
    steps = zip(pairwise(replay.positions()), replay.details(), strict=True)
    for ((_, before), (step, _)), detail in steps:
        assert step
        if step.outcome == "resigned":
            has_crashed = detail.cause == "timeouts" and faults.get(step.seat) == "crash"
            found[step.seat] = _CRASHED if has_crashed else _CAUSES.get(detail.cause, "left")
        elif step.outcome == "timeout" and before.opening:  # which leaves it without a cell
            found[step.seat] = _CAUSES["timeouts"]
        faults[step.seat] = detail.fault
    return found | dict.fromkeys(replay.forfeits, "forfeited")
