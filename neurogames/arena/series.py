"""Games one after another, for a player that takes what it has learned into the next."""

from functools import partial
from typing import Any

import jax
import numpy as np
from jax import Array

from neurogames.arena.match import Match, level_of
from neurogames.players import Entrant
from neurogames.players.rollout import Games, Table


def play_series(match: Match, entrant: Entrant, key: Array, episodes: range) -> tuple[Games, Entrant]:
    """Games [1, episodes], numbered as `play` numbers them; and the entrant as it is after them."""
    table, seat, games = match.table(entrant.player), match.open_seat, []
    levels, params = jax.device_put((match.levels, match.params(entrant.params)))
    for episode in episodes:
        game, learned = _played(table, seat, levels, params, key, episode)
        games.append(jax.device_get(game))
        params = (*params[:seat], learned, *params[seat + 1 :])
    stacked = jax.tree.map(lambda *leaves: np.stack(leaves)[None], *games)
    return stacked, entrant._replace(params=jax.device_get(params[seat]))


@partial(jax.jit, static_argnums=(0, 1))
def _played(table: Table, seat: int, levels: Any, params: Any, key: Array, episode: Array) -> tuple[Games, Any]:
    rules = level_of(levels, episode)
    last = table.last_position(rules, params, table.dice(key, episode))
    return table.close(rules, last), table.players[seat].learned(params[seat], last.memories[seat])
