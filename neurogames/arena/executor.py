"""What plays a batch of games: the contract between the arena and a kind of hardware."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

import jax
from jax import Array

from neurogames.arena.match import Match
from neurogames.players import Player
from neurogames.players.rollout import EpisodeResults
from neurogames.types import Params, PyTree


class Batch(NamedTuple):
    """Every candidate on every episode of a match. Episode i depends on `key` and i alone."""

    match: Match
    player: Player  # in the match's open seat
    candidates: dict[int, Params]  # by seat, stacked over the candidates; they replace the match's own params
    key: Array
    episodes: int
    recipes: dict[int, Callable[[PyTree], Params]]  # for the seats whose candidates are rows of `DeferredParams`

    @property
    def size(self) -> tuple[int, int]:
        """The numbers of candidates and of episodes. A player without params counts as one candidate."""
        leaves = jax.tree.leaves(self.candidates)
        return len(leaves[0]) if leaves else 1, self.episodes

    @property
    def candidate_bytes(self) -> int:
        """The size of one candidate's params."""
        stacked = self.candidates | {
            seat: jax.eval_shape(made, recipe, self.candidates[seat]) for seat, recipe in self.recipes.items()
        }
        return sum(leaf.size // leaf.shape[0] * leaf.dtype.itemsize for leaf in jax.tree.leaves(stacked))


def made(recipe: Callable[[PyTree], Params], rows: PyTree) -> Params:
    """Returns the params of deferred candidates. Unlike the recipe itself, it is traced once for all populations."""
    return recipe(rows)


class Executor(ABC):
    """Decides where and in what order games are played. That changes no result beyond rounding."""

    @abstractmethod
    def play(self, batch: Batch) -> EpisodeResults:
        """Plays the batch, and returns NumPy arrays that start with [candidates, episodes]."""
