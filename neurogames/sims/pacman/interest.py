"""Yannakakis and Hallam's measures of a Pac-Man opponent: how well it plays, and how interesting it is."""

from dataclasses import dataclass
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array, lax
from jax.scipy.special import xlogy

from neurogames.sims.pacman.state import Cell, Rules, State
from neurogames.types import Numeric

GAMES_PER_SET = 50
SHORTEST_GAME_SHARE = 30 / 300
FEWEST_PELLETS_SHARE = 70 / 187
CHALLENGE_POWER, ENTROPY_POWER = 0.5, 4
WEIGHTS = {"challenge": 1, "behaviour_diversity": 2, "spatial_diversity": 3}


@dataclass(frozen=True)
class GhostVisits:
    """Counts the cell that each ghost is in after each of the ghosts' moves."""

    def start(self, rules: Rules, state: State) -> Array:
        return jnp.zeros(state.pellets.shape, jnp.int32)

    def update(self, rules: Rules, visits: Array, state: State) -> Array:
        return visited(visits, state.ghosts, 1 - (state.tick & 1))

    def facts(self, rules: Rules, visits: Array) -> dict[str, Array]:
        return {"entropy": entropy_of(visits)}


def visited(visits: Array, ghosts: Cell, times: Array | int = 1) -> Array:
    for x, y in zip(ghosts.x, ghosts.y, strict=True):
        visits = lax.dynamic_update_slice(visits, lax.dynamic_slice(visits, (y, x), (1, 1)) + times, (y, x))
    return visits


def entropy_of(visits: Array) -> Array:
    """Returns the entropy of the visits, as a share of the most that so many could have."""
    counts = visits.astype(jnp.float32)
    total = counts.sum()
    return jnp.where(total > 1, 1 - xlogy(counts, counts).sum() / xlogy(total, total), 0.0)


def interest(kill_ticks: np.ndarray, entropy: np.ndarray, max_ticks: int) -> dict[str, np.ndarray]:
    """Returns interest and its three parts for each candidate, from arrays [candidates, games].

    A game without a kill counts as `max_ticks`. The measure depends on how many games it covers, so it is taken over
    sets of about 50 and averaged.
    """
    sets = np.array_split(np.arange(kill_ticks.shape[1]), max(kill_ticks.shape[1] // GAMES_PER_SET, 1))
    of_sets = [interest_of_set(kill_ticks[:, games], entropy[:, games].astype(float), max_ticks) for games in sets]
    return {name: np.mean([one[name] for one in of_sets], axis=0) for name in of_sets[0]}


def interest_of_set(kill_ticks: Numeric, entropy: Numeric, max_ticks: Numeric) -> dict[str, Any]:
    """Computes the interest along the last axis, in NumPy or in compiled code."""
    # The paper's sample variance and its upper bound share the factor N / (N - 1).
    most_variance = (max_ticks * (1 - SHORTEST_GAME_SHARE)) ** 2 / 4
    parts = {
        "challenge": (1 - kill_ticks.mean(axis=-1) / kill_ticks.max(axis=-1)).clip(min=0) ** CHALLENGE_POWER,
        "behaviour_diversity": (kill_ticks.var(axis=-1) / most_variance).clip(max=1),
        "spatial_diversity": (entropy**ENTROPY_POWER).mean(axis=-1),
    }
    return {"interest": sum(WEIGHTS[name] * part for name, part in parts.items()) / sum(WEIGHTS.values()), **parts}


def performance(caught_share: float, eaten_share: float) -> float:
    """Scores half for kills, and half for how few of the pellets Pac-Man got."""
    return 0.5 * caught_share + 0.5 * min(1.0, 1 + FEWEST_PELLETS_SHARE - eaten_share)
