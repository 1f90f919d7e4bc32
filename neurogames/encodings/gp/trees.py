"""Populations of trees, and Koza's ways to make and vary them.

A tree is a row of nodes in prefix order, so every subtree is a slice:

    (a + 2) * b    is    multiply  add  a  2  b  UNUSED ...
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, TypeVar

import numpy as np

from neurogames.encodings.arrays import FixedShapeGenomes
from neurogames.encodings.gp.functions import CONSTANT, FIRST_INPUT, FUNCTIONS, UNUSED, arities, code_of

T = TypeVar("T")

_INNER_CUTS = 0.9
"""The share of cuts that are made at a function. Otherwise most would only swap two leaves."""
_MUTANT_DEPTH = 3
_CONSTANT_SPREAD, _NUDGE = 2.0, 0.3
_CONSTANT_SHARE = 0.2


class Gene(NamedTuple):
    code: int
    number: float = 0.0  # of a constant


Tree = list[Gene]


def tree_of(genomes: FixedShapeGenomes, genome: int, output: int) -> Tree:
    codes, numbers = genomes.leaves["codes"][genome, output], genomes.leaves["numbers"][genome, output]
    length = np.count_nonzero(codes)
    return list(map(Gene, codes[:length].tolist(), numbers[:length].tolist()))


def levels(tree: Tree) -> list[int]:
    """Returns each node's level; the root's is 1."""
    found, waiting = [], [1]
    for arity in arities(np.array([gene.code for gene in tree])).tolist():
        found.append(level := waiting.pop())
        waiting += [level + 1] * arity
    return found


def _subtree(tree: Tree, rng: np.random.Generator) -> slice:
    arity = arities(np.array([gene.code for gene in tree]))
    places = np.flatnonzero(arity if arity.any() and rng.random() < _INNER_CUTS else arity == 0)
    start = int(places[rng.integers(len(places))])
    return slice(start, start + 1 + int(np.argmax(np.cumsum(arity[start:] - 1) < 0)))


@dataclass(frozen=True)
class TreeSpace:
    """Genomes have `codes` and `numbers`, each [population, outputs, max_size]."""

    kind: ClassVar[str] = "trees"

    inputs: int
    outputs: int
    functions: tuple[str, ...]
    constants: tuple[float, ...]  # if empty, any real
    first_depth: int
    max_depth: int
    max_size: int

    @property
    def size(self) -> int:
        return self.outputs * self.max_size

    def lengths(self, genomes: FixedShapeGenomes) -> np.ndarray:
        return np.count_nonzero(genomes.leaves["codes"], axis=(1, 2))

    def fresh(self, count: int, rng: np.random.Generator) -> FixedShapeGenomes:
        """Makes trees by ramped half-and-half: every depth from 2 equally often, half full and half grown."""
        shape = count, self.outputs, self.max_size
        genomes = FixedShapeGenomes({"codes": np.zeros(shape, np.int32), "numbers": np.zeros(shape, np.float32)})
        for genome, output in np.ndindex(count, self.outputs):
            depth = 2 + (genome // 2 + output) % (self.first_depth - 1)
            is_full = genome % 2 == 0
            while not self._put(genomes, genome, output, self._function(depth, is_full, rng)):
                depth -= 1
        return genomes

    def crossover(
        self, mothers: FixedShapeGenomes, fathers: FixedShapeGenomes, rng: np.random.Generator
    ) -> FixedShapeGenomes:
        """Swaps a subtree of one output within each pair, and returns the mothers' children, then the fathers'.

        A child that would pass a limit stays a copy of its parent.
        """
        children = mothers.join(fathers)
        for pair, output in enumerate(rng.integers(self.outputs, size=len(mothers)).tolist()):
            hers, his = tree_of(mothers, pair, output), tree_of(fathers, pair, output)
            her_part, his_part = _subtree(hers, rng), _subtree(his, rng)
            hers[her_part], his[his_part] = his[his_part], hers[her_part]
            self._put(children, pair, output, hers)
            self._put(children, len(mothers) + pair, output, his)
        return children

    def mutate(
        self, genomes: FixedShapeGenomes, rng: np.random.Generator, rate: float | None = None
    ) -> FixedShapeGenomes:
        """With the chance `rate`, one tree of a genome gets a fresh subtree, or another node in the place of one."""
        rate = 1.0 if rate is None else rate
        mutants = genomes.take(np.arange(len(genomes)))
        for genome in np.flatnonzero(rng.random(len(genomes)) < rate).tolist():
            output = int(rng.integers(self.outputs))
            tree = tree_of(genomes, genome, output)
            if rng.random() < 0.5:
                tree[_subtree(tree, rng)] = self._grown(_MUTANT_DEPTH, False, rng)
            else:
                place = rng.integers(len(tree))
                tree[place] = self._instead_of(tree[place], rng)
            self._put(mutants, genome, output, tree)
        return mutants

    def _put(self, genomes: FixedShapeGenomes, genome: int, output: int, tree: Tree) -> bool:
        """Stores the tree if it is within the limits."""
        if len(tree) > self.max_size or max(levels(tree)) > self.max_depth:
            return False
        padded = np.array(tree + [Gene(UNUSED)] * (self.max_size - len(tree)))
        genomes.leaves["codes"][genome, output], genomes.leaves["numbers"][genome, output] = padded.T
        return True

    def _leaf(self, rng: np.random.Generator) -> Gene:
        share = len(self.constants) / (len(self.constants) + self.inputs) if self.constants else _CONSTANT_SHARE
        if rng.random() >= share:
            return Gene(FIRST_INPUT + int(rng.integers(self.inputs)))
        if self.constants:
            return Gene(CONSTANT, _one_of(self.constants, rng))
        return Gene(CONSTANT, round(rng.uniform(-_CONSTANT_SPREAD, _CONSTANT_SPREAD), 2))

    def _grown(self, depth: int, is_full: bool, rng: np.random.Generator) -> Tree:
        if depth == 1 or not (is_full or rng.random() < 0.5):
            return [self._leaf(rng)]
        return self._function(depth, is_full, rng)

    def _function(self, depth: int, is_full: bool, rng: np.random.Generator) -> Tree:
        name = _one_of(self.functions, rng)
        arguments = (self._grown(depth - 1, is_full, rng) for _ in range(FUNCTIONS[name].arity))
        return [Gene(code_of(name)), *(gene for argument in arguments for gene in argument)]

    def _instead_of(self, gene: Gene, rng: np.random.Generator) -> Gene:
        if arity := int(arities(np.array(gene.code))):
            return Gene(code_of(_one_of([name for name in self.functions if FUNCTIONS[name].arity == arity], rng)))
        if gene.code == CONSTANT and not self.constants:
            return Gene(CONSTANT, round(gene.number + rng.normal(0, _NUDGE), 2))
        return self._leaf(rng)

    def load(self, arrays: Mapping[str, np.ndarray]) -> FixedShapeGenomes:
        shape = self.outputs, self.max_size
        genomes = FixedShapeGenomes.checked(arrays, {"codes": (shape, np.int32), "numbers": (shape, np.float32)})
        codes = genomes.leaves["codes"]
        known = [UNUSED, CONSTANT, *map(code_of, self.functions), *range(FIRST_INPUT, FIRST_INPUT + self.inputs)]
        if not np.isin(codes, known).all():
            raise ValueError("its trees use functions or inputs that these settings do not have")
        is_closed = np.maximum.accumulate(np.cumsum(arities(codes) - 1, axis=-1) < 0, axis=-1)
        is_past_the_end = np.pad(is_closed, [(0, 0), (0, 0), (1, 0)])[..., :-1]
        if not is_closed[..., -1].all() or ((codes == UNUSED) != is_past_the_end).any():
            raise ValueError("its trees are malformed")
        return genomes


def _one_of(items: Sequence[T], rng: np.random.Generator) -> T:
    return items[int(rng.integers(len(items)))]
