"""The map, the rules and the state. Everything is a whole number, and shares are in per cent.

   North   Ridge   Mines
Farms   Market  Mills   Lakes
   Docks   Delta   South
"""

from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.types import Numeric

DISTRICTS = ("north", "ridge", "mines", "farms", "market", "mills", "lakes", "docks", "delta", "south")
CENTRES = np.array([(0.5 * (row != 1) + column, row) for row in range(3) for column in range(3 + (row == 1))])
IS_IN_REACH = (abs(CENTRES[:, None] - CENTRES) <= 1).all(axis=-1)
"""[from, to]: the district itself and its neighbours."""
HOMES = np.array([[3, 0, 7], [6, 9, 2]], np.int32)
"""Where each side's staff start."""

STAFF = ("candidate", "fixer", "treasurer")
CANDIDATE, FIXER, TREASURER = range(3)
TURNS = 15
TASKS = ("rally", "bribe", "raise_funds", "court", "expose", "cover_up")
RALLY, BRIBE, RAISE_FUNDS, COURT, EXPOSE, COVER_UP = range(6)
COSTS = np.array([2, 4, 0, 3, 1, 1], np.int32)
REST = 0
"""The other actions go by task, and within a task by district."""

VOTERS_A_SEAT = 1000
FEWEST_SEATS, MOST_SEATS = 2, 7
FIRST_FUNDS = 12
MOST_WEALTH = 8
PATRON_SHARES = (0, 25, 45)
"""Of a district's voters, the bloc that its patron adds. Each is equally likely."""

RALLY_UNDECIDED, RALLY_RIVAL = (36, 24, 24), 8
BRIBE_UNDECIDED, BRIBE_RIVAL = 30, (25, 35, 25)
"""The shares that are won over; where there are three, by member of staff."""
TURNOUTS = (70, 131)
"""What a rally wins is multiplied by a share in this range."""
FAVOUR = (1, 2, 1)
TREASURERS_EXTRA = 2
SCANDAL_HERE, SCANDAL_ELSEWHERE = 30, 6
"""The shares of its supporters that a side loses for each piece of dirt that comes out, up to MOST_SCANDAL."""
MOST_SCANDAL = 90


class Rules(NamedTuple):
    swapped: Numeric  # whether the sides exchange their homes and their luck
    leak_chance: Numeric  # that a side's dirt in a district comes out by itself, at the end of a turn


class State(NamedTuple):
    """Arrays are [districts], [sides, districts] or [sides]."""

    seats: Numeric
    wealth: Numeric
    patron: Numeric  # the bloc, in votes
    purse: Numeric
    supporters: Numeric
    favour: Numeric
    dirt: Numeric
    funds: Numeric
    scandals: Numeric
    staff: Numeric  # [sides, STAFF]: districts
    last: Numeric  # each side's last action
    step: Numeric


def on_duty(state: State) -> Array:
    """Returns the member of staff who gets the next order."""
    return state.step % len(STAFF)


def vote_lead(state: State) -> Array:
    """Returns the first side's lead in each district, if the election were now.

    A patron backs the side with more favour.
    """
    backing = state.patron * jnp.sign(state.favour[0] - state.favour[1])
    return state.supporters[0] - state.supporters[1] + backing


def seat_lead(state: State) -> Array:
    return (state.seats * jnp.sign(vote_lead(state))).sum()
