"""Lines of discs, followed in all eight directions without a loop.

A step adds one of these to a square's number:

    -9 -8 -7
    -1  .  1
     7  8  9

The fills take sets of JAX words or, on the host, of NumPy words.
"""

import operator
from functools import reduce

from neurogames.sims.boards.othello.board import region
from neurogames.sims.boards.squares import WORD, Squares

_INNER_COLUMNS = region(columns="bcdefg")
_OFF_LEFT, _OFF_RIGHT = region(columns="bcdefgh"), region(columns="abcdefg")
_STEPS = (1, -1, 7, -7, 8, -8, 9, -9)


def open_squares(own: Squares, their: Squares) -> Squares:
    """The empty squares from which a line of their discs ends in an own disc."""
    ends = (_shifted(_line(own, their, step), step) for step in _STEPS)
    return reduce(operator.or_, ends) & ~(own | their)


def flipped(placed: Squares, own: Squares, their: Squares) -> Squares:
    """Their discs that lie in unbroken lines between the placed disc and an own one."""

    def outflanked(step: int) -> Squares:
        line = _line(placed, their, step)
        return line.when(_shifted(line, step).meets(own))

    return reduce(operator.or_, map(outflanked, _STEPS))


def around(squares: Squares) -> Squares:
    """The squares and their neighbours."""
    wide = squares | _shifted(squares & _OFF_RIGHT, 1) | _shifted(squares & _OFF_LEFT, -1)
    return wide | _shifted(wide, 8) | _shifted(wide, -8)


def _line(starts: Squares, discs: Squares, step: int) -> Squares:
    """The discs that follow a start without a gap. There are six at most, found one, one, two and two at a time.

    A disc at the side of the board can only be outflanked along the side. Leaving it out keeps lines from wrapping.
    """
    inner = discs if abs(step) == 8 else discs & _INNER_COLUMNS
    pairs = inner & _shifted(inner, step)
    line = inner & _shifted(starts, step)
    line |= inner & _shifted(line, step)
    line |= pairs & _shifted(line, 2 * step)
    return line | pairs & _shifted(line, 2 * step)


def _shifted(squares: Squares, places: int) -> Squares:
    """With `places` added to each square's number. What passes either end is lost."""
    low, high = squares
    if places > 0:
        return Squares(low << places, high << places | low >> (WORD - places))
    return Squares(low >> -places | high << (WORD + places), high >> -places)
