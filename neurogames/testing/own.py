"""Checks a user's own game, and says in plain words what is wrong with it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.arena import Match, play, replay
from neurogames.arena.match import level_of
from neurogames.arena.trial import check_observations
from neurogames.encodings import SeatIO
from neurogames.encodings.dense import Mlp
from neurogames.errors import UserError
from neurogames.experiment.eval_task import split_settings, task_from
from neurogames.players import Player
from neurogames.players.genes import action_of, gene_shape
from neurogames.players.network.roles import network_params, network_player
from neurogames.players.rollout import EpisodeResults
from neurogames.players.uniform import Random
from neurogames.sims.python_env import FitnessFunctionEnv, PythonEnv
from neurogames.testing.games import check_sim
from neurogames.types import Memory, Params, Rules, State

_GAMES_WATCHED, _STEPS_WATCHED = 3, 2000
_MOST_GAMES, _STEPS_IN_ALL = 2000, 1_000_000
_MOST_GAMES_IN_PYTHON, _STEPS_IN_PYTHON = 100, 5000
_MOST_HELD_ACTIONS = 16
_NETWORKS, _CALLS_EACH = 4, 50


@dataclass(frozen=True)
class _Stubborn(Player):
    """Holds one action for a whole game, as many networks of a first generation do."""

    def act(self, params: Params, memory: Memory, rules: Rules, state: State, key: Array) -> tuple[Array, Memory]:
        genes = jnp.full(gene_shape(self.sim, self.seat), params)
        return action_of(self.sim, self.seat, rules, state, genes), memory


def check_game(game: Any, **settings: Any) -> None:
    """Raises an AssertionError that names the game's first mistake, if it has one.

    `game` is anything that `task=` takes, and `settings` are its own.
    """
    try:
        match = task_from(split_settings({"task": {"name": game, **settings}})[0]).test.match
        if isinstance(match.sim, FitnessFunctionEnv):
            _check_fitness_function(match)
            return
        length = _watch_random_games(match)
        check_observations(match, games=200)
        if not isinstance(match.sim, PythonEnv):  # This also finds a game without an end, which would hang the rest.
            check_sim(match.sim, level_of(match.levels, 0))
        for who, games in _many_games(match, length):
            _check_results(games, who)
    except UserError as error:
        raise AssertionError(str(error)) from error


def _watch_random_games(match: Match) -> int:
    """Checks every state of a few games, and returns the length of the longest."""
    agent, longest = Random().seated(match.sim, match.open_seat), 0
    for episode in range(_GAMES_WATCHED):
        positions = replay(match, agent, jax.random.key(0), episode, _STEPS_WATCHED)[1]
        for position in positions:
            for path, leaf in jax.tree.leaves_with_path(getattr(position.state, "game", position.state)):
                part = f"state{jax.tree_util.keystr(path)}"
                assert not np.isnan(leaf).any(), f"{part} is not a number at step {position.steps} of a random game"
            assert np.isfinite(position.returns).all(), f"the reward of step {position.steps} is not finite"
        longest = max(longest, len(positions) - 1)
    return longest


def _many_games(match: Match, length: int) -> Iterator[tuple[str, EpisodeResults]]:
    sim, seat, key = match.sim, match.open_seat, jax.random.key(1)
    is_in_python = isinstance(sim, PythonEnv)
    most_games, steps = (_MOST_GAMES_IN_PYTHON, _STEPS_IN_PYTHON) if is_in_python else (_MOST_GAMES, _STEPS_IN_ALL)
    episodes = int(np.clip(steps // max(length, 1), 1, most_games))
    yield "random moves", play(match, Random().seated(sim, seat).player, (), key, episodes)
    count = int(np.clip(len(sim.seats[seat].actions.names), 3, _MOST_HELD_ACTIONS))
    held = np.linspace(0, 0.9999, count, dtype=np.float32)
    yield "a player who holds one action", play(match, _Stubborn(sim, seat), held, key, max(episodes // count, 1))


def _check_results(games: EpisodeResults, who: str) -> None:
    results = {f"the metric {name}": values for name, values in games.facts.items()}
    for name, values in {"the total reward": np.stack(games.returns, axis=-1), **results}.items():
        failures = (~np.isfinite(values)).reshape(games.steps.size, -1).any(axis=1).sum()
        assert not failures, f"{name} is not finite in {failures:,} of {games.steps.size:,} games of {who}"


def _check_fitness_function(match: Match) -> None:
    seat = match.sim.seats[0]
    encoding = Mlp().build(SeatIO.of_size(len(seat.features), len(seat.actions.names)))
    genomes = encoding.space.genomes(encoding.space.scattered(_NETWORKS, 1.0, np.random.default_rng(0)))
    player = network_player(match.sim, 0, encoding)
    fitness = play(match, player, network_params(match.sim, encoding, genomes), jax.random.key(0), _CALLS_EACH).returns[
        0
    ]
    failures = (~np.isfinite(fitness)).sum()
    assert not failures, f"the fitness is not finite in {failures:,} of {fitness.size:,} calls with random networks"
