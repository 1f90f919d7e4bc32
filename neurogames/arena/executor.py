"""What plays a batch of games: the contract between the arena and a kind of hardware."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import jax
from jax import Array

from neurogames.arena.match import Match
from neurogames.players import Player
from neurogames.players.rollout import EpisodeResults
from neurogames.types import Params


class Batch(NamedTuple):
    """Every candidate on every episode of a match. Episode i depends on `key` and i alone."""

    match: Match
    player: Player  # in the match's open seat
    candidates: dict[int, Params]  # by seat, stacked over the candidates; they replace the match's own params
    key: Array
    episodes: int

    @property
    def size(self) -> tuple[int, int]:
        """The numbers of candidates and of episodes. A player without params counts as one candidate."""
        leaves = jax.tree.leaves(self.candidates)
        return len(leaves[0]) if leaves else 1, self.episodes

    @property
    def candidate_bytes(self) -> int:
        """The size of one candidate's params."""
        return sum(leaf[0].nbytes for leaf in jax.tree.leaves(self.candidates))


class Executor(ABC):
    """Decides where and in what order games are played. That changes no result beyond rounding."""

    @abstractmethod
    def play(self, batch: Batch) -> EpisodeResults:
        """Plays the batch, and returns NumPy arrays that start with [candidates, episodes]."""
