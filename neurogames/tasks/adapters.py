"""The tasks `gymnax:ID`, `pgx:ID` and `gymnasium:ID`. Each function imports its library, and takes the ID."""

from functools import cache
from typing import Any

import numpy as np

from neurogames.settings import setting
from neurogames.sims import Sim
from neurogames.sims.outside.spaces import StepLimit
from neurogames.tasks.contract import game_count, levels
from neurogames.tasks.general import OutsideDuelTask, OutsideSoloTask
from neurogames.tasks.own import held_out_field, subclass, time_limit
from neurogames.tasks.presets import presets_of
from neurogames.types import Rules


@cache
def gymnax(wanted: str) -> type:
    from neurogames.sims.outside.gymnax_games import GymnaxGame, spelled

    sim = GymnaxGame(spelled(wanted))
    _ = sim.seats  # Worked out now, since it cannot be while a game is traced.

    def game(task: Any) -> tuple[Sim, Rules]:
        return sim, levels(StepLimit(np.int32(task.max_steps)))

    fields = [("max_steps", int, time_limit(sim.usual_steps))]
    return subclass(OutsideSoloTask, f"gymnax's {sim.id}.", fields, game=game, canonical_name=sim.name)


@cache
def pgx(wanted: str) -> type:
    from neurogames.sims.outside import pgx_games

    sim = pgx_games.PgxGame(pgx_games.spelled(wanted))

    def game(task: Any) -> tuple[Sim, Rules]:
        seatings = np.arange(len(sim.seats), dtype=np.int32)
        return sim, levels(*(pgx_games.Rules(np.int32(task.max_steps), swapped) for swapped in seatings))

    base = OutsideSoloTask if len(sim.seats) == 1 else OutsideDuelTask
    fields = [("max_steps", int, time_limit(sim.usual_steps)), *held_out_field(sim)]
    return subclass(
        base, f"pgx's {sim.id}.", fields, game=game, canonical_name=sim.name, _stakes=pgx_games.STAKES.get(sim.id)
    )


def gymnasium(wanted: str) -> type:
    from neurogames.sims.outside.gymnasium_ids import is_known_elsewhere, spelled, usual_steps

    name = spelled(wanted)
    return _gymnasium(name, usual_steps(name), is_known_elsewhere(name))


@cache
def _gymnasium(name: str, usual_steps: int, is_known_elsewhere: bool) -> type:
    from neurogames.sims.outside.gymnasium_games import GymnasiumGame

    def game(task: Any) -> tuple[Sim, Rules]:
        return GymnasiumGame.made(name, task.max_steps, tuple(task.options), task.action_limit), ()

    fields = [
        ("max_steps", int, time_limit(usual_steps)),
        ("options", list[str], setting([], "for gymnasium.make, as in [is_slippery=false]")),
        ("action_limit", float | None, setting(None, "how far an action without a bound may go", low=1e-9, high=1e9)),
        ("episodes", int, game_count(3, "games for each candidate in a generation")),
        ("validation_episodes", int, game_count(30, "games on which the champion is chosen")),
        ("test_episodes", int, game_count(100, "games behind the reported score")),
    ]
    attributes = {
        "presets": presets_of(2_000_000, population=48),
        "exists_only_here": not is_known_elsewhere,
        "canonical_name": f"gymnasium:{name}",
        "training_only": (*OutsideSoloTask.training_only, "action_limit"),
    }
    return subclass(OutsideSoloTask, f"Gymnasium's {name}.", fields, game=game, **attributes)
