"""What Pac-Man can tell by distances along the corridors, rather than as the crow flies."""

from functools import reduce

import jax.numpy as jnp
from jax import Array, lax

from neurogames.runtime.fusion import fusion_barrier
from neurogames.sims.pacman import senses
from neurogames.sims.pacman.maze import DIRECTIONS
from neurogames.sims.pacman.state import Cell, Rules, State

PACMAN_FEATURES = tuple(f"{what} {way}" for what in ("food", "threat", "room") for way in DIRECTIONS)
_FAR = 10_000
_GHOST_TICKS = 2
"""A ghost takes so many ticks for a step."""


def _steps_from(rules: Rules, cells: Cell) -> list[Array]:
    """Returns the steps from each of some cells to every open cell."""
    numbers = fusion_barrier(senses.at(rules.paths.number, cells).astype(jnp.uint32))
    return [lax.dynamic_index_in_dim(rules.paths.steps, number, keepdims=False).astype(jnp.int32) for number in numbers]


def pacman_features(rules: Rules, state: State) -> list[Array]:
    """Returns three numbers for each direction, and zeros for one that a wall blocks.

    They are the nearness of a pellet that he would reach before any ghost, the nearness of a ghost, and the share of
    all the cells that he would reach first which lie that way.
    """
    around, is_open = senses.neighbours(rules, state.pacman), senses.exits(rules, state.pacman)
    own = fusion_barrier(_steps_from(rules, around))
    ghosts = fusion_barrier(reduce(jnp.minimum, _steps_from(rules, state.ghosts)))
    nearest = reduce(jnp.minimum, own)
    is_his = nearest + 2 < _GHOST_TICKS * ghosts + state.fright
    if_safe = fusion_barrier(jnp.where(is_his, nearest, -1))
    if_food = fusion_barrier(jnp.where(senses.at(state.pellets, rules.paths.cells), if_safe, -1))
    to_food = fusion_barrier(jnp.stack([jnp.where(row == if_food, row, _FAR).min() for row in own]))
    room = fusion_barrier(jnp.stack([(row == if_safe).sum(dtype=jnp.int32) for row in own]))
    to_ghost = ghosts[senses.at(rules.paths.number, around)]
    sheets = 4 / (2 + to_food), 2 / (1 + to_ghost), 3 * jnp.sqrt(room / len(ghosts))
    return [value for sheet in sheets for value in sheet * is_open]
