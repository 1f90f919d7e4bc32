"""PettingZoo's games for two, which step in Python. Both of its interfaces are taken: by turns (AEC) and parallel."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from neurogames.errors import UserError, needs_extra
from neurogames.sims.contract import RUNNING, Discrete, Seat
from neurogames.sims.outside import spaces
from neurogames.sims.outside.gymnasium_spaces import Codec
from neurogames.sims.outside.made_envs import Camera, Description, MadeEnv, Maker, own_classes
from neurogames.sims.python_env import Transition
from neurogames.user_code.errors import wrap_errors

with needs_extra("envs"):
    import gymnasium
    import pettingzoo

_MASK = "action_mask"


def spelled(wanted: str) -> str:
    """Returns the registry's own spelling, such as `classic/chess-v6`. The family and the version may be left out."""
    specs = sorted(_specs().values(), key=lambda spec: spec.version or 0)
    name = re.sub(r"_v(\d+)$", r"-v\1", wanted.strip().lower().replace(".", "/"))
    spellings: dict[str, str] = {}
    for spec in specs:
        for stem in (spec.name, f"{spec.namespace}/{spec.name}"):
            spellings |= {stem.lower(): spec.id, f"{stem}-v{spec.version}".lower(): spec.id}
    return spellings.get(name) or spaces.known_id("pettingzoo", name, _specs())


def _specs() -> dict[str, Any]:
    return pettingzoo.aec_registry | pettingzoo.parallel_registry


@dataclass(frozen=True, eq=False)
class Registered:
    """Makes the environment of an ID, in the parallel form if it has one."""

    form: str
    spec: Any

    @classmethod
    def of(cls, name: str) -> "Registered":
        return cls("parallel" if name in pettingzoo.parallel_registry else "aec", _specs()[name])

    @property
    def is_known_elsewhere(self) -> bool:
        """Whether a new process would find the game by its ID."""
        return str(self.spec.entry_point).startswith("pettingzoo.")

    def __call__(self, **options: Any) -> Any:
        return pettingzoo.make(self.form, self.spec, **options)


@dataclass(frozen=True)
class PettingZooGame(MadeEnv):
    """Its rules are one flag: whether the first seat has the second of the `possible_agents`."""

    takes_turns: bool = False

    hides_state: ClassVar[bool] = True

    @staticmethod
    def describe(maker: Maker, action_limit: float | None) -> tuple[Description, bool]:
        """Returns the description, and whether the agents take turns."""
        with maker.sample() as env:
            with wrap_errors(f"reading the agents and the spaces of {maker.name}"):
                agents = list(env.possible_agents)
                pairs = [(_without_mask(env.observation_space(agent)), env.action_space(agent)) for agent in agents]
            if len(agents) != 2:
                raise UserError(f"{maker.name} has {len(agents)} agents, and only games for two can be played.")
            if pairs[0] != pairs[1]:
                raise UserError(f"the agents of {maker.name} have different spaces, so one network cannot play both.")
            is_a_librarys = isinstance(maker.make, Registered) and maker.make.is_known_elsewhere
            own_code = [] if is_a_librarys else [*own_classes(env), maker.make]
            description = Description.of(env, maker, Codec(maker.name, *pairs[0], action_limit), own_code)
            return description, isinstance(env, pettingzoo.AECEnv)

    @property
    def seats(self) -> tuple[Seat, ...]:
        return (self.description.seat,) * 2

    @property
    def has_masks(self) -> bool:
        return isinstance(self.description.seat.actions, Discrete)

    @property
    def has_turns(self) -> bool:  # type: ignore[override]
        return self.takes_turns and self.has_masks

    def episodes(self, draws: bool = False) -> "_Episodes":
        return (_ByTurns if self.takes_turns else _AtOnce)(self.instance(draws), self)


def _without_mask(space: Any) -> Any:
    if not (isinstance(space, gymnasium.spaces.Dict) and _MASK in space.spaces):
        return space
    rest = {name: part for name, part in space.items() if name != _MASK}
    return next(iter(rest.values())) if len(rest) == 1 else gymnasium.spaces.Dict(rest)


class _Episodes:
    """Keeps what each seat saw last, since an agent that is not to move may be shown nothing."""

    def __init__(self, env: Any, game: PettingZooGame) -> None:
        self._env, self._game, self._codec = env, game, game.description.codec
        self.picture, self.close = Camera(env, game.name).picture, env.close

    def start(self, rules: np.ndarray, seed: int) -> Transition:
        seat = self._codec.seat
        self._agents, self._steps = self._env.possible_agents[:: -1 if rules else 1], 0
        self._features = np.zeros((2, len(seat.features)), np.float32)
        self._legal = np.ones((2, len(seat.actions.names)), bool)
        return self._reset(seed)

    def step(self, actions: Sequence[np.ndarray]) -> Transition:
        raise NotImplementedError

    def _reset(self, seed: int) -> Transition:
        raise NotImplementedError

    def _show(self, agent: Any, observation: Any, info: Mapping[str, Any]) -> None:
        seat, mask = self._agents.index(agent), info.get(_MASK)
        if isinstance(observation, Mapping) and _MASK in observation:
            mask, rest = observation[_MASK], {name: part for name, part in observation.items() if name != _MASK}
            observation = next(iter(rest.values())) if len(rest) == 1 else rest
        self._features[seat] = self._codec.features(observation)
        if mask is not None and self._game.has_masks:
            self._legal[seat] = mask

    def _transition(self, rewards: Sequence[float], movers: Sequence[Any], was_cut_off: bool) -> Transition:
        """Returns the transition to a position in which the agents `movers` act. With none, the game is over."""
        ending = RUNNING if movers else spaces.TIME_OUT if was_cut_off else spaces.ENDED
        if ending == RUNNING and self._steps >= self._game.max_steps:
            ending = spaces.TIME_OUT
        legal = self._legal.copy() if self._game.has_masks else None
        return Transition(self._features.copy(), rewards, ending, [agent in movers for agent in self._agents], legal)

    def _of_each_seat(self, rewards: Mapping[Any, float]) -> list[float]:
        return [float(rewards.get(agent, 0)) for agent in self._agents]


class _ByTurns(_Episodes):
    def _reset(self, seed: int) -> Transition:
        self._env.reset(seed=seed)
        return self._next_turn([0.0, 0.0])

    def step(self, actions: Sequence[np.ndarray]) -> Transition:
        self._env.step(self._codec.move(actions[self._agents.index(self._env.agent_selection)]))
        self._steps += 1
        return self._next_turn(self._of_each_seat(self._env.rewards))

    def _next_turn(self, rewards: list[float]) -> Transition:
        env = self._env
        playing = [agent for agent in env.agents if not (env.terminations[agent] or env.truncations[agent])]
        if not playing:
            return self._transition(rewards, [], was_cut_off=not any(env.terminations.values()))
        if env.agent_selection not in playing:  # It leaves the game with one more step, and the other plays on.
            env.step(None)
        agent = env.agent_selection
        self._show(agent, env.observe(agent), env.infos.get(agent, {}))
        return self._transition(rewards, [agent], was_cut_off=False)


class _AtOnce(_Episodes):
    def _reset(self, seed: int) -> Transition:
        observations, infos = self._env.reset(seed=seed)
        self._playing = list(self._env.agents)
        return self._next_step(observations, infos, {}, {})

    def step(self, actions: Sequence[np.ndarray]) -> Transition:
        moves = {agent: self._codec.move(actions[self._agents.index(agent)]) for agent in self._playing}
        observations, rewards, ended, late, infos = self._env.step(moves)
        self._steps += 1
        self._playing = [agent for agent in self._env.agents if not (ended.get(agent) or late.get(agent))]
        return self._next_step(observations, infos, rewards, ended)

    def _next_step(self, observations: Any, infos: Any, rewards: Any, ended: Any) -> Transition:
        for agent in self._playing:
            self._show(agent, observations[agent], infos.get(agent, {}))
        return self._transition(self._of_each_seat(rewards), self._playing, was_cut_off=not any(ended.values()))
