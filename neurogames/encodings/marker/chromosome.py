"""Rings of integers: how they vary, and how a whole population is read at once.

    ... START  label  initial  key label weight  key label weight  END ...

The papers give only this outline; the details here are ours.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import ClassVar, NamedTuple

import numpy as np

from neurogames.encodings.arrays import FixedShapeGenomes

HALF_RANGE = 128
_MUTATION_REACH = 64
_USUAL_MUTATIONS = 4
"""How many genes of a ring mutate on average, if no rate is given."""


@dataclass(frozen=True)
class RingSpace:
    """Genomes have `genes`, int8 [population, size]."""

    kind: ClassVar[str] = "integers"
    size: int

    def lengths(self, genomes: FixedShapeGenomes) -> np.ndarray:
        return np.full(len(genomes), self.size)

    def fresh(self, count: int, rng: np.random.Generator) -> FixedShapeGenomes:
        return FixedShapeGenomes({"genes": rng.integers(-HALF_RANGE, HALF_RANGE, (count, self.size), np.int8)})

    def crossover(
        self, mothers: FixedShapeGenomes, fathers: FixedShapeGenomes, rng: np.random.Generator
    ) -> FixedShapeGenomes:
        """Swaps the arc between two points within each pair, and returns the mothers' children, then the fathers'."""
        start, end = rng.integers(self.size, size=(2, len(mothers), 1))
        in_arc = (np.arange(self.size) - start) % self.size < (end - start) % self.size
        hers, his = mothers.leaves["genes"], fathers.leaves["genes"]
        return FixedShapeGenomes({"genes": np.concatenate([np.where(in_arc, his, hers), np.where(in_arc, hers, his)])})

    def mutate(
        self, genomes: FixedShapeGenomes, rng: np.random.Generator, rate: float | None = None
    ) -> FixedShapeGenomes:
        """With the chance `rate`, a gene has a random amount added, and wraps round."""
        rate = _USUAL_MUTATIONS / self.size if rate is None else rate
        genes = genomes.leaves["genes"].copy()
        hit = rng.random(genes.shape) < rate
        genes[hit] += rng.integers(-_MUTATION_REACH, _MUTATION_REACH + 1, hit.sum(), np.int8)
        return FixedShapeGenomes({"genes": genes})

    def load(self, arrays: Mapping[str, np.ndarray]) -> FixedShapeGenomes:
        return FixedShapeGenomes.checked(arrays, {"genes": ((self.size,), np.int8)})


class Role(IntEnum):
    UNUSED = 0
    START = 1
    END = 2
    HEADER = 3
    INPUT_LINK = 4
    OUTPUT_LINK = 5
    INNER_LINK = 6


class Links(NamedTuple):
    genome: np.ndarray
    neuron: np.ndarray
    key: np.ndarray
    label: np.ndarray
    weight: np.ndarray


class Reading(NamedTuple):
    counts: np.ndarray  # [population]: how many neurons
    labels: np.ndarray  # [population, neurons]
    initial: np.ndarray
    links: Links
    roles: np.ndarray  # [population, size], from the first start marker on


def link_roles(key: np.ndarray, label: np.ndarray) -> np.ndarray:
    return np.where(key < 0, Role.INNER_LINK, np.where(label < 0, Role.OUTPUT_LINK, Role.INPUT_LINK))


def read(genomes: FixedShapeGenomes, spacing: int) -> Reading:
    """Decodes the neurons.

    Reading goes once round the ring from its first start marker. Inside a neuron, a start marker is a number.
    """
    genes = genomes.leaves["genes"].astype(np.int16)
    places = np.arange(genes.shape[1], dtype=np.int32)
    first_start = (np.abs(genes) % spacing == Role.START).argmax(axis=1)
    genes = np.take_along_axis(genes, (places + first_start[:, None]) % len(places), axis=1)
    is_start, is_end = (np.abs(genes) % spacing == marker for marker in (Role.START, Role.END))

    def latest(flags: np.ndarray) -> np.ndarray:
        return np.maximum.accumulate(np.where(flags, places, -1), axis=1)

    is_inside = latest(is_start) > latest(is_end)
    rows, edges = np.nonzero(np.diff(is_inside, axis=1, prepend=False, append=False))
    genome, start, end = rows[::2], edges[::2], edges[1::2]
    has_header = end - start > 2
    genome, start, end = genome[has_header], start[has_header], end[has_header]

    counts = np.bincount(genome, minlength=len(genes))
    neuron = np.arange(len(genome)) - np.searchsorted(genome, genome)
    labels, initial = np.zeros((2, len(genes), counts.max()), np.int16)
    labels[genome, neuron], initial[genome, neuron] = genes[genome, start + 1], genes[genome, start + 2]

    owner = np.repeat(np.arange(len(genome)), (end - start) // 3 - 1)
    row, place = genome[owner], start[owner] + 3 * (1 + np.arange(len(owner)) - np.searchsorted(owner, owner))
    links = Links(row, neuron[owner], *(genes[row, place + offset] for offset in range(3)))

    roles = np.zeros((len(genes), len(places) + 1), np.int8)
    roles[genome, start], roles[genome, end] = Role.START, Role.END
    roles[genome[:, None], start[:, None] + np.arange(1, 3)] = Role.HEADER
    roles[row[:, None], place[:, None] + np.arange(3)] = link_roles(links.key, links.label)[:, None]
    return Reading(counts, labels, initial, links, roles[:, :-1])
