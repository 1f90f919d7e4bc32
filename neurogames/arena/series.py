"""Games one after another, for a player that takes what it has learned into the next."""

from functools import partial
from typing import Any

import jax
import numpy as np
from jax import Array

from neurogames.arena.match import Match, level_of
from neurogames.players import Agent
from neurogames.players.rollout import EpisodeResults, Rollout


def play_series(match: Match, agent: Agent, key: Array, episodes: range) -> tuple[EpisodeResults, Agent]:
    """Games [1, episodes], numbered as `play` numbers them; and the entrant as it is after them."""
    rollout, seat, games = match.rollout(agent.player), match.open_seat, []
    levels, params = jax.device_put((match.levels, match.params(agent.params)))
    for episode in episodes:
        game, learned = _played(rollout, seat, levels, params, key, episode)
        games.append(jax.device_get(game))
        params = (*params[:seat], learned, *params[seat + 1 :])
    stacked = jax.tree.map(lambda *leaves: np.stack(leaves)[None], *games)
    return stacked, agent._replace(params=jax.device_get(params[seat]))


@partial(jax.jit, static_argnums=(0, 1))
def _played(
    rollout: Rollout, seat: int, levels: Any, params: Any, key: Array, episode: Array
) -> tuple[EpisodeResults, Any]:
    rules = level_of(levels, episode)
    last = rollout.last_position(rules, params, rollout.episode_keys(key, episode))
    return rollout.close(rules, last), rollout.players[seat].learned(params[seat], last.memories[seat])
