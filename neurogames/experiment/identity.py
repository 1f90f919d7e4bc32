"""Builds a task, and knows which game it is when that is the user's own code."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from neurogames.config import objective
from neurogames.user_code import names as code_names
from neurogames.user_code.fingerprints import Fingerprint, without_state

if TYPE_CHECKING:
    from neurogames.config.resolve import Config
    from neurogames.tasks import Task
    from neurogames.tasks.contract import PlayerFactory

Fingerprints = dict[str, Fingerprint]
"""By the setting that names the code: `task`, and `task.fitness` if that is a function."""


def build_task(settings: Any, make_player: "PlayerFactory") -> "Task":
    """The user's own sim is inspected when it comes in a whole task, as it is when it comes alone."""
    task: Task = settings.build(make_player)
    if _is_users(type(settings)):
        _sim_fingerprint(task)
    return task


def _is_users(kind: type) -> bool:
    return not kind.__module__.startswith("neurogames.")


def _sim_fingerprint(task: "Task") -> Fingerprint:
    import jax

    from neurogames.arena.match import level_of
    from neurogames.sims.outside.both_seats import BothSeats
    from neurogames.sims.outside.inspection import inspect_game
    from neurogames.sims.outside.programs import tree_digest
    from neurogames.sims.outside.simple import SimpleGame
    from neurogames.sims.python_env import PythonEnv

    sim, levels = task.sim, task.test.match.levels
    if isinstance(sim, PythonEnv):
        return sim.fingerprint()
    if isinstance(sim, SimpleGame):
        return sim.programs or {}
    if isinstance(sim, BothSeats):
        sim, levels = sim.game, levels.game
    if not _is_users(type(sim)):
        return {}
    numbers: Fingerprint = {"numbers": {"levels": tree_digest(jax.tree.leaves(levels))}}
    return inspect_game(sim, level_of(levels, 0), sim) | numbers


class GameIdentity:
    """The fingerprints of a run's own code. They are empty for a game that comes with the package or a library."""

    def __init__(self, config: "Config", task: "Task") -> None:
        from neurogames.sims.python_env import PythonEnv

        self._config = config
        self._python_env = task.sim if isinstance(task.sim, PythonEnv) else None
        self._traced = {} if self._python_env else _sim_fingerprint(task)
        self.at_start = self._take()

    def _take(self) -> Fingerprints:
        from neurogames.user_code.reach import BASIS, reach

        settings, code = self._config.task.settings, self._config.fitness
        game = self._python_env.fingerprint() if self._python_env else self._traced
        if _is_users(type(settings)):
            game = game | {f"{BASIS}, the task": reach(type(settings), ("build",)).digests}
        if not code_names.is_code(code):
            return {"task": game}
        return {"task": game, objective.KEY: {BASIS: reach(self._objective).digests}}

    @cached_property
    def _objective(self) -> Any:
        return code_names.load(self._config.fitness or "", objective.KEY)

    def continue_from(self, stored: Fingerprints) -> None:
        """What an earlier part of the run has found to be state stays so."""
        self._keep_only_rules(stored)

    def now(self) -> Fingerprints:
        """Those to store. Code that runs in Python may keep counters and logs, which show only as it is played."""
        self._keep_only_rules(self._take())
        return self.at_start

    def _keep_only_rules(self, other: Fingerprints) -> None:
        self.at_start = {key: without_state(own, other.get(key, {})) for key, own in self.at_start.items()}
