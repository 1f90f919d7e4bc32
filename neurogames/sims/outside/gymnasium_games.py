"""Gymnasium's games, which step in Python."""

import inspect
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

import numpy as np

from neurogames.errors import UserError, needs_extra
from neurogames.sims.contract import RUNNING, Buttons, Continuous, Discrete, Seat
from neurogames.sims.outside import spaces
from neurogames.sims.outside.gymnasium_ids import option, spec_of
from neurogames.sims.python_env import SteppedEnv, global_generators_kept, seed_global_generators
from neurogames.user_code.errors import is_users_file, wrap_errors
from neurogames.user_code.fingerprints import Fingerprint
from neurogames.user_code.reach import BASIS, reach

with needs_extra("envs"):
    import gymnasium

_OLD_GYM = "That was the way of the old Gym"


@dataclass(frozen=True)
class GymnasiumGame(SteppedEnv):
    """`options` are arguments of `gymnasium.make`, each as `name=value`."""

    id: str
    max_steps: int
    options: tuple[str, ...]
    seat: Seat
    own_classes: tuple[type, ...] = field(compare=False)  # the environment and the wrappers that the user wrote

    version: ClassVar[int] = 1
    endings: ClassVar[tuple[str, ...]] = spaces.ENDINGS
    steps_per_second: ClassVar[float] = 25

    @classmethod
    def made(cls, id: str, max_steps: int, options: tuple[str, ...], action_limit: float | None) -> Self:
        with _make(id, max_steps, options) as env:
            if not env.observation_space.is_np_flattenable:
                raise UserError(f"the observations of gymnasium:{id} have no fixed size.")
            seen = gymnasium.spaces.flatten_space(env.observation_space)
            features = spaces.feature_names("input", seen.shape or ())
            actions = _actions(id, env.action_space, action_limit)
            seat = Seat("player", actions, features, scales=spaces.scales_of(seen))
            spaces.check_size(seat)
            return cls(id, max_steps, options, seat, _own_classes(env))

    @property
    def name(self) -> str:  # type: ignore[override]
        return f"gymnasium:{self.id}"

    @property
    def seats(self) -> tuple[Seat, ...]:
        return (self.seat,)

    def fingerprint(self) -> Fingerprint:
        spec = spec_of(self.id)
        if not self.own_classes and isinstance(spec.entry_point, str) and spec.entry_point.startswith("gymnasium."):
            return {}
        maker = None if isinstance(spec.entry_point, str | type) else spec.entry_point
        return {BASIS: reach([*self.own_classes, maker, spec.kwargs]).digests}

    def episodes(self) -> "_Episodes":
        return _Episodes(_make(self.id, self.max_steps, self.options), self.seat)


def _make(id: str, max_steps: int, options: tuple[str, ...]) -> Any:
    """Makes an environment.

    The global generators are seeded alike each time, so that all instances are the same game.
    """
    arguments = dict(map(option, options))
    with wrap_errors(f"making gymnasium:{id}"), global_generators_kept():
        seed_global_generators(0)
        return gymnasium.make(spec_of(id).id, max_episode_steps=max_steps, **arguments | {"disable_env_checker": True})


def _actions(id: str, space: Any, limit: float | None) -> Discrete | Buttons | Continuous:
    if isinstance(space, gymnasium.spaces.Discrete):
        return spaces.numbered(int(space.n), int(space.start))
    if isinstance(space, gymnasium.spaces.MultiBinary):
        return Buttons(spaces.feature_names("button", space.shape))
    if isinstance(space, gymnasium.spaces.Box):
        return spaces.continuous(space, limit)
    raise UserError(f"gymnasium:{id} has {type(space).__name__} actions, not Discrete, Box or MultiBinary ones.")


def _own_classes(env: Any) -> tuple[type, ...]:
    layers = [env]
    while isinstance(layers[-1], gymnasium.Wrapper):
        layers.append(layers[-1].env)
    files = {type(layer): getattr(inspect.getmodule(type(layer)), "__file__", None) for layer in layers}
    return tuple(kind for kind, file in files.items() if file is None or is_users_file(file))


class _Episodes:
    def __init__(self, env: Any, seat: Seat) -> None:
        self._env, self._actions, self._scales = env, seat.actions, np.array(seat.scales, np.float32)
        self._seen, self._moves = env.observation_space, env.action_space

    def _features(self, observation: Any) -> np.ndarray:
        if not isinstance(self._seen, gymnasium.spaces.Box):
            observation = gymnasium.spaces.flatten(self._seen, observation)
        features = np.asarray(observation, np.float32).ravel()
        if len(features) != len(self._scales):
            raise UserError(f"an observation has {len(features)} numbers, but observation_space {len(self._scales)}.")
        return features * self._scales

    def start(self, seed: int) -> np.ndarray:
        try:
            result = self._env.reset(seed=seed)
        except TypeError as error:
            if not re.search("unexpected keyword argument '(seed|options)'", str(error)):
                raise
            raise UserError(f"the environment's reset takes no seed or no options. {_OLD_GYM}: {_RESET}.") from None
        if not (isinstance(result, tuple) and len(result) == 2 and isinstance(result[1], Mapping)):
            raise UserError(f"the environment's reset does not return (observation, info). {_OLD_GYM}: {_RESET}.")
        return self._features(result[0])

    def step(self, action: np.ndarray) -> tuple[np.ndarray, float, int]:
        move: Any
        if isinstance(self._actions, Discrete):
            move = int(action) + int(self._moves.start)
        else:
            move = self._actions.scale.in_own_units(action) if isinstance(self._actions, Continuous) else action
            move = move.astype(self._moves.dtype).reshape(self._moves.shape)
        try:
            observation, reward, has_ended, is_late, _ = self._env.step(move)
        except ValueError as error:
            if "expected 5, got 4" not in str(error):
                raise
            raise UserError(f"the environment's step returns four values. {_OLD_GYM}: {_STEP}.") from None
        ending = spaces.ENDED if has_ended else spaces.TIME_OUT if is_late else RUNNING
        return self._features(observation), float(reward), ending

    def close(self) -> None:
        self._env.close()


_RESET = "write reset(self, *, seed=None, options=None), and return observation, {}"
_STEP = "return observation, reward, terminated, truncated, info"
