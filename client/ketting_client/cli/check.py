"""`ketting check`"""

import asyncio
from typing import Annotated

import typer

from ketting.errors import KettingError
from ketting_client.arena.player_check import examine
from ketting_client.arena.report import indented
from ketting_client.cli.player_options import DAY_MS, PLAYER_HELP, StartMs, parse_player
from ketting_client.players.player import Budget
from ketting_client.players.spec import Spec

_THINK_MS = 50


def command(
    player: Annotated[str, typer.Argument(metavar="PLAYER", help=PLAYER_HELP)],
    move_ms: Annotated[
        int, typer.Option(min=1, max=DAY_MS, metavar="MS", help="The limit for each move.")
    ] = 2000,
    start_ms: StartMs = 20_000,
) -> None:
    """Try a bot on awkward positions, and say what it does wrong."""
    asyncio.run(_check(parse_player(player), Budget(move_ms, _THINK_MS), start_ms))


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
