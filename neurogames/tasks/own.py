"""Makes a task of what a user brings: a simple game, a whole `Sim`, or a fitness function."""

import dataclasses
import inspect
import typing
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from neurogames.errors import UserError, quote
from neurogames.mistakes import explained
from neurogames.players.playout import Games
from neurogames.settings import setting
from neurogames.sims import Sim
from neurogames.sims.outside.function import FunctionGame
from neurogames.sims.outside.inspection import inspect_game
from neurogames.sims.outside.simple import SimpleGame
from neurogames.sims.outside.spaces import MAX_ACTIONS, MAX_FEATURES, Rules
from neurogames.tasks.contract import game_count, levels
from neurogames.tasks.general import DuelTask, OutsideSoloTask, SoloTask, presets_of
from neurogames.tasks.presets import Preset

_METHODS = ("init", "step", "observe")
_SETTING_TYPES = (int, float, bool, str, list[int], list[float], list[str])
_USUAL_STEPS = 1000
_made: dict[int, tuple[Any, type]] = {}
"""By the identity of what was brought, which is kept alive beside its task."""


def time_limit(default: int) -> Any:
    return setting(default, "a game this long is cut off", low=1, high=10**9)


def task_of(thing: Any) -> type:
    """A class of settings with `presets` and `build`."""
    if id(thing) not in _made:
        _made[id(thing)] = thing, _task_of(thing)
    return _made[id(thing)][1]


def _task_of(thing: Any) -> type:
    if isinstance(thing, type) or hasattr(thing, "step"):
        with explained(f"making {getattr(thing, '__name__', 'the game')} without arguments"):
            game = thing() if isinstance(thing, type) else thing
        return _sim_task(game) if isinstance(game, Sim) else _simple_task(game)
    if not callable(thing):
        raise UserError(f"a task must be a game or a fitness function, not {quote(thing)}.")
    return subclass(_FunctionTask, inspect.getdoc(thing) or "A fitness function.", [], function=staticmethod(thing))


def subclass(base: type, doc: str, fields: list[Any], **attributes: Any) -> type:
    namespace = {"__doc__": doc, **attributes}
    return dataclasses.make_dataclass(base.__name__, fields, bases=(base,), namespace=namespace, frozen=True)


def _own_settings(game: Any, base: type, skipped: tuple[str, ...] = ()) -> list[tuple[str, Any, Any]]:
    """Those of a dataclass's fields that can be written as key=value."""
    if not dataclasses.is_dataclass(game):
        return []
    with explained(f"reading the fields of {type(game).__name__}"):
        hints = typing.get_type_hints(type(game))
    found = []
    for field in dataclasses.fields(game):
        if field.init and hints[field.name] in _SETTING_TYPES and field.name not in skipped:
            if hasattr(base, field.name) or field.name in ("name", "fitness") or field.name != field.name.lower():
                raise UserError(f"{type(game).__name__}.{field.name} cannot be a task's setting. Rename it.")
            limits = {key: value for key, value in field.metadata.items() if key in ("low", "high", "choices")}
            declared = setting(getattr(game, field.name), field.metadata.get("doc", "of the game"), **limits)
            found.append((field.name, hints[field.name], declared))
    return found


def _configured(game: Any, task: Any, settings: list[tuple[str, Any, Any]]) -> Any:
    """The game with the task's values of these settings in its fields."""
    if not dataclasses.is_dataclass(game) or isinstance(game, type):
        return game
    shared = {field.name for field in dataclasses.fields(game) if field.init} & {name for name, *_ in settings}
    with explained(f"making {type(game).__name__} with these settings"):
        return dataclasses.replace(game, **{name: getattr(task, name) for name in shared})


def _doc(game: Any) -> str:
    doc = type(game).__doc__ or ""
    return "A game from outside the package." if not doc or doc.startswith(f"{type(game).__name__}(") else doc


def _solo_base(game: Any) -> type:
    """A game's own field keeps its name, and the task then goes without the setting of that name."""
    return SoloTask if "minimize" in getattr(game, "__dataclass_fields__", ()) else OutsideSoloTask


def _simple_task(game: Any) -> type:
    if missing := [name for name in _METHODS if not callable(getattr(game, name, None))]:
        raise UserError(f"{type(game).__name__} has no {missing[0]}. A game needs actions, init, step and observe.")

    def built(task: Any) -> tuple[Sim, Any]:
        values = tuple(repr(getattr(task, name)) for name, *_ in fields)
        sim, rules = SimpleGame(_configured(game, task, fields), (id(game), values)), Rules(np.int32(task.max_steps))
        inspect_game(sim, rules, sim.game)
        return sim, levels(rules)

    limit = "max_steps", int, time_limit(getattr(game, "max_steps", _USUAL_STEPS))
    fields = [*_own_settings(game, _solo_base(game), skipped=("max_steps",)), limit]
    return subclass(_solo_base(game), _doc(game), fields, game=built)


def _sim_task(sim: Sim) -> type:
    if len(sim.seats) > 2 or sim.seats[0] != sim.seats[-1]:
        raise UserError(f"{type(sim).__name__} has neither one seat nor two alike, so it needs a task of its own.")

    def built(task: Any) -> tuple[Sim, Any]:
        configured = _configured(sim, task, fields)
        all_rules = configured.levels() if hasattr(configured, "levels") else [np.int32(0)]
        inspect_game(configured, all_rules[0], configured)
        return configured, levels(*all_rules)

    base = _solo_base(sim) if len(sim.seats) == 1 else DuelTask
    fields = _own_settings(sim, base)
    return subclass(base, _doc(sim), fields, game=built)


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

    def game(self) -> tuple[Sim, Any]:
        if self.inputs is None or self.outputs is None:
            raise UserError("a fitness function needs the network's size, as in task.inputs=2 task.outputs=1.")
        return FunctionGame(type(self).function, self.inputs, self.outputs), ()

    def metrics(self, sim: Sim, games: Games) -> dict[str, float]:
        return {}
