"""The ghosts against `cost_based` in Numba: the strongest peer that we could write for our main job.

Cells are numbers, and all that the maze decides is a table. A network is a list of its live links. The four ghosts
go through it together as one vector. tanh is a ratio of polynomials, since the C library's takes one number at a time.
"""

import os
from typing import Any, NamedTuple

import numpy as np

from neurogames.encodings.contract import Diagram
from neurogames.sims.pacman.maze import EMPTY, PACMAN, STEP_X, STEP_Y, WALL, Maze

os.environ.setdefault("NUMBA_SLP_VECTORIZE", "1")  # Without it, Numba makes no vectors of straight-line code.

import numba

GHOSTS, WAYS, INPUTS, MAX_TICKS = 4, 4, 10, 300
_PELLET_COST, _EMPTY_COST, _BESIDE_GHOST_COST, _GHOST_COST, _WALL_COST = 0, 10, 50, 100, 1000
_inlined = numba.njit(fastmath=True, error_model="numpy", inline="always")
_F = np.float32


class Board(NamedTuple):
    neighbours: np.ndarray  # [cells, ways]; a step into a wall stays put
    x: np.ndarray
    y: np.ndarray
    exits: np.ndarray  # float32 [cells, ways]
    danger: np.ndarray  # [Pac-Man's cell, a ghost's cell]: two bits for each way, for a ghost beside that cell or on it
    pellets: np.ndarray
    start: int
    homes: np.ndarray

    @classmethod
    def of(cls, maze: Maze) -> "Board":
        y, x = np.nonzero(~maze.holds(WALL))
        number = {cell: index for index, cell in enumerate(zip(x.tolist(), y.tolist(), strict=True))}
        steps = list(zip(STEP_X.tolist(), STEP_Y.tolist(), strict=True))
        neighbours = np.array(
            [[number.get((a + dx, b + dy), own) for dx, dy in steps] for (a, b), own in number.items()]
        )
        distance = abs(x[neighbours][..., None] - x) + abs(y[neighbours][..., None] - y)
        danger = (((distance == 1) + 2 * (distance == 0)) << 2 * np.arange(WAYS)[:, None]).sum(axis=1)
        return cls(
            neighbours.astype(np.uint16),
            x.astype(np.int32),
            y.astype(np.int32),
            (neighbours != np.arange(len(x))[:, None]).astype(_F),
            danger.astype(np.uint8),
            ~maze.holds(WALL, EMPTY)[y, x],
            number[maze.cells(PACMAN)[0]],
            np.array([number[cell] for cell in maze.ghost_starts()], np.uint32),
        )


class Network(NamedTuple):
    """Nodes in the order of firing, with the outputs last. The links into node k are `starts[k]` to `starts[k + 1]`."""

    starts: np.ndarray
    sources: np.ndarray
    weights: np.ndarray
    biases: np.ndarray
    squashed: int  # so many nodes have a tanh; linear outputs have none

    @classmethod
    def of(cls, diagram: Diagram) -> "Network":
        order = np.r_[:INPUTS, INPUTS + WAYS : len(diagram.nodes), INPUTS : INPUTS + WAYS]
        place = np.argsort(order)
        links = np.argsort(place[diagram.target], kind="stable")
        starts = np.searchsorted(place[diagram.target][links], np.arange(INPUTS, len(order) + 1))
        biases = np.array([diagram.nodes[node].bias for node in order[INPUTS:]])
        squashed = sum(node.activation == "tanh" for node in diagram.nodes)
        sources, weights = place[diagram.source][links], diagram.weight[links]
        return cls(
            starts.astype(np.uint32),
            sources.astype(np.uint32),
            (2.5 * weights).astype(_F),
            (2.5 * biases).astype(_F),
            squashed,
        )


@_inlined
def _tanh(z: Any) -> Any:
    """Lambert's continued fraction to seven terms, which is right to 0.0001."""
    z = min(max(z, _F(-4.97)), _F(4.97))
    square = z * z
    above = z * (_F(135135) + square * (_F(17325) + square * (_F(378) + square)))
    return above / (_F(135135) + square * (_F(62370) + square * (_F(3150) + square * _F(28))))


@_inlined
def _fire(network: Network, values: np.ndarray) -> None:
    for node in range(len(network.biases)):
        a = b = c = d = network.biases[node]
        for link in range(network.starts[node], network.starts[node + 1]):
            weight, source = network.weights[link], network.sources[link] * np.uint32(GHOSTS)
            a += weight * values[source]
            b += weight * values[source + np.uint32(1)]
            c += weight * values[source + np.uint32(2)]
            d += weight * values[source + np.uint32(3)]
        own = np.uint64((INPUTS + node) * GHOSTS)
        if node < network.squashed:
            a, b, c, d = _tanh(a), _tanh(b), _tanh(c), _tanh(d)
        values[own], values[own + np.uint64(1)], values[own + np.uint64(2)], values[own + np.uint64(3)] = a, b, c, d


@_inlined
def _sense(board: Board, pacman: Any, heading: int, ghosts: np.ndarray, values: np.ndarray) -> None:
    for ghost in range(GHOSTS):
        cell = ghosts[ghost]
        x, y, nearest, to_x, to_y = board.x[cell], board.y[cell], 1000, 0, 0
        for other in range(GHOSTS):
            dx, dy = board.x[ghosts[other]] - x, board.y[ghosts[other]] - y
            if other != ghost and abs(dx) + abs(dy) < nearest:
                nearest, to_x, to_y = abs(dx) + abs(dy), dx, dy
        values[ghost] = _F(board.x[pacman] - x) * _F(0.2)
        values[GHOSTS + ghost] = _F(board.y[pacman] - y) * _F(0.2)
        values[2 * GHOSTS + ghost] = _F(to_x) * _F(0.2)
        values[3 * GHOSTS + ghost] = _F(to_y) * _F(0.2)
        for way in range(WAYS):
            values[(4 + way) * GHOSTS + ghost] = board.exits[cell, way]
        values[8 * GHOSTS + ghost], values[9 * GHOSTS + ghost] = STEP_X[heading], STEP_Y[heading]


@_inlined
def _best_way(board: Board, cell: int, outputs: np.ndarray, first: int) -> int:
    best, choice = _F(-1e30), 0
    for way in range(WAYS):
        wish = outputs[np.uint64(first + way * GHOSTS)] if board.exits[cell, way] else _F(-1e31)
        choice = way if wish > best else choice
        best = max(best, wish)
    return choice


@_inlined
def _cheapest_way(board: Board, pellets: np.ndarray, pacman: Any, ghosts: np.ndarray, luck: Any) -> int:
    """Each way's cost has its own random byte below it, so the least is a fair draw among the cheapest."""
    danger, least = 0, 1 << 30
    for ghost in range(GHOSTS):
        danger |= board.danger[pacman, ghosts[ghost]]
    for way in range(WAYS):
        cell = board.neighbours[pacman, way]
        cost = _PELLET_COST if pellets[cell] else _EMPTY_COST
        cost = _BESIDE_GHOST_COST if danger >> 2 * way & 1 else cost
        cost = _GHOST_COST if danger >> 2 * way & 2 else cost
        cost = _WALL_COST if cell == pacman else cost
        least = min(least, cost << 16 | (luck >> 12 * way & 0xFFF) << 2 | way)
    return least & 3


@numba.njit(fastmath=True, error_model="numpy")
def play(board: Board, network: Network, games: int) -> tuple[int, int]:
    """Returns the ticks of so many games, and in how many Pac-Man was caught."""
    values = np.zeros((INPUTS + len(network.biases)) * GHOSTS, _F)
    first_output = len(values) - WAYS * GHOSTS
    pellets, ghosts = board.pellets.copy(), board.homes.copy()
    ticks, catches, pellet_count, state = 0, 0, board.pellets.sum(), np.uint64(1)
    for _ in range(games):
        pellets[:], ghosts[:] = board.pellets, board.homes
        pacman, heading, tick, left, caught = np.uint32(board.start), 0, 0, pellet_count - 1, False
        pellets[pacman] = False
        while not caught and left and tick < MAX_TICKS:
            state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
            way = _cheapest_way(board, pellets, pacman, ghosts, np.int64(state >> np.uint64(16)))
            was, now = pacman, np.uint32(board.neighbours[pacman, way])
            if tick & 1:
                _sense(board, was, heading, ghosts, values)
                _fire(network, values)
            for ghost in range(GHOSTS):
                old = ghosts[ghost]
                if tick & 1:
                    ghosts[ghost] = board.neighbours[old, _best_way(board, old, values, first_output + ghost)]
                caught |= (ghosts[ghost] == now) | ((ghosts[ghost] == was) & (old == now))
            left -= pellets[now]
            pellets[now] = False
            pacman, heading, tick = now, way, tick + 1
        ticks += tick
        catches += caught
    return ticks, catches
