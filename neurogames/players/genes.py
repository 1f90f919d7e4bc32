"""Any seat's action as numbers in [0, 1], one for each of its parts. Uniform numbers give a uniform legal action."""

from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.players.choosing import draw
from neurogames.sims import Buttons, Continuous, Discrete, Sim
from neurogames.sims.boards import BoardGame
from neurogames.sims.multi_action import MultiActionGame
from neurogames.types import Rules, State

LEVELS = 3
"""A search among options tries a continuous action at both ends and the middle."""


def gene_shape(sim: Sim, seat: int) -> tuple[int, ...]:
    chair = sim.seats[seat]
    if isinstance(chair.actions, Buttons | Continuous):
        return (*chair.unit_shape, len(chair.actions.names))
    return chair.unit_shape


def action_of(sim: Sim, seat: int, rules: Rules, state: State, genes: Array) -> Array:
    """Returns the action that the genes stand for. The genes must be below 1 unless the action is continuous."""
    actions = sim.seats[seat].actions
    if isinstance(sim, BoardGame):
        return sim.action(state.board, (genes * sim.count(state.board)).astype(jnp.int32))
    if isinstance(sim, MultiActionGame):
        options = sim.options(rules, state)
        return options.nth((genes * options.size()).astype(jnp.int32))
    if isinstance(actions, Discrete):
        return draw(sim.legal(rules, state, seat), genes)
    return genes < 0.5 if isinstance(actions, Buttons) else 2 * genes - 1


def most_options(sim: Sim, seat: int) -> int:
    """Returns the most options of a seat with named actions; 1 for a list of moves of unknown length."""
    actions = sim.seats[seat].actions
    each = LEVELS if isinstance(actions, Continuous) else 2 if isinstance(actions, Buttons) else len(actions.names)
    return max(each, 1) ** int(np.prod(gene_shape(sim, seat)))


def _radices(sim: Sim, seat: int, rules: Rules, state: State) -> list[Any]:
    actions, parts = sim.seats[seat].actions, int(np.prod(gene_shape(sim, seat)))
    if isinstance(sim, BoardGame):
        return [sim.count(state.board)]
    if isinstance(sim, MultiActionGame):
        return [sim.options(rules, state).size()]
    if isinstance(actions, Discrete):
        return list(jnp.maximum(sim.legal(rules, state, seat).sum(axis=-1, dtype=jnp.int32), 1).reshape(parts))
    return [2 if isinstance(actions, Buttons) else LEVELS] * parts


def option_count(sim: Sim, seat: int, rules: Rules, state: State) -> Array:
    """Returns how many legal actions there are, counting every combination of the parts."""
    count = jnp.int32(1)
    for radix in _radices(sim, seat, rules, state):
        count *= radix
    return count


def option_genes(sim: Sim, seat: int, rules: Rules, state: State, option: Array) -> Array:
    """Returns the genes of the option with this number, modulo their count."""
    genes = []
    for radix in _radices(sim, seat, rules, state):
        option, digit = jnp.divmod(option, radix)
        is_continuous = isinstance(sim.seats[seat].actions, Continuous)
        genes.append(digit / (LEVELS - 1) if is_continuous else (digit + 0.5) / radix)
    return jnp.stack(genes).reshape(gene_shape(sim, seat))
