"""The order of moves: captures that lose nothing, then the killer move, then the other quiet moves by their history.

The killer is the move that last caused a cutoff at this level. Losing captures precede moves with a bad history.
"""

from typing import NamedTuple, Self

import jax.numpy as jnp
from jax import Array, lax

from neurogames.sims.boards import BoardGame, stack
from neurogames.sims.boards.contract import MOVE_IDS
from neurogames.types import Board

_MOST_HISTORY = 2**14
_SOUND_CAPTURE, _KILLER, _LOSING_CAPTURE, _TAKEN = 3 * _MOST_HISTORY, 2 * _MOST_HISTORY, -1, -2 * _MOST_HISTORY
CAPTURE_ID = 2 * MOVE_IDS
"""It stands for any move that is not quiet. Its history is never read."""


def move_id(game: BoardGame, board: Board, move: Array) -> Array:
    return game.colour(board).astype(jnp.int32) * MOVE_IDS + game.move_id(board, move)


class Ordering(NamedTuple):
    """Every method runs on every node, with loops of no steps where it has nothing to do: a branch would copy it."""

    history: Array  # int32 [move ids]: how often each move has lately caused a cutoff, less how often it failed to
    killers: Array  # int32 [levels]: move ids
    priorities: Array  # int32 [levels, moves]: of the moves of the node at each level, by their place in its list
    tried: Array  # int32 [levels, moves]: the ids of the moves that this node has tried, in order

    @classmethod
    def blank(cls, game: BoardGame, levels: int) -> Self:
        by_move = jnp.zeros((levels, game.most_moves), jnp.int32)
        return cls(jnp.zeros(CAPTURE_ID + 1, jnp.int32), jnp.full(levels, CAPTURE_ID, jnp.int32), by_move, by_move + 0)

    def with_captures_ranked(self, level: Array, captures: Array, losing: Array, skipped: Array) -> Self:
        """Gives a priority to each capture but the one `skipped`. `losing` has a bit for each."""

        def rank(move: Array, priorities: Array) -> Array:
            priority = jnp.where(lax.shift_right_logical(losing, move) & 1, _LOSING_CAPTURE, _SOUND_CAPTURE)
            return _with_cell(priorities, level, move, jnp.where(move == skipped, _TAKEN, priority))

        return self._replace(priorities=lax.fori_loop(jnp.int32(0), captures, rank, self.priorities))

    def with_quiet_moves_ranked(
        self, game: BoardGame, board: Board, level: Array, moves: tuple[Array, Array], skipped: Array
    ) -> Self:
        """Gives a priority to each move in this range of the list, but for the one `skipped`."""
        killer = stack.read(self.killers, level)

        def rank(move: Array, priorities: Array) -> Array:
            identity = move_id(game, board, move)
            priority = jnp.where(identity == killer, _KILLER, stack.read(self.history, identity))
            return _with_cell(priorities, level, move, jnp.where(move == skipped, _TAKEN, priority))

        return self._replace(priorities=lax.fori_loop(*moves, rank, self.priorities))

    def take_best(self, level: Array, moves: tuple[Array, Array]) -> tuple[Array, Self]:
        """Returns the move of highest priority in this range of the list, which is then not offered again."""

        def better(move: Array, best: tuple[Array, Array]) -> tuple[Array, Array]:
            priority = _cell(self.priorities, level, move)
            return jnp.where(priority > best[1], move, best[0]), jnp.maximum(priority, best[1])

        move, _ = lax.fori_loop(*moves, better, (moves[0], jnp.int32(_TAKEN)))
        row = jnp.where(moves[0] < moves[1], level, len(self.killers) - 1)  # No node of the last level has moves.
        return move, self._replace(priorities=_with_cell(self.priorities, row, move, jnp.int32(_TAKEN)))

    def trying(self, level: Array, place: Array, identity: Array) -> Self:
        return self._replace(tried=_with_cell(self.tried, level, place, identity))

    def rewarded(self, level: Array, tried: Array, depth: Array, is_cutoff: Array) -> Self:
        """After a cutoff by a quiet move, raises its history and lowers that of the moves tried before it."""
        last = _cell(self.tried, level, jnp.maximum(tried - 1, 0))
        applies = is_cutoff & (last != CAPTURE_ID)
        bonus = jnp.minimum(32 * depth * depth, _MOST_HISTORY // 8)

        def learn(place: Array, history: Array) -> Array:
            identity = _cell(self.tried, level, place)
            old = stack.read(history, identity)
            change = jnp.where(place == tried - 1, bonus, -bonus) - lax.div(old * bonus, _MOST_HISTORY)
            return stack.write(history, identity, old + change)

        return self._replace(
            history=lax.fori_loop(jnp.int32(0), jnp.where(applies, tried, 0), learn, self.history),
            killers=stack.write(self.killers, level, jnp.where(applies, last, stack.read(self.killers, level))),
        )


def _cell(rows: Array, row: Array, column: Array) -> Array:
    return lax.dynamic_slice(rows, (row.astype(jnp.uint32), column.astype(jnp.uint32)), (1, 1))[0, 0]


def _with_cell(rows: Array, row: Array, column: Array, value: Array) -> Array:
    return lax.dynamic_update_slice(rows, value[None, None], (row.astype(jnp.uint32), column.astype(jnp.uint32)))
