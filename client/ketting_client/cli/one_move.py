"""One move of a PLAYER that is somebody's program, for `ketting move`."""

import asyncio
from collections.abc import Callable

from ketting.chain import PASS, Cell, Game
from ketting.errors import KettingError
from ketting.games import CHAIN
from ketting_client.cli.player_options import parse_player
from ketting_client.players.budget import Budget
from ketting_client.players.player import Fault
from ketting_client.players.spec import Spec
from ketting_client.terminal.console import remark

# Whoever runs the contest keeps the time. This only ends a program that hangs.
_PATIENCE_MS = 120_000


def one_move(player: str, think_ms: int, trust: bool, read_position: Callable[[], Game]) -> Cell:
    spec = parse_player(player, trust)
    try:
        return asyncio.run(_ask(spec, think_ms, read_position))
    except Fault as fault:
        raise KettingError(f"{spec} {fault}") from None


async def _ask(spec: Spec, think_ms: int, read_position: Callable[[], Game]) -> Cell:
    async with spec.create(CHAIN.name) as player:
        try:
            await spec.make_ready(player, CHAIN.name)
            game = read_position()
            budget = Budget(think_ms + _PATIENCE_MS, think_ms)
            return await player.choose(game, budget) if game.next else PASS
        finally:
            remark(*player.take_output().expandtabs().splitlines())
