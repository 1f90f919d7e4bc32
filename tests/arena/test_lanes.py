"""Networks with their games on the last axis, as a CPU runs those of games in lockstep."""

import jax
import numpy as np
import pytest

from neurogames.arena import play
from neurogames.sims.poles.cartpole import CartPole
from tests.helpers import generational, generations, some_agent

KEY = jax.random.key(0)
GROWING = {"encoding": "neat", "optimizer": "neat", "optimizer.node_add_prob": 0.8, "optimizer.conn_add_prob": 0.8}


@pytest.mark.parametrize("candidates", [37, 2], ids=["a network a lane", "an episode a lane"])
@pytest.mark.parametrize(
    "settings",
    [
        {"encoding": "mlp", "encoding.hidden": "[5,3]", "optimizer": "ga"},
        {"encoding": "rnn", "optimizer": "ga"},
        GROWING | {"encoding.activations": "[tanh,relu,sin]", "optimizer.random_activation": True},
        GROWING | {"encoding.recurrent": True},
    ],
    ids=["mlp", "rnn", "neat", "recurrent neat"],
)
def test_games_in_lanes_go_as_they_do_one_by_one(settings, candidates, monkeypatch):
    experiment, rng = generational({"task": "cartpole", "population": 40} | settings), np.random.default_rng(0)
    *_, (genomes, _) = generations(experiment.learner.optimizer, 12, lambda genomes: rng.random(40))
    player, params = some_agent(experiment).player, experiment.encoding.decode(genomes.take(range(candidates)))
    assert player.runs_in_lanes
    in_lanes = play(experiment.task.test.match, player, params, KEY, 20).steps
    monkeypatch.setattr(CartPole, "lockstep", False)
    assert (in_lanes == play(experiment.task.test.match, player, params, KEY, 20).steps).mean() > 0.99
    assert len(np.unique(in_lanes)) > 2
