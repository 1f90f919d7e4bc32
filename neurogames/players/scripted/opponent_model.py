"""Maximal play at rock-paper-scissors: find the opponent's habit, or its picture of ours, and use it.

Each of several contexts, such as the last round, has counts of what both players did next. They give a guess at the
opponent's move, and the guess that the opponent may have at ours. Each level of thought answers the one before it:

    level      0            1                 2                      3 ...
    beats      its habit    its answer to     its answer to          its answer to level 1
                            our habit         level 0

The player follows the context and the level that would lately have won most. If none would have, it plays at random,
which is optimal.
"""

from dataclasses import dataclass
from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.keys import quick_uniform
from neurogames.players.contract import Agent, Player, PlayerContext
from neurogames.players.scripted.roshambo import ForRoshambo
from neurogames.settings import probability, setting
from neurogames.sims.roshambo import MOVES, State, beats
from neurogames.types import Params, Rules

MOST_LEVELS = 2 * len(MOVES)
"""Deeper levels repeat these."""
_CONTEXTS = np.array([[0, 0, 0, 0], [0, 0, 1, 0], [1, 0, 0, 0], [1, 0, 3, 0], [0, 0, 1, 3], [1, 3, 9, 27]], np.int32)
"""Each numbers the situations by some of: our last move, the one before, their last move, the one before."""
_SITUATIONS = len(MOVES) ** 4


class _Notes(NamedTuple):
    counts: Array  # [contexts, situations, ours or theirs, moves]
    situations: Array  # [contexts], in which the last round was played
    proposals: Array  # [contexts, levels], for the last round
    results: Array  # [contexts, levels]


@dataclass(frozen=True)
class Modeller(Player):
    levels: int

    def start(self, params: Params, key: Array) -> _Notes:
        contexts, counts = len(_CONTEXTS), jnp.zeros((len(_CONTEXTS), _SITUATIONS, 2, len(MOVES)), jnp.float32)
        by_level = jnp.zeros((contexts, self.levels), jnp.int32)
        return _Notes(counts, jnp.zeros(contexts, jnp.int32), by_level, by_level.astype(jnp.float32))

    def act(self, params: Params, memory: _Notes, rules: Rules, state: State, key: Array) -> tuple[Array, _Notes]:
        moves = state.moves[::-1] if self.seat else state.moves
        played, were_met = moves[:, :1] == jnp.arange(len(MOVES)), _flags(memory.situations)
        counts = jnp.where(were_met, params["decay"] * memory.counts + played, memory.counts)
        payoffs = 1.0 * beats(memory.proposals, moves[1, 0]) - beats(moves[1, 0], memory.proposals)
        results = params["decay"] * memory.results + payoffs * (state.round > 0)

        situations = (_CONTEXTS * jnp.maximum(moves.ravel(), 0)).sum(axis=1)
        ours, theirs = (counts * _flags(situations)).sum(axis=1).argmax(axis=-1).T[..., None]
        level = np.arange(self.levels)
        proposals = (jnp.where(level % 2, ours + 1, theirs) + 1 + level // 2 * 2) % len(MOVES)
        at_random = (quick_uniform(key) * len(MOVES)).astype(jnp.int32)
        move = jnp.where(results.max() > params["caution"], proposals.ravel()[results.argmax()], at_random)
        return move, _Notes(counts, situations, proposals, results)


def _flags(situations: Array) -> Array:
    return (situations[:, None] == jnp.arange(_SITUATIONS))[..., None, None]


@dataclass(frozen=True)
class OpponentModel(ForRoshambo):
    """Roshambo: predicts the opponent's move, its prediction of ours, and so on."""

    levels: int = setting(MOST_LEVELS, "how many of those it tries", low=1, high=MOST_LEVELS)
    decay: float = probability(0.9, "the weight of a round, one round later")
    caution: float = setting(0.5, "it plays at random unless some guess is so many rounds ahead", low=0, high=1000)

    def build(self, context: PlayerContext) -> Agent:
        return Agent(
            Modeller(context.sim, context.seat, self.levels),
            {"decay": np.float32(self.decay), "caution": np.float32(self.caution)},
        )
