import random
from itertools import combinations

import numpy as np
import pytest

from ketting import InvalidInput
from ketting_client.ai.engine import weights
from ketting_client.ai.training import __main__ as command
from ketting_client.ai.training import trainer
from ketting_client.ai.training.boards import walled_start
from ketting_client.ai.training.stages import STAGES, TrainingStage


@pytest.fixture(autouse=True)
def few_boards(monkeypatch):
    monkeypatch.setattr(trainer, "_STARTS", 20)


def same(first, second):
    pairs = zip(weights.arrays(first), weights.arrays(second), strict=True)
    return all(np.array_equal(one, other) for (_, one), (_, other) in pairs)


@pytest.mark.compiler
def test_a_resumed_run_ends_with_the_same_weights(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(command, "STAGES", [stage._replace(steps=1, moves=32) for stage in STAGES])
    command.train(tmp_path, seed=1)
    names = ("duel", "walled", "crowd")
    finished = {name: weights.load(tmp_path / f"{name}.npz") for name in names}
    assert not any(same(*pair) for pair in combinations(finished.values(), 2))
    for name in finished:
        (tmp_path / f"{name}.npz").unlink()
    command.train(tmp_path, seed=1)
    assert capsys.readouterr().out.count("keeping") == len(STAGES) - len(finished)
    for name, networks in finished.items():
        assert same(networks, weights.load(tmp_path / f"{name}.npz"))


def test_a_walled_start_always_has_a_wall():
    rng = random.Random(1)
    assert all(walled_start(rng, 2).board.walls for _ in range(50))


@pytest.mark.parametrize("kind", ["duel", "crowd"])
@pytest.mark.compiler
def test_both_networks_learn_a_fixed_set_of_games(kind):
    stage = TrainingStage("test", None, kind, steps=1000, rate=0.003, points_weight=1, nodes=50)
    learner = trainer.Trainer(stage, seed=1)
    learner.step()
    before = learner.progress()
    learner._stage = stage._replace(moves=0)
    for _ in range(70):
        learner.step()
        after = learner.progress()
    assert after.games == before.games
    assert after.value_error < 0.8 * before.value_error
    assert after.policy_loss < before.policy_loss - 0.2


@pytest.mark.parametrize("damage", ["cut", "foreign"])
def test_a_file_without_weights_is_named(tmp_path, damage):
    path = tmp_path / "duel.npz"
    np.savez(path, other=np.zeros(3))
    if damage == "cut":
        path.write_bytes(path.read_bytes()[:50])
    with pytest.raises(InvalidInput, match=r"duel\.npz holds no weights"):
        weights.load(path)
