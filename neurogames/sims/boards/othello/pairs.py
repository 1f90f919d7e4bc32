"""Features of neighbouring squares, summed over the board's eight symmetries.

These are the 2-tuples of Jaśkowski, "Systematic n-tuple networks for Othello position evaluation" (2014). The 64
squares fall into 10 kinds and the 210 pairs of neighbours into 32, each named after its first member.
"""

import itertools

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.runtime.fusion import fusion_barrier
from neurogames.sims.boards.othello.board import SQUARE_NAMES
from neurogames.sims.boards.squares import WORD, Squares
from neurogames.sims.geometry import Place, grid

_BOARD = np.arange(64).reshape(8, 8)
_IMAGES = np.array([np.rot90(side, turns).ravel() for side in (_BOARD, _BOARD.T) for turns in range(4)], np.uint32)
"""[symmetries, squares]: where each square goes."""


def _kinds(groups: list[tuple[int, ...]]) -> np.ndarray:
    return np.array(sorted({min(tuple(sorted(image[list(group)])) for image in _IMAGES) for group in groups})).T


def _are_neighbours(first: int, second: int) -> bool:
    return max(abs(first // 8 - second // 8), abs(first % 8 - second % 8)) == 1


(_SINGLES,) = _kinds([(square,) for square in range(64)])
_FIRSTS, _SECONDS = _kinds([pair for pair in itertools.combinations(range(64), 2) if _are_neighbours(*pair)])
_PAIRS = list(zip(_FIRSTS.tolist(), _SECONDS.tolist(), strict=True))
_PATTERNS = ("{0} like {1}", "{0} by empty {1}", "empty {0} by {1}", "empty {0} by empty {1}")

NAMES = (
    *(pattern.format(SQUARE_NAMES[a], SQUARE_NAMES[b]) for pattern in _PATTERNS for a, b in _PAIRS),
    *(f"{SQUARE_NAMES[square]} balance" for square in _SINGLES),
)


def sheets() -> list[tuple[Place, ...]]:
    """Returns the features' places, pattern by pattern. A pair lies between its squares."""
    cells = grid(8, 8)
    between = tuple(Place((cells[a].x + cells[b].x) / 2, (cells[a].y + cells[b].y) / 2) for a, b in _PAIRS)
    return [*[between] * len(_PATTERNS), tuple(cells[square] for square in _SINGLES)]


def features(own: Squares, their: Squares) -> tuple[Array, ...]:
    """Returns the features in the order of `NAMES`, in parts.

    A disc counts 1 if it is the player's own and -1 if not.
    """

    def discs(squares: np.ndarray) -> Array:
        images = _IMAGES[:, squares]
        own_bit, their_bit = (
            jnp.where(images < WORD, side.low, side.high) >> images % WORD & 1 for side in (own, their)
        )
        return (own_bit.astype(jnp.int32) - their_bit.astype(jnp.int32)).astype(jnp.float32)

    first, second, single = fusion_barrier((discs(_FIRSTS), discs(_SECONDS), discs(_SINGLES)))
    no_first, no_second = 1 - abs(first), 1 - abs(second)
    patterns = first * second, first * no_second, no_first * second, no_first * no_second, single
    return tuple(sum(images[1:], images[0]) / 2 for images in patterns)
