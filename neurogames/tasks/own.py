"""Makes a task of what a user brings: a simple game, a whole `Sim`, an environment, or a fitness function."""

from collections.abc import Callable, Collection
from typing import Any

import numpy as np

from neurogames.errors import UserError, quote
from neurogames.sims import Sim
from neurogames.sims.boards import BoardGame
from neurogames.sims.boards.contract import Rules as BoardRules
from neurogames.sims.boards.turn_tree import is_searchable
from neurogames.sims.outside.both_seats import from_both_seats
from neurogames.sims.outside.function import takes
from neurogames.sims.outside.inspection import inspect_game
from neurogames.sims.outside.simple import SimpleGame
from neurogames.sims.outside.simple_duel import SimpleDuel
from neurogames.sims.outside.spaces import StepLimit
from neurogames.tasks.boards import search_depth
from neurogames.tasks.contract import held_out_players, levels
from neurogames.tasks.functions import function_task
from neurogames.tasks.general import DuelTask, OutsideDuelTask, OutsideSoloTask, SoloTask, subclass, time_limit
from neurogames.tasks.own_fields import Field, configured, numbers_among, settings_of
from neurogames.tasks.python_envs import USUAL_STEPS, is_environment, own_env_task
from neurogames.types import Rules
from neurogames.user_code.errors import wrap_errors
from neurogames.user_code.reach import reach

_MANY = 100
_METHODS = ("init", "step", "observe")
_made: dict[int, tuple[Any, object, type]] = {}
"""By the identity of what was brought: that itself, to keep it alive; its `_defaults`; and its task."""


def duel_fields(sim: Sim, taken: Collection[str] = ()) -> list[Field]:
    """Returns the settings that a game for two has if nothing is hidden in it, since they are for searches.

    A name that the game has `taken` for a field of its own stays with that.
    """
    if len(sim.seats) != 2 or sim.hides_state:
        return []
    fields = [Field("held_out", list[str], held_out_players("idle", "rhea:calls=200"))]
    if is_searchable(sim) and "depth" not in taken:
        fields.append(Field("depth", int, search_depth(0)))
    return fields


def duel_attributes(fields: list[Field]) -> dict[str, Any]:
    """Returns what a task with these `duel_fields` must declare."""
    return {"search_fields": ("depth",)} if any(field.name == "depth" for field in fields) else {}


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
    if is_environment(thing):
        return own_env_task(thing)
    if isinstance(thing, type) or hasattr(thing, "step"):
        with wrap_errors(f"making {getattr(thing, '__name__', 'the game')} without arguments"):
            game = thing() if isinstance(thing, type) else thing
        return _sim_task(game) if isinstance(game, Sim) else _simple_task(game)
    if not callable(thing):
        raise UserError(f"a task must be a game, an environment or a fitness function, not {quote(thing)}.")
    return own_env_task(thing) if _makes_an_environment(thing) else function_task(thing)


def _makes_an_environment(function: Callable[..., Any]) -> bool:
    """Returns whether a function needs no argument, and is not one that takes any, as a decorator's wrapper does."""
    return takes(function, 0) and not takes(function, _MANY)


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

    is_for_two = takes(game.observe, 2) and not takes(game.observe, 1)
    adapter = SimpleDuel if is_for_two else SimpleGame

    def built(task: Any) -> tuple[Sim, Rules]:
        traced, rules = adapter(configured(game, task, fields)), StepLimit(np.int32(task.max_steps))
        sim = traced.inspected(inspect_game(traced, rules, traced.game))
        playable, all_rules = from_both_seats(sim, [rules]) if is_for_two else (sim, [rules])
        return playable, levels(*all_rules)

    base = _base_for(game, seats=2 if is_for_two else 1)
    own = settings_of(game, base, skipped=("max_steps",))
    fields = [*own, Field("max_steps", int, time_limit(getattr(game, "max_steps", USUAL_STEPS)))]
    attributes = {"game": built, "level_fields": numbers_among(own)}
    if not is_for_two:
        return subclass(base, _doc(game), fields, **attributes)
    more = duel_fields(adapter(game), [field.name for field in own])
    return subclass(base, _doc(game), [*fields, *more], _plays_both_seats=True, **attributes, **duel_attributes(more))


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
    more = duel_fields(sim, [field.name for field in fields])
    return subclass(base, _doc(sim), [*fields, *more], **attributes, **duel_attributes(more))
