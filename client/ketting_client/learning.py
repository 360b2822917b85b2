"""Chain reaction as a PettingZoo environment. It needs the extra `learning`."""

import operator
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ketting.chain import PASS, Board, Cell, Game
from ketting.errors import InvalidInput

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv  # type: ignore[import-untyped]
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper  # type: ignore[import-untyped]
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"ketting_client.learning needs {error.name}: install Ketting with its extra 'learning'",
        name=error.name,
    ) from error

__all__ = ["ChainEnv", "env"]

Observation = dict[str, NDArray[np.int8]]

_MOST_POINTS = 7  # in a cell of a final board


def env(board: Board | None = None, seats: int = 2, render_mode: str | None = None) -> Any:
    """Make a `ChainEnv` in PettingZoo's usual wrapper, which refuses calls out of order."""
    return OrderEnforcingWrapper(ChainEnv(board, seats, render_mode))


class ChainEnv(AECEnv):  # type: ignore[misc]  # PettingZoo has no type information.
    """One agent a seat. Action `(y - 1) * width + x - 1` places on (x, y); the last one passes."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "ketting_chain_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(
        self, board: Board | None = None, seats: int = 2, render_mode: str | None = None
    ) -> None:
        super().__init__()
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise InvalidInput(f"render_mode is 'ansi', 'human' or None, not {render_mode!r}")
        self.render_mode = render_mode
        self.game = Game(board, seats)
        board = self.game.board
        self._seats = {f"seat_{seat}": seat for seat in range(1, seats + 1)}
        self.possible_agents = list(self._seats)
        self._pass = board.width * board.height
        self._capacities = np.zeros((board.height, board.width), np.int8)
        for x, y in board.cells:
            self._capacities[y - 1, x - 1] = board.capacity(x, y)
        self.action_spaces = {agent: spaces.Discrete(self._pass + 1) for agent in self._seats}
        self.observation_spaces = {agent: self._observation_space() for agent in self._seats}

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_of(self, cell: Cell) -> int:
        """Return the action that places on an (x, y) of the board, or passes for (0, 0)."""
        (x, y), board = cell, self.game.board
        if (x, y) == PASS:
            return self._pass
        if not (1 <= x <= board.width and 1 <= y <= board.height):
            raise InvalidInput(f"{cell} lies outside the {board.width}×{board.height} board")
        return (y - 1) * board.width + x - 1

    def cell_of(self, action: int) -> Cell:
        """Return the (x, y) that an action places on; (0, 0) for the pass."""
        if not 0 <= action <= self._pass:
            raise InvalidInput(f"an action is a number from 0 to {self._pass}, not {action}")
        y, x = divmod(operator.index(action), self.game.board.width)
        return PASS if action == self._pass else (x + 1, y + 1)

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start a new game. The rules hold no chance, so the seed changes nothing."""
        self.game = Game(self.game.board, self.game.seats)
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[0]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None

    def observe(self, agent: str) -> Observation:
        game, seat = self.game, self._seats[agent]
        owners, points = _numbers(game.owners), _numbers(game.points)
        in_turn_order = (np.arange(game.seats) + seat - 1) % game.seats + 1
        held = (owners[..., None] == in_turn_order) * points[..., None]
        mask = np.zeros(self._pass + 1, np.int8)
        if seat == game.next:
            mask[:-1] = ((self._capacities > 0) & ((owners == 0) | (owners == seat))).ravel()
            mask[-1] = 1
        return {"observation": np.dstack([held, self._capacities]), "action_mask": mask}

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None:
            raise InvalidInput(f"{self.agent_selection} is still in, so it needs an action")
        before, self.game = self.game, self.game.play(*self.cell_of(action))
        self._cumulative_rewards[self.agent_selection] = 0.0
        self._clear_rewards()
        self._reward_leavers(before)
        self._accumulate_rewards()
        if self.game.next:
            self.agent_selection = self.possible_agents[self.game.next - 1]
        self._deads_step_first()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.game, end="\n\n")
        return str(self.game) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """Do nothing, as there is nothing to release."""

    def _reward_leavers(self, before: Game) -> None:
        """End the seats that just left: each gets (seats it beat - seats that beat it) / rivals."""
        game = self.game
        already_out = game.seats - len(before.alive)
        fallen = [seat for seat in before.alive if seat not in game.alive]
        leads = dict.fromkeys(fallen, already_out - len(game.alive))
        if not game.next:
            leads |= dict.fromkeys(game.alive, already_out + len(fallen))
        for seat, lead in leads.items():
            agent = self.possible_agents[seat - 1]
            self.rewards[agent] = lead / (game.seats - 1)
            self.terminations[agent] = True

    def _observation_space(self) -> spaces.Space[Any]:
        planes = (*self._capacities.shape, self.game.seats + 1)
        return spaces.Dict(
            observation=spaces.Box(0, _MOST_POINTS, planes, np.int8),
            action_mask=spaces.Box(0, 1, (self._pass + 1,), np.int8),
        )


def _numbers(rows: list[str]) -> NDArray[np.int8]:
    digits = np.frombuffer("".join(rows).replace("X", "0").encode(), np.int8)
    return (digits - np.int8(ord("0"))).reshape(len(rows), -1)
