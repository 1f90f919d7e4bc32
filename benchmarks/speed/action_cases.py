"""The action games beside their plain-Python twins. Both sides play the same `mlp` networks, evolved for a moment."""

import itertools
import random
import tempfile
from collections.abc import Callable
from typing import Any

import jax
import numpy as np

import neurogames
from benchmarks.speed.timing import Figures, timed
from neurogames.arena import play
from neurogames.arena.match import level_of
from neurogames.experiment.build import Experiment
from neurogames.keys import Stream, stream_key
from neurogames.players import Agent
from neurogames.players.network.roles import network_player
from neurogames.sims.racing import generator
from tests.twins import platformer, racing, space_battle

Network = Callable[[list[float]], list[float]]
_PLAIN_NETWORKS = 8
_BASIC_SHIPS = {"task.inputs": "basic", "task.opponent": "mixed", "optimizer": "cma_es"}
AS_IN_THE_TWINS: dict[str, dict[str, Any]] = {
    "platformer": {"task.inputs": "grid", "task.grid": 5, "optimizer": "pgpe"},
    "racing": {"task.circuits": "technical"},
    "space_battle": _BASIC_SHIPS,
    "space_battle_evolved": _BASIC_SHIPS,
}
"""The plain-Python games have each game's first set of features, so ours are timed with the same."""


def _setting(task: str) -> tuple[Experiment, dict[str, np.ndarray]]:
    """The experiment, and the params of a generation around a `quick` run's champion."""
    with tempfile.TemporaryDirectory() as folder:
        settings: dict[str, Any] = {"task": task, "encoding": "mlp", "preset": "quick", "task.test_episodes": 2}
        run = neurogames.evolve(**settings, **AS_IN_THE_TWINS[task], plots=False, out=folder)
        experiment, champion = Experiment(run.config), run.champion
    jax.clear_caches()
    optimizer = run.config.build_optimizer(experiment.encoding.space, run.config.run.population)
    key = stream_key(0, Stream.ASK)
    genomes, _ = optimizer.ask(optimizer.init(key, champion), key)
    return experiment, experiment.encoding.decode(genomes, 0)


def ours(task: str) -> Figures:
    """Space Battle has a network in both seats."""
    experiment, params = _setting(task)
    match, key = experiment.task.training.match, stream_key(0, Stream.TRAINING)
    player, *others = (network_player(match.sim, seat, experiment.encoding, None) for seat in range(len(match.seats)))
    rivals = Agent(others[0], jax.tree.map(lambda leaf: np.roll(leaf, 1, axis=0), params)) if others else None

    def steps() -> int:
        return int(play(match, player, params, key, 8, rivals=rivals).steps.sum())

    return timed(steps) | {"steps": steps()}


def plain(task: str) -> Figures:
    """Levels and tracks are made beforehand, and the networks run in NumPy."""
    experiment, params = _setting(task)
    settings, match = experiment.config.task.settings, experiment.task.training.match
    starts = [jax.device_get(match.sim.init(level_of(match.levels, 0), jax.random.key(seed))) for seed in range(2)]

    def network(index: int) -> Network:
        w0, b0, w1, b1 = (params[f"{name}_{layer}"][index] for layer in (0, 1) for name in ("weights", "biases"))
        return lambda features: (np.tanh(np.array(features, np.float32) @ w0 + b0) @ w1 + b1).tolist()

    networks = [network(index) for index in range(_PLAIN_NETWORKS)]
    players = [_PLAIN_GAMES[match.sim.name](settings, start) for start in starts]

    def steps() -> int:
        return sum(game(pair) for game in players for pair in itertools.pairwise(networks))

    return timed(steps, 3) | {"steps": steps(), "compile": 0}


def _platformer(settings: Any, start: Any) -> Callable[[tuple[Network, Network]], int]:
    lines = platformer.lines_of(start.level)

    def steps(networks: tuple[Network, Network]) -> int:
        game = platformer.Game(lines, max_steps=500)
        while game.ending == "running":
            game.step(*(output > 0 for output in networks[0](game.features(settings.grid))))
        return game.steps

    return steps


def _racing(settings: Any, start: Any) -> Callable[[tuple[Network, Network]], int]:
    road = racing.Road(generator.generated(Stream.TRAINING, int(start.track), settings.circuits))
    return lambda networks: racing.lap(road, networks[0], settings.angles, int(start.cars[0].gate), 0.4)


def _space_battle(settings: Any, start: Any) -> Callable[[tuple[Network, Network]], int]:
    places = [(complex(ship.x, ship.y), float(ship.heading)) for ship in start.ships]

    def steps(networks: tuple[Network, Network]) -> int:
        ships = [space_battle.Ship(*place, settings.lives, settings.missiles) for place in places]
        game, rng = space_battle.Game(settings, ships), random.Random(0)
        while game.ending == "running":
            controls = [[output > 0 for output in one(game.features(seat))] for seat, one in enumerate(networks)]
            game.step(controls, complex(640 * rng.random(), 480 * rng.random()))
        return game.tick

    return steps


_PLAIN_GAMES = {"platformer": _platformer, "racing": _racing, "space_battle": _space_battle}
