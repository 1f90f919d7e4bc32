"""One agent's games, which come one after another if it takes what it has learned into the next."""

from functools import partial

import jax
import numpy as np
from jax import Array

from neurogames.arena.batch import play
from neurogames.arena.match import Match, level_of
from neurogames.players import Agent
from neurogames.players.rollout import EpisodeResults, Rollout
from neurogames.runtime.devices import on_cpu
from neurogames.types import Params, Rules


def play_alone(match: Match, agent: Agent, key: Array, episodes: int) -> EpisodeResults:
    """Plays one agent in the match's open seat, and returns its games, [1, episodes]."""
    if agent.player.learns:
        return play_series(match, agent, key, range(episodes))[0]
    return play(match, agent.player, jax.tree.map(lambda leaf: np.asarray(leaf)[None], agent.params), key, episodes)


@on_cpu()
def play_series(match: Match, agent: Agent, key: Array, episodes: range) -> tuple[EpisodeResults, Agent]:
    """Returns games [1, episodes], numbered as `play` numbers them, and the agent as it is after them."""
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
    rollout: Rollout, seat: int, levels: Rules, params: Params, key: Array, episode: Array
) -> tuple[EpisodeResults, Params]:
    rules = level_of(levels, episode)
    last = rollout.last_position(rules, params, rollout.episode_keys(key, episode))
    return rollout.close(rules, last), rollout.players[seat].learned(params[seat], last.memories[seat])
