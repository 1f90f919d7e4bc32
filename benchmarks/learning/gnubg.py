"""Games of backgammon against GNU Backgammon's networks, from the gnubg-nn package, with no look-ahead."""

import random
from collections.abc import Callable, Iterator
from pathlib import Path

import jax

from neurogames.experiment.players import make_player
from neurogames.sims.boards import Rules, State
from neurogames.sims.boards.backgammon import Backgammon, notation
from neurogames.sims.boards.backgammon.board import CHECKERS
from neurogames.types import Board

Side = list[int]
"""A side's checkers on each place, from its ace point to its bar."""
Dice = tuple[int, int]
Turn = Callable[[Side, Side, Dice], tuple[Side, Side]]
"""Takes the mover's side and the other, and returns them after the move."""

_START = [0, 0, 0, 0, 0, 5, 0, 3, 0, 0, 0, 0, 5, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0]
_BAR, _FAR_HOME = 24, 18


def gnubgs_turn(mover: Side, other: Side, dice: Dice) -> tuple[Side, Side]:
    """Its points count from 1, and 0 is off the board."""
    import gnubg_nn

    own, their = list(mover), list(other)
    for start, end in gnubg_nn.best_move([other, mover], *dice, 0):
        own[start - 1] -= 1
        if end > 0:
            own[end - 1] += 1
            their[_BAR] += their[_BAR - end]
            their[_BAR - end] = 0
    return own, their


def turn_of(name: Path | str) -> Turn:
    sim, key = Backgammon(), jax.random.key(0)
    player, params = make_player(str(name), sim, 0)

    @jax.jit
    def after_its_move(board: Board) -> Board:
        return sim.after(board, player.act(params, player.start(params, key), Rules(), State(board, 0), key)[0])

    def turn(mover: Side, other: Side, dice: Dice) -> tuple[Side, Side]:
        parts = (",".join(map(str, numbers)) for numbers in (mover, other, dice))
        board = jax.device_get(after_its_move(notation.read(";".join(parts))))
        return notation.counts_of(board.other)[1:], notation.counts_of(board.mover)[1:]

    return turn


def points_of_the_first(turns: tuple[Turn, Turn], rng: random.Random) -> int:
    """Plays a game, and returns what the side that starts wins or loses."""
    mover, other, seat = _START, _START, 0
    dice = tuple(rng.sample(range(1, 7), 2))
    while True:
        moved, loser = turns[seat](mover, other, (dice[0], dice[1]))
        if not any(moved):
            stake = 1 if sum(loser) < CHECKERS else 3 if any(loser[_FAR_HOME:]) else 2
            return -stake if seat else stake
        mover, other, seat, dice = loser, moved, 1 - seat, (rng.randint(1, 6), rng.randint(1, 6))


def play_gnubg(player: Path | str, games: int) -> Iterator[int]:
    """Yields the player's points in each game. Each sequence of dice is played from both sides."""
    ours = turn_of(player)
    for number in range(games // 2):
        yield points_of_the_first((ours, gnubgs_turn), random.Random(number))
        yield -points_of_the_first((gnubgs_turn, ours), random.Random(number))
