"""Trackers that any game can use, to tell styles of play apart."""

from collections.abc import Callable
from dataclasses import dataclass

import jax
import jax.numpy as jnp
from jax import Array

from neurogames.players.rollout import EpisodeTracker
from neurogames.types import Memory, Rules, State


@dataclass(frozen=True)
class StepMeans:
    """Its facts are the means, over a game's steps, of the named numbers that `measure` finds in each state."""

    measure: Callable[[Rules, State], dict[str, Array]]

    def start(self, rules: Rules, state: State) -> Memory:
        return jax.tree.map(lambda _: jnp.float32(0), self.measure(rules, state)), jnp.float32(0)

    def update(self, rules: Rules, notes: Memory, state: State) -> Memory:
        sums, steps = notes
        return jax.tree.map(
            lambda total, now: total + now.astype(jnp.float32), sums, self.measure(rules, state)
        ), steps + 1

    def facts(self, rules: Rules, notes: Memory) -> dict[str, Array]:
        sums, steps = notes
        return {name: total / jnp.maximum(steps, 1) for name, total in sums.items()}


@dataclass(frozen=True)
class Several:
    trackers: tuple[EpisodeTracker, ...]

    def start(self, rules: Rules, state: State) -> Memory:
        return tuple(tracker.start(rules, state) for tracker in self.trackers)

    def update(self, rules: Rules, notes: Memory, state: State) -> Memory:
        return tuple(tracker.update(rules, own, state) for tracker, own in zip(self.trackers, notes, strict=True))

    def facts(self, rules: Rules, notes: Memory) -> dict[str, Array]:
        each = (tracker.facts(rules, own) for tracker, own in zip(self.trackers, notes, strict=True))
        return {name: value for facts in each for name, value in facts.items()}
