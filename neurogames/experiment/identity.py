"""Builds a task, and knows which game it is when that is the user's own code."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from neurogames.config import objective
from neurogames.config.given_code import allowed_code_in
from neurogames.config.overrides import flatten
from neurogames.registry import is_plug_in
from neurogames.settings import Spec
from neurogames.user_code import names as code_names
from neurogames.user_code.errors import wrap_errors
from neurogames.user_code.fingerprints import Fingerprint, without_state

if TYPE_CHECKING:
    from neurogames.config.resolve import Config
    from neurogames.players import PlayerFactory
    from neurogames.tasks import Task, TaskSpec

Fingerprints = dict[str, Fingerprint]
"""That of the game under `task`, and that of each plug-in, objective or scripted opponent under its short name."""


def build_task(settings: "TaskSpec", make_player: "PlayerFactory") -> "Task":
    """Builds a task. The user's own sim is inspected when it comes in a whole task, as it is when it comes alone."""
    with wrap_errors(f"building {type(settings).__name__}", only_if=is_plug_in(type(settings))):
        task = settings.build(make_player)
    if is_plug_in(type(settings)):
        _sim_fingerprint(task)
    return task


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
    if isinstance(sim, BothSeats):
        sim, levels = sim.game, levels.game
    if isinstance(sim, SimpleGame):
        return sim.programs or {}
    if not is_plug_in(type(sim)):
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

        declared = type(self._config.task.settings)
        game = self._python_env.fingerprint() if self._python_env else self._traced
        if is_plug_in(declared):
            game = game | {f"{BASIS}, the task": reach(declared, ("build",)).digests}
        return {"task": game} | {name: {BASIS: reach(code).digests} for name, code in self._other_code.items()}

    @cached_property
    def _other_code(self) -> dict[str, Any]:
        """The user's classes and functions other than the game, by their short names."""
        players = [f"task.{field}" for field in self._config.task.settings.player_fields]
        flat = flatten(self._config.to_dict())
        flat = {key: flat[key] for key in flat if not key.startswith("task") or key in (objective.KEY, *players)}
        loaded = {code_names.short(name): code_names.load(name, key) for name, key in allowed_code_in(flat).items()}
        return {name: type(code) if isinstance(code, Spec) else code for name, code in loaded.items()}

    def continue_from(self, stored: Fingerprints) -> None:
        """Takes over what an earlier part of the run has found to be mutable state."""
        self._keep_only_rules(stored)

    def now(self) -> Fingerprints:
        """Returns the fingerprints to store.

        Code that runs in Python may keep counters and logs, which show only as it is played.
        """
        self._keep_only_rules(self._take())
        return self.at_start

    def _keep_only_rules(self, other: Fingerprints) -> None:
        self.at_start = {key: without_state(own, other.get(key, {})) for key, own in self.at_start.items()}
