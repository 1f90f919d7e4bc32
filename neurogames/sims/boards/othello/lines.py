"""Lines of discs, followed in all eight directions at once: one lane of a vector for each.

A step adds one of these to a square's number:

    -9 -8 -7
    -1  .  1
     7  8  9

`line_ends` and `around` also work on the host, with NumPy words.
"""

import numpy as np

from neurogames.runtime.fusion import fusion_barrier
from neurogames.sims.boards.othello.board import region
from neurogames.sims.boards.squares import WORD, Squares, table

_ACROSS, _DOWN, _SLANTED = region(columns="bcdefg"), region(rows="234567"), region("bcdefg", "234567")
_STEPS = np.array([1, 7, 8, 9, -1, -7, -8, -9])
_IS_BACKWARD = np.where(_STEPS < 0, 0xFFFFFFFF, 0).astype(np.uint32)
_FLANKABLE = table([_ACROSS, _SLANTED, _DOWN, _SLANTED] * 2)
"""For each step, the squares with a neighbour both ways. Lines keep to these, so none wraps round the board."""
_HAS_LEFT, _HAS_RIGHT = region(columns="bcdefgh"), region(columns="abcdefg")
_HAS_ABOVE, _HAS_BELOW = region(rows="2345678"), region(rows="1234567")


def open_squares(own: Squares, their: Squares) -> Squares:
    """Returns the empty squares from which a line of their discs leads to an own disc."""
    own, their = fusion_barrier((own, their))
    return _in_any_direction(line_ends(own, their)) & ~(own | their)


def flipped(placed: Squares, own: Squares, their: Squares) -> Squares:
    """Returns the opponent's discs that lie in unbroken lines between the placed disc and an own one."""
    lines = _lines(fusion_barrier(placed), their)
    return _in_any_direction(lines.when(_stepped(lines).meets(own)))


def line_ends(own: Squares, their: Squares) -> Squares:
    """Returns, for each direction, the squares that lie beyond an own disc and then one or more of theirs."""
    return _stepped(_lines(own, their))


def around(squares: Squares) -> Squares:
    """Returns the squares and their neighbours."""
    wide = squares | (squares & _HAS_RIGHT).turned(1) | (squares & _HAS_LEFT).turned(-1)
    return wide | (wide & _HAS_BELOW).turned(8) | (wide & _HAS_ABOVE).turned(-8)


def _lines(starts: Squares, discs: Squares) -> Squares:
    """Returns the discs that follow a start without a gap in each direction: up to six, in steps of 1, 1, 2, 2."""
    singles = discs & _FLANKABLE
    pairs = singles & _stepped(singles)
    lines = singles & _stepped(starts)
    lines |= singles & _stepped(lines)
    lines |= pairs & _stepped(lines, 2)
    return lines | pairs & _stepped(lines, 2)


def _stepped(squares: Squares, steps: int = 1) -> Squares:
    """Applies `Squares.turned` in each direction, with a cheaper exchange of words in the backward lanes."""
    exchange = (squares.low ^ squares.high) & _IS_BACKWARD
    low, high = squares.low ^ exchange, squares.high ^ exchange
    places = (steps * _STEPS % WORD).astype(np.uint32)
    return Squares(low << places | high >> (WORD - places), high << places | low >> (WORD - places))


def _in_any_direction(squares: Squares) -> Squares:
    return fusion_barrier(squares).union()
