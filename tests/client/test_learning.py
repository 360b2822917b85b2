import random
import subprocess
import sys

import pytest
from pettingzoo.test import api_test, seed_test

from ketting import InvalidInput
from ketting.chain import MAPS, PASS, Board
from ketting_client import learning
from tests.support.boards import random_game

# PettingZoo warns about any environment but its own whose observation carries an action mask.
pytestmark = pytest.mark.filterwarnings(
    "ignore:Observation is not a NumPy array", "ignore:Observation space for each agent probably"
)

SET_UPS = [(None, 2), (Board(4, 3), 3), (MAPS["diamond"], 9)]


@pytest.mark.parametrize(("board", "seats"), SET_UPS)
def test_passes_pettingzoos_own_checks(board, seats):
    api_test(learning.env(board, seats), num_cycles=200)
    seed_test(lambda: learning.env(board, seats), num_cycles=100)


def play(env, moves):
    """Play the moves in turn, and return what each agent was paid when it left."""
    env.reset()
    moves, paid = iter(moves), {}
    for agent in env.agent_iter():
        _, reward, terminated, _, _ = env.last()
        if terminated:
            paid[agent] = reward
        else:
            assert (agent, reward) == (f"seat_{env.game.next}", 0)
        env.step(None if terminated else env.action_of(next(moves)))
    return paid


@pytest.mark.parametrize("seed", range(20))
def test_rewards_follow_the_places(seed):
    games, moves = zip(*random_game(random.Random(seed)), strict=True)
    env = learning.env(games[0].board, games[0].seats)
    paid = play(env, moves)
    places = games[-1].play(*moves[-1]).result.places
    for seat, place in enumerate(places, 1):
        lead = sum(other > place for other in places) - sum(other < place for other in places)
        assert paid[f"seat_{seat}"] == lead / (len(places) - 1)


@pytest.mark.parametrize("moves", [[PASS, PASS], [(1, 1), (3, 3), *[PASS] * 6]])
def test_a_shared_first_place_pays_nothing(moves):
    assert play(learning.env(Board(3, 3)), moves) == {"seat_1": 0, "seat_2": 0}


def test_an_illegal_move_loses_the_turn():
    assert play(learning.env(Board(3, 3)), [(1, 1), (1, 1)]) == {"seat_1": 1, "seat_2": -1}


def test_an_observation_starts_with_the_observer():
    env = learning.env(Board.from_rows(["...", "..X"]), seats=3)
    env.reset()
    for cell in [(2, 1), (1, 2), (2, 2), (2, 1)]:
        env.step(env.action_of(cell))
    seen = env.observe("seat_2")
    assert seen["observation"].transpose(2, 0, 1).tolist() == [
        [[0, 0, 0], [1, 0, 0]],
        [[0, 0, 0], [0, 1, 0]],
        [[0, 2, 0], [0, 0, 0]],
        [[2, 3, 1], [2, 2, 0]],
    ]
    allowed = [env.cell_of(action) for action in seen["action_mask"].nonzero()[0]]
    assert allowed == [*env.game.legal_moves(), PASS]
    assert not env.observe("seat_1")["action_mask"].any()


@pytest.mark.parametrize("action", [-1, 10, None])
def test_an_action_outside_the_space_changes_nothing(action):
    env = learning.env(Board(3, 3))
    env.reset()
    with pytest.raises(InvalidInput, match="action"):
        env.step(action)
    assert env.game.turn == 1


def test_says_which_extra_is_missing():
    code = "import sys; sys.modules['gymnasium'] = None; import ketting_client.learning"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "extra 'learning'" in done.stderr
