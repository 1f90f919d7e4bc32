"""rtNEAT's breeding, after Stanley, Bryant and Miikkulainen (2005): one genome is replaced at a time."""

import numpy as np

from neurogames.encodings.neat import GraphGenomes, GraphSpace
from neurogames.encodings.neat.alignment import Compatibility, crossover
from neurogames.encodings.neat.creation import create
from neurogames.encodings.neat.innovations import Innovations
from neurogames.optimizers.neat.arrays import ArrayGenome
from neurogames.optimizers.neat.config import check_ranges, genome_config
from neurogames.optimizers.neat.settings import ArraySettings
from neurogames.types import Packed

THRESHOLD_STEP, LOWEST_THRESHOLD = 0.1, 0.3
_REGROUPINGS = 10
"""In as many births as there are genomes."""


class SteadyPopulation:
    """Each genome keeps its place, which is that of its unit. A species' first member represents it."""

    genomes: GraphGenomes
    species: np.ndarray  # of each genome

    def __init__(self, settings: ArraySettings, space: GraphSpace, size: int, most_hidden: int) -> None:
        self._settings, self._space, self._size, self._most_hidden = settings, space, size, most_hidden
        check_ranges(settings)
        self._config = genome_config(settings, space, ArrayGenome)
        self._innovations = Innovations(space.outputs)
        self.threshold, self.births, self._species_made = settings.compatibility_threshold, 0, 0

    def begin(self, start: GraphGenomes | None, rng: np.random.Generator) -> None:
        """Starts the population at random, or with one genome and its mutants."""
        if start is None:
            self.genomes = create(self._size, self._config, self._innovations, rng)
        else:
            self._innovations.start_generation(start := start.aligned())
            self.genomes = start.join(self._mutants(start.take([0] * (self._size - 1)), rng))
        self.species = np.zeros(self._size, int)
        self._regroup()

    def _mutants(self, genomes: GraphGenomes, rng: np.random.Generator) -> GraphGenomes:
        """Mutates each genome. One that would have too many nodes stays as it is."""
        mutants = self._config.mutate(genomes, self._config, self._innovations, rng)
        return genomes.join(mutants).take(np.arange(len(genomes)) + len(genomes) * self.fits(mutants))

    def fits(self, genomes: GraphGenomes) -> np.ndarray:
        return np.diff(genomes.node_starts) - self._space.outputs <= self._most_hidden

    def replace_worst(self, fitness: np.ndarray, is_judged: np.ndarray, rng: np.random.Generator) -> int | None:
        """Returns the place of the child; None if too few have been judged for one to go and another to breed."""
        judged = np.flatnonzero(is_judged)
        if len(judged) < 2:
            return None
        above_worst = fitness - fitness[judged].min() + max(np.ptp(fitness[judged]), 1e-6) / len(judged)
        shared = above_worst / (self.species[:, None] == self.species).sum(axis=1)
        worst = int(judged[shared[judged].argmin()])
        child = self._child(above_worst, judged[judged != worst], rng)
        distances = Compatibility(self.genomes, self._config).to(child)
        self.genomes = self.genomes.join(child).take(
            np.where(np.arange(self._size) == worst, self._size, range(self._size))
        )
        self.species[worst] = 0
        near = (self.species[one] for one in self._representatives() if distances[one] < self.threshold)
        self.species[worst] = next(near, 0) or self._new_species()
        self.births += 1
        if self.births % max(self._size // _REGROUPINGS, 1) == 0:
            excess = len(set(self.species)) - self._settings.target_species
            if self._settings.target_species:
                self.threshold = max(self.threshold + THRESHOLD_STEP * int(np.sign(excess)), LOWEST_THRESHOLD)
            self._regroup()
        return worst

    def _child(self, fitness: np.ndarray, judged: np.ndarray, rng: np.random.Generator) -> GraphGenomes:
        """Breeds a child from the best few of a species, which is drawn by its mean fitness."""
        settings, ranked = self._settings, judged[np.argsort(-fitness[judged], kind="stable")]
        groups = [ranked[self.species[ranked] == species] for species in np.unique(self.species[judged])]
        means = np.array([fitness[group].mean() for group in groups])
        group = groups[rng.choice(len(groups), p=means / means.sum())]
        parents = rng.choice(group[: max(int(np.ceil(settings.survival_threshold * len(group))), 1)], 2)
        if rng.random() < settings.interspecies_prob:
            parents[1] = groups[rng.integers(len(groups))][0]
        self._innovations.start_generation(self.genomes)
        child = self.genomes.take(parents[:1])
        if parents[0] != parents[1] and rng.random() < settings.crossover_prob:
            fitter, other = (self.genomes.take([one]) for one in sorted(parents, key=lambda one: -fitness[one]))
            child = crossover(fitter, other, np.zeros(1, bool), self._config, rng)
        return self._mutants(child, rng)

    def _representatives(self) -> np.ndarray:
        """Returns each species' representative, the oldest species first. 0 is no species."""
        species, first = np.unique(self.species, return_index=True)
        return first[species > 0]

    def _new_species(self) -> int:
        self._species_made += 1
        return self._species_made

    def _regroup(self) -> None:
        """Each genome joins the oldest species that is near enough, or founds one."""
        compatibility, species = Compatibility(self.genomes, self._config), np.zeros(self._size, int)
        founders = self._representatives().tolist()
        while not species.all():
            founder = founders.pop(0) if founders else None
            if founder is None or not species[founder]:
                number = self._new_species() if founder is None else self.species[founder]
                founder = int(species.argmin()) if founder is None else founder
                is_near = compatibility.to(self.genomes.take([founder])) < self.threshold
                species[is_near & (species == 0)] = species[founder] = number
        self.species = species

    def pack(self) -> Packed:
        counts = self.births, self._species_made, self._innovations.next_node, self._innovations.next_link
        arrays = {"genomes": self.genomes.arrays(), "species": self.species.copy()}
        return arrays | {"threshold": self.threshold, "counts": list(map(int, counts))}

    def unpack(self, packed: Packed) -> None:
        self.genomes, self.species = self._space.load(packed["genomes"]), np.array(packed["species"], int)
        if len(self.genomes) != self._size or self.species.shape != (self._size,):
            raise ValueError(f"its population is not of {self._size}")
        self.threshold, (self.births, self._species_made, *markings) = float(packed["threshold"]), packed["counts"]
        self._innovations = Innovations(*markings)
