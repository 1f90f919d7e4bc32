"""A few short games of random moves, which show a game's mistakes before a run has spent anything."""

from contextlib import closing
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from neurogames.arena.live import begin, replay
from neurogames.arena.match import Match, level_of
from neurogames.errors import UserError
from neurogames.keys import Stream, stream_key
from neurogames.players.rollout import Rollout, RolloutState
from neurogames.players.uniform import Random, UniformPlayer
from neurogames.runtime.devices import on_cpu
from neurogames.sims.python_env import FitnessFunctionEnv, PythonEnv, SteppedEnv
from neurogames.types import Rules


@on_cpu()
def check_observations(match: Match, games: int = 16, steps: int = 100) -> None:
    """Refuses a game that shows a player NaN or infinity, which blinds a network to all its other features too."""
    sim, key = match.sim, stream_key(0, Stream.START)
    if isinstance(sim, FitnessFunctionEnv):
        return
    if isinstance(sim, SteppedEnv):
        agent = Random().seated(sim, match.open_seat)
        episodes = (replay(match, agent, key, episode, steps)[1] for episode in range(min(games, 3)))
        seen = np.array([position.state.features for positions in episodes for position in positions[:-1]])
        faults = ~np.isfinite(seen).all(axis=0)
    else:
        rollout = Rollout(sim, tuple(UniformPlayer(sim, seat) for seat in range(len(sim.seats))))
        faults = _non_finite_features(rollout, games, steps, match.levels, key)
    for seat, is_faulty in zip(sim.seats, faults, strict=True):
        if is_faulty.any():
            raise UserError(
                f"the feature {seat.features[int(is_faulty.argmax())]} of {sim.name} is not finite in a game of random "
                "moves, and a network that is shown NaN or infinity can use no other feature. Give it a finite "
                "stand-in, such as its largest value."
            )


def check_picture(match: Match) -> None:
    """Describes a compiled game's first position, so that a mistake in its `scene` shows before the run."""
    if not isinstance(match.sim, PythonEnv):
        agent = Random().seated(match.sim, match.open_seat)
        with closing(begin(match, agent, stream_key(0, Stream.START), 0)) as game:
            game.scene()


@partial(jax.jit, static_argnums=(0, 1, 2))
def _non_finite_features(rollout: Rollout, games: int, steps: int, levels: Rules, key: Array) -> list[Array]:
    """Returns, for each seat, a flag for each feature."""
    sim, params = rollout.sim, ((),) * len(rollout.players)

    def play_one(episode: Array) -> list[Array]:
        rules, keys = level_of(levels, episode), rollout.episode_keys(key, episode)

        def look_and_turn(carry: tuple[RolloutState, list[Array]]) -> tuple[RolloutState, list[Array]]:
            position, faults = carry
            to_move, found = sim.to_move(rules, position.state), []
            for seat, so_far in enumerate(faults):
                features = sim.observe(rules, position.state, seat).reshape(-1, len(so_far))
                found.append(so_far | (to_move[seat] & ~jnp.isfinite(features).all(axis=0)))
            return rollout.turn(rules, params, keys, position), found

        return lax.while_loop(
            lambda carry: rollout.is_running(rules, carry[0]) & (carry[0].steps < steps),
            look_and_turn,
            (rollout.open(rules, params, keys), [jnp.zeros(len(seat.features), bool) for seat in sim.seats]),
        )[1]

    return [faults.any(axis=0) for faults in lax.map(play_one, jnp.arange(games))]
