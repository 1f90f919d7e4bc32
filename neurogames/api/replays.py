"""Picks the test episodes that a report shows, and films them."""

import math
from contextlib import closing
from typing import NamedTuple

import jax
import numpy as np

from neurogames.arena import begin, play_alone
from neurogames.keys import Stream, stream_key
from neurogames.players import Agent
from neurogames.sims.python_env import PythonEnv
from neurogames.tasks import Task
from neurogames.viz.drawn import DrawnNetwork
from neurogames.viz.numbers import number_text
from neurogames.viz.replay import Replay

MOST_FRAMES = 300
MOST_FRAMES_PER_SECOND = 25
TYPICAL = "Typical"
_MOST_RANKED, _MOST_RANKED_IF_SLOW = 1000, 16


class Episode(NamedTuple):
    number: int
    caption: str


def notable_episodes(task: Task, agent: Agent) -> dict[str, Episode]:
    """Returns the test episode of median score, and those of the best and the worst if they score otherwise."""
    is_slow = (
        agent.player.is_slow
        or isinstance(task.sim, PythonEnv)
        or any(one and one.player.is_slow for one in task.test.match.seats)
    )
    count = min(task.test.episodes, _MOST_RANKED_IF_SLOW if is_slow else _MOST_RANKED)
    games = play_alone(task.test.match, agent, stream_key(0, Stream.TEST), count)
    with np.errstate(invalid="ignore", over="ignore"):
        scores = np.asarray(task.score(games)[0], float)
    worst_first = np.lexsort((-games.steps[0], np.nan_to_num(task.sign * scores, nan=-np.inf))).tolist()
    among = f"{'all' if count == task.test.episodes else 'the first'} {count:,} test episodes"

    def episode(which: str, number: int) -> Episode:
        ending = task.sim.endings[games.ending[0, number]].replace("_", " ")
        outcome = (
            f"It ends after {games.steps[0, number]:,} steps ({ending}), and scores {number_text(scores[number])}."
        )
        return Episode(number, f"{which} of {among}. {outcome}")

    median = worst_first[count // 2]
    others = {"Best": worst_first[-1], "Worst": worst_first[0]}
    chosen = {
        name: episode(f"The {name.lower()}", one) for name, one in others.items() if scores[one] != scores[median]
    }
    return {TYPICAL: episode("The median", median), **chosen}


def film(task: Task, agent: Agent, network: DrawnNetwork, episode: Episode, lights_nodes: bool) -> Replay:
    sim, seat = task.sim, task.seat_index
    agent = Agent(agent.player, jax.device_put(agent.params))
    stride = math.ceil(sim.steps_per_second / MOST_FRAMES_PER_SECOND)
    with closing(begin(task.test.match, agent, stream_key(0, Stream.TEST), episode.number, draws=True)) as game:
        scenes, values = [game.scene()], [game.activity(seat, agent)]
        while game.is_running and len(scenes) <= MOST_FRAMES:
            game.turn()
            if game.position.steps % stride == 0 or not game.is_running:
                scenes.append(game.scene())
                values.append(game.activity(seat, agent))
        sentences = [episode.caption]
        if game.is_running:
            sentences.append(f"Its first {int(game.position.steps):,} steps are shown.")
    if lights_nodes and network.lamps:
        whose = f" for the first of the {task.seat.name}" if task.seat.units else ""
        sentences.append(f"Nodes show their values{whose}: blue above zero, orange below.")
    return Replay(scenes, network, np.stack(values), sim.steps_per_second / stride, " ".join(sentences))
