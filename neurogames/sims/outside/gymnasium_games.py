"""Gymnasium's games, which step in Python."""

import importlib
import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from neurogames.errors import UserError, needs_extra, quote
from neurogames.mistakes import explained
from neurogames.sims.contract import RUNNING, Buttons, Continuous, Discrete, Seat
from neurogames.sims.hosted import SteppedGame
from neurogames.sims.outside import spaces

with needs_extra("envs"):
    import gymnasium

_STEPS_WITHOUT_A_LIMIT = 1000


def spelled(wanted: str) -> str:
    """`module:ID` first imports the module that registers the game."""
    module, colon, name = wanted.strip().rpartition(":")
    if module:
        with explained(f"importing {module}"):
            importlib.import_module(module)
    return module + colon + spaces.known_id("gymnasium", name, gymnasium.registry)


def is_known_elsewhere(name: str) -> bool:
    """Whether a new process would find the game by this ID."""
    return ":" in name or str(gymnasium.spec(name).entry_point).startswith("gymnasium.")


def usual_steps(name: str) -> int:
    return gymnasium.spec(name.rpartition(":")[2]).max_episode_steps or _STEPS_WITHOUT_A_LIMIT


@dataclass(frozen=True)
class GymnasiumGame(SteppedGame):
    """`options` are arguments of `gymnasium.make`, each as `name=value`."""

    id: str
    max_steps: int
    options: tuple[str, ...] = ()

    version: ClassVar[int] = 1
    endings: ClassVar[tuple[str, ...]] = spaces.ENDINGS
    steps_per_second: ClassVar[float] = 25

    @property
    def name(self) -> str:  # type: ignore[override]
        return f"gymnasium:{self.id}"

    def _make(self) -> Any:
        options = dict(map(_option, self.options))
        with explained(f"making {self.name}"):
            return gymnasium.make(self.id, max_episode_steps=self.max_steps, disable_env_checker=True, **options)

    @cached_property
    def seats(self) -> tuple[Seat, ...]:
        with self._make() as env:
            if not env.observation_space.is_np_flattenable:
                raise UserError(f"the observations of {self.name} have no fixed size.")
            seen = gymnasium.spaces.flatten_space(env.observation_space)
            features = spaces.feature_names("input", seen.shape or ())
            return (Seat("player", self._actions(env.action_space), features, scales=spaces.scales_of(seen)),)

    def _actions(self, space: Any) -> Discrete | Buttons | Continuous:
        if isinstance(space, gymnasium.spaces.Discrete):
            return spaces.numbered(int(space.n), int(space.start))
        if isinstance(space, gymnasium.spaces.MultiBinary):
            return Buttons(spaces.feature_names("button", space.shape))
        if isinstance(space, gymnasium.spaces.Box):
            return spaces.continuous(space)
        raise UserError(f"{self.name} has {type(space).__name__} actions, not Discrete, Box or MultiBinary ones.")

    @cached_property
    def _lanes(self) -> dict[int, "_Episodes"]:
        return {}

    def episodes(self, lane: int | None) -> "_Episodes":
        if lane is None:
            return _Episodes(self._make(), self.seats[0])
        if lane not in self._lanes:
            self._lanes[lane] = self.episodes(None)
        return self._lanes[lane]


def _option(text: str) -> tuple[str, Any]:
    name, equals, value = (part.strip() for part in text.partition("="))
    if not (equals and name.isidentifier()):
        raise UserError(f"task.options holds {quote(text)}, which is not name=value.")
    try:
        return name, json.loads(value.lower() if value.lower() in ("true", "false") else value)
    except ValueError:
        return name, value


class _Episodes:
    def __init__(self, env: Any, seat: Seat) -> None:
        self._env, self._actions, self._scales = env, seat.actions, np.array(seat.scales, np.float32)
        self._seen, self._moves = env.observation_space, env.action_space

    def _features(self, observation: Any) -> np.ndarray:
        if not isinstance(self._seen, gymnasium.spaces.Box):
            observation = gymnasium.spaces.flatten(self._seen, observation)
        return np.asarray(observation, np.float32).ravel() * self._scales

    def start(self, seed: int) -> np.ndarray:
        return self._features(self._env.reset(seed=seed)[0])

    def step(self, action: np.ndarray) -> tuple[np.ndarray, float, int]:
        move: Any
        if isinstance(self._actions, Discrete):
            move = int(action) + int(self._moves.start)
        else:
            move = spaces.in_own_units(action, self._actions) if isinstance(self._actions, Continuous) else action
            move = move.astype(self._moves.dtype).reshape(self._moves.shape)
        observation, reward, has_ended, is_late, _ = self._env.step(move)
        ending = spaces.ENDED if has_ended else spaces.TIME_OUT if is_late else RUNNING
        return self._features(observation), float(reward), ending
