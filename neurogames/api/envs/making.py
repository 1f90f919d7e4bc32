"""`make_env`, `make_jax_env` and `make_pettingzoo_env`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from neurogames.config.pools import listed
from neurogames.config.resolve import resolve
from neurogames.errors import UserError, unknown
from neurogames.experiment import eval_task

if TYPE_CHECKING:
    from neurogames.api.envs.gymnasium_env import GameEnv
    from neurogames.api.envs.jax_env import JaxEnv
    from neurogames.api.envs.pettingzoo_env import SimultaneousEnv, TurnEnv
    from neurogames.tasks import Task

_RENDER_MODES = ("rgb_array",)


def make_env(task: Any, /, render_mode: str | None = None, **settings: Any) -> "GameEnv":
    """Returns a task as a Gymnasium environment, in which you have the task's own seat.

    Args:
        task: As for `evolve`: a name, a game of your own, or a dict with its settings.
        render_mode: "rgb_array" to draw the game.
        settings: The task's, such as `opponent="advanced"` or `maze="hard"`.
    """
    from neurogames.api.envs.gymnasium_env import GameEnv

    return GameEnv(_task(task, settings), _checked(render_mode))


def make_jax_env(task: Any, /, num_envs: int = 1, **settings: Any) -> "JaxEnv":
    """Returns `num_envs` games of a task, with a `reset` and a `step` that JAX can trace. The rest is as above."""
    from neurogames.api.envs.jax_env import JaxEnv

    if isinstance(num_envs, bool) or not isinstance(num_envs, int) or num_envs < 1:
        raise UserError(f"num_envs must be a whole number of at least 1, not {num_envs!r}.")
    return JaxEnv(_task(task, settings).test.match, num_envs)


def make_pettingzoo_env(task: Any, /, render_mode: str | None = None, **settings: Any) -> "TurnEnv | SimultaneousEnv":
    """Returns a task with an agent for every seat: an AEC environment if they take turns, and else a parallel one."""
    from neurogames.api.envs.pettingzoo_env import pettingzoo_env

    if "opponent" in settings:
        raise UserError("every seat of a PettingZoo environment is yours, so it takes no opponent.")
    match = _task(task, settings).test.match
    return pettingzoo_env(replace(match, seats=(None,) * len(match.seats)), _checked(render_mode))


def _checked(render_mode: str | None) -> str | None:
    if render_mode not in (None, *_RENDER_MODES):
        raise unknown("render_mode", str(render_mode), _RENDER_MODES)
    return render_mode


def _task(task: Any, settings: dict[str, Any]) -> "Task":
    from neurogames.sims.python_env import PythonEnv

    own = {key.removeprefix("task."): value for key, value in settings.items()}
    flat, _ = eval_task.split_settings({"task": (task if isinstance(task, dict) else {"name": task}) | own})
    pooled = resolve(flat).pools
    if several := [name for name in pooled if len(listed(flat.get(f"task.{name}")) or ()) > 1]:
        raise UserError(f"an environment has one {several[0]}. For a pool, make an environment for each.")
    opponent = flat.get("task.opponent")
    built = eval_task.task_from(flat if opponent is None else eval_task.against(flat, opponent))
    if isinstance(built.sim, PythonEnv):
        raise UserError(f"{built.sim.name} runs in Python, so it needs no wrapper of ours. Use it as it is.")
    # A task may fix the levels of its test, as racing does its tracks. Nobody must train on those.
    match = replace(built.test.match, levels=built.validation.match.levels)
    return replace(built, test=built.test._replace(match=match))
