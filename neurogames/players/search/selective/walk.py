"""The walk through the tree, one node at a time. Its whole state is a `Walk`, so it can stop and go on anywhere."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Self

import jax
import jax.numpy as jnp
from jax import Array, lax

from neurogames.players.search.selective import scores, techniques, transpositions
from neurogames.players.search.selective.nodes import FIRST_TRY, LEVELS, NULL_MOVE, Node, root_node
from neurogames.players.search.selective.ordering import CAPTURE_ID, Ordering, move_id
from neurogames.players.search.selective.pruning import NodeOpener
from neurogames.players.search.selective.techniques import Techniques
from neurogames.players.search.selective.transpositions import NO_MOVE
from neurogames.runtime import predication
from neurogames.sims.boards import BoardGame, stack
from neurogames.types import Board

DEEPEST = 64
_COLOUR_SALT = 0x9E3779B9


class Knowledge(NamedTuple):
    """What one search leaves for the next in the same game."""

    table: Array
    ordering: Ordering

    @classmethod
    def blank(cls, game: BoardGame, table_rows: int) -> Self:
        return cls(transpositions.empty(table_rows), Ordering.blank(game, LEVELS))


class Progress(NamedTuple):
    depth: Array  # of the last iteration that has ended
    move: Array  # the best so far, which may come from the iteration after it
    score: Array
    is_exact: Array  # An iteration has just ended. Before that, the score is only a bound.
    nodes: Array  # since the walk last went on

    def is_finished(self, depth: Array) -> Array:
        """Returns whether it has reached this depth, or twice the length of a forced result that it has proved."""
        plies_to_end = (scores.WON - abs(self.score)) // scores.ONE
        is_proved = self.is_exact & scores.is_decisive(self.score)
        return (self.depth >= depth) | (is_proved & (self.depth >= 2 * plies_to_end))


class Walk(NamedTuple):
    level: Array
    nodes: Node  # This and the next are stacks.
    boards: Board
    knowledge: Knowledge
    progress: Progress
    misses: Array  # how often this iteration's score has lain outside the root's window


def begin(game: BoardGame, root: Board, knowledge: Knowledge) -> Walk:
    zero = jnp.int32(0)
    nodes, boards = stack.filled((root_node(game, root, jnp.int32(1), jnp.int32(NO_MOVE)), root), LEVELS)
    return Walk(zero, nodes, boards, knowledge, Progress(zero, zero, zero, jnp.bool_(False), zero), zero)


@dataclass(frozen=True)
class Walker:
    """`judge` values a board for the side that is to move at the root, which has the colour `root_colour`."""

    game: BoardGame
    uses: Techniques
    judge: Callable[[Board], Array]
    root_colour: Array

    def go_on(self, walk: Walk, nodes: Array, depth: Array) -> Walk:
        """Visits so many more nodes, or fewer if it finishes this depth. The first ply is always finished."""

        def has_work(walk: Walk) -> Array:
            progress = walk.progress
            return ((progress.nodes < nodes) | (progress.depth == 0)) & ~progress.is_finished(depth)

        def can_back_up(walk: Walk) -> Array:
            return (walk.level > 0) & stack.read(walk.nodes, walk.level).is_done

        def visit(walk: Walk) -> Walk:
            return self._review_root(lax.while_loop(can_back_up, self._back_up, self._descend(walk)))

        return lax.while_loop(has_work, visit, walk._replace(progress=walk.progress._replace(nodes=jnp.int32(0))))

    def _hash(self, board: Board) -> Array:
        """A judge may see a position differently from each side, so each keeps its own entries."""
        return self.game.hash(board) ^ self.root_colour.astype(jnp.uint32) * jnp.uint32(_COLOUR_SALT)

    def _estimate(self, board: Board, level: Array) -> Array:
        score = scores.of_guess(self.judge(board))
        return jnp.where(level & 1, -score, score)

    def _next_move(self, node: Node, board: Board, level: Array, ordering: Ordering) -> tuple[Array, Ordering]:
        """Picks the table's move, then the sound captures, then the rest. Each group is ranked when its turn comes."""
        count, captures = self.game.count(board), self.game.captures(board)
        has_hint = node.hint != NO_MOVE
        place = jnp.where(node.attempt == FIRST_TRY, node.tried - has_hint, -1)
        sound = captures - lax.population_count(node.losing) - (has_hint & (node.hint < captures))
        ordering = ordering.with_captures_ranked(level, jnp.where(place == 0, captures, 0), node.losing, node.hint)
        quiet_moves = captures, jnp.where(place == sound, count, 0)
        ordering = ordering.with_quiet_moves_ranked(self.game, board, level, quiet_moves, node.hint)
        among = jnp.where(place < 0, 0, jnp.where(place < sound, captures, count))
        move, ordering = ordering.take_best(level, (jnp.int32(0), among))
        return jnp.where(node.attempt == FIRST_TRY, jnp.where(place < 0, node.hint, move), node.move), ordering

    def _is_forcing(self, board: Board, move: Array, child: Board) -> Array:
        """Returns whether the move is the only one, or a check that does not simply give a piece away."""
        checks = self.game.in_check(child)
        if self.uses.exchanges:
            checks = predication.cond(checks, lambda: ~self.game.loses_material(board, move), lambda: jnp.bool_(False))
        return checks | (self.game.count(board) == 1)

    def _descend(self, walk: Walk) -> Walk:
        game, level, (table, ordering) = self.game, walk.level, walk.knowledge
        node, board = stack.read((walk.nodes, walk.boards), level)
        move, ordering = self._next_move(node, board, level, ordering)
        passes = node.attempt == NULL_MOVE
        is_quiet = (move >= game.captures(board)) & ~passes
        identity = predication.cond(is_quiet, lambda: move_id(game, board, move), lambda: jnp.int32(CAPTURE_ID))
        ordering = ordering.trying(level, node.tried, identity)
        child = predication.cond(
            passes, lambda: game.passed(board), lambda: game.after(board, game.action(board, move))
        )

        depth, reduction = node.depth - 1, jnp.int32(0)
        if self.uses.extensions:
            depth += self._is_forcing(board, move, child) & (node.depth > 0) & (level < 2 * walk.progress.depth)
        if self.uses.reductions:
            is_calm = is_quiet & (node.attempt == FIRST_TRY) & ~game.in_check(board) & ~game.in_check(child)
            reduction = jnp.where(is_calm, techniques.late_move_reduction(node.depth, node.tried, node.is_principal), 0)
        depth -= jnp.where(passes, techniques.null_move_reduction(node.depth, node.estimate - node.beta), reduction)

        window = jnp.where(node.has_narrow_window, -node.alpha - 1, -node.beta), -node.alpha
        known = transpositions.look_up(table, self._hash(child))
        below = NodeOpener(game, self.uses, self._estimate).open(child, level + 1, window, jnp.maximum(depth, 0), known)
        below = below._replace(attempt=jnp.where(passes, FIRST_TRY, below.attempt))
        nodes = walk.nodes._replace(
            move=stack.write(walk.nodes.move, level, move),
            was_reduced=stack.write(walk.nodes.was_reduced, level, reduction),
        )
        nodes, boards = stack.write((nodes, walk.boards), level + 1, (below, child))
        progress = walk.progress._replace(nodes=walk.progress.nodes + 1)
        return Walk(level + 1, nodes, boards, Knowledge(table, ordering), progress, walk.misses)

    def _back_up(self, walk: Walk) -> Walk:
        level, (table, ordering) = walk.level, walk.knowledge
        below, node = stack.read(walk.nodes, level), stack.read(walk.nodes, level - 1)
        was_searched = below.tried > 0
        if self.uses.table:
            position_hash = self._hash(stack.read(walk.boards, level))
            table = transpositions.stored(table, position_hash, below.entry(level), was_searched)
        if self.uses.history:
            is_cutoff = was_searched & (below.best >= below.beta) & (below.depth > 0)
            ordering = ordering.rewarded(level, below.tried, below.depth, is_cutoff)
        nodes = stack.write(walk.nodes, level - 1, node.after_reply(-below.best))
        return walk._replace(level=level - 1, nodes=nodes, knowledge=Knowledge(table, ordering))

    def _review_root(self, walk: Walk) -> Walk:
        """Notes the root's best move so far. Once it is done, goes a ply deeper, or widens a window that was missed."""
        top, before = jnp.int32(0), walk.progress
        root = stack.read(walk.nodes, top)
        has_move = root.best_move != NO_MOVE
        is_exact = root.is_done & has_move & (root.best < root.beta)
        progress = Progress(
            depth=before.depth + is_exact,
            move=jnp.where(has_move, root.best_move, before.move),
            score=jnp.where(has_move, root.best, before.score),
            is_exact=is_exact,
            nodes=before.nodes,
        )
        misses = jnp.where(is_exact, 0, walk.misses + root.is_done)
        anew = root_node(self.game, stack.read(walk.boards, top), progress.depth + 1, progress.move)
        if self.uses.aspiration:
            alpha, beta = techniques.aspiration_window(anew.depth, root.best, misses)
            anew = anew._replace(alpha=alpha, beta=beta)
        root = jax.tree.map(lambda new, old: jnp.where(root.is_done, new, old), anew, root)
        return walk._replace(nodes=stack.write(walk.nodes, top, root), progress=progress, misses=misses)
