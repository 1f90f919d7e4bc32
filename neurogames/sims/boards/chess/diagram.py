"""The pieces as people see them, on the host: by square, with white's back rank first whoever is to move."""

from typing import NamedTuple

import numpy as np

from neurogames.sims.boards.chess.board import KINDS, MIRROR, OWN, THEIR
from neurogames.sims.boards.chess.move_list import kinds_by_square
from neurogames.sims.boards.squares import WORD


class Piece(NamedTuple):
    colour: int
    kind: int


Diagram = dict[int, Piece]


def diagram_of(pieces: np.ndarray, mover: int) -> Diagram:
    return {
        square ^ MIRROR * mover: Piece(side ^ mover, kind)
        for side in (OWN, THEIR)
        for square, kind in kinds_by_square(pieces, side).items()
    }


def pieces_of(diagram: Diagram, mover: int) -> np.ndarray:
    pieces = np.zeros((2, KINDS, 2), np.uint32)
    for square, (colour, kind) in diagram.items():
        word, place = divmod(square ^ MIRROR * mover, WORD)
        pieces[colour ^ mover, kind, word] |= 1 << place
    return pieces
