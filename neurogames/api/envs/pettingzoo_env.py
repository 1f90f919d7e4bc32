"""A game as a PettingZoo environment, with an agent for each seat."""

import re
from typing import Any

import jax
import numpy as np

from neurogames.api.envs.hosted import HostedGame, action_space, observation_space
from neurogames.arena import Match
from neurogames.arena.match import level_of
from neurogames.errors import needs_extra

with needs_extra("envs"):
    import pettingzoo
    from gymnasium.utils import seeding


def pettingzoo_env(match: Match, render_mode: str | None) -> "TurnEnv | SimultaneousEnv":
    rules = jax.device_put(level_of(match.levels, 0))
    all_start = match.sim.to_move(rules, jax.jit(match.sim.init)(rules, jax.random.key(0, impl="threefry2x32"))).all()
    is_simultaneous = all_start and not match.sim.has_turns
    return SimultaneousEnv(match, render_mode) if is_simultaneous else TurnEnv(match, render_mode)


class _Seats:
    """An agent's `info` has its `action_mask`, if its actions are discrete."""

    def __init__(self, match: Match, render_mode: str | None) -> None:
        sim, self._game, self.render_mode = match.sim, HostedGame(match), render_mode
        stems = [re.sub(r"\W+", "_", seat.name) for seat in sim.seats]
        self.possible_agents = [f"{stem}_{stems[:seat].count(stem)}" for seat, stem in enumerate(stems)]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self.observation_spaces = {agent: observation_space(sim, seat) for agent, seat in self._seats.items()}
        self.action_spaces = {agent: action_space(sim, seat) for agent, seat in self._seats.items()}
        self.metadata = {"name": sim.name, "render_modes": ["rgb_array"], "render_fps": sim.steps_per_second}
        self._rng: np.random.Generator | None = None

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def _begin(self, seed: int | None) -> None:
        if seed is not None or self._rng is None:
            self._rng, _ = seeding.np_random(seed)
        self._game.begin(self._rng)
        self.agents = list(self.possible_agents)

    def _infos(self) -> dict[str, dict[str, Any]]:
        masks = {agent: self._game.action_mask(seat) for agent, seat in self._seats.items()}
        return {agent: {} if mask is None else {"action_mask": mask} for agent, mask in masks.items()}

    def _rewards(self) -> dict[str, float]:
        return {agent: float(self._game.now.rewards[seat]) for agent, seat in self._seats.items()}

    def _flags(self) -> tuple[dict[str, bool], dict[str, bool]]:
        terminated, truncated = self._game.flags
        return dict.fromkeys(self._seats, terminated), dict.fromkeys(self._seats, truncated)

    def observe(self, agent: str) -> np.ndarray:
        return self._game.now.features[self._seats[agent]]

    def render(self) -> np.ndarray | None:
        return self._game.picture() if self.render_mode else None

    def close(self) -> None:
        """Nothing is held open."""


class SimultaneousEnv(_Seats, pettingzoo.ParallelEnv):
    def reset(self, seed: int | None = None, options: Any = None) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
        self._begin(seed)
        return {agent: self.observe(agent) for agent in self._seats}, self._infos()

    def step(self, actions: dict[str, Any]) -> tuple[dict[str, Any], ...]:
        self._game.step({self._seats[agent]: action for agent, action in actions.items()})
        if not self._game.is_running:
            self.agents = []
        return {agent: self.observe(agent) for agent in self._seats}, self._rewards(), *self._flags(), self._infos()


class TurnEnv(_Seats, pettingzoo.AECEnv):
    """Where several seats move at once, they are asked one after another, and the game goes on when all have chosen."""

    def reset(self, seed: int | None = None, options: Any = None) -> None:
        self._begin(seed)
        self._chosen: dict[int, Any] = {}
        self.rewards, self._cumulative_rewards = self._rewards(), dict.fromkeys(self.agents, 0.0)
        self._skip_agent_selection = None
        self._ask_next()

    def step(self, action: Any) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        self._chosen[self._seats[agent]], self._cumulative_rewards[agent] = action, 0.0
        self._clear_rewards()
        if not self._waiting():
            self._game.step(self._chosen)
            self._chosen, self.rewards = {}, self._rewards()
            self._accumulate_rewards()
        self._ask_next()

    def _waiting(self) -> list[str]:
        movers = self._game.now.to_move
        return [agent for agent, seat in self._seats.items() if movers[seat] and seat not in self._chosen]

    def _ask_next(self) -> None:
        (self.terminations, self.truncations), self.infos = self._flags(), self._infos()
        self.agent_selection = self._waiting()[0] if self._game.is_running else self.agents[0]
