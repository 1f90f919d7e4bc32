"""The features that a player thinks in: shots, primes and anchors while there is contact, and pips in a race.

Each kind is zero in the other phase, so that even a weighted sum has separate weights for contact and for races. Both
sides are described at once: a `Side` here has arrays [2], first the player's and then the opponent's.
"""

from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.runtime.fusion import fusion_barrier
from neurogames.sims.boards import bits
from neurogames.sims.boards.backgammon import senses
from neurogames.sims.boards.backgammon.board import (
    BAR,
    CHECKERS,
    HOME,
    OFF,
    POINTS,
    ROLLS,
    Board,
    Side,
    across,
    is_race,
    place,
    sides,
)
from neurogames.sims.boards.backgammon.rules import MOST_HOPS
from neurogames.types import Numeric

_HIGH, _LOW = np.array(ROLLS, np.uint32).T
_CHANCES = np.where(_HIGH == _LOW, 1, 2).astype(np.float32) / 36
_HOME_POINTS = np.arange(1, 7, dtype=np.uint32)
_FAR_HOME = np.uint32(0b1111111 << 19)
"""The opponent's home board, and the bar."""
_BINARY_DIGITS = 5


class _Contact(NamedTuple):
    """What one side could do if it rolled next, and how it stands. Each is about 0 to 1."""

    hit_chance: Array
    double_hit_chance: Array
    pips_sent_back: Array  # by its best hit, as a mean over the rolls
    hit_into_board: Array  # the chance of a hit, times `board_strength`
    stuck_chance: Array  # that no checker can move
    board_strength: Array  # the chance that an opponent on the bar cannot enter
    prime: Array  # its longest row of points
    walls_ahead: Array  # the opponent's points within six pips of its rearmost checker
    back_checkers: Array
    anchor: Array  # how far advanced its best point in the opponent's home is
    rearmost: Array
    pips: Array


class _Race(NamedTuple):
    pips: Array
    outside_home: Array  # checkers
    pips_to_home: Array
    off: Array
    gammon_danger: Array  # 1 while it has borne off none
    pips_in_danger: Array  # `pips_to_home`, while it has borne off none


def _for_both(names: tuple[str, ...] | list[str]) -> list[str]:
    return [f"{whose}_{name}" for name in names for whose in ("own", "their")]


NAMES = (
    *senses.NAMES,
    *_for_both(_Contact._fields),
    "contact_lead",
    *_for_both([f"race_{name}" for name in _Race._fields]),
    *(
        f"{whose}_race_{point}_{unit}"
        for unit in ("held", "count")
        for whose in ("own", "their")
        for point in range(1, 7)
    ),
    "race_lead",
)


def features(board: Board, colour: Array) -> Array:
    (own, their), race = fusion_barrier((sides(board, colour), is_race(board)))
    both, facing = fusion_barrier((_paired(own, their), _paired(their, own)))
    pips = fusion_barrier(_pips(both, POINTS | place(BAR)))
    lead = jnp.tanh((pips[1] - pips[0] - 4) / jnp.sqrt(2 * pips.sum() + 1))[None]  # The opponent rolls next.
    home = Side(*(word[:, None] for word in both)).counts(_HOME_POINTS).astype(jnp.float32).ravel()
    parts = [
        jnp.where(race & (np.array(senses.NAMES) != "race"), 0.0, senses.features(board, colour)),
        *(jnp.where(race, 0.0, part) for part in (*_contact(both, facing, pips), lead)),
        *(jnp.where(race, part, 0.0) for part in (*_race(both, pips), jnp.minimum(home, 1), home / 4, lead)),
    ]
    return fusion_barrier(jnp.concatenate(fusion_barrier(parts)))


def _paired(first: Side, second: Side) -> Side:
    return Side(*(jnp.stack(words) for words in zip(first, second, strict=True)))


def _checkers(side: Side, places: Numeric) -> Array:
    return sum((bits.size(word & places) << digit for digit, word in enumerate(side)), jnp.int32(0))


def _pips(side: Side, places: Numeric) -> Array:
    """Sums the numbers of the checkers' places, one binary digit of those numbers at a time."""
    with_digit = (
        sum(1 << number for number in range(BAR + 1) if number >> digit & 1) for digit in range(_BINARY_DIGITS)
    )
    terms = (_checkers(side, places & np.uint32(mask)) << digit for digit, mask in enumerate(with_digit))
    return sum(terms, jnp.int32(0)).astype(jnp.float32)


def _reach(side: Side, open_points: Array, first: np.ndarray, second: np.ndarray) -> Array:
    """Returns the points on which each roll lets a checker land, [sides, rolls], with the dice in this order."""
    on_bar, on_points = side.counts(BAR)[:, None], (side.held & POINTS)[:, None]
    reached, has_entered = jnp.zeros((2, len(ROLLS)), jnp.uint32), jnp.bool_(True)
    for hop in range(MOST_HOPS):
        starts = jnp.where(on_bar > hop, place(BAR), jnp.where(has_entered, on_points | reached, 0))
        landings = (
            jnp.where((first == second) | (hop < 2), starts >> (second if hop else first), 0) & open_points[:, None]
        )
        has_entered &= (on_bar <= hop) | (landings != 0)
        reached |= landings
    return reached


def _contact(side: Side, other: Side, pips: Array) -> _Contact:
    walls, blots = fusion_barrier((across(other.made), across(other.blots)))
    reached = fusion_barrier(_reach(side, POINTS & ~walls, _HIGH, _LOW) | _reach(side, POINTS & ~walls, _LOW, _HIGH))
    hits = reached & blots[:, None]

    def mean_over_rolls(values: Array) -> Array:
        return fusion_barrier((values.astype(jnp.float32) * _CHANCES).sum(axis=1))

    hit_chance, board_strength = mean_over_rolls(hits != 0), (bits.size(side.made & HOME) / 6) ** 2
    rearmost, anchors = bits.highest_number(side.held | 1), side.made & _FAR_HOME & POINTS
    return _Contact(
        hit_chance=hit_chance,
        double_hit_chance=mean_over_rolls(bits.size(hits) > 1),
        pips_sent_back=mean_over_rolls(bits.highest_number(hits | 1)) / 12,
        hit_into_board=hit_chance * board_strength,
        stuck_chance=mean_over_rolls(reached == 0),
        board_strength=board_strength,
        prime=_longest_row(side.made & POINTS) / 6,
        walls_ahead=(bits.size((walls << 6 >> rearmost) & 0b111111) / 6) ** 2,
        back_checkers=_checkers(side, _FAR_HOME) / 4,
        anchor=jnp.where(anchors == 0, 0, BAR - bits.number(bits.lowest(anchors))) / 6,
        rearmost=rearmost / BAR,
        pips=pips / 167,
    )


def _longest_row(points: Array) -> Array:
    """Counts up to six, since no die passes more."""
    length = jnp.int32(0)
    for _ in range(6):
        length += points != 0
        points &= points >> 1
    return length


def _race(side: Side, pips: Array) -> _Race:
    outside = _checkers(side, POINTS & ~HOME)
    to_home, off = (_pips(side, POINTS & ~HOME) - 6 * outside) / 30, side.counts(OFF)
    in_danger = (off == 0).astype(jnp.float32)
    return _Race(pips / 100, outside / 5, to_home, off / CHECKERS, in_danger, in_danger * to_home)
