"""Pac-Man's rules and state as arrays. x grows rightwards and y downwards."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from jax import Array
from scipy.sparse import csr_array
from scipy.sparse.csgraph import shortest_path

from neurogames.sims.pacman.maze import DIRECTIONS, EMPTY, PACMAN, PILL, WALL, Maze

PACMAN_SEAT, GHOST_SEAT = 0, 1


class Cell(NamedTuple):
    """One cell, or one for each ghost or direction."""

    x: Array
    y: Array

    def distance(self, other: "Cell") -> Array:
        """Steps apart if there were no walls."""
        return abs(self.x - other.x) + abs(self.y - other.y)

    def same(self, other: "Cell") -> Array:
        return (self.x == other.x) & (self.y == other.y)

    def moved(self, direction: Array, steps: Array | int = 1) -> "Cell":
        """Returns the cell `steps` away; directions are up, down, left, right."""
        forwards = (direction & 1) * 2 - 1
        sideways = direction >> 1
        return Cell(self.x + steps * forwards * sideways, self.y + steps * forwards * (1 - sideways))


class Paths(NamedTuple):
    """The shortest ways between the open cells, which are numbered in reading order."""

    cells: Cell  # [open cells]
    number: Array  # int32 [height, width]
    steps: Array  # int16 [open cells, open cells]


class Rules(NamedTuple):
    reach: Array  # int32 [height, width, 4]: open steps in each direction
    exits: Array  # int32 [height, width]: bit d is set where direction d is open
    pellets: Array  # bool [height, width]: at the start, pills included
    pills: Array  # bool [height, width]
    pellet_count: Array
    pacman_start: Cell
    ghost_starts: Cell  # [ghosts]
    max_ticks: Array
    fright_ticks: Array
    paths: Paths


class State(NamedTuple):
    pacman: Cell
    heading: Array  # the direction of Pac-Man's last move
    ghosts: Cell  # [ghosts]
    pellets: Array  # bool [height, width]
    eaten: Array
    fright: Array  # ticks for which the ghosts stay harmless
    tick: Array
    caught: Array


@lru_cache(maxsize=8)
def _paths(maze: Maze) -> Paths:
    is_open = ~maze.holds(WALL)
    y, x = (values.astype(np.int32) for values in np.nonzero(is_open))
    number = np.maximum(np.cumsum(is_open, dtype=np.int32) - 1, 0).reshape(is_open.shape)
    neighbours = csr_array(abs(x[:, None] - x) + abs(y[:, None] - y) == 1)
    return Paths._make((Cell._make((x, y)), number, shortest_path(neighbours, unweighted=True).astype(np.int16)))


def make_rules(maze: Maze, max_ticks: int = 300, fright_ticks: int = 30) -> Rules:
    reach, pellets = maze.reach(), ~maze.holds(WALL, EMPTY)
    rules = (
        reach,
        ((reach > 0) << np.arange(len(DIRECTIONS))).sum(axis=-1, dtype=np.int32),
        pellets,
        maze.holds(PILL),
        np.int32(pellets.sum()),
        Cell(*np.array(maze.cells(PACMAN)[0], np.int32)),
        Cell(*np.array(maze.ghost_starts(), np.int32).T),
        np.int32(max_ticks),
        np.int32(fright_ticks),
        _paths(maze),
    )
    return Rules._make(rules)
