"""What a side sees, and what a utility AI may consider of it."""

import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.typing import ArrayLike

from neurogames.runtime.fusion import fusion_barrier
from neurogames.sims.agenda import Agenda, Consideration, Option
from neurogames.sims.campaign import state as game
from neurogames.sims.campaign.state import State

_OVERALL = {
    "turn": ("the turn", 1, game.TURNS, game.TURNS),
    "funds": ("its money", 0, 20, 10),
    "rival_funds": ("the rival's money", 0, 20, 10),
    "seat_lead": ("its lead in seats", -20, 20, 20),
    "staff": ("the member of staff (0 candidate, 1 fixer, 2 treasurer)", 0, 2, 1),
}
_OF_A_DISTRICT = {
    "seats": ("the district's number of seats", game.FEWEST_SEATS, game.MOST_SEATS, 5),
    "lead": ("its lead there", -1.0, 1.0, 1),
    "undecided": ("the undecided share there", 0.0, 1.0, 1),
    "purse": ("the purse there", 0, game.MOST_WEALTH, 5),
    "patron": ("the patron's bloc there", 0.0, 0.5, 1),
    "favour": ("its lead in favour there", -3, 3, 2),
    "dirt": ("its dirt there", 0, 3, 2),
    "rival_dirt": ("the rival's dirt there", 0, 3, 2),
    "watchers": ("the number of rival staff in reach there", 0, 3, 3),
}
"""For each: what it means, its usual range, and what it is divided by to make a feature."""

NAMES = (*_OVERALL, *(f"{district}_{name}" for name in _OF_A_DISTRICT for district in game.DISTRICTS))


def features(state: State, side: int) -> Array:
    rival, sign, voters = 1 - side, 1 - 2 * side, state.seats * game.VOTERS_A_SEAT
    turn, member = jnp.divmod(state.step, len(game.STAFF))
    overall = jnp.stack([turn + 1, state.funds[side], state.funds[rival], sign * game.seat_lead(state), member])
    by_district = (
        state.seats,
        sign * game.vote_lead(state) / voters,
        (voters - state.supporters.sum(axis=0)) / voters,
        state.purse,
        state.patron / voters,
        state.favour[side] - state.favour[rival],
        state.dirt[side],
        state.dirt[rival],
        jnp.asarray(game.IS_IN_REACH)[state.staff[rival]].sum(axis=0),
    )
    scales: list[ArrayLike] = [
        np.array([one[-1] for one in _OVERALL.values()], np.float32),
        *(one[-1] for one in _OF_A_DISTRICT.values()),
    ]
    return fusion_barrier(
        jnp.concatenate(
            [fusion_barrier(part / scale) for part, scale in zip((overall, *by_district), scales, strict=True)]
        )
    )


def _title(name: str) -> str:
    return name.title().replace("_", "")


AGENDA = Agenda(
    (Option("Rest"), *(Option(_title(task), district) for task in game.TASKS for district in game.DISTRICTS)),
    tuple(
        Consideration(_title(name) + ending, prefix + name, test, *facts)  # type: ignore[arg-type]
        for prefix, measures in (("", _OVERALL), ("{target}_", _OF_A_DISTRICT))
        for name, facts in measures.items()
        for ending, test in (("", "slope"), ("AtLeast", "at_least"), ("AtMost", "at_most"))
    ),
)
