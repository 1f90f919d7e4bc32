"""A node of the search: its window, which of its moves it will try, and what they have shown so far."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import jax.numpy as jnp
from jax import Array

from neurogames.players.search.selective import scores, techniques
from neurogames.players.search.selective.techniques import Techniques
from neurogames.players.search.selective.transpositions import LOWER, NO_MOVE, UPPER, Entry
from neurogames.runtime import predication
from neurogames.sims import RUNNING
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
    best: Array  # the highest score so far
    best_move: Array  # NO_MOVE until one has raised alpha
    hint: Array  # the transposition table's move, which is tried first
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
    return Node(least, most, depth, least, no_move, hint, game.count(board), zero, attempt, zero, zero)


@dataclass(frozen=True)
class NodeOpener:
    """Decides how much of a new node needs searching. `estimate` scores a board at a level for its mover."""

    game: BoardGame
    uses: Techniques
    estimate: Callable[[Board, Array], Array]

    def open(self, board: Board, level: Array, window: tuple[Array, Array], depth: Array, known: Entry) -> Node:
        game, (alpha, beta) = self.game, window
        count, captures, in_check = game.count(board), game.captures(board), game.in_check(board)
        known = known._replace(score=scores.delayed(known.score, level))
        is_narrow = beta - alpha == 1
        is_over = (game.verdict(board) != RUNNING) | game.repeats(board)
        is_settled = is_over | (is_narrow & known.settles(depth, beta))
        is_last = level >= LEVELS - 1
        may_stand = ((depth == 0) & (captures < count) & ~(in_check & self.uses.extensions)) | is_last
        may_prune = (depth > 0) & is_narrow & ~in_check & ~scores.is_decisive(beta)

        needs_estimate = ~is_settled & (may_stand | (may_prune & (self.uses.futility or self.uses.null_move)))
        estimate = predication.cond(needs_estimate, lambda: self.estimate(board, level), lambda: jnp.int32(0))
        moves = jnp.where(may_stand, captures, count)
        best = jnp.where(may_stand, estimate, -scores.INFINITY)
        if self.uses.futility:
            least_prize = (alpha - estimate) / scores.ONE - techniques.DELTA_MARGIN
            moves = jnp.where(may_stand, game.captures_worth(board, least_prize), moves)
            most = captures + techniques.quiet_moves_worth_trying(depth, estimate, alpha)
            moves = jnp.where(may_prune, jnp.minimum(moves, most + (known.move >= captures)), moves)
            best = jnp.where(~may_stand & (moves < count), jnp.minimum(estimate, alpha), best)
            best = jnp.where(may_stand & (moves < captures), jnp.maximum(estimate, alpha), best)
            best = jnp.where(may_prune & techniques.is_far_ahead(depth, estimate, beta), estimate, best)
        passes = self.uses.null_move & may_prune & techniques.suits_null_move(depth, estimate, beta)

        is_hint_open = known.move < jnp.where(may_stand, moves, count)  # Two positions may share a hash.
        best = jnp.where(is_over, scores.of_result(game.result(board), level), jnp.where(is_settled, known.score, best))
        return Node(
            alpha=jnp.where(best < beta, jnp.maximum(alpha, best), alpha),
            beta=beta,
            depth=depth,
            best=best,
            best_move=jnp.int32(NO_MOVE),
            hint=jnp.where(is_hint_open, known.move, NO_MOVE),
            moves=jnp.where(is_settled | is_last, 0, moves),
            tried=jnp.int32(0),
            attempt=jnp.where(passes & game.may_pass(board), NULL_MOVE, FIRST_TRY).astype(jnp.int32),
            move=jnp.int32(0),
            was_reduced=jnp.int32(0),
        )
