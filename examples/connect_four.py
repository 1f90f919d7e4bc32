"""Connect Four: drop discs into seven columns, and be the first with four in a line."""

from typing import NamedTuple

import jax.numpy as jnp
from jax import Array

from neurogames.shapes import Circle, Scene

ROWS, COLUMNS = 6, 7
COLOURS = {0: "#141826", 1: "#ff6b4a", -1: "#ffd23b"}


class State(NamedTuple):
    board: Array  # [row, column], with row 0 at the bottom; the first player's discs are 1 and the second's -1
    moves: Array


def in_each_line(discs: Array) -> Array:
    """Counts the discs in each of the 69 lines of four squares."""
    discs = discs.astype(jnp.int32)
    across = sum(discs[:, step : step + 4] for step in range(4))
    upwards = sum(discs[step : step + 3, :] for step in range(4))
    rising = sum(discs[step : step + 3, step : step + 4] for step in range(4))
    falling = sum(discs[3 - step : 6 - step, step : step + 4] for step in range(4))
    return jnp.concatenate([jnp.ravel(lines) for lines in (across, upwards, rising, falling)])


class ConnectFour:
    """Be the first with four discs in a line."""

    actions = tuple("abcdefg")
    sides = ("red", "yellow")

    def init(self, key: Array) -> State:
        return State(jnp.zeros((ROWS, COLUMNS), jnp.int32), jnp.int32(0))

    def to_move(self, state: State) -> Array:
        return state.moves % 2

    def legal(self, state: State, player: int) -> Array:
        return state.board[-1] == 0

    def step(self, state: State, column: Array, key: Array) -> tuple[State, Array, Array]:
        disc = 1 - 2 * self.to_move(state)
        board = state.board.at[jnp.count_nonzero(state.board[:, column]), column].set(disc)
        has_won = (in_each_line(board == disc) == 4).any()
        rewards = has_won * jnp.array([disc, -disc])
        return State(board, state.moves + 1), rewards, has_won | (board != 0).all()

    def observe(self, state: State, player: int) -> dict[str, Array]:
        own, theirs = state.board == 1 - 2 * player, state.board == 2 * player - 1
        features: dict[str, Array] = {}
        for whose, discs, blockers in (("own", own, theirs), ("their", theirs, own)):
            in_open_lines = jnp.where(in_each_line(blockers) == 0, in_each_line(discs), 0)
            features |= {f"{whose} lines with {count}": (in_open_lines == count).sum() / 4 for count in (1, 2, 3)}
        return features | {"squares": own * 1.0 - theirs}

    def scene(self, state: State) -> Scene:
        squares = [(row, column) for row in range(ROWS) for column in range(COLUMNS)]
        discs = [Circle(x + 0.5, ROWS - y - 0.5, 0.42, COLOURS[int(state.board[y, x])]) for y, x in squares]
        return Scene(COLUMNS, ROWS, "#2a4fb8", tuple(discs))

    def click(self, state: State, column: int) -> tuple[float, float]:
        return column + 0.5, ROWS - int((state.board[:, column] != 0).sum()) - 0.5

    def click_area(self, state: State, column: int) -> tuple[float, float, float, float]:
        return column, 0, 1, ROWS
