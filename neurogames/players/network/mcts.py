"""A tree search that a network guides, as in AlphaZero: the Gumbel search of Danihelka and others (2022), from mctx.

The network has an output for each action, its prior, and a last one for the value. Both are the mover's.
"""

from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jax import Array

from neurogames.encodings import Encoding
from neurogames.errors import needs_extra
from neurogames.players.contract import Player
from neurogames.sims import RUNNING, Sim
from neurogames.types import Params, Rules, State

with needs_extra("search"):
    import mctx

ILLEGAL = -1e9
"""The prior of a move that cannot be made."""


class View(NamedTuple):
    """A state as the seat to move has it."""

    sign: Array  # 1 if that is the first seat, else -1
    features: Array
    legal: Array


class Advice(NamedTuple):
    action: Array
    policy: Array  # the priors, improved by the search
    value: Array


def view(sim: Sim, rules: Rules, state: State) -> View:
    is_first = sim.to_move(rules, state)[0]
    features, legal = (
        jnp.where(is_first, ask(rules, state, 0), ask(rules, state, 1)) for ask in (sim.observe, sim.legal)
    )
    return View(jnp.where(is_first, jnp.float32(1), jnp.float32(-1)), features, legal)


@dataclass(frozen=True)
class MctsPlayer(Player):
    """Its memory is the steps that it has imagined."""

    encoding: Encoding
    simulations: int

    @property
    def is_slow(self) -> bool:
        return True

    def uses_luck(self, params: Params) -> bool:
        return False

    def start(self, params: Params, key: Array) -> Array:
        return jnp.float32(0)

    def model_calls(self, memory: Array) -> Array:
        return memory

    def opinion(self, params: Params, features: Array, legal: Array) -> tuple[Array, Array]:
        """Returns the priors and the values of rows of features."""
        outputs = self.encoding.apply_to_rows(params, features)
        return jnp.where(legal, outputs[:, :-1], ILLEGAL), self.encoding.as_result(
            self.encoding.centred(outputs[:, -1])
        )

    def advise(self, params: Params, rules: Rules, states: State, key: Array, daring: float = 0.0) -> Advice:
        """Searches from a stack of running games. `daring` scales the noise with which it tries other moves."""
        sim, viewed = self.sim, jax.vmap(partial(view, self.sim))

        def imagine(params: Params, key: Array, actions: Array, at: tuple[Any, Array]) -> tuple[Any, tuple[Any, Array]]:
            states, signs = at
            states, rewards = jax.vmap(sim.step, (0, 0, 0, None))(rules, states, (actions, actions), key)
            seen, is_running = viewed(rules, states), jax.vmap(sim.ending)(rules, states) == RUNNING
            priors, values = self.opinion(params, seen.features, seen.legal)
            step = {"reward": signs * jnp.sign(rewards[0] - rewards[1]), "discount": signs * seen.sign * is_running}
            return mctx.RecurrentFnOutput(**step, prior_logits=priors, value=values * is_running), (states, seen.sign)

        seen = viewed(rules, states)
        priors, values = self.opinion(params, seen.features, seen.legal)
        root = mctx.RootFnOutput(prior_logits=priors, value=values, embedding=(states, seen.sign))
        found = mctx.gumbel_muzero_policy(
            params, key, root, imagine, self.simulations, ~seen.legal, gumbel_scale=daring
        )
        best = jnp.take_along_axis(found.search_tree.summary().qvalues, found.action[:, None], axis=1)[:, 0]
        return Advice(found.action, found.action_weights, best)

    def act(self, params: Params, memory: Array, rules: Rules, state: State, key: Array) -> tuple[Array, Array]:
        state = self.sim.determinize(rules, state, self.seat, key)
        rules, state = jax.tree.map(lambda leaf: jnp.asarray(leaf)[None], (rules, state))
        return self.advise(params, rules, state, key).action[0], memory + self.simulations
