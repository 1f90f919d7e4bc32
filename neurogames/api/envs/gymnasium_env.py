"""A task as a Gymnasium environment, with its opponents built in."""

from typing import Any

import numpy as np

from neurogames.api.envs.hosted import HostedGame, action_space, observation_space
from neurogames.errors import UserError, needs_extra
from neurogames.tasks import Task

with needs_extra("envs"):
    import gymnasium


class GameEnv(gymnasium.Env[np.ndarray, Any]):
    """`seat` names the features and the actions. The `info` of a game's last step has the task's `score` of it."""

    def __init__(self, task: Task, render_mode: str | None) -> None:
        self._task, self._game, self._seat_index = task, HostedGame(task.test.match), task.seat_index
        self.seat, self.render_mode = task.seat, render_mode
        self.observation_space = observation_space(task.sim, task.seat_index)
        self.action_space = action_space(task.sim, task.seat_index)
        self.metadata = {"render_modes": ["rgb_array"], "render_fps": task.sim.steps_per_second}

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[np.ndarray, dict[str, Any]]:
        super().reset(seed=seed)
        self._game.begin(self.np_random)
        return self._game.now.features[self._seat_index], self._info()

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        game, seat = self._game, self._seat_index
        game.step({seat: action})
        info = self._info()
        if not game.is_running:
            score = float(self._task.score(game.results())[0, 0])
            info |= {"score": score, "ending": game.sim.endings[int(game.now.ending)]}
        return game.now.features[seat], float(game.now.rewards[seat]), *game.flags, info

    def _info(self) -> dict[str, Any]:
        mask = self._game.action_mask(self._seat_index)
        return {} if mask is None else {"action_mask": mask}

    def action_masks(self) -> np.ndarray:
        """Returns the legal actions of all units in one row, under the name that sb3-contrib asks for."""
        legal = self._game.now.legal[self._seat_index]
        if legal is None:
            raise UserError(f"the actions of {self._game.sim.name} are not discrete, so they have no mask.")
        return legal.ravel()

    def move_names(self) -> list[str]:
        """Returns the names of the legal moves of a game with turns, in the order of their actions."""
        return self._game.move_names(self._seat_index)

    def render(self) -> Any:
        return self._game.picture() if self.render_mode else None
