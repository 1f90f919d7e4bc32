"""Compiles a population of trees to instructions for a small register machine, and runs them.

    registers:  | the inputs | one for each constant and each function node |

Leaves cost no instruction, and a function's arguments come before it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from neurogames.encodings.arrays import FixedShapeGenomes
from neurogames.encodings.contract import Diagram, Encoding, EncodingSpec, Node, SeatIO
from neurogames.encodings.gp import functions
from neurogames.encodings.gp.functions import CONSTANT, FIRST_INPUT, FUNCTIONS, LARGEST_VALUE, arities
from neurogames.encodings.gp.trees import Gene, Tree, TreeSpace, tree_of
from neurogames.errors import UserError
from neurogames.settings import setting
from neurogames.types import Json, Memory, Numeric

_LEAST_CAPACITY, _GROWTH = 128, 4


class Code(NamedTuple):
    instructions: (
        Numeric  # [capacity, 4]: which of the encoding's functions, and the registers of its arguments and result
    )
    length: Numeric
    constants: Numeric  # [capacity]
    roots: Numeric  # [outputs]: the registers of the results


class TreesFigure(NamedTuple):
    trees: list[Tree]  # one for each output
    features: Sequence[str]
    outputs: Sequence[str]


@dataclass(frozen=True)
class Program(Encoding):
    trees: TreeSpace

    @property
    def space(self) -> TreeSpace:
        return self.trees

    def capacity(self, genomes: FixedShapeGenomes) -> int:
        codes = genomes.leaves["codes"]
        needed, capacity = ((codes > 0) & (codes < FIRST_INPUT)).sum(axis=(1, 2)).max(), _LEAST_CAPACITY
        while capacity < needed:
            capacity *= _GROWTH
        return capacity

    def decode(self, genomes: FixedShapeGenomes, capacity: int = 0) -> Code:
        count, capacity = len(genomes), max(capacity, self.capacity(genomes))
        # Read backwards, prefix order has every node after its arguments, the first of them just before it.
        codes, numbers = (genomes.leaves[name][..., ::-1] for name in ("codes", "numbers"))
        is_function, is_constant = arities(codes) > 0, codes == CONSTANT
        length = is_function.sum(axis=(1, 2))
        slots = np.where(is_function, _counted(is_function), length[:, None, None] + _counted(is_constant))
        registers = np.where(codes >= FIRST_INPUT, codes - FIRST_INPUT, self.inputs + slots)

        genome, tree, place = np.nonzero(is_function)
        code = codes[is_function]
        first = place - 1
        second = np.where(arities(code) == 2, first - _subtree_sizes(codes)[genome, tree, first], first)
        branch = np.zeros(FIRST_INPUT, np.int32)
        branch[[functions.code_of(name) for name in self.trees.functions]] = range(len(self.trees.functions))
        columns = branch[code], *(registers[genome, tree, node] for node in (first, second, place))
        instructions = np.zeros((count, capacity, 4), np.uint32)
        instructions[genome, slots[is_function]] = np.column_stack(columns)
        constants = np.zeros((count, capacity), np.float32)
        constants[np.nonzero(is_constant)[0], slots[is_constant]] = numbers[is_constant]
        return Code(instructions, length.astype(np.uint32), constants, registers[..., -1].astype(np.uint32))

    def run(self, params: Code, memory: Memory, features: Array) -> tuple[Array, list[Array], Memory]:
        branches = [FUNCTIONS[name].apply for name in self.trees.functions]

        def read(registers: Array, index: Array) -> Array:
            return lax.dynamic_index_in_dim(registers, index, keepdims=False)

        def execute(step: Array, registers: Array) -> Array:
            function, first, second, target = read(params.instructions, step)
            value = lax.switch(function.astype(jnp.int32), branches, read(registers, first), read(registers, second))
            return lax.dynamic_update_index_in_dim(registers, jnp.clip(value, -LARGEST_VALUE, LARGEST_VALUE), target, 0)

        constants = jnp.broadcast_to(params.constants, (*features.shape[:-1], len(params.constants)))
        registers = lax.fori_loop(jnp.uint32(0), params.length, execute, jnp.concatenate([features.T, constants.T]))
        return registers.at[params.roots].get(mode="promise_in_bounds").T, [registers[self.inputs :].T], memory

    def graph(self, genome: FixedShapeGenomes) -> Diagram:
        """Functions are hidden nodes, and so are constants, as biases. A first argument's edge comes first."""
        instructions, length, constants, roots = (np.asarray(leaf[0]) for leaf in self.decode(genome))
        used = instructions[:length].astype(int)
        names = [self.trees.functions[branch] for branch in used[:, 0]]
        numbers = constants[length : length + np.count_nonzero(genome.leaves["codes"] == CONSTANT)]
        nodes = [Node("input")] * self.inputs + [Node("output", "identity")] * self.outputs
        nodes += [*(Node("hidden", name) for name in names), *(Node("hidden", "identity", n) for n in numbers.tolist())]
        binary = used[[FUNCTIONS[name].arity == 2 for name in names]]
        source, target = np.concatenate([used[:, [1, 3]], binary[:, [2, 3]]]).T
        source = np.append(source, roots.astype(int))
        source = np.where(source < self.inputs, source, source + self.outputs)
        target = np.append(target + self.outputs, self.inputs + np.arange(self.outputs))
        edges = source, target, np.ones(len(source)), np.zeros(len(source), bool)
        return Diagram(tuple(nodes), *edges, "gp", LARGEST_VALUE)

    def formulas(self, genome: FixedShapeGenomes, inputs: Sequence[str]) -> list[str]:
        """Returns a formula for each output, with no more brackets than the order of evaluation needs."""
        return [_written(tree_of(genome, 0, output)[::-1], inputs)[0] for output in range(self.outputs)]

    def figure(self, genome: FixedShapeGenomes, io: SeatIO) -> TreesFigure:
        return TreesFigure([tree_of(genome, 0, output) for output in range(self.outputs)], io.features, io.outputs)

    def summary(self, genome: FixedShapeGenomes, io: SeatIO) -> Json:
        return {"formulas": dict(zip(io.outputs, self.formulas(genome, io.features), strict=True))}


def _counted(flags: np.ndarray) -> np.ndarray:
    """Returns, for each flag, how many are set before it in its genome."""
    return (np.cumsum(flags.reshape(len(flags), -1), axis=1) - 1).reshape(flags.shape)


def _subtree_sizes(codes: np.ndarray) -> np.ndarray:
    """Returns the size of each node's subtree, for trees whose roots come last."""
    arity, sizes = arities(codes), np.ones(codes.shape, int)
    for place in np.flatnonzero(arity.any(axis=(0, 1))):
        first = sizes[..., place - 1]
        second = np.take_along_axis(sizes, (place - 1 - first)[..., None], axis=-1)[..., 0]
        sizes[..., place] += first * (arity[..., place] > 0) + second * (arity[..., place] == 2)
    return sizes


def label(gene: Gene, inputs: Sequence[str]) -> str:
    if gene.code == CONSTANT:
        return f"{gene.number:.6g}"
    if gene.code >= FIRST_INPUT:
        return inputs[gene.code - FIRST_INPUT]
    name = functions.name_of(gene.code)
    return FUNCTIONS[name].sign or name


_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2}
_TIGHTEST = 3


def _written(pending: list[Gene], inputs: Sequence[str]) -> tuple[str, int]:
    """Takes a subtree off the end of a reversed tree. Gives its text, and how tightly that binds."""
    gene = pending.pop()
    text, arity = label(gene, inputs), int(arities(np.array(gene.code)))
    if not arity:
        return text if gene.code == CONSTANT or text.isidentifier() else f"[{text}]", _TIGHTEST
    arguments = [_written(pending, inputs) for _ in range(arity)]
    if text not in _BINDING:
        return f"{text}({', '.join(argument for argument, _ in arguments)})", _TIGHTEST
    (left, left_binding), (right, right_binding) = arguments
    left = f"({left})" if left_binding < _BINDING[text] else left
    right = f"({right})" if right_binding <= _BINDING[text] else right
    return f"{left} {text} {right}", _BINDING[text]


@dataclass(frozen=True)
class Gp(EncodingSpec):
    """Genetic programming: an expression tree for each output."""

    genome_kind: ClassVar[str] = "trees"
    default_optimizer: ClassVar[str] = "ga"
    optimizer_settings: ClassVar[Mapping[str, Any]] = {
        "survival": 0.05,
        "tournament": 5,
        "crossover_rate": 0.6,
        "mutation_rate": 0.5,
    }

    functions: list[str] = setting(
        ["add", "subtract", "multiply", "divide", "min", "max"], "of the inner nodes", choices=functions.NAMES
    )
    constants: list[float] = setting([], "the numbers that leaves can be; any if empty", low=-1e9, high=1e9)
    first_depth: int = setting(4, "the most levels of a first tree", low=2, high=10)
    max_depth: int = setting(12, "the most levels of any tree", low=2, high=100)
    max_size: int = setting(60, "the most nodes of any tree", low=3, high=1000)

    def build(self, io: SeatIO) -> Program:
        if not self.functions:
            raise UserError("encoding.functions needs at least one name.")
        limits = min(self.first_depth, self.max_depth), self.max_depth, self.max_size
        trees = TreeSpace(
            io.input_count, io.output_count, tuple(dict.fromkeys(self.functions)), tuple(self.constants), *limits
        )
        return Program(io.input_count, io.output_count, trees)
