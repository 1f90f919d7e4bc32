"""Opens a new node: whether it needs a search at all, and which of its moves are worth one."""

from collections.abc import Callable
from dataclasses import dataclass

import jax.numpy as jnp
from jax import Array, lax

from neurogames.players.search.selective import scores, techniques
from neurogames.players.search.selective.nodes import FIRST_TRY, LEVELS, NULL_MOVE, Node
from neurogames.players.search.selective.techniques import Techniques
from neurogames.players.search.selective.transpositions import NO_MOVE, Entry
from neurogames.runtime import predication
from neurogames.sims import RUNNING
from neurogames.sims.boards import BoardGame
from neurogames.sims.boards.squares import WORD
from neurogames.types import Board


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
        if self.uses.reductions and self.uses.table:
            depth -= techniques.reduction_without_hint(depth, known.move != NO_MOVE)
        is_last = level >= LEVELS - 1
        may_stand = ((depth == 0) & (captures < count) & ~(in_check & self.uses.extensions)) | is_last
        may_prune = (depth > 0) & is_narrow & ~in_check & ~scores.is_decisive(beta)

        needs_estimate = ~is_settled & (may_stand | (may_prune & (self.uses.futility or self.uses.null_move)))
        estimate = predication.cond(needs_estimate, lambda: self.estimate(board, level), lambda: jnp.int32(0))
        if self.uses.futility:
            estimate = known.corrected(estimate)
        best = jnp.where(may_stand, estimate, -scores.INFINITY)
        tempting = captures
        if self.uses.futility:
            least_prize = (alpha - estimate) / scores.ONE - techniques.DELTA_MARGIN
            tempting = jnp.where(may_stand, game.captures_worth(board, least_prize), captures)
            best = jnp.where(tempting < captures, jnp.maximum(estimate, alpha), best)
            best = jnp.where(may_prune & techniques.is_far_ahead(depth, estimate, beta), estimate, best)
        hint = jnp.where(known.move < jnp.where(may_stand, tempting, count), known.move, NO_MOVE)  # Hashes collide.
        losing = self._losing(board, jnp.where(is_settled | (best >= beta), 0, tempting), hint)
        sound = tempting - lax.population_count(losing)
        moves = jnp.where(may_stand, sound, count)
        if self.uses.futility:
            most = sound + techniques.quiet_moves_worth_trying(depth, estimate, alpha) + (hint >= captures)
            moves = jnp.where(may_prune, jnp.minimum(moves, most), moves)
            best = jnp.where(~may_stand & (moves < count), jnp.maximum(best, jnp.minimum(estimate, alpha)), best)
        passes = self.uses.null_move & may_prune & techniques.suits_null_move(depth, estimate, beta)

        best = jnp.where(is_over, scores.of_result(game.result(board), level), jnp.where(is_settled, known.score, best))
        return Node(
            alpha=jnp.where(best < beta, jnp.maximum(alpha, best), alpha),
            beta=beta,
            depth=depth,
            estimate=estimate,
            best=best,
            best_move=jnp.int32(NO_MOVE),
            hint=hint,
            losing=losing,
            moves=jnp.where(is_settled | is_last, 0, moves),
            tried=jnp.int32(0),
            attempt=jnp.where(passes & game.may_pass(board), NULL_MOVE, FIRST_TRY).astype(jnp.int32),
            move=jnp.int32(0),
            was_reduced=jnp.int32(0),
        )

    def _losing(self, board: Board, captures: Array, hint: Array) -> Array:
        """Returns a bit for each of the first captures that loses material, unless it is the table's move."""

        def mark(move: Array, marks: Array) -> Array:
            return marks | (self.game.loses_material(board, move) & (move != hint)).astype(jnp.int32) << move

        if not self.uses.exchanges:
            return jnp.int32(0)
        return lax.fori_loop(jnp.int32(0), jnp.minimum(captures, WORD), mark, jnp.int32(0))
