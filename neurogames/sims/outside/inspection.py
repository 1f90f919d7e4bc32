"""Traces a user's game once, so that its mistakes are named before anything compiles."""

import random
from typing import Any

import jax
import numpy as np
from jax import Array

from neurogames.errors import UserError
from neurogames.mistakes import explained
from neurogames.sims.contract import Sim


def inspect_game(sim: Sim, rules: Any, owner: Any) -> None:
    """`owner` is the user's object, which must be left as it was."""

    def one_step(rules: Any, key: Array) -> None:
        state = sim.init(rules, key)
        for seat in range(len(sim.seats)):
            sim.observe(rules, state, seat)
            sim.legal(rules, state, seat)
        sim.facts(rules, sim.step(rules, state, tuple(seat.idle_action() for seat in sim.seats), key)[0])

    luck = _hosts_luck()
    with explained(sim.name):
        jax.eval_shape(one_step, rules, jax.random.key(0))
    if _hosts_luck() != luck:
        raise UserError(
            f"{sim.name} draws from Python's or NumPy's random numbers. Its functions are compiled after one call, so "
            "every game would get that same draw. Use jax.random with the key that they are given."
        )
    for name, value in getattr(owner, "__dict__", {}).items():
        if any(isinstance(leaf, jax.core.Tracer) for leaf in jax.tree.leaves(value)):
            raise UserError(f"{sim.name} keeps part of a game in self.{name}. All that changes belongs in the state.")


def _hosts_luck() -> tuple[Any, ...]:
    _, words, position, *_ = np.random.get_state()
    return random.getstate(), np.asarray(words).tobytes(), position
