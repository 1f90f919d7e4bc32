"""Gymnasium's games, which step in Python."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from neurogames.errors import UserError
from neurogames.sims.contract import RUNNING, Seat
from neurogames.sims.outside import spaces
from neurogames.sims.outside.gymnasium_ids import Registered
from neurogames.sims.outside.gymnasium_spaces import Codec
from neurogames.sims.outside.made_envs import Camera, Description, MadeEnv, Maker, close, own_classes
from neurogames.sims.python_env import Transition
from neurogames.types import Rules
from neurogames.user_code.errors import wrap_errors

_OLD_GYM = "That was the way of the old Gym"
_RESET = "write reset(self, *, seed=None, options=None), and return observation, {}"
_STEP = "return observation, reward, terminated, truncated, info"


@dataclass(frozen=True)
class GymnasiumGame(MadeEnv):
    @staticmethod
    def describe(maker: Maker, action_limit: float | None) -> Description:
        with maker.sample() as env:
            with wrap_errors(f"reading the observation_space and the action_space of {maker.name}"):
                codec = Codec(maker.name, env.observation_space, env.action_space, action_limit)
            return Description.of(env, maker, codec, _own_code(env, maker.make))

    @property
    def seats(self) -> tuple[Seat, ...]:
        return (self.description.seat,)

    @property
    def members_used(self) -> tuple[str, ...]:
        return () if isinstance(self.maker.make, Registered) else ("reset", "step")  # It need not subclass `Env`.

    def episodes(self, draws: bool = False) -> "_Episodes":
        return _Episodes(self.instance(draws), self)


def _own_code(env: Any, make: Any) -> list[Any]:
    classes = own_classes(env)
    if not isinstance(make, Registered):
        return [*classes, make]
    entry_point = make.spec.entry_point
    if not classes and isinstance(entry_point, str) and entry_point.startswith("gymnasium."):
        return []
    return [*classes, None if isinstance(entry_point, str | type) else entry_point, make.spec.kwargs]


class _Episodes:
    def __init__(self, env: Any, game: GymnasiumGame) -> None:
        self._env, self._codec, self._max_steps = env, game.description.codec, game.max_steps
        self.picture, self.close = Camera(env, game.name).picture, partial(close, env)

    def start(self, rules: Rules, seed: int) -> Transition:
        try:
            result = self._env.reset(seed=seed)
        except TypeError as error:
            if not re.search("unexpected keyword argument '(seed|options)'", str(error)):
                raise
            raise UserError(f"the environment's reset takes no seed or no options. {_OLD_GYM}: {_RESET}.") from None
        if not (isinstance(result, tuple) and len(result) == 2 and isinstance(result[1], Mapping)):
            raise UserError(f"the environment's reset does not return (observation, info). {_OLD_GYM}: {_RESET}.")
        self._steps = 0
        return Transition(self._codec.features(result[0])[None], (0.0,), RUNNING)

    def step(self, actions: Sequence[np.ndarray]) -> Transition:
        try:
            observation, reward, has_ended, is_late, _ = self._env.step(self._codec.move(actions[0]))
        except ValueError as error:
            if "expected 5, got 4" not in str(error):
                raise
            raise UserError(f"the environment's step returns four values. {_OLD_GYM}: {_STEP}.") from None
        self._steps += 1
        is_late = is_late or self._steps >= self._max_steps
        ending = spaces.ENDED if has_ended else spaces.TIME_OUT if is_late else RUNNING
        return Transition(self._codec.features(observation)[None], (float(reward),), ending)
