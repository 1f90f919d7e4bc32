"""A model of whoever plays Pac-Man: the bot, with the share of random moves, that best explains what he has done."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from neurogames.keys import quick_uniform
from neurogames.players.choosing import draw
from neurogames.players.contract import Player
from neurogames.players.scripted.pacman import Advanced, AdvancedBot, CostBasedBot, RuleBasedBot
from neurogames.sims.pacman import Rules, State, senses
from neurogames.sims.pacman.state import Cell
from neurogames.types import Memory, Numeric

BOTS = CostBasedBot, RuleBasedBot, AdvancedBot
SLIPS = np.array([0.001, 0.03, 0.1, 0.3, 1.0], np.float32)
_REMEMBERED = 0.995
"""The share of the evidence that still counts one move later."""


class Forecast(NamedTuple):
    """What each model expects of Pac-Man's next move."""

    cell: Cell
    chances: Array  # [bots, slips, directions]


@dataclass(frozen=True)
class Likeness(Player):
    """Its params are the evidence: each model's log-likelihood, [bots, slips]."""

    def no_evidence(self) -> np.ndarray:
        return np.zeros((len(BOTS), len(SLIPS)), np.float32)

    def no_forecast(self) -> Forecast:
        nowhere = Cell(jnp.int32(-9), jnp.int32(-9))
        return Forecast(nowhere, jnp.ones((len(BOTS), len(SLIPS), 4), jnp.float32))

    def _chances(self, bot: type[CostBasedBot], rules: Rules, state: State, slip: Numeric) -> Array:
        constants = Advanced().seated(self.sim, self.seat).params
        weights, exits = bot(self.sim, self.seat).weights(constants, rules, state), senses.exits(rules, state.pacman)
        return (1 - slip) * weights / weights.sum() + slip * exits / exits.sum()

    def forecast(self, rules: Rules, state: State) -> Forecast:
        return Forecast(state.pacman, jnp.stack([self._chances(bot, rules, state, SLIPS[:, None]) for bot in BOTS]))

    def weighed(self, evidence: Array, forecast: Forecast, state: State) -> Array:
        """Updates the evidence about Pac-Man.

        `state` is two ticks later, when the ghosts move again. If he stood at a wall, that tells nothing.
        """
        is_taken = forecast.cell.moved(jnp.arange(4)).same(state.pacman.moved(state.heading, -1))
        chances = (forecast.chances * is_taken).sum(axis=-1)
        return jnp.where((chances > 0).all(), _REMEMBERED * evidence + jnp.log(chances), evidence)

    def act(self, params: Array, memory: Memory, rules: Rules, state: State, key: Array) -> tuple[Array, Memory]:
        bot, slip = memory
        chances = lax.switch(bot, [partial(self._chances, one, rules, state) for one in BOTS], slip)
        return draw(chances, quick_uniform(key)), memory

    def start(self, params: Array, key: Array) -> tuple[Array, Array]:
        bot, slip = jnp.divmod(jnp.argmax(params), len(SLIPS))
        return bot, jnp.asarray(SLIPS)[slip]
