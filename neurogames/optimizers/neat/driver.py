"""Turns neat-python's Population into ask and tell, with exact checkpoints and no global randomness."""

import itertools
import random
import threading
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

import neat
from jax import Array
from neat.reporting import ReporterSet
from neat.species import Species

from neurogames.encodings.neat import GraphGenomes, GraphSpace
from neurogames.keys import host_seed
from neurogames.optimizers.contract import Optimizer, Outcome
from neurogames.optimizers.neat.config import check, make_config
from neurogames.optimizers.neat.settings import StockSettings
from neurogames.types import Json, NeatConfig, Packed

_GLOBAL_RANDOM = threading.Lock()


@contextmanager
def borrowed_random(key: Array) -> Iterator[None]:
    """Seeds Python's global generator, from which neat-python draws, and restores it afterwards.

    Seed it from the key, and put it back afterwards.
    """
    with _GLOBAL_RANDOM:
        theirs = random.getstate()
        random.seed(host_seed(key))
        try:
            yield
        finally:
            random.setstate(theirs)


def peek(owner: Any, counter: str) -> int:
    """Returns the next value of an `itertools.count` attribute, without using it up."""
    value = next(getattr(owner, counter))
    setattr(owner, counter, itertools.count(value))
    return value


class NeatOptimizer(Optimizer):
    """The state is a `neat.Population`. Subclasses say how their genome class maps to tables."""

    classes: ClassVar[tuple[Any, Any, Any]]  # genome, reproduction, species set

    def __init__(self, settings: StockSettings, space: GraphSpace, population: int) -> None:
        check(settings, population)
        self._settings, self._space, self._population = settings, space, population

    @abstractmethod
    def tables(self, members: list[Any]) -> GraphGenomes: ...

    @abstractmethod
    def members(self, genomes: GraphGenomes, keys: list[int]) -> list[Any]: ...

    @abstractmethod
    def markings(self, state: neat.Population) -> tuple[int, int]:
        """Returns the next node id and the next innovation number."""

    @abstractmethod
    def set_markings(self, state: neat.Population, next_node: int, next_link: int) -> None: ...

    def config(self) -> NeatConfig:
        return make_config(self._settings, self._space, self._population, self.classes)

    def init(self, key: Array, start: GraphGenomes | None = None) -> neat.Population:
        with borrowed_random(key):
            if start is None:
                return neat.Population(self.config())
            keys = list(range(1, self._population + 1))
            state = self._holding(start.aligned().take([0] * len(keys)), keys, generation=0)
            self.set_markings(
                state, int(start.nodes["id"].max()) + 1, int(start.links["innovation"].max(initial=0)) + 1
            )
            self.mutate_all_but_first(state)
            state.species.speciate(state.config, state.population, 0)
            return state

    @abstractmethod
    def mutate_all_but_first(self, state: neat.Population) -> None: ...

    def _holding(self, genomes: GraphGenomes, keys: list[int], generation: int) -> neat.Population:
        """Returns a Population of these genomes, with no species yet."""
        config = self.config()
        population = dict(zip(keys, self.members(genomes, keys), strict=True))
        species_set = config.species_set_type(config.species_set_config, ReporterSet())
        return neat.Population(config, (population, species_set, generation))

    def ask(self, state: neat.Population, key: Array) -> tuple[GraphGenomes, neat.Population]:
        return self.tables(list(state.population.values())), state

    def tell(self, state: neat.Population, genomes: GraphGenomes, outcome: Outcome, key: Array) -> neat.Population:
        def score(members: list[tuple[int, Any]], config: NeatConfig) -> None:
            for (_, genome), fitness in zip(members, outcome.fitness.tolist(), strict=True):
                genome.fitness = fitness

        with borrowed_random(key):
            state.run(score, 1)
        # Nothing reads these but the best past fitness, and they would grow for ever.
        state.best_genome = None
        state.reproduction.ancestors = {}
        for species in state.species.species.values():
            species.fitness_history = sorted(species.fitness_history)[-1:]
        return state

    def report(self, state: neat.Population) -> Json:
        sizes = {str(key): len(species.members) for key, species in sorted(state.species.species.items())}
        return {"species": sizes, "threshold": state.config.species_set_config.compatibility_threshold}

    def pack(self, state: neat.Population) -> Packed:
        return {
            "genomes": self.tables(list(state.population.values())).arrays(),
            "keys": list(state.population),
            "generation": state.generation,
            "threshold": state.config.species_set_config.compatibility_threshold,
            "markings": list(self.markings(state)),
            "next_genome": peek(state.reproduction, "genome_indexer"),
            "next_species": peek(state.species, "indexer"),
            "species": [
                {
                    "key": species.key,
                    "created": species.created,
                    "last_improved": species.last_improved,
                    "history": list(species.fitness_history),
                    "representative": species.representative.key,
                    "members": list(species.members),
                }
                for species in state.species.species.values()
            ],
        }

    def unpack(self, packed: Packed) -> neat.Population:
        state = self._holding(self._space.load(packed["genomes"]), packed["keys"], packed["generation"])
        state.config.species_set_config.compatibility_threshold = packed["threshold"]
        self.set_markings(state, *packed["markings"])
        state.reproduction.genome_indexer = itertools.count(packed["next_genome"])
        state.species.indexer = itertools.count(packed["next_species"])
        for stored in packed["species"]:
            species = Species(stored["key"], stored["created"])
            species.last_improved, species.fitness_history = stored["last_improved"], list(stored["history"])
            members = {key: state.population[key] for key in stored["members"]}
            species.update(state.population[stored["representative"]], members)
            state.species.species[species.key] = species
            state.species.genome_to_species |= dict.fromkeys(members, species.key)
        return state
