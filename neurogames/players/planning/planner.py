"""What all planners share."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax import Array, lax

from neurogames.players.contract import Player
from neurogames.players.genes import action_of, gene_shape
from neurogames.players.planning.model import Model, World
from neurogames.types import Memory, Params, Rules, State


class Mind(NamedTuple):
    notes: Memory  # what one decision leaves for the next
    genes: Array  # of the action that is being held
    wait: Array  # turns until the next decision
    calls: Array  # in this game so far; float32, since they can pass 32 bits


class Decision(NamedTuple):
    genes: Array
    notes: Memory
    calls: Array


@dataclass(frozen=True)
class Planner(Player):
    """Decides every `macro` turns, with at most `params["calls"]` calls of the model, and holds its action between."""

    model: Model
    macro: int

    @property
    def is_slow(self) -> bool:
        return True

    def first_notes(self, key: Array) -> Memory:
        return ()

    @abstractmethod
    def decide(self, world: World, notes: Memory) -> Decision: ...

    def start(self, params: Params, key: Array) -> Mind:
        genes = jnp.zeros(gene_shape(self.sim, self.seat), jnp.float32)
        return Mind(self.first_notes(key), genes, jnp.int32(0), jnp.float32(0))

    def model_calls(self, memory: Mind) -> Array:
        return memory.calls

    def act(self, params: Params, memory: Mind, rules: Rules, state: State, key: Array) -> tuple[Array, Mind]:
        def think(mind: Mind) -> Mind:
            # The next turn's key is this one's plus one, so the lines need a key that lies far from both.
            genes, notes, calls = self.decide(World(params, rules, state, jax.random.fold_in(key, 0)), mind.notes)
            return Mind(notes, genes, jnp.int32(self.macro), mind.calls + calls)

        mind = think(memory) if self.macro == 1 else lax.cond(memory.wait == 0, think, lambda mind: mind, memory)
        return action_of(self.sim, self.seat, rules, state, mind.genes), mind._replace(wait=mind.wait - 1)


def shifted(plans: Array, last: Array, axis: int) -> Array:
    """Drops each plan's first entry, which has been played, and appends the last one of `last`."""
    rest, end = lax.slice_in_dim(plans, 1, None, axis=axis), lax.slice_in_dim(last, -1, None, axis=axis)
    return jnp.concatenate([rest, end], axis)
