"""Where a seat's features and actions lie, for encodings that work from places."""

from typing import NamedTuple


class Place(NamedTuple):
    """x grows to the right and y downwards, each from -1 to 1. Features of one plane are of one kind."""

    x: float
    y: float
    plane: int = 0


class Geometry(NamedTuple):
    features: tuple[Place, ...]
    actions: tuple[Place, ...] = ()


def grid(rows: int, columns: int, plane: int = 0) -> tuple[Place, ...]:
    """Returns the centres of the cells, row by row. A finer grid covers the same square."""
    return tuple(
        Place((2 * column + 1) / columns - 1, (2 * row + 1) / rows - 1, plane)
        for row in range(rows)
        for column in range(columns)
    )


def planes(*sheets: tuple[Place, ...], singles: int = 0) -> tuple[Place, ...]:
    """Puts each sheet on a plane of its own, and then so many features that lie nowhere in particular."""
    sheets += ((Place(0, 0),),) * singles
    return tuple(place._replace(plane=plane) for plane, sheet in enumerate(sheets) for place in sheet)
