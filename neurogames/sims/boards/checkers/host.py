"""Between boards and the numbers by which people name squares and moves. On the host, with NumPy arrays."""

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.sims.boards.checkers import rules
from neurogames.sims.boards.checkers.board import BLACK, NO_PATH, Board, Move, shortened, uncounted
from neurogames.sims.boards.checkers.fen import Position
from neurogames.sims.boards.checkers.squares import landing, numbers_in, set_of


@jax.jit
def _counted_with_move(words: Array) -> Array:
    """Maps a board and an index to the counted board and that move. Counting twice changes nothing.

    It is all that the host asks of the rules, so one program is compiled; and one array each way is the quickest call.
    """
    *fields, index = words
    board = rules.counted(Board(*fields))
    return jnp.stack([*board, *rules.nth_move(board, index)])


def _ask(board: Board, index: int) -> tuple[Board, Move]:
    words = np.asarray(_counted_with_move(np.array([*board, index], np.uint32)))
    return Board(*words[: len(board)]), Move(*words[len(board) :])


def uncounted_board(position: Position) -> Board:
    own, other = position.pieces[position.colour], position.pieces[1 - position.colour]
    return uncounted(set_of(own), set_of(other), set_of(position.kings), np.uint32(position.colour))


def board_of(position: Position) -> Board:
    return _ask(uncounted_board(position), 0)[0]


def position_of(board: Board) -> Position:
    colour = int(board.colour)
    own, other, kings = (frozenset(numbers_in(squares)) for squares in (board.own, board.other, board.kings))
    return Position(colour, (own, other) if colour == BLACK else (other, own), kings)


def move_names(board: Board) -> list[str]:
    return [_name(_ask(board, index)[1]) for index in range(int(board.moves))]


def _name(move: Move) -> str:
    path, directions = move.path, []
    while path != NO_PATH:
        path, last = shortened(path)
        directions.append(int(last))
    steps, joint = (2, "x") if move.taken else (1, "-")
    squares = numbers_in(move.origin)
    for direction in reversed(directions):
        squares.append(landing(squares[-1], direction, steps))
    return joint.join(map(str, squares))
