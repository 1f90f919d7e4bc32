"""One episode with every position kept, for pictures and tests."""

from functools import partial
from typing import Any

import jax
import numpy as np
from jax import Array

from neurogames.arena.batch import Match, level_of
from neurogames.players import Entrant
from neurogames.players.playout import Dice, Position, Table


def replay(match: Match, entrant: Entrant, key: Array, episode: int, most_steps: int) -> tuple[Any, list[Position]]:
    """The rules of the episode that `play` would number so, and its positions as NumPy arrays."""
    table = match.table(entrant.player)
    rules = level_of(match.levels, episode)
    on_device = jax.device_put((rules, match.params(entrant.params)))
    dice, position, running = _open(table, *on_device, key, episode)
    positions = [position]
    while running and len(positions) <= most_steps:
        position, running = _turn(table, *on_device, dice, position)
        positions.append(position)
    return rules, jax.tree.map(np.asarray, positions)


@partial(jax.jit, static_argnums=0)
def _open(table: Table, rules: Any, params: Any, key: Array, episode: int) -> tuple[Dice, Position, Array]:
    dice = table.dice(key, episode)
    position = table.open(rules, params, dice)
    return dice, position, table.is_running(rules, position)


@partial(jax.jit, static_argnums=0)
def _turn(table: Table, rules: Any, params: Any, dice: Dice, position: Position) -> tuple[Position, Array]:
    position = table.turn(rules, params, dice, position)
    return position, table.is_running(rules, position)
