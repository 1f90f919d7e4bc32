"""A node of the search: its window, the move that it is trying, and what its moves have shown so far."""

from typing import NamedTuple

import jax.numpy as jnp
from jax import Array

from neurogames.players.search.selective import scores
from neurogames.players.search.selective.transpositions import LOWER, NO_MOVE, UPPER, Entry
from neurogames.sims.boards import BoardGame
from neurogames.types import Board

LEVELS = 96
"""The length of the stack. A position on the last level is judged as it stands."""

NULL_MOVE, FIRST_TRY, AT_FULL_DEPTH, WITH_FULL_WINDOW = range(4)
"""What a node searches next. A move that beats alpha in a reduced or narrow search is searched again."""


class Node(NamedTuple):
    """Scores are from the view of the side to move. Moves are places in its list. All fields are int32."""

    alpha: Array
    beta: Array
    depth: Array  # plies left; at 0, only captures are tried
    estimate: Array  # the judge's, where the node needed it
    best: Array  # the highest score so far
    best_move: Array  # NO_MOVE until one has raised alpha
    hint: Array  # the transposition table's move, which is tried first
    losing: Array  # bit i is set if capture i loses material, and so waits among the quiet moves
    moves: Array  # how many it will try
    tried: Array
    attempt: Array
    move: Array  # the one that is being searched
    was_reduced: Array

    @property
    def is_done(self) -> Array:
        return (self.tried >= self.moves) | (self.best >= self.beta)

    @property
    def is_principal(self) -> Array:
        """Whether its exact score is asked for, and not only on which side of alpha it lies."""
        return self.beta - self.alpha > 1

    @property
    def has_narrow_window(self) -> Array:
        """Whether the move is only to be proved no better than alpha, as all but the first are expected to be."""
        return (self.tried > 0) & (self.depth > 0) & (self.attempt != WITH_FULL_WINDOW)

    def after_reply(self, score: Array) -> "Node":
        """Returns the node once the search of its move has given this score."""
        has_passed = self.attempt == NULL_MOVE
        is_promising = ~has_passed & (score > self.alpha)
        needs_depth = is_promising & (self.was_reduced != 0)
        needs_window = is_promising & self.has_narrow_window & (score < self.beta)
        is_settled = ~(has_passed | needs_depth | needs_window)
        raises_alpha = is_settled & is_promising
        unless_settled = jnp.where(has_passed & (score >= self.beta), self.beta, self.best)  # A pass proves no mate.
        return self._replace(
            alpha=jnp.where(raises_alpha & (score < self.beta), score, self.alpha),
            best=jnp.where(is_settled, jnp.maximum(self.best, score), unless_settled),
            best_move=jnp.where(raises_alpha, self.move, self.best_move),
            tried=self.tried + is_settled,
            attempt=jnp.where(needs_depth, AT_FULL_DEPTH, jnp.where(needs_window, WITH_FULL_WINDOW, FIRST_TRY)),
        )

    def entry(self, level: Array) -> Entry:
        """Returns what the finished node has found, for the transposition table."""
        has_move = self.best_move != NO_MOVE
        bounds = jnp.where(self.best >= self.beta, LOWER, jnp.where(has_move, LOWER | UPPER, UPPER))
        move = jnp.where(has_move, self.best_move, self.hint)
        return Entry(scores.delayed(self.best, -level), move, self.depth, bounds)


def root_node(game: BoardGame, board: Board, depth: Array, hint: Array) -> Node:
    least, most, zero = jnp.int32(-scores.INFINITY), jnp.int32(scores.INFINITY), jnp.int32(0)
    no_move, attempt = jnp.int32(NO_MOVE), jnp.int32(FIRST_TRY)
    return Node(least, most, depth, zero, least, no_move, hint, zero, game.count(board), zero, attempt, zero, zero)
