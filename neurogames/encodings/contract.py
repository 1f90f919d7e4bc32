"""What an encoding must provide."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple, Protocol, Self

import jax.numpy as jnp
import numpy as np
from jax import Array

Indices = Sequence[int] | np.ndarray
PAWN_STEEPNESS = math.atanh(0.25)
"""A lead of one pawn promises a quarter of a win, as in KnightCap."""


class Genomes(Protocol):
    """A population in NumPy arrays. One genome is a population of one."""

    def __len__(self) -> int: ...

    def take(self, indices: Indices) -> Self: ...

    def join(self, other: Any) -> Self:
        """This population followed by another of the same space."""

    def arrays(self) -> dict[str, np.ndarray]:
        """Everything, for `Space.load`."""


class Space(Protocol):
    """The genomes that an encoding can decode, and the ways to make and vary them.

    Its kind decides which optimizers fit. One that calls only these methods can evolve every kind. They keep no state,
    draw only from `rng`, and leave their arguments unchanged.
    """

    kind: ClassVar[str]

    def load(self, arrays: Mapping[str, np.ndarray]) -> Any:
        """Returns the genomes that `arrays` holds. Raises ValueError if they are not of this space."""

    def fresh(self, count: int, rng: np.random.Generator) -> Genomes:
        """Returns `count` genomes for a first population."""

    def mutate(self, genomes: Any, rng: np.random.Generator, rate: float | None = None) -> Genomes:
        """Returns a mutant of each genome, in their order.

        `rate` is the chance that a gene mutates, or for trees, rules and graphs that a genome does. If it is None, the
        space uses a rate that suits it.
        """

    def crossover(self, mothers: Any, fathers: Any, rng: np.random.Generator) -> Genomes:
        """Returns two children of each mother and the father at the same index, in an order that the space chooses."""


class Node(NamedTuple):
    role: Literal["input", "hidden", "output"]
    activation: str = ""
    bias: float = 0.0
    response: float = 1.0  # the value is activation(bias + response * aggregation(weighted sources))
    aggregation: str = "sum"
    initial: float = 0.0  # what a delayed edge reads on the first pass
    is_silent: bool = False  # then its value is always zero


class Diagram(NamedTuple):
    """One network for pictures and export: inputs first, then outputs, then hidden nodes."""

    nodes: tuple[Node, ...]
    source: np.ndarray  # [edges], indices into nodes
    target: np.ndarray
    weight: np.ndarray
    delayed: np.ndarray  # whether the edge reads its source's value from the last pass
    dialect: Literal["plain", "neat", "gp"] = "plain"  # whose functions the activations name
    limit: float | None = None  # every value is clipped to plus or minus this

    @classmethod
    def of_blocks(cls, nodes: Sequence[Node], blocks: Sequence[tuple[np.ndarray, ...]]) -> "Diagram":
        """Each block has the sources, targets, weights and delays of some edges."""
        source, target, weight, delayed = map(np.concatenate, zip(*blocks, strict=True))
        return cls(tuple(nodes), source, target, weight, delayed)

    @property
    def hidden(self) -> int:
        return sum(node.role == "hidden" for node in self.nodes)


class BoardMap(NamedTuple):
    """Numbers laid out on a game's board, with the player's own side at the bottom. NaN is a square without one."""

    title: str
    values: np.ndarray  # [rows, columns]


@dataclass(frozen=True)
class Encoding(ABC):
    """Turns genomes into functions from features to outputs. A frozen dataclass, like a sim."""

    lockstep: ClassVar[bool] = False
    """Whether all genomes run the same arithmetic, with no loop that depends on the genome."""
    is_network: ClassVar[bool] = True
    """Whether it has a `graph`."""
    size_names: ClassVar[tuple[str, str]] = ("hidden nodes", "links")
    """What its two measures of size count."""

    inputs: int
    outputs: int

    @property
    @abstractmethod
    def space(self) -> Space: ...

    @property
    def output_range(self) -> tuple[float, float]:
        """The outputs that stand for the two ends of a continuous action."""
        return -1.0, 1.0

    @property
    def has_bounded_outputs(self) -> bool:
        """Whether no output can leave the `output_range`. That decides how it reaches an action without a bound."""
        return False

    @property
    def draws(self) -> bool:
        """Whether its outputs are weights that an action is drawn by."""
        return False

    @property
    def is_differentiable(self) -> bool:
        """Whether it has no memory, and JAX can trace `decode`. Learners that adjust one network need that."""
        return False

    def centred(self, output: Array) -> Array:
        """An output as a position's value, a draw being 0."""
        return output - sum(self.output_range) / 2

    def as_result(self, value: Array) -> Array:
        """The result that a value promises, from -1 for a sure loss to 1."""
        return jnp.tanh(value)

    def capacity(self, genomes: Any) -> int:
        """The padding that these genomes need. It takes few values, since each costs a compilation."""
        return 0

    @abstractmethod
    def decode(self, genomes: Any, capacity: int = 0) -> Any:
        """Params stacked over the population, padded to at least `capacity`."""

    def start(self, params: Any, units: tuple[int, ...] = ()) -> Any:
        """One network's memory at the start of a game."""
        return ()

    @abstractmethod
    def run(self, params: Any, memory: Any, features: Array) -> tuple[Array, Sequence[Array], Any]:
        """One pass of one network: the outputs, the hidden values in blocks, and the new memory.

        Features may have a leading unit axis, and then so do the outputs and the hidden values.
        """

    def apply(self, params: Any, memory: Any, features: Array) -> tuple[Array, Any]:
        """The outputs [units?, outputs] and the new memory."""
        outputs, _, memory = self.run(params, memory, features)
        return outputs, memory

    def apply_to_rows(self, params: Any, features: Array) -> Array:
        """The outputs for many positions, each with a fresh memory. For use outside a game's loop."""
        return self.apply(params, self.start(params, features.shape[:-1]), features)[0]

    def activity(self, params: Any, memory: Any, features: Array) -> tuple[Array, Any]:
        """Every node's value in the diagram's order, then any padding; and the new memory."""
        outputs, hidden, memory = self.run(params, memory, features)
        return jnp.concatenate([features, outputs, *hidden], axis=-1), memory

    @abstractmethod
    def graph(self, genome: Any) -> Diagram:
        """The network of a population of one."""

    def boards(self, genome: Any) -> list[BoardMap]:
        """The parts of a population of one that are best seen as boards."""
        return []

    def size(self, genome: Any) -> tuple[int, int]:
        """The hidden nodes and the links that take part in a pass."""
        diagram = self.graph(genome)
        return diagram.hidden, len(diagram.weight)
