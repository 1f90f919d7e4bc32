"""The setting `task.fitness`: weights over a task's metrics, or the name of a Python function of them."""

import math
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from neurogames.errors import UserError, quote, unknown
from neurogames.user_code import names as code_names
from neurogames.user_code.errors import wrap_errors

if TYPE_CHECKING:
    from neurogames.tasks import Task
    from neurogames.tasks.objective import Objective

KEY = "task.fitness"
DOC = "another objective: weights on metrics, as in [score:1,steps:-0.01], or FILE.py:function"
_TERM = re.compile(r"\s*([^:=]*?)\s*(?:[:=]\s*(\S+)\s*)?")
_MOST_CHARACTERS = 4000


def as_text(value: Any) -> str:
    """Returns weights that were given as a mapping or a list."""
    if isinstance(value, Mapping):
        return ",".join(f"{name}:{weight}" for name, weight in value.items())
    return ",".join(map(as_text, value)) if isinstance(value, list) else str(value)


def checked(value: Any) -> str | None:
    """Checks the objective, and returns it as a run stores it."""
    if value is None or as_text(value).strip().lower() in ("", "none", "null"):
        return None
    if code_names.is_code(value):
        return code_names.stripped(value)
    return "[" + ",".join(f"{name}:{weight!r}" for name, weight in _weights(as_text(value)).items()) + "]"


def _weights(text: str) -> dict[str, float]:
    if len(text) > _MOST_CHARACTERS:
        raise UserError(f"{KEY} is longer than the limit of {_MOST_CHARACTERS:,} characters.")
    weights = {}
    for term in " ".join(text.split()).strip("[]{} ,").split(","):
        found = _TERM.fullmatch(term)
        try:
            name, weight = (found[1].strip("'\"").lower(), float(found[2] or 1)) if found else ("", 0.0)
        except ValueError:
            name = ""
        if not name or not math.isfinite(weight):
            raise UserError(f"{KEY} holds {quote(term.strip())}. It takes {DOC.partition(': ')[2]}.")
        if name in weights:
            raise UserError(f"{KEY} weighs {name} twice.")
        weights[name] = weight
    return weights


def _objective(text: str) -> "Objective":
    if not code_names.is_code(text):
        weights = _weights(text)

        def weighted(measures: dict[str, float]) -> float:
            known = {name.lower(): value for name, value in measures.items()}
            if missing := weights.keys() - known.keys():
                raise unknown(f"metric in {KEY}", min(missing), known)
            return sum(weight * known[name] for name, weight in weights.items())

        return weighted
    function = code_names.load(text, KEY)

    def called(measures: dict[str, float]) -> float:
        with wrap_errors(f"{KEY}, given {', '.join(measures)},"):
            return float(function(measures))

    return called


def with_fitness(task: "Task", text: str) -> "Task":
    """Returns the task with the user's objective.

    Two random games try the objective, so that its mistakes show before a run begins.
    """
    from neurogames.sims.python_env import FitnessFunctionEnv
    from neurogames.tasks.measures import random_games
    from neurogames.tasks.objective import with_objective

    if isinstance(task.sim, FitnessFunctionEnv):
        raise UserError(f"{task.sim.name} is itself a fitness function, so it takes no {KEY}.")
    if task.coevolution and task.coevolution.schedule.knockout:
        raise UserError(f"{KEY} measures one side alone, so it cannot decide the duels of task.knockout.")
    task = with_objective(task, _objective(text))
    task.fitness(random_games(task))
    return task
