"""`ketting check`"""

import asyncio
from dataclasses import dataclass
from typing import Annotated

import typer

from ketting.errors import KettingError
from ketting_client.arena.player_check import examine
from ketting_client.arena.report import indented
from ketting_client.cli.groups import with_groups
from ketting_client.cli.options import DAY_MS
from ketting_client.cli.player_options import PLAYER_HELP, START_MS, StartMs, parse_player
from ketting_client.cli.room_options import ClockOptions
from ketting_client.players.player import Budget
from ketting_client.players.spec import Spec

_THINK_MS = 50


@dataclass(frozen=True)
class CheckClock(ClockOptions):
    move_ms: Annotated[
        int, typer.Option(min=1, max=DAY_MS, metavar="MS", help="The limit for each move.")
    ] = 2000


@with_groups
def command(
    *,
    player: Annotated[str, typer.Argument(metavar="PLAYER", help=PLAYER_HELP)],
    clock: CheckClock,
    start_ms: StartMs = START_MS,
) -> None:
    """Try a bot on awkward positions, and say what it does wrong."""
    asyncio.run(_check(parse_player(player), Budget(clock.move_ms, _THINK_MS), start_ms))


async def _check(spec: Spec, budget: Budget, start_ms: int) -> None:
    trials = failures = 0
    async for finding in examine(spec, budget, start_ms):
        trials += 1
        if finding.fault is None:
            print(f"ok    {finding.trial}")
            continue
        failures += 1
        print(f"FAIL  {finding.trial}: it {finding.fault}")
        # The first fault is the one to fix, and often the cause of the others.
        if failures == 1 and finding.output.strip():
            print("\nIt printed:", *indented(finding.output), sep="\n")
        if failures == 1 and finding.given:
            print(f"\nIt was given:\n{finding.given}")
    if failures:
        raise KettingError(f"{spec} failed {failures} of {trials} checks")
    print(f"{spec} passed all {trials} checks")
