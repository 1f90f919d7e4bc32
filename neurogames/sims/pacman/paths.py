"""What Pac-Man can tell by distances along the corridors, rather than as the crow flies."""

import jax.numpy as jnp
from jax import Array

from neurogames.runtime.fusion import fusion_barrier
from neurogames.sims.pacman import senses
from neurogames.sims.pacman.maze import DIRECTIONS
from neurogames.sims.pacman.state import Cell, Rules, State

PACMAN_FEATURES = tuple(f"{what} {way}" for what in ("food", "threat", "room") for way in DIRECTIONS)
_FAR = 10_000
_GHOST_TICKS = 2
"""A ghost takes so many ticks for a step."""


def _steps_from(rules: Rules, cells: Cell) -> Array:
    """Returns the steps from some cells to every open cell, [cells, open cells]."""
    rows = jnp.asarray(rules.paths.steps).at[senses.at(rules.paths.number, cells)]
    return rows.get(mode="promise_in_bounds", wrap_negative_indices=False)


def pacman_features(rules: Rules, state: State) -> list[Array]:
    """Returns three numbers for each direction, and zeros for one that a wall blocks.

    They are the nearness of a pellet that he would reach before any ghost, the nearness of a ghost, and the share of
    all the cells that he would reach first which lie that way.
    """
    around, is_open = senses.neighbours(rules, state.pacman), senses.exits(rules, state.pacman)
    own = fusion_barrier(_steps_from(rules, around))
    ghosts = fusion_barrier(_steps_from(rules, state.ghosts).min(axis=0))
    is_safe = (own + 2 < _GHOST_TICKS * ghosts + state.fright) & (own == own.min(axis=0))
    has_pellet = fusion_barrier(senses.at(state.pellets, rules.paths.cells))
    to_food = fusion_barrier(jnp.where(is_safe & has_pellet, own, _FAR).min(axis=1))
    room = fusion_barrier(is_safe.sum(axis=1, dtype=jnp.int32))
    to_ghost = ghosts[senses.at(rules.paths.number, around)]
    sheets = 4 / (2 + to_food), 2 / (1 + to_ghost), 3 * jnp.sqrt(room / own.shape[1])
    return [value for sheet in sheets for value in sheet * is_open]
