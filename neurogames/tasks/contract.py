"""What a task must provide."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import jax
import numpy as np

from neurogames.arena import Match
from neurogames.players import Entrant
from neurogames.players.playout import Games
from neurogames.settings import setting
from neurogames.sims import Seat, Sim

MAX_EPISODES = 1_000_000

Hire = Callable[[str, Sim, int], Entrant]
"""Turns a PLAYER, such as a name or a run folder, into an entrant for a seat of a sim."""


class Stage(NamedTuple):
    """The games of training, validation, the test or a success test."""

    match: Match
    episodes: int
    opponents: tuple[str, ...] = ()


Trial = Callable[[int, Stage], Games]
"""Plays one candidate of the generation, given by its index, on a stage."""


@dataclass(frozen=True)
class Task:
    """All functions run on the host, on games [candidates, episodes]. Higher is better."""

    training: Stage
    validation: Stage
    test: Stage
    fitness: Callable[[Games], np.ndarray]  # [candidates]
    score: Callable[[Games], np.ndarray]  # [candidates, episodes]
    score_name: str
    metrics: Callable[[Games], dict[str, float]]  # of one candidate's test games
    baselines: tuple[str, ...] = ("random",)
    champion_by_fitness: bool = False  # for objectives that pull away from the score
    solver: Callable[[Games, Trial], int | None] | None = None  # the candidate that passes the success test

    @property
    def sim(self) -> Sim:
        return self.training.match.sim

    @property
    def seat_index(self) -> int:
        return self.training.match.open_seat

    @property
    def seat(self) -> Seat:
        return self.sim.seats[self.seat_index]


@dataclass(frozen=True)
class Preset:
    """Settings by their dotted names: for every run, and for runs with a given encoding or optimizer."""

    settings: Mapping[str, Any]
    encodings: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    optimizers: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    def but(self, settings: Mapping[str, Any]) -> "Preset":
        return replace(self, settings={**self.settings, **settings})


def game_count(default: int, doc: str) -> Any:
    return setting(default, doc, low=1, high=MAX_EPISODES)


def levels(*rules: Any) -> Any:
    """Rules stacked for a Match."""
    return jax.tree.map(lambda *leaves: np.stack(leaves), *rules)


def ending_shares(sim: Sim, games: Games) -> dict[str, float]:
    return {name: float((games.ending == code).mean()) for code, name in enumerate(sim.endings) if code}


def for_neat(shared: Mapping[str, Any], arrays_only: Mapping[str, Any] | None = None) -> dict[str, dict[str, Any]]:
    """A preset's optimizer settings for both sets of NEAT classes."""
    stock = {f"optimizer.{name}": value for name, value in shared.items()}
    extra = {f"optimizer.{name}": value for name, value in (arrays_only or {}).items()}
    return {"neat": stock | extra, "neat_stock": stock}


def for_weights_and_biases(**values: float) -> dict[str, float]:
    """NEAT settings that are the same for both, as in `mutate_power=0.1`."""
    return {f"{gene}_{name}": value for gene in ("weight", "bias") for name, value in values.items()}
