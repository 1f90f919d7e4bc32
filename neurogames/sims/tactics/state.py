"""The pieces, the cards and the state. Everything is a whole number, and shares are in per cent."""

from typing import NamedTuple

import numpy as np
from jax import Array

from neurogames.sims.tactics.board import NOWHERE
from neurogames.types import Numeric


class Kind(NamedTuple):
    copies: Numeric
    health: Numeric
    speed: Numeric
    reach: Numeric
    power: Numeric
    is_magic: Numeric = False
    power_up_close: Numeric = 100
    physical_resistance: Numeric = 0
    magic_resistance: Numeric = 0


KINDS = {
    "knight": Kind(3, 1000, 2, 1, 200, physical_resistance=20),
    "archer": Kind(3, 800, 2, 3, 300, power_up_close=50),
    "cleric": Kind(3, 800, 2, 2, 200, is_magic=True),
    "wizard": Kind(3, 800, 2, 2, 200, is_magic=True, magic_resistance=10),
    "ninja": Kind(1, 800, 3, 2, 200, power_up_close=200),
    "crystal": Kind(2, 4500, 0, 0, 0),
}
KNIGHT, ARCHER, CLERIC, WIZARD, NINJA, CRYSTAL = range(6)
KIND = np.repeat(np.arange(len(KINDS), dtype=np.int32), [kind.copies for kind in KINDS.values()])
"""Of each of a side's pieces. Units of one kind are deployed in this order."""
PIECE = Kind(*(np.array(column, np.int32)[KIND] for column in zip(*KINDS.values(), strict=True)))
IS_UNIT = KIND != CRYSTAL
UNITS = int(IS_UNIT.sum())

_ITEMS = {"sword": 3, "armour": 3, "helm": 3, "scroll": 2, "potion": 2, "inferno": 2}
CARDS = (*list(KINDS)[:CRYSTAL], *_ITEMS)
COPIES = np.array([*np.bincount(KIND[IS_UNIT]), *_ITEMS.values()], np.int32)
SWORD, ARMOUR, HELM, SCROLL, POTION, INFERNO = range(CRYSTAL, len(CARDS))
GEAR = (SWORD, ARMOUR, HELM, SCROLL)
IS_UNIT_CARD = np.arange(len(CARDS)) < CRYSTAL

HAND, FIRST_UNITS = 6, 3
ACTION_POINTS, OPENING_POINTS = 5, 3
OWN, RIVAL = 0, 1
IS_OWN = np.array([[True], [False]])


class Rules(NamedTuple):
    first_seat: Numeric
    max_turns: Numeric  # of both sides together


class State(NamedTuple):
    """Arrays start with [sides], the side to move first, and squares are as that side sees them."""

    square: Numeric  # [sides, pieces]
    health: Numeric  # 0 for a unit that is down, and for a piece that is NOWHERE
    gear: Numeric  # a bit for each card that the piece carries
    hand: Numeric  # [sides, CARDS]: how many
    deck: Numeric
    points: Numeric
    turn: Numeric
    ending: Numeric


def carries(state: State, card: int | Array) -> Array:
    return (state.gear >> card) & 1


def full_health(state: State) -> Array:
    return PIECE.health + PIECE.health // 10 * (carries(state, ARMOUR) + carries(state, HELM))


def is_down(state: State) -> Array:
    return (state.health == 0) & (state.square != NOWHERE)


def reserves(state: State) -> Array:
    """Returns the units that are yet to be deployed, [sides, CARDS]."""
    return (state.hand + state.deck) * IS_UNIT_CARD
