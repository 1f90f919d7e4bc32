"""What can be seen from a cell. Scripts and networks share these."""

import functools

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.sims.pacman.maze import DIRECTIONS, MAX_SIDE
from neurogames.sims.pacman.state import Cell, Rules, State

NOTHING = 4 * MAX_SIDE
"""The distance to something that is not there."""
SIGHT_CELLS = 5
"""Offsets are divided by this. Dividing by the maze's size leaves near things too faint to learn from."""

PAPER_GHOST_FEATURES = ("Pac-Man dx", "Pac-Man dy", "ghost dx", "ghost dy")
GHOST_FEATURES = (*PAPER_GHOST_FEATURES, *(f"open {name}" for name in DIRECTIONS), "heading x", "heading y")
PACMAN_FEATURES = (
    *(f"pellet {name}" for name in DIRECTIONS),
    *(f"ghost {name}" for name in DIRECTIONS),
    "pellet dx",
    "pellet dy",
    "heading x",
    "heading y",
)


def exits(rules: Rules, cell: Cell) -> Array:
    """Returns which directions are open, bool [..., 4]."""
    return jnp.moveaxis(jnp.stack([is_open(rules, cell, way) for way in range(len(DIRECTIONS))]), 0, -1)


def is_open(rules: Rules, cell: Cell, direction: Array | int) -> Array:
    return (at(rules.exits, cell) >> direction) & 1 == 1


def at(grid: Array, cell: Cell) -> Array:
    """Returns the grid's entries at cells that are known to lie inside it."""
    return grid.at[cell.y, cell.x].get(mode="promise_in_bounds", wrap_negative_indices=False)


def neighbours(rules: Rules, cell: Cell) -> Cell:
    """Returns where a step in each direction leads, [4]. A step into a wall stays put."""
    ways = jnp.asarray(np.arange(len(DIRECTIONS), dtype=np.int32))  # As a constant, XLA folds what follows from it.
    return cell.moved(ways, is_open(rules, cell, ways).astype(jnp.int32))


def pellets_in_sight(rules: Rules, state: State) -> Array:
    """Steps from Pac-Man to the first pellet down each corridor, or NOTHING, [4]."""
    x, y = state.pacman
    height, width = state.pellets.shape
    vertical = _first_each_way(jnp.arange(height) - y, state.pellets[:, x])
    horizontal = _first_each_way(jnp.arange(width) - x, state.pellets[y])
    return _within_reach(rules, state, jnp.stack([*vertical, *horizontal]))


def ghosts_in_sight(rules: Rules, state: State) -> Array:
    """Steps from Pac-Man to the first ghost down each corridor, or NOTHING, [4]."""
    dx = state.ghosts.x - state.pacman.x
    dy = state.ghosts.y - state.pacman.y
    distances = jnp.stack([*_first_each_way(dy, dx == 0), *_first_each_way(dx, dy == 0)])
    return _within_reach(rules, state, distances)


def _first_each_way(offsets: Array, present: Array) -> tuple[Array, Array]:
    before = jnp.where(present & (offsets < 0), -offsets, NOTHING)
    after = jnp.where(present & (offsets > 0), offsets, NOTHING)
    return before.min(), after.min()


def _within_reach(rules: Rules, state: State, distances: Array) -> Array:
    return jnp.where(distances <= at(rules.reach, state.pacman), distances, NOTHING)


def ghost_distances(rules: Rules, state: State) -> Array:
    """Returns the distance from each of Pac-Man's neighbouring cells to the nearest ghost, [4]."""
    around = neighbours(rules, state.pacman)
    return functools.reduce(jnp.minimum, (around.distance(Cell(x, y)) for x, y in zip(*state.ghosts, strict=True)))


def offset_to_pacman(state: State) -> Cell:
    return Cell(state.pacman.x - state.ghosts.x, state.pacman.y - state.ghosts.y)


def offset_to_nearest_ghost(state: State) -> Cell:
    """Returns the offset from each ghost to the nearest other one; among equals, the first."""
    ghosts = state.ghosts
    count = len(ghosts.x)
    nearest = jnp.full(count, NOTHING)
    offset = Cell(jnp.zeros(count, jnp.int32), jnp.zeros(count, jnp.int32))
    for other in range(count):
        dx, dy = ghosts.x[other] - ghosts.x, ghosts.y[other] - ghosts.y
        distance = jnp.where(jnp.arange(count) == other, NOTHING, abs(dx) + abs(dy))
        offset = Cell(jnp.where(distance < nearest, dx, offset.x), jnp.where(distance < nearest, dy, offset.y))
        nearest = jnp.minimum(distance, nearest)
    return offset


def offset_to_nearest_pellet(state: State) -> Cell:
    """Returns the offset from Pac-Man, through walls; among equals, the first in reading order."""
    height, width = state.pellets.shape
    grid = Cell(jnp.arange(width)[None, :], jnp.arange(height)[:, None])
    distance = jnp.where(state.pellets, grid.distance(state.pacman), NOTHING)
    cell = (distance * (height * width) + grid.y * width + grid.x).min() % (height * width)
    return Cell(cell % width - state.pacman.x, cell // width - state.pacman.y)


def heading(state: State) -> Cell:
    """Returns Pac-Man's last move as a unit step."""
    return Cell(jnp.int32(0), jnp.int32(0)).moved(state.heading)


def ghost_features(rules: Rules, state: State) -> list[Array]:
    offsets = (*offset_to_pacman(state), *offset_to_nearest_ghost(state))
    return [
        *(offset / SIGHT_CELLS for offset in offsets),
        *(is_open(rules, state.ghosts, way) for way in range(len(DIRECTIONS))),
        *heading(state),
    ]


def paper_ghost_features(state: State) -> list[Array]:
    """Returns a ghost's own position minus the other's, mapped to [0, 1] by the maze's size."""
    height, width = state.pellets.shape
    offsets = (*offset_to_pacman(state), *offset_to_nearest_ghost(state))
    return [0.5 * (1 - offset / side) for offset, side in zip(offsets, (width, height) * 2, strict=True)]


def pacman_features(rules: Rules, state: State) -> list[Array]:
    pellets = pellets_in_sight(rules, state)
    return [
        *jnp.where(pellets == NOTHING, 0.0, 1 / pellets),
        *(2 / (1 + ghost_distances(rules, state))),
        *(jnp.sign(offset) for offset in offset_to_nearest_pellet(state)),
        *heading(state),
    ]
