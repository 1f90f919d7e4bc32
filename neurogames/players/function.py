"""A user's plain function of the observation as a player."""

import inspect
import warnings
from collections.abc import Callable
from dataclasses import dataclass, make_dataclass
from functools import cache
from typing import Any, ClassVar

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.typing import ArrayLike

from neurogames.errors import Notice, UserError
from neurogames.players.choosing import best_legal
from neurogames.players.contract import Agent, Player, PlayerContext, PlayerSpec
from neurogames.sims import Continuous, Discrete, MoveList, Sim
from neurogames.sims.outside.luck import refusing_draws
from neurogames.types import Memory, Numeric, Params, Rules, State
from neurogames.user_code.errors import wrap_errors
from neurogames.user_code.reach import reach

_NEEDS_VALUES = (jax.errors.ConcretizationTypeError, jax.errors.TracerArrayConversionError)
_NEEDS_AN_INDEX = (jax.errors.TracerIntegerConversionError, jax.errors.NonConcreteBooleanIndexError)


@dataclass(frozen=True)
class FunctionPlayer(Player):
    """The function takes one unit's features, and `legal` or `key` if it names them, and returns that unit's action.

    A discrete action that is not legal becomes the first that is, and a continuous one is clipped to [-1, 1].
    """

    function: Callable[..., Any]
    digests: str  # of all that the function reads, so that it is compiled again when a global has changed
    is_compiled: bool = True

    def uses_luck(self, params: Params) -> bool:
        return "key" in inspect.signature(self.function).parameters

    def act(self, params: Params, memory: Memory, rules: Rules, state: State, key: Array) -> tuple[Array, Memory]:
        seat = self.sim.seats[self.seat]
        features, legal = self.sim.observe(rules, state, self.seat), self.sim.legal(rules, state, self.seat)
        if seat.units is None:
            return self.decide(features, legal, key), memory
        return jax.vmap(self.decide)(features, legal, jax.random.split(key, seat.units)), memory

    def decide(self, features: Array, legal: Array, key: Array) -> Array:
        """Returns one unit's action, given its features [features] and its legal actions [actions]."""
        actions = self.sim.seats[self.seat].actions
        shape = () if isinstance(actions, Discrete) else (len(actions.names),)
        if self.is_compiled:
            answer = jnp.asarray(self._call(features, legal, key), jnp.float32)
        else:
            wanted = jax.ShapeDtypeStruct(shape, jnp.float32)
            words = jax.random.key_data(key)
            answer = jax.pure_callback(self._call_in_python, wanted, features, legal, words, vmap_method="sequential")
        if answer.size != np.prod(shape):
            raise UserError(f"it must return {'one index' if not shape else f'{shape[0]} numbers'}, not {answer.size}")
        answer = answer.reshape(shape)
        if isinstance(actions, Discrete):
            return best_legal((jnp.arange(len(actions.names)) == answer).astype(jnp.float32), legal)
        return jnp.clip(answer, -1, 1) if isinstance(actions, Continuous) else answer != 0

    def _call(self, features: Numeric, legal: Numeric, key: Array) -> Any:
        wanted = inspect.signature(self.function).parameters
        return self.function(
            features, **{name: it for name, it in {"legal": legal, "key": key}.items() if name in wanted}
        )

    def _call_in_python(self, features: ArrayLike, legal: ArrayLike, words: Array) -> np.ndarray:
        is_discrete = isinstance(self.sim.seats[self.seat].actions, Discrete)
        key = jax.random.wrap_key_data(words, impl="threefry2x32") if self.uses_luck(()) else words
        answer = np.asarray(self._call(np.asarray(features), np.asarray(legal), key), np.float32)
        return answer.reshape(() if is_discrete else -1)


@dataclass(frozen=True)
class _FunctionSpec(PlayerSpec):
    function: ClassVar[Callable[..., Any]]

    def fits(self, sim: Sim, seat: int) -> bool:
        return not isinstance(sim.seats[seat].actions, MoveList)

    def build(self, context: PlayerContext) -> Agent:
        function, seat = type(self).function, context.sim.seats[context.seat]
        name, code = getattr(function, "__name__", type(function).__name__), reach(function)
        player = FunctionPlayer(context.sim, context.seat, function, repr(code.digests))
        features, legal = np.zeros(len(seat.features), np.float32), np.ones(len(seat.actions.names), bool)
        key = jax.random.key(0, impl="threefry2x32")
        with refusing_draws(name, code.foreign), wrap_errors(name):
            try:
                jax.eval_shape(lambda *arguments: player.decide(*arguments), features, legal, key)
                return Agent(player)
            except (*_NEEDS_VALUES, *_NEEDS_AN_INDEX):
                player._call_in_python(features, legal, jax.random.key_data(key))
        message = f"{name} branches in Python, so it is called for each step. With jnp.where it would be far faster."
        warnings.warn(message, Notice, stacklevel=2)
        return Agent(FunctionPlayer(context.sim, context.seat, function, player.digests, is_compiled=False))


@cache
def spec_of(function: Callable[..., Any]) -> type[PlayerSpec]:
    """Returns the class of settings, without any, that seats the function."""
    namespace = {"__doc__": inspect.getdoc(function) or "A function.", "function": staticmethod(function)}
    return make_dataclass(
        "Function", [], bases=(_FunctionSpec,), namespace=namespace | {"__module__": __name__}, frozen=True
    )
