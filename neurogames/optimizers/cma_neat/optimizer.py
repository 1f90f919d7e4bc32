"""Rival species, each of one topology, as an ask/tell optimizer.

One growing topology under CMA-ES is CMA-TWEANN (Moriguchi and Honiden, 2012). Pruning by the search's own covariance
follows Optimal Brain Surgeon (Hassibi and Stork, 1993).
"""

from dataclasses import dataclass, replace
from functools import reduce
from typing import NamedTuple

import numpy as np
from jax import Array

from neurogames.encodings import Genomes
from neurogames.encodings.neat import GraphGenomes, GraphSpace
from neurogames.errors import UserError
from neurogames.keys import host_rng
from neurogames.optimizers.cma_neat.settings import GrowthSettings
from neurogames.optimizers.cma_neat.species import Species
from neurogames.optimizers.contract import Optimizer, OptimizerSpec, Outcome
from neurogames.types import Json, Packed

_SMALLEST_SPECIES = 4
_STANDING_RATE = 0.2
_NARROWEST_SPREAD, _WIDEST_SPREAD = 1e-9, 3.0
"""Where only the highest output counts, nothing else stops the weights from growing until every node is saturated."""


class State(NamedTuple):
    generation: int
    species: tuple[Species, ...]
    noise: tuple[np.ndarray, ...] = ()  # of each species' samples, from ask to tell


@dataclass(frozen=True)
class CmaNeatOptimizer(Optimizer):
    settings: GrowthSettings
    space: GraphSpace
    population: int

    def __post_init__(self) -> None:
        if self.population < (least := _SMALLEST_SPECIES * self.settings.species):
            raise UserError(f"optimizer cma_neat needs a population of at least {least}: four for each species.")

    @property
    def _members(self) -> list[np.ndarray]:
        """Each species' indices in the population."""
        return np.array_split(np.arange(self.population), self.settings.species)

    def init(self, key: Array, start: GraphGenomes | None = None) -> State:
        rng, numbers = host_rng(key), range(1, self.settings.species + 1)
        return State(0, tuple(Species.founded(number, self.space, start, self.settings, rng) for number in numbers))

    def ask(self, state: State, key: Array) -> tuple[GraphGenomes, State]:
        rng, noise, genomes = host_rng(key), [], []
        for species, members in zip(state.species, self._members, strict=True):
            noise.append(rng.standard_normal((len(members), len(species.weights.mean))))
            genomes.append(species.topology.genomes(species.weights.points(noise[-1])))
        return reduce(GraphGenomes.join, genomes), state._replace(noise=tuple(noise))

    def tell(self, state: State, genomes: GraphGenomes, outcome: Outcome, key: Array) -> State:
        rng, generation, settings = host_rng(key), state.generation + 1, self.settings
        places = np.argsort(outcome.ranking(rng))
        species = [
            self._updated(one, noise, places[members])
            for one, members, noise in zip(state.species, self._members, state.noise, strict=True)
        ]
        if generation % settings.restructure_every == 0:
            species = self._with_worst_replaced(species, generation)
            species = [one.pruned(settings, generation).grown(settings, generation, rng) for one in species]
        return State(generation, tuple(species))

    def _updated(self, species: Species, noise: np.ndarray, places: np.ndarray) -> Species:
        weights = species.weights.updated(noise[np.argsort(places)])
        weights = weights.with_spread_between(_NARROWEST_SPREAD, max(_WIDEST_SPREAD, self.settings.sigma))
        standing = 1 - float(places.mean()) / self.population
        return replace(
            species, weights=weights, standing=species.standing + _STANDING_RATE * (standing - species.standing)
        )

    def _with_worst_replaced(self, species: list[Species], generation: int) -> list[Species]:
        """Puts an offshoot of the best species in place of the worst, unless that is still protected."""
        best, worst = (pick(species, key=lambda one: one.standing) for pick in (max, min))
        if worst is best or generation - worst.born < self.settings.protection:
            return species
        offshoot = replace(best, number=max(one.number for one in species) + 1, born=generation)
        return [offshoot if one is worst else one for one in species]

    def candidates(self, state: State, finalists: Genomes) -> Genomes:
        """Puts the species' centres first, since they are never sampled."""
        for species in sorted(state.species, key=lambda one: one.standing):
            centre: Genomes = species.centre
            finalists = centre.join(finalists)
        return finalists

    def report(self, state: State) -> Json:
        sizes = {str(one.number): len(members) for one, members in zip(state.species, self._members, strict=True)}
        return {"species": sizes, "spread": float(np.mean([one.weights.spreads.mean() for one in state.species]))}

    def pack(self, state: State) -> Packed:
        species = {str(place): one.pack() for place, one in enumerate(state.species)}
        return {"generation": state.generation, "species": species}

    def unpack(self, packed: Packed) -> State:
        stored = (packed["species"][str(place)] for place in range(self.settings.species))
        return State(packed["generation"], tuple(Species.unpack(one, self.space) for one in stored))


@dataclass(frozen=True)
class CmaNeat(GrowthSettings, OptimizerSpec):
    """A topology that grows and is pruned, with CMA-ES on its weights."""

    family = "a NEAT that grows and prunes one topology, with CMA-ES on its weights"

    def build(self, space: GraphSpace, population: int) -> Optimizer:
        return CmaNeatOptimizer(self, space, population)
