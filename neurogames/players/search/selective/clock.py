"""Runs the search in slices of a few milliseconds, between which the host looks at the clock."""

import math
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

import jax
import numpy as np
from jax import Array

from neurogames.players.search.selective import scores
from neurogames.players.search.selective.player import DeepeningSearcher
from neurogames.players.search.selective.walk import DEEPEST, begin
from neurogames.runtime.devices import on_cpu
from neurogames.types import Board, Params

_SLICE_SECONDS = 0.003
_FIRST_SLICE = 100


class Limits(NamedTuple):
    """The search ends at whichever comes first, but not before it has looked one ply ahead."""

    seconds: float = math.inf
    nodes: float = math.inf
    depth: int = DEEPEST


class Thought(NamedTuple):
    depth: int
    move: int  # its place in the board's list
    value: float  # for the side to move; see `negamax.WIN`
    nodes: int
    seconds: float


class ClockedSearch:
    """One player's searches in one game after another."""

    def __init__(self, player: DeepeningSearcher, params: Params) -> None:
        self._player, self._params = player, on_cpu()(jax.device_put)(params)

    @on_cpu()
    def new_game(self, key: Array) -> None:
        self._memory, self._knowledge = _start(self._player, self._params, key)

    def think(self, board: Board, limits: Limits, go_on: Callable[[], bool] = lambda: True) -> Iterator[Thought]:
        """Yields the best move after each iteration and at the end. It must be read to its end."""
        player, params, memory, started = self._player, self._params, self._memory, time.monotonic()
        with on_cpu():
            walk = _begin(player.tree, board, self._knowledge)
        nodes, depth, slice_nodes, is_over = 0, 0, _FIRST_SLICE, False
        while not is_over:
            budget, next_depth = np.int32(min(slice_nodes, limits.nodes - nodes)), np.int32(depth + 1)
            walk = on_cpu()(_go_on)(player, params, memory, walk, budget, next_depth)
            progress, seconds = jax.device_get(walk.progress), time.monotonic() - started
            nodes += int(progress.nodes)
            slice_nodes = max(_FIRST_SLICE, round(nodes / max(seconds, _SLICE_SECONDS) * _SLICE_SECONDS))
            is_spent = seconds + _SLICE_SECONDS >= limits.seconds or nodes >= limits.nodes
            is_over = is_spent or bool(progress.is_finished(limits.depth)) or not go_on()
            if is_over or progress.depth > depth:
                depth = int(progress.depth)
                yield Thought(depth, int(progress.move), int(progress.score) / scores.ONE, nodes, seconds)
        with on_cpu():
            action, self._memory = _conclude(player, params, memory, board, walk.progress)
        self._knowledge, self._action = walk.knowledge, np.asarray(action)

    def best_action(self, board: Board, limits: Limits) -> np.ndarray:
        for _ in self.think(board, limits):
            pass
        return self._action


_start = jax.jit(DeepeningSearcher.start, static_argnums=0)
_begin = jax.jit(begin, static_argnums=0, donate_argnums=2)
_go_on = jax.jit(DeepeningSearcher.go_on, static_argnums=0, donate_argnums=3)
_conclude = jax.jit(DeepeningSearcher.conclude, static_argnums=0)
