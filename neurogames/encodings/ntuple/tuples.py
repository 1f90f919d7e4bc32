"""Which squares the tables look at. Squares are numbered row by row."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from neurogames.errors import UserError, quote

Placement = tuple[int, ...]
Table = tuple[Placement, ...]
"""The placements that share one table of weights."""

SYMMETRIES = ("none", "mirror", "all")
_SHAPE = re.compile(r"([1-9])(?:x([1-9]))?")
_DIRECTIONS = (0, 1), (1, 0), (1, 1), (1, -1)


def systematic(is_square: np.ndarray, shapes: Sequence[str], symmetry: str) -> tuple[Table, ...]:
    """Returns tables for every place of each shape among the cells that `is_square` marks (Jaskowski, 2014).

    A shape is a length, such as "4", for straight and diagonal lines; or a block, such as "2x3". A placement shares
    its table with its images under the board's symmetries.
    """
    numbers = np.arange(is_square.size).reshape(is_square.shape)
    images = [image.ravel() for image in _images(numbers, symmetry)]
    if any((is_square.ravel()[image] != is_square.ravel()).any() for image in images):
        raise UserError(f"this board lacks the symmetry of encoding.symmetry={symmetry}.")
    tables, covered = [], set[frozenset[int]]()
    for shape in shapes:
        places = [place for place in _places(numbers, shape) if is_square.ravel()[place].all()]
        if not places:
            raise UserError(f"the shape {shape} of encoding.tuples fits nowhere on this board.")
        for place in places:
            if frozenset(place.tolist()) not in covered:
                tables.append(tuple(dict.fromkeys(tuple(image[place].tolist()) for image in images)))
                covered.update(map(frozenset, tables[-1]))
    return tuple(tables)


def _images(numbers: np.ndarray, symmetry: str) -> list[np.ndarray]:
    if symmetry == "all" and len(set(numbers.shape)) > 1:
        raise UserError("encoding.symmetry=all needs a square board. Try mirror.")
    turned = [np.rot90(numbers, turns) for turns in range(4 if symmetry == "all" else 1)]
    return turned if symmetry == "none" else [*turned, *map(np.fliplr, turned)]


def _places(numbers: np.ndarray, shape: str) -> Iterator[np.ndarray]:
    """Yields the squares of the shape wherever it lies on the board."""
    if not (sides := _SHAPE.fullmatch(shape.strip().lower())):
        raise UserError(f"encoding.tuples takes lengths and blocks, as in [4,2x2], not {quote(shape)}.")
    if sides[2]:
        block = np.indices((int(sides[1]), int(sides[2]))).reshape(2, -1)
        outlines = [block, block[::-1]]
    else:
        outlines = [np.outer(direction, range(int(sides[1]))) for direction in _DIRECTIONS]
    for outline in outlines:
        for corner in np.ndindex(numbers.shape):
            cells = outline.T + corner
            if ((cells >= 0) & (cells < numbers.shape)).all():
                yield numbers[tuple(cells.T)]
