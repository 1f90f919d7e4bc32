"""gymnax's games as sims."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, ClassVar

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.errors import UserError, needs_extra
from neurogames.shapes import Scene
from neurogames.sims.contract import Continuous, Seat, Sim
from neurogames.sims.gauges import observation_picture
from neurogames.sims.outside import spaces
from neurogames.sims.outside.spaces import Progress, StepLimit
from neurogames.user_code.errors import wrap_errors

with needs_extra("envs"):
    import gymnax
    from gymnax.environments.spaces import Box, Discrete


_WITH_SECRETS = (
    *("BernoulliBandit", "GaussianBandit", "MNISTBandit", "SimpleBandit"),
    *("MemoryChain", "UmbrellaChain", "MetaMaze", "PointRobot"),
)
"""The games whose point is to find out, or to remember, what their state holds in plain sight."""


def spelled(wanted: str) -> str:
    return spaces.known_id("gymnax", wanted, gymnax.registered_envs)


@cache
def _made(name: str) -> tuple[Any, Any]:
    with wrap_errors(f"making gymnax's {name}"):
        return gymnax.make(name)


@dataclass(frozen=True)
class GymnaxGame(Sim):
    """The state's `game` is the last observation, and gymnax's own state."""

    id: str

    version: ClassVar[int] = 1
    endings: ClassVar[tuple[str, ...]] = spaces.ENDINGS
    steps_per_second: ClassVar[float] = 25

    @property
    def name(self) -> str:  # type: ignore[override]
        return f"gymnax:{self.id}"

    @property
    def hides_state(self) -> bool:  # type: ignore[override]
        return self.id.partition("-")[0] in _WITH_SECRETS

    @property
    def usual_steps(self) -> int:
        return int(_made(self.id)[1].max_steps_in_episode)

    @cached_property
    def seats(self) -> tuple[Seat, ...]:
        env, params = _made(self.id)
        seen, moves = env.observation_space(params), env.action_space(params)
        if not isinstance(seen, Box | Discrete) or not isinstance(moves, Box | Discrete):
            raise UserError(f"{self.name} needs a Box or a Discrete, for both its observations and its actions.")
        if isinstance(seen, Discrete):
            seen = Box(0, 1, (int(seen.n),))
        actions = spaces.continuous(moves) if isinstance(moves, Box) else spaces.numbered(int(moves.n))
        return (Seat("player", actions, spaces.feature_names("input", seen.shape), scales=spaces.scales_of(seen)),)

    @cached_property
    def _is_seen_as_a_number(self) -> bool:
        env, params = _made(self.id)
        with jax.ensure_compile_time_eval():
            return isinstance(env.observation_space(params), Discrete)

    def init(self, rules: StepLimit, key: Array) -> Progress:
        env, params = _made(self.id)
        return Progress.at_start(env.reset_env(key, params))

    def advance(
        self, rules: StepLimit, state: Progress, actions: tuple[Array, ...], key: Array
    ) -> tuple[Progress, tuple[Array, ...]]:
        (env, params), action, space = _made(self.id), actions[0], self.seats[0].actions
        if isinstance(space, Continuous):
            action = space.scale.in_own_units(action).reshape(env.action_space(params).shape)
        observation, game, reward, has_ended, _ = env.step_env(key, state.game[1], action, params)
        return state.after((observation, game), has_ended), (jnp.asarray(reward, jnp.float32).reshape(()),)

    def ending(self, rules: StepLimit, state: Progress) -> Array:
        return state.ending(rules.max_steps)

    def observe(self, rules: StepLimit, state: Progress, seat: int) -> Array:
        return self._seen(state).ravel().astype(np.float32) * np.array(self.seats[0].scales, np.float32)

    def _seen(self, state: Progress) -> Any:
        """Returns the observation, one-hot if it is discrete."""
        if not self._is_seen_as_a_number:
            return state.game[0]
        return state.game[0].reshape(()) == np.arange(len(self.seats[0].features))

    def scene(self, rules: StepLimit, state: Progress) -> Scene:
        features = np.asarray(self.observe(rules, state, 0)).reshape(self._seen(state).shape)
        return observation_picture(self.seats[0].features, features, f"{self.id}, step {state.steps}")
