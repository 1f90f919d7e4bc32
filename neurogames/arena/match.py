"""What the arena is asked to play."""

from dataclasses import dataclass, replace
from typing import Self

import jax
from jax import Array

from neurogames.players import Agent, Player
from neurogames.players.rollout import EpisodeTracker, Rollout
from neurogames.sims import Sim
from neurogames.types import Params, Rules


@dataclass(frozen=True)
class Match:
    """A game with one seat left open for the candidates."""

    sim: Sim
    levels: Rules  # rules stacked on a first axis; episode i plays level i modulo their number
    seats: tuple[Agent | None, ...]  # None marks the open seat
    tracker: EpisodeTracker | None = None
    opening_steps: int = 0
    noise: float = 0.0
    paired: bool = False  # whether each episode's random numbers serve for all the levels, such as both colours

    @property
    def open_seat(self) -> int:
        return [agent is None for agent in self.seats].index(True)

    def with_seat(self, seat: int, agent: Agent | None) -> Self:
        return replace(self, seats=(*self.seats[:seat], agent, *self.seats[seat + 1 :]))

    @property
    def level_count(self) -> int:
        return max(map(len, jax.tree.leaves(self.levels)), default=1)

    @property
    def repeats(self) -> int:
        """How many episodes in a row share their random numbers."""
        return self.level_count if self.paired else 1

    def rollout(self, player: Player) -> Rollout:
        players = tuple(agent.player if agent else player for agent in self.seats)
        return Rollout(self.sim, players, self.tracker, self.opening_steps, self.noise, self.repeats)

    def params(self, candidate: Params) -> tuple[Params, ...]:
        """Returns the params of each seat, with `candidate` in the open one."""
        return tuple(agent.params if agent else candidate for agent in self.seats)


def level_of(levels: Rules, episode: Array | int) -> Rules:
    """Returns the rules of one episode, from `levels` stacked on a first axis."""
    return jax.tree.map(lambda leaf: leaf[episode % len(leaf)] if len(leaf) > 1 else leaf[0], levels)
