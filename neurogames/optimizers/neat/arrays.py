"""Genome, species and reproduction classes for neat-python that work on the whole population at once.

They fit `neat.Config(ArrayGenome, ArrayReproduction, ArraySpeciesSet, neat.DefaultStagnation, file)`, and are
seeded, like the stock ones, through Python's `random`.
"""

import functools
import itertools
import math
import random
from typing import Any

import neat
import numpy as np
from neat.config import ConfigParameter, DefaultClassConfig
from neat.species import Species

from neurogames.encodings.neat.alignment import Compatibility, crossover
from neurogames.encodings.neat.creation import create
from neurogames.encodings.neat.genomes import GraphGenomes
from neurogames.encodings.neat.innovations import Innovations
from neurogames.encodings.neat.mutation import mutate
from neurogames.encodings.neat.stock_distance import StockCompatibility
from neurogames.optimizers.neat import sharing
from neurogames.optimizers.neat.driver import NeatOptimizer
from neurogames.types import NeatConfig

_DISTANCES: dict[str, Any] = {"paper": Compatibility, "neat_python": StockCompatibility}
_GENOME_PARAMETERS = (
    ConfigParameter("genome_mutate_prob", float, 1.0),
    ConfigParameter("distance", str, "paper"),
    ConfigParameter("compatibility_include_node_genes", bool, True),
    ConfigParameter("compatibility_enable_penalty", float, 1.0),
)


def _generator() -> np.random.Generator:
    return np.random.default_rng(random.getrandbits(128))


class ArrayGenome:
    """One genome of a population's tables."""

    __slots__ = ("fitness", "index", "key", "population")
    population: GraphGenomes
    index: int

    def __init__(self, key: int) -> None:
        self.key = key
        self.fitness: Any = None

    @classmethod
    def parse_config(cls, values: dict[str, Any]) -> NeatConfig:
        config = neat.DefaultGenome.parse_config({"single_structural_mutation": "False"} | values)
        excess = values.get("compatibility_excess_coefficient", config.compatibility_disjoint_coefficient)
        config.compatibility_excess_coefficient = float(excess)
        for parameter in _GENOME_PARAMETERS:
            setattr(config, parameter.name, parameter.interpret(values))
        config.innovations = Innovations(config.num_outputs)
        config.mutate = mutate  # `optimizer.extra_mutation` replaces it.
        return config

    @classmethod
    def write_config(cls, file: Any, config: NeatConfig) -> None:
        config.save(file)
        for name in ("compatibility_excess_coefficient", *(parameter.name for parameter in _GENOME_PARAMETERS)):
            file.write(f"{name} = {getattr(config, name)}\n")

    @property
    def tables(self) -> GraphGenomes:
        """This genome as a population of one."""
        return self.population.take([self.index])

    def place(self, population: GraphGenomes, index: int = 0) -> "ArrayGenome":
        self.population, self.index = population, index
        return self

    def configure_new(self, config: NeatConfig) -> None:
        self.place(create(1, config, config.innovations, _generator()))

    def configure_crossover(self, first: "ArrayGenome", second: "ArrayGenome", config: NeatConfig) -> None:
        fitter, other = (first, second) if first.fitness >= second.fitness else (second, first)
        tied = np.array([first.fitness == second.fitness])
        self.place(crossover(fitter.tables, other.tables, tied, config, _generator()))

    def mutate(self, config: NeatConfig) -> None:
        self.place(config.mutate(self.tables, config, config.innovations, _generator()))

    def distance(self, other: "ArrayGenome", config: NeatConfig) -> float:
        return float(_DISTANCES[config.distance](self.tables, config).to(other.tables)[0])

    def size(self) -> tuple[int, int]:
        """Returns nodes and enabled links, for neat-python's reporters."""
        tables = self.tables
        return len(tables.nodes), int(tables.links["enabled"].sum())


def gather(members: list[ArrayGenome]) -> GraphGenomes:
    """Returns the members' tables, in their order; without a copy if they are one whole population."""
    shared = members[0].population
    if any(member.population is not shared for member in members):
        return functools.reduce(GraphGenomes.join, (member.tables for member in members))
    indices = [member.index for member in members]
    return shared if indices == list(range(len(shared))) else shared.take(indices)


def scatter(genomes: GraphGenomes, keys: list[int]) -> list[ArrayGenome]:
    return [ArrayGenome(key).place(genomes, index) for index, key in enumerate(keys)]


class ArraySpeciesSet(neat.DefaultSpeciesSet):
    """Each genome joins the nearest species within the threshold, or founds one while there is room."""

    @classmethod
    def parse_config(cls, values: dict[str, str]) -> NeatConfig:
        return sharing.parse_species_config(values, cls.__name__)

    def speciate(self, config: NeatConfig, population: dict[int, ArrayGenome], generation: int) -> None:
        members = list(population.values())
        compatibility = _DISTANCES[config.genome_config.distance](gather(members), config.genome_config)
        distance = np.full(len(members), np.inf)
        home = np.zeros(len(members), int)

        def attract(key: int, representative: ArrayGenome) -> None:
            candidate = compatibility.to(representative.tables)
            home[candidate < distance] = key
            np.minimum(distance, candidate, out=distance)

        if not self.species:
            sharing.fit_first_threshold(self.species_set_config, lambda index: compatibility.to(members[index].tables))
        for key, species in self.species.items():
            attract(key, species.representative)
        threshold = max(self.species_set_config.compatibility_threshold, 1e-9)
        while len(self.species) < sharing.most_species(config, len(members)) and distance.max() >= threshold:
            key = next(self.indexer)
            self.species[key] = Species(key, generation)
            attract(key, members[int(np.argmax(distance >= threshold))])

        for key in list(self.species):
            joined = [members[index] for index in np.flatnonzero(home == key)]
            if joined:
                self.species[key].update(random.choice(joined), {member.key: member for member in joined})
            else:
                del self.species[key]
        self.genome_to_species = dict(zip(population, home.tolist(), strict=True))
        sharing.steer_threshold(self.species_set_config, len(self.species))


class ArrayReproduction(DefaultClassConfig):
    """Species get offspring in proportion to their mean fitness above the population's worst."""

    @classmethod
    def parse_config(cls, values: dict[str, str]) -> NeatConfig:
        parameters = [
            ConfigParameter("elitism", int, 1),
            ConfigParameter("survival_threshold", float, 0.2),
            ConfigParameter("min_species_size", int, 1),
            ConfigParameter("crossover_prob", float, 0.75),
            ConfigParameter("interspecies_prob", float, 0.001),
            ConfigParameter("elitism_species_size", int, 6),
            ConfigParameter("fitness_sharing", str, "normalized"),
            ConfigParameter("spawn_method", str, "proportional"),
        ]
        return DefaultClassConfig(values, parameters, cls.__name__)

    def __init__(self, config: NeatConfig, reporters: Any, stagnation: Any) -> None:
        self.reproduction_config, self.reporters, self.stagnation = config, reporters, stagnation
        self.genome_indexer = itertools.count(1)

    def _named(self, genomes: GraphGenomes, kept_keys: list[int]) -> dict[int, ArrayGenome]:
        keys = kept_keys + list(itertools.islice(self.genome_indexer, len(genomes) - len(kept_keys)))
        return dict(zip(keys, scatter(genomes, keys), strict=True))

    def create_new(self, genome_type: Any, genome_config: NeatConfig, count: int) -> dict[int, ArrayGenome]:
        return self._named(create(count, genome_config, genome_config.innovations, _generator()), [])

    def reproduce(self, config: NeatConfig, species_set: Any, pop_size: int, generation: int) -> dict[int, ArrayGenome]:
        for key, species, stagnant in self.stagnation.update(species_set, generation):
            if stagnant:
                self.reporters.species_stagnant(key, species)
                del species_set.species[key]
        if not species_set.species:
            return {}
        ranked = [
            sorted(species.members.values(), key=lambda member: (-member.fitness, -member.key))
            for species in species_set.species.values()
        ]
        rng = _generator()
        elites, breeders, first, second = self._select(ranked, pop_size, rng)
        parents = gather(breeders + elites)
        genome_config = config.genome_config
        genome_config.innovations.start_generation(parents)

        fitness = np.array([member.fitness for member in breeders])
        first, second = np.where(fitness[first] >= fitness[second], (first, second), (second, first))
        mated = first != second
        children = parents.take(first[~mated])
        if mated.any():
            first, second = first[mated], second[mated]
            tied = fitness[first] == fitness[second]
            children = children.join(crossover(parents.take(first), parents.take(second), tied, genome_config, rng))
        children = genome_config.mutate(children, genome_config, genome_config.innovations, rng)
        kept = parents.take(np.arange(len(breeders), len(parents)))
        return self._named(kept.join(children), [member.key for member in elites])

    def _quotas(self, ranked: list[list[ArrayGenome]], pop_size: int) -> np.ndarray:
        """Returns the size of each species in the next generation."""
        settings, worst = self.reproduction_config, min(group[-1].fitness for group in ranked)
        floor = min(worst, 0) if settings.fitness_sharing == "canonical" else worst
        shares = np.array([np.mean([member.fitness for member in group]) - floor for group in ranked])
        quotas = sharing.apportion(np.maximum(shares, 0), pop_size, settings.min_species_size)
        if settings.spawn_method == "smoothed":
            return sharing.apportion(quotas + [len(group) for group in ranked], pop_size, settings.min_species_size)
        return quotas

    def _select(
        self, ranked: list[list[ArrayGenome]], pop_size: int, rng: np.random.Generator
    ) -> tuple[list[ArrayGenome], list[ArrayGenome], np.ndarray, np.ndarray]:
        """Returns the elites, the breeders, and each child's two parents as indices of breeders (equal for a clone)."""
        settings = self.reproduction_config
        best, quotas = max(group[0].fitness for group in ranked), self._quotas(ranked, pop_size)
        elites: list[ArrayGenome] = []
        breeders: list[ArrayGenome] = []
        pairs = []
        for group, quota in zip(ranked, quotas.tolist(), strict=True):
            has_elites = len(group) >= settings.elitism_species_size or group[0].fitness == best
            kept = group[: min(settings.elitism, quota)] if has_elites else []
            breeding = group[: max(math.ceil(settings.survival_threshold * len(group)), 1)]
            pairs.append(len(breeders) + rng.integers(len(breeding), size=(2, quota - len(kept))))
            elites += kept
            breeders += breeding
        first, second = np.concatenate(pairs, axis=1)
        strangers = rng.integers(len(breeders), size=len(first))
        second = np.where(rng.random(len(first)) < settings.interspecies_prob, strangers, second)
        return (
            elites,
            breeders,
            first,
            np.where(rng.random(len(first)) < settings.crossover_prob, second, first),
        )


class ArrayOptimizer(NeatOptimizer):
    classes = ArrayGenome, ArrayReproduction, ArraySpeciesSet

    def tables(self, members: list[Any]) -> GraphGenomes:
        return gather(members)

    def members(self, genomes: GraphGenomes, keys: list[int]) -> list[Any]:
        return scatter(genomes, keys)

    def markings(self, state: neat.Population) -> tuple[int, int]:
        innovations = state.config.genome_config.innovations
        return innovations.next_node, innovations.next_link

    def set_markings(self, state: neat.Population, next_node: int, next_link: int) -> None:
        state.config.genome_config.innovations = Innovations(next_node, next_link)

    def mutate_all_but_first(self, state: neat.Population) -> None:
        config = state.config.genome_config
        genomes = gather(list(state.population.values()))
        config.innovations.start_generation(genomes)
        mutants = config.mutate(genomes.take(np.arange(1, len(genomes))), config, config.innovations, _generator())
        keys = list(state.population)
        state.population = dict(zip(keys, scatter(genomes.take([0]).join(mutants), keys), strict=True))
