"""Whether a player can play a challenge. A program shows it, with a first move of its own."""

from ketting.chain import Game
from ketting.chain.clock import SLOW_MOVE_MS
from ketting.durations import duration
from ketting.errors import KettingError
from ketting.protocol import Snapshot
from ketting_client.bots.slow_seat import clock_ms, is_slow, longest_turn_ms
from ketting_client.games import board_of, game_named
from ketting_client.players.budget import Budget, share_ms
from ketting_client.players.player import BotPlayer
from ketting_client.players.spec import Spec

# Below these, the network alone may take the turn.
_LEAST_MOVE_MS, _LEAST_PUZZLE_MS = 200, 1_000
_TOLD_MS = 100
# The part of a turn that is sure to be left for thinking.
_USABLE = 0.75


async def objection(
    spec: Spec, player: BotPlayer, room: Snapshot, think_ms: int | None
) -> str | None:
    """Say why not, to follow the player's name. The `player` is used up by this."""
    try:
        is_race = game_named(room.game).type.is_race
    except KettingError:
        return "doesn't know that game"
    settings, turn_ms = room.settings, clock_ms(room.settings)
    if turn_ms + settings.get("increment_ms", 0) < (
        _LEAST_PUZZLE_MS if is_race else _LEAST_MOVE_MS
    ):
        return f"can't keep to a clock of {duration(turn_ms)}"
    spare_ms = max(settings.get(key) or 0 for key in ("bank_ms", "increment_ms", "break_ms"))
    if spare_ms >= SLOW_MOVE_MS and not is_slow(settings):
        return f"can't stand by for {duration(spare_ms)} in a quick game"
    try:
        async with player:
            await spec.make_ready(player, room.game)
            if is_race or spec.kind == "level":
                return None
            game = Game(board_of(settings), settings["seats"])
            usable_ms = _USABLE * share_ms(turn_ms, settings.get("bank_ms", 0))
            limit_ms = min(usable_ms, longest_turn_ms(think_ms))
            move = await player.choose(game, Budget(limit_ms, _TOLD_MS))
    except KettingError as fault:
        return str(fault)
    return None if game.outcome(*move) == "placed" else f"placed nothing with {move} on that board"
