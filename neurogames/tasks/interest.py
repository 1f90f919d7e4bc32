"""Yannakakis and Hallam's measures of a Pac-Man opponent: how well it plays, and how interesting it is."""

from dataclasses import dataclass

import jax.numpy as jnp
import numpy as np
from jax import Array, lax
from jax.scipy.special import xlogy

from neurogames.sims.pacman import Rules, State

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
        just_moved = 1 - (state.tick & 1)
        for x, y in zip(state.ghosts.x, state.ghosts.y, strict=True):
            count = lax.dynamic_slice(visits, (y, x), (1, 1))
            visits = lax.dynamic_update_slice(visits, count + just_moved, (y, x))
        return visits

    def facts(self, rules: Rules, visits: Array) -> dict[str, Array]:
        counts = visits.astype(jnp.float32)
        total = counts.sum()
        relative_entropy = 1 - xlogy(counts, counts).sum() / xlogy(total, total)
        return {"entropy": jnp.where(total > 1, relative_entropy, 0.0)}


def interest(kill_ticks: np.ndarray, entropy: np.ndarray, max_ticks: int) -> dict[str, np.ndarray]:
    """Interest and its three parts for each candidate, from arrays [candidates, games].

    A game without a kill counts as `max_ticks`. The measure depends on how many games it covers, so it is
    taken over sets of about 50 and averaged.
    """
    sets = np.array_split(np.arange(kill_ticks.shape[1]), max(kill_ticks.shape[1] // GAMES_PER_SET, 1))
    of_sets = [_parts(kill_ticks[:, games], entropy[:, games], max_ticks) for games in sets]
    parts = {name: np.mean([one[name] for one in of_sets], axis=0) for name in WEIGHTS}
    total = np.average([parts[name] for name in WEIGHTS], axis=0, weights=list(WEIGHTS.values()))
    return {"interest": total, **parts}


def _parts(kill_ticks: np.ndarray, entropy: np.ndarray, max_ticks: int) -> dict[str, np.ndarray]:
    # The paper's sample variance and its upper bound share the factor N / (N - 1).
    most_variance = (max_ticks * (1 - SHORTEST_GAME_SHARE)) ** 2 / 4
    return {
        "challenge": (1 - kill_ticks.mean(axis=1) / kill_ticks.max(axis=1)) ** CHALLENGE_POWER,
        "behaviour_diversity": np.minimum(kill_ticks.var(axis=1) / most_variance, 1),
        "spatial_diversity": (entropy.astype(float) ** ENTROPY_POWER).mean(axis=1),
    }


def performance(caught_share: float, eaten_share: float) -> float:
    """Half for kills, and half for how few of the pellets Pac-Man got."""
    return 0.5 * caught_share + 0.5 * min(1.0, 1 + FEWEST_PELLETS_SHARE - eaten_share)
