"""Makes a task of what a user brings: a simple game, a whole `Sim`, or a fitness function."""

import dataclasses
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from neurogames.errors import UserError, quote
from neurogames.players.rollout import EpisodeResults
from neurogames.settings import setting
from neurogames.sims import Sim
from neurogames.sims.boards import BoardGame
from neurogames.sims.boards.contract import Rules as BoardRules
from neurogames.sims.outside.both_seats import from_both_seats
from neurogames.sims.outside.function import FunctionGame, check_signature
from neurogames.sims.outside.inspection import inspect_game
from neurogames.sims.outside.simple import SimpleGame
from neurogames.sims.outside.spaces import MAX_ACTIONS, MAX_FEATURES, StepLimit
from neurogames.tasks.contract import game_count, held_out_players, levels
from neurogames.tasks.general import DuelTask, OutsideDuelTask, OutsideSoloTask, SoloTask
from neurogames.tasks.own_fields import Field, configured, numbers_among, settings_of
from neurogames.tasks.presets import Preset, presets_of
from neurogames.types import Rules
from neurogames.user_code.errors import wrap_errors
from neurogames.user_code.reach import reach

_METHODS = ("init", "step", "observe")
_USUAL_STEPS = 1000
_made: dict[int, tuple[Any, object, type]] = {}
"""By the identity of what was brought: that itself, to keep it alive; its `_defaults`; and its task."""


def time_limit(default: int) -> Any:
    return setting(default, "a game this long is cut off", low=1, high=10**9)


def held_out_field(sim: Sim) -> list[Field]:
    """Returns the setting of a game for two whose opponents nobody has written. A planner would see hidden state."""
    if len(sim.seats) != 2 or sim.hides_state:
        return []
    return [Field("held_out", list[str], held_out_players("idle", "rhea:calls=200"))]


def task_of(thing: Any) -> type:
    """Returns a class of settings with `presets` and `build`."""
    if id(thing) not in _made or _made[id(thing)][1] != _defaults(thing):
        task = _task_of(thing)
        _made[id(thing)] = thing, _defaults(thing), task
    return _made[id(thing)][2]


def _defaults(thing: Any) -> object:
    """Returns digests of all that making a game and its task reads, which a notebook may change between two runs."""
    if isinstance(thing, type) or hasattr(thing, "step"):
        return reach(thing, ("max_steps", *getattr(thing, "__dataclass_fields__", ()))).digests
    return None


def _task_of(thing: Any) -> type:
    if isinstance(thing, type) or hasattr(thing, "step"):
        with wrap_errors(f"making {getattr(thing, '__name__', 'the game')} without arguments"):
            game = thing() if isinstance(thing, type) else thing
        return _sim_task(game) if isinstance(game, Sim) else _simple_task(game)
    if not callable(thing):
        raise UserError(f"a task must be a game or a fitness function, not {quote(thing)}.")
    return subclass(_FunctionTask, inspect.getdoc(thing) or "A fitness function.", [], function=staticmethod(thing))


def subclass(base: type, doc: str, fields: list[Any], **attributes: Any) -> type:
    namespace = {"__doc__": doc, "__module__": __name__, **attributes}
    return dataclasses.make_dataclass(base.__name__, fields, bases=(base,), namespace=namespace, frozen=True)


def _doc(game: Any) -> str:
    doc = type(game).__doc__ or ""
    return "A game from outside the package." if not doc or doc.startswith(f"{type(game).__name__}(") else doc


def _base_for(game: Any, seats: int) -> type:
    """A game's own field keeps its name, and the task then goes without its setting of that name."""
    fields = getattr(game, "__dataclass_fields__", ())
    if seats == 1:
        return SoloTask if "minimize" in fields else OutsideSoloTask
    return DuelTask if "opening" in fields else OutsideDuelTask


def _simple_task(game: Any) -> type:
    if missing := [name for name in _METHODS if not callable(getattr(game, name, None))]:
        raise UserError(f"{type(game).__name__} has no {missing[0]}. A game needs actions, init, step and observe.")

    def built(task: Any) -> tuple[Sim, Rules]:
        sim, rules = SimpleGame(configured(game, task, fields)), StepLimit(np.int32(task.max_steps))
        return sim.inspected(inspect_game(sim, rules, sim.game)), levels(rules)

    base = _base_for(game, seats=1)
    limit = Field("max_steps", int, time_limit(getattr(game, "max_steps", _USUAL_STEPS)))
    fields = [*settings_of(game, base, skipped=("max_steps",)), limit]
    return subclass(base, _doc(game), fields, game=built, level_fields=numbers_among(fields[:-1]))


def _sim_task(sim: Sim) -> type:
    if len(sim.seats) > 2 or sim.seats[0] != sim.seats[-1]:
        raise UserError(
            f"{type(sim).__name__} has neither one seat nor two alike, so it needs a task of its own. "
            "Seats are alike if they have the same name, actions and features."
        )

    def built(task: Any) -> tuple[Sim, Rules]:
        game = configured(sim, task, fields)
        with wrap_errors(f"{type(sim).__name__}.levels"):
            usual_rules = BoardRules() if isinstance(game, BoardGame) else np.int32(0)
            all_rules = list(game.levels()) if hasattr(game, "levels") else [usual_rules]
        inspect_game(game, all_rules[0], game)
        if len(game.seats) == 2:
            game, all_rules = from_both_seats(game, all_rules)
        return game, levels(*all_rules)

    base = _base_for(sim, len(sim.seats))
    fields = settings_of(sim, base)
    attributes = {"game": built, "level_fields": numbers_among(fields), "_plays_both_seats": True}
    return subclass(base, _doc(sim), [*fields, *held_out_field(sim)], **attributes)


@dataclass(frozen=True)
class _FunctionTask(OutsideSoloTask):
    function: ClassVar[Callable[..., float]]
    presets: ClassVar[Mapping[str, Preset]] = presets_of(30_000, encoding="neat", population=150)
    baselines = ()
    score_name = "fitness"

    inputs: int | None = setting(None, "numbers that the network takes", low=1, high=MAX_FEATURES)
    outputs: int | None = setting(None, "numbers that it gives", low=1, high=MAX_ACTIONS)
    episodes: int = game_count(1, "calls for each candidate in a generation")
    validation_episodes: int = game_count(10, "calls on which the champion is chosen")
    test_episodes: int = game_count(100, "calls behind the reported score")

    def game(self) -> tuple[Sim, Rules]:
        check_signature(type(self).function)
        if self.inputs is None or self.outputs is None:
            raise UserError("a fitness function needs the network's size, as in task.inputs=2 task.outputs=1.")
        return FunctionGame(type(self).function, self.inputs, self.outputs), ()

    def metrics(self, sim: Sim, games: EpisodeResults) -> dict[str, float]:
        return {}
