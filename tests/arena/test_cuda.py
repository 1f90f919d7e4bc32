"""Rollouts are lowered for CUDA, which needs no GPU."""

import re

import jax
import numpy as np
import pytest

from neurogames.arena import kernel, tiles
from neurogames.registry import TASKS
from tests.helpers import GENERAL, generational, some_agent

WIDE = {"task": "cartpole", "encoding": "mlp", "encoding.hidden": "[400,400]", "optimizer": "ga"}
CONV = {"task": "othello", "encoding": "conv"}


def lowered(settings):
    experiment = generational(settings | {"population": 4})
    (player, params), key = some_agent(experiment), jax.random.key(0)
    match = experiment.task.test.match
    candidates = {match.open_seat: jax.tree.map(lambda leaf: np.stack([leaf] * 4), params)}
    layout = tiles.device_layout((4, 2), 1, 1, tiles.DEVICE_LANES)
    arguments = match.rollout(player), layout, match.levels, match.params(()), key, {}, candidates, np.ones(4, np.int32)
    return kernel.compiled(1, False).trace(*arguments).lower(lowering_platforms=("cuda",)).as_text()


@pytest.mark.parametrize(
    "settings",
    [
        *({"task": task} for task in TASKS.names()),
        *({"task": "cartpole", "encoding": name} for name in GENERAL),
        WIDE,
        CONV,
    ],
    ids=lambda settings: "-".join(settings.values()),
)
def test_a_rollout_stays_on_the_device_and_multiplies_at_full_precision(settings):
    program = lowered(settings)
    assert "stablehlo.while" in program
    assert not re.findall(r"callback|stablehlo\.(?:infeed|outfeed|send|recv)", program)
    products = re.findall(r"stablehlo\.(?:dot_general|convolution).*", program)
    assert all("HIGHEST, HIGHEST" in product for product in products)
    assert products or settings is not WIDE
