"""One lane of an accelerator, which starts its next game as soon as one has ended.

Games side by side all wait for the longest. A lane that plays several in a row waits only once, at the very end.
"""

import jax
import jax.numpy as jnp
from jax import Array, lax

from neurogames.players.rollout import EpisodeKeys, EpisodeResults, GameInPlay, Rollout
from neurogames.types import Params, PyTree, Rules

STEPS_BETWEEN_REFILLS = 16
"""Every lane pays for each refill, and opening a game can cost many steps."""


def play_in_a_row(
    rollout: Rollout, rules: Rules, params: tuple[Params, ...], keys: EpisodeKeys, count: Array
) -> EpisodeResults:
    """Plays the first `count` of the episodes whose keys are stacked, and returns results stacked like those."""
    most = len(keys.sim)

    def keys_of(episode: Array) -> EpisodeKeys:
        return jax.tree.map(lambda stacked: stacked[jnp.minimum(episode, most - 1)], keys)

    def go_on(lane: tuple[Array, GameInPlay, EpisodeResults]) -> tuple[Array, GameInPlay, EpisodeResults]:
        episode, game, results = lane
        game = rollout.play_stretch(rules, params, keys_of(episode), game, STEPS_BETWEEN_REFILLS)
        has_ended = ~rollout.is_running(rules, game.position)
        so_far = rollout.close(rules, game.position)
        results = jax.tree.map(lambda stacked, one: stacked.at[episode].set(one), results, so_far)
        following = GameInPlay.at(rollout.open(rules, params, keys_of(episode + 1)))
        return episode + has_ended, _where(has_ended, following, game), results

    first = GameInPlay.at(rollout.open(rules, params, keys_of(jnp.int32(0))))
    shapes = jax.eval_shape(rollout.close, rules, first.position)
    blank = jax.tree.map(lambda leaf: jnp.zeros((most, *leaf.shape), leaf.dtype), shapes)
    return lax.while_loop(lambda lane: lane[0] < count, go_on, (jnp.int32(0), first, blank))[2]


def _where(holds: Array, if_so: PyTree, if_not: PyTree) -> PyTree:
    return jax.tree.map(lambda one, other: jnp.where(holds, one, other), if_so, if_not)
