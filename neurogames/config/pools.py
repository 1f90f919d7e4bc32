"""Pools as users write them: a list of opponents or levels for a task's setting that otherwise holds one.

The task's own settings hold the first of each list, against which the headline score is measured.
"""

import itertools
import math
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from neurogames.config.player_names import rejoined
from neurogames.errors import UserError, quote
from neurogames.records.folder import is_run
from neurogames.settings import MAX_LIST_ITEMS, NONE_WORDS, make_settings, split_items

if TYPE_CHECKING:
    from neurogames.tasks import TaskSpec

OPPONENT = "opponent"
PAST, PEERS = "past", "peers"
"""In a list of opponents, these words stand for the run's own past champions, and for the other candidates."""
MAX_MEMBERS = MAX_LIST_ITEMS

Pools = dict[str, list[Any]]
"""The values of each task setting that has several, by the setting's name."""


def listed(value: Any) -> list[Any] | None:
    """Returns the items of a list, or of text in brackets; None for any other value."""
    if isinstance(value, list | tuple):
        return list(value)
    if not isinstance(value, str) or "\n" in value:
        return None
    text = value.strip()
    if text.startswith("[") and text.endswith("]") and not is_run(text):
        return [item for item in split_items(text[1:-1]) if item]
    return None


def is_self_play(opponent: Any) -> bool:
    return opponent in (PAST, PEERS)


def _items(name: str, value: Any) -> list[Any] | None:
    if (items := listed(value)) is None:
        return None
    if not items or any(str(item).strip().lower() in NONE_WORDS for item in items):
        raise UserError(f"task.{name} is an empty list, or has an empty item.")
    if len(items) > MAX_MEMBERS:
        raise UserError(f"task.{name} lists {len(items):,} values; the limit is {MAX_MEMBERS}.")
    if name != OPPONENT or not all(isinstance(item, str) for item in items):
        return items
    players = [word if is_self_play(word := item.strip().lower()) else item for item in rejoined(items)]
    if all(map(is_self_play, players)):
        raise UserError(f"task.opponent needs a PLAYER for the test games too, as in [random,{','.join(players)}].")
    return sorted(players, key=is_self_play)


def _lists_in(declared: type["TaskSpec"], values: dict[str, Any]) -> Pools:
    lists = {name: _items(name, values.get(name)) for name in declared.pool_fields()}
    return {name: items for name, items in lists.items() if items}


def with_one_of_each(declared: type["TaskSpec"], values: dict[str, Any]) -> dict[str, Any]:
    """Returns a task's settings as its class takes them: with the first item in place of each pool."""
    values = values | {name: items[0] for name, items in _lists_in(declared, values).items()}
    if "held_out" in declared.player_fields and "held_out" in values:
        players = listed(values["held_out"])
        if players is None:
            players = [] if str(values["held_out"]).strip().lower() in NONE_WORDS else [values["held_out"]]
        values["held_out"] = rejoined(players)
    return values


def pools_of(settings: "TaskSpec", values: dict[str, Any]) -> Pools:
    """Returns the checked pools among the `values` from which the settings were made, with the text of any file."""

    def checked(name: str, item: Any) -> Any:
        if name == OPPONENT and is_self_play(item):
            return item
        alone = make_settings(type(settings), settings.as_dict(), {name: item}, prefix="task.")
        return getattr(alone.self_contained(), name)

    lists = _lists_in(type(settings), values)
    pools = {name: [checked(name, item) for item in items] for name, items in lists.items() if len(items) > 1}
    for name, items in pools.items():
        if twice := [item for place, item in enumerate(items) if item in items[:place]]:
            raise UserError(f"task.{name} lists {quote(twice[0])} twice.")
    if (count := math.prod(map(len, pools.values()))) > MAX_MEMBERS:
        raise UserError(f"the pool has {count:,} combinations of opponent and level; the limit is {MAX_MEMBERS}.")
    return pools


def combinations(pools: Pools) -> list[dict[str, Any]]:
    """Returns each choice of one value from every pool. The first has the first of each."""
    return [dict(zip(pools, values, strict=True)) for values in itertools.product(*pools.values())]


def name_of(choice: dict[str, Any], pools: Pools) -> str:
    """Returns what reports call a member of the pool, such as `advanced, maze=hard`. A file's text goes by number."""

    def part(name: str, value: Any) -> str:
        if name == OPPONENT:
            return str(value)
        return f"{name} {pools[name].index(value) + 1}" if "\n" in str(value) else f"{name}={value}"

    return ", ".join(itertools.starmap(part, choice.items()))


def settings_for(settings: "TaskSpec", choice: dict[str, Any]) -> "TaskSpec":
    """Returns the settings of a task whose training, validation and test are all against this one member."""
    changes = {name: value for name, value in choice.items() if not (name == OPPONENT and is_self_play(value))}
    if "test_opponent" in settings.player_fields:
        changes["test_opponent"] = None
    return replace(settings, **changes)
