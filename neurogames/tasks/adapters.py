"""The tasks `gymnax:ID`, `pgx:ID`, `gymnasium:ID` and `pettingzoo:ID`. Each function imports its library,"""

from functools import cache
from typing import Any

import numpy as np

from neurogames.sims import Sim
from neurogames.sims.outside.spaces import StepLimit
from neurogames.tasks.contract import levels
from neurogames.tasks.general import LibrarySoloTask, OutsideDuelTask, subclass, time_limit
from neurogames.tasks.own import duel_attributes, duel_fields
from neurogames.tasks.python_envs import USUAL_STEPS, GymnasiumTask, PettingZooTask, env_task
from neurogames.types import Rules

_PETTINGZOO_STEPS = 100_000
"""Its own games all end by themselves."""


@cache
def gymnax(wanted: str) -> type:
    from neurogames.sims.outside.gymnax_games import GymnaxGame, spelled

    sim = GymnaxGame(spelled(wanted))
    _ = sim.seats  # Worked out now, since it cannot be while a game is traced.

    def game(task: Any) -> tuple[Sim, Rules]:
        return sim, levels(StepLimit(np.int32(task.max_steps)))

    fields = [("max_steps", int, time_limit(sim.usual_steps))]
    return subclass(LibrarySoloTask, f"gymnax's {sim.id}.", fields, game=game, canonical_name=sim.name)


@cache
def pgx(wanted: str) -> type:
    from neurogames.sims.outside import pgx_games

    sim = pgx_games.PgxGame(pgx_games.spelled(wanted))

    def game(task: Any) -> tuple[Sim, Rules]:
        seatings = np.arange(len(sim.seats), dtype=np.int32)
        return sim, levels(*(pgx_games.Rules(np.int32(task.max_steps), swapped) for swapped in seatings))

    base = LibrarySoloTask if len(sim.seats) == 1 else OutsideDuelTask
    more = duel_fields(sim)
    fields = [("max_steps", int, time_limit(sim.usual_steps)), *more]
    attributes = {"canonical_name": sim.name, "_stakes": pgx_games.STAKES.get(sim.id), **duel_attributes(more)}
    return subclass(base, f"pgx's {sim.id}.", fields, game=game, **attributes)


def gymnasium(wanted: str) -> type:
    from neurogames.sims.outside.gymnasium_ids import Registered, is_known_elsewhere, spelled

    name = spelled(wanted)
    make = Registered.of(name)
    max_steps = make.spec.max_episode_steps or USUAL_STEPS
    return _registered_task(GymnasiumTask, f"gymnasium:{name}", make, max_steps, is_known_elsewhere(name))


def pettingzoo(wanted: str) -> type:
    from neurogames.sims.outside.pettingzoo_games import Registered, spelled

    name = spelled(wanted)
    make = Registered.of(name)
    return _registered_task(PettingZooTask, f"pettingzoo:{name}", make, _PETTINGZOO_STEPS, make.is_known_elsewhere)


_tasks: dict[str, Any] = {}
"""By name. A notebook may register another environment under the same one."""


def _registered_task(base: type, name: str, make: Any, max_steps: int, is_known_elsewhere: bool) -> type:
    if name not in _tasks or _tasks[name].make.spec is not make.spec:
        where = dict.fromkeys(("exists_only_here", "is_in_memory"), not is_known_elsewhere)
        _tasks[name] = env_task(base, f"The environment {name}.", name, make, max_steps, canonical_name=name, **where)
    return _tasks[name]
