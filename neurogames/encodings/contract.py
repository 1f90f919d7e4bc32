"""What an encoding must provide."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple, Protocol, Self, TypeAlias, runtime_checkable

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.errors import UserError
from neurogames.settings import Spec
from neurogames.sims import Sim
from neurogames.sims.agenda import Agenda
from neurogames.sims.geometry import Geometry
from neurogames.types import Json, Memory, OwnGenomes, Params, PyTree

Indices = Sequence[int] | np.ndarray
PAWN_STEEPNESS = math.atanh(0.25)
"""A lead of one pawn promises a quarter of a win, as in KnightCap."""
SATURATED = 1 - 2**-16


class Genomes(Protocol):
    """A population in NumPy arrays. One genome is a population of one."""

    def __len__(self) -> int: ...

    def take(self, indices: Indices) -> Self: ...

    def join(self, other: OwnGenomes) -> Self:
        """Returns this population followed by another of the same space."""

    def arrays(self) -> dict[str, np.ndarray]:
        """Returns all the genes as named arrays, which `Space.load` reads."""


class Space(Protocol):
    """The genomes that an encoding can decode, and the ways to make and vary them.

    Its kind decides which optimizers fit. One that calls only these methods can evolve every kind. They keep no state,
    draw only from `rng`, and leave their arguments unchanged.
    """

    kind: ClassVar[str]

    def load(self, arrays: Mapping[str, np.ndarray]) -> OwnGenomes:
        """Returns the genomes that `arrays` holds. Raises ValueError if they are not of this space."""

    def fresh(self, count: int, rng: np.random.Generator) -> Genomes:
        """Returns `count` genomes for a first population."""

    def mutate(self, genomes: OwnGenomes, rng: np.random.Generator, rate: float | None = None) -> Genomes:
        """Returns a mutant of each genome, in their order.

        `rate` is the chance that a gene mutates, or for trees, rules and graphs that a genome does. If it is None, the
        space uses a rate that suits it.
        """

    def crossover(self, mothers: OwnGenomes, fathers: OwnGenomes, rng: np.random.Generator) -> Genomes:
        """Returns two children of each mother and the father at the same index, in an order that the space chooses."""


@runtime_checkable
class _OfFixedSize(Protocol):
    size: int


class SeatIO(NamedTuple):
    """What a network for one seat of one game takes and gives. A champion stores it, and is rebuilt from it."""

    sim: str  # the game's name
    features: tuple[str, ...]
    outputs: tuple[str, ...]  # the actions; or "value", for the evaluation function of a search
    agenda: Agenda | None = None
    geometry: Geometry | None = None

    @classmethod
    def of(cls, sim: Sim, seat: int, outputs: tuple[str, ...] | None = None) -> Self:
        """Describes a seat, with an output for each of its actions unless others are given."""
        own = sim.seats[seat]
        return cls(sim.name, own.features, outputs or own.actions.names, sim.agenda(seat), sim.geometry(seat))

    @classmethod
    def of_size(cls, inputs: int, outputs: int, geometry: Geometry | None = None) -> Self:
        """Describes a seat of no game, whose features and outputs are numbered."""
        features = tuple(f"input {number}" for number in range(inputs))
        return cls("", features, tuple(f"output {number}" for number in range(outputs)), geometry=geometry)

    def check_squares(self, encoding: str) -> None:
        """Refuses an encoding that reads a board's squares, if there are too few features to be those."""
        if self.input_count < 8 * 8:
            raise UserError(f"encoding {encoding} reads the board's squares, so it needs task.inputs=squares.")

    @property
    def input_count(self) -> int:
        return len(self.features)

    @property
    def output_count(self) -> int:
        return len(self.outputs)


class Node(NamedTuple):
    role: Literal["input", "hidden", "output"]
    activation: str = ""
    bias: float = 0.0
    response: float = 1.0  # the value is activation(bias + response * aggregation(weighted sources))
    aggregation: str = "sum"
    initial: float = 0.0  # what a delayed edge reads on the first pass
    is_silent: bool = False  # then its value is always zero


class Diagram(NamedTuple):
    """One network for pictures and export: inputs first, then outputs, then hidden nodes.

    An input's value is its bias plus its response times the feature, which is how a network normalizes it.
    """

    nodes: tuple[Node, ...]
    source: np.ndarray  # [edges], indices into nodes
    target: np.ndarray
    weight: np.ndarray
    delayed: np.ndarray  # whether the edge reads its source's value from the last pass
    dialect: Literal["plain", "neat", "gp"] = "plain"  # whose functions the activations name
    limit: float | None = None  # every value is clipped to plus or minus this

    @classmethod
    def of_blocks(cls, nodes: Sequence[Node], blocks: Sequence[tuple[np.ndarray, ...]]) -> "Diagram":
        """Builds a diagram from blocks, each with the sources, targets, weights and delays of some links."""
        source, target, weight, delayed = map(np.concatenate, zip(*blocks, strict=True))
        return cls(tuple(nodes), source, target, weight, delayed)

    @classmethod
    def of_layers(cls, nodes: Sequence[Node], layers: Sequence[tuple[np.ndarray, np.ndarray, np.ndarray]]) -> "Diagram":
        """Builds a diagram from layers, each with its source and target indices and weights [sources, targets]."""
        blocks = []
        for sources, targets, weights in layers:
            source, target = np.meshgrid(sources, targets, indexing="ij")
            blocks.append((source.ravel(), target.ravel(), np.ravel(weights), np.zeros(source.size, bool)))
        return cls.of_blocks(nodes, blocks)

    @property
    def hidden(self) -> int:
        return sum(node.role == "hidden" for node in self.nodes)


class BoardMap(NamedTuple):
    """Numbers laid out on a game's board. NaN is a square without one."""

    title: str
    values: np.ndarray  # [rows, columns]


Figure: TypeAlias = object
"""Data that `viz` can draw: a `NetworkFigure`, a `Scene` of `neurogames.shapes`, or a built-in encoding's own kind."""


class NetworkFigure(NamedTuple):
    diagram: Diagram
    features: Sequence[str]  # the names of its inputs
    outputs: Sequence[str]
    plays: bool = True  # whether this is the network that plays, so that a replay can light its nodes
    is_tangled: bool = False  # whether its hidden nodes form no layers, so that it is best seen as maps of weights


class BoardsFigure(NamedTuple):
    maps: list[BoardMap]
    note: str = "The player's own side is at the bottom. Blue is good for it and orange bad."


class DeferredParams(NamedTuple):
    """The params of a population, which a device makes for a few candidates at a time, as it comes to play them."""

    recipe: Callable[[PyTree], Params]  # a pytree of what all candidates share; it turns rows into stacked params
    rows: PyTree  # what tells the candidates apart, stacked over the population


@dataclass(frozen=True)
class Encoding(ABC):
    """Turns genomes into functions from features to outputs. A frozen dataclass, like a sim."""

    lockstep: ClassVar[bool] = False
    """Whether all genomes run the same arithmetic, with no loop that depends on the genome."""
    is_network: ClassVar[bool] = True
    """Whether it has a `graph`."""
    counts_material: ClassVar[bool] = False
    """Whether its output is a position's value in pawns."""
    size_names: ClassVar[tuple[str, str]] = ("hidden nodes", "links")
    """What its two measures of size count."""
    text_format: ClassVar[str | None] = None
    """The suffix of the files that `text` writes, such as "yaml", if people read and edit its genomes as text."""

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
    def parameter_count(self) -> int:
        """How many numbers one decoded network holds, if that is fixed; else 1. It limits the population."""
        return self.space.size if isinstance(self.space, _OfFixedSize) else 1

    @property
    def evolved_shape(self) -> tuple[int, int]:
        """The inputs and outputs of the network that evolves. In an indirect encoding, another one plays."""
        return self.inputs, self.outputs

    @property
    def greatest_preference(self) -> float:
        """In a choice among actions, outputs beyond plus or minus this are equal.

        Libraries round differently as a function saturates, so an export would otherwise break such ties its own way.
        """
        return SATURATED if self.has_bounded_outputs else math.inf

    @property
    def initial_genome(self) -> Genomes | None:
        """A genome that is known to be good, and so holds the title until another beats it."""
        return None

    def linear_genome(self, weights: np.ndarray) -> Genomes | None:
        """Returns a genome that ranks by `features @ weights`, if it can hold one, for a search to start from."""
        return None

    def simplifications(self, genome: OwnGenomes) -> Genomes | None:
        """Returns smaller versions of a champion, the smallest first. One that validates as well takes its place."""
        return None

    def inherited(self, arrays: Mapping[str, np.ndarray], text: Mapping[str, str]) -> Genomes | None:
        """Returns the genome that `init=` starts from, given another run's champion as arrays and by text format.

        None means that the search starts as it does by itself. Raises ValueError if that champion does not fit.
        """
        if text:
            raise ValueError("that is a set of rules")
        return self.space.load(arrays)

    @property
    def draws(self) -> bool:
        """Whether its outputs are weights from which an action is sampled."""
        return False

    @property
    def is_differentiable(self) -> bool:
        """Whether it has no memory, and JAX can trace `decode`. Learners that adjust one network need that."""
        return False

    def centred(self, output: Array) -> Array:
        """Returns an output as a position's value, a draw being 0."""
        return output - sum(self.output_range) / 2

    def as_result(self, value: Array) -> Array:
        """Returns the result that a value promises, from -1 for a sure loss to 1."""
        return jnp.tanh(value)

    def capacity(self, genomes: OwnGenomes) -> int:
        """Returns the padding that these genomes need. It takes few values, since each costs a compilation."""
        return 0

    @abstractmethod
    def decode(self, genomes: OwnGenomes, capacity: int = 0) -> Params:
        """Returns params stacked over the population, padded to at least `capacity`."""

    def deferred(self, genomes: OwnGenomes) -> DeferredParams | None:
        """Returns a recipe for what `decode` would, if this population is better not written out."""
        return None

    def start(self, params: Params, units: tuple[int, ...] = ()) -> Memory:
        """Returns one network's memory at the start of a game."""
        return ()

    @abstractmethod
    def run(self, params: Params, memory: Memory, features: Array) -> tuple[Array, Sequence[Array], Memory]:
        """Runs one pass of one network. It is traced by JAX.

        Args:
            params: One genome's part of what `decode` returned.
            memory: What `start` or the last pass returned.
            features: The observation, float32 [units?, inputs].

        Returns:
            The outputs [units?, outputs]; the hidden values, in blocks [units?, nodes]; and the new memory.
        """

    def apply(self, params: Params, memory: Memory, features: Array) -> tuple[Array, Memory]:
        """Returns the outputs [units?, outputs] and the new memory."""
        outputs, _, memory = self.run(params, memory, features)
        return outputs, memory

    @property
    def runs_in_lanes(self) -> bool:
        """Whether it has an `apply_in_lanes`."""
        return False

    def apply_in_lanes(self, params: Params, memory: Memory, features: Array) -> tuple[Array, Memory]:
        """Does what `apply` does, for games side by side on a last axis of every array; see `runtime.lanes`."""
        raise NotImplementedError

    def apply_to_rows(self, params: Params, features: Array) -> Array:
        """Returns the outputs for many positions, each with a fresh memory. It is for use outside a game's loop."""
        return self.apply(params, self.start(params, features.shape[:-1]), features)[0]

    def activity(self, params: Params, memory: Memory, features: Array) -> tuple[Array, Memory]:
        """Returns every node's value in the diagram's order, then any padding; and the new memory."""
        outputs, hidden, memory = self.run(params, memory, features)
        return jnp.concatenate([features, outputs, *hidden], axis=-1), memory

    # How it describes a genome, which is always a population of one.

    def graph(self, genome: OwnGenomes) -> Diagram:
        """Returns the network as nodes and edges, for pictures and exports. One that `is_network` must."""
        way = f" Export it with format={self.text_format}." if self.text_format else ""
        raise UserError(f"this champion is not a network.{way}")

    def graphs(self, genomes: OwnGenomes) -> list[Diagram]:
        """Returns the `graph` of each genome of a population. An encoding may know a faster way."""
        return [self.graph(genomes.take([index])) for index in range(len(genomes))]

    def figure(self, genome: OwnGenomes, io: SeatIO) -> Figure:
        """Returns the structure that evolves, which `topology.png` and the report's slider show."""
        return NetworkFigure(self.graph(genome), io.features, io.outputs)

    def further_figures(self, genome: OwnGenomes, io: SeatIO) -> dict[str, Figure]:
        """Returns more pictures of a champion, by the stem of each one's file."""
        return {}

    def text(self, genome: OwnGenomes) -> str:
        """Returns the genome as a file in the `text_format`."""
        raise NotImplementedError

    def summary(self, genome: OwnGenomes, io: SeatIO) -> Json:
        """Returns further entries for `summary.json` about a champion, as JSON values."""
        return {}

    def size(self, genome: OwnGenomes) -> tuple[int, int]:
        """Returns the hidden nodes and the links that take part in a pass."""
        diagram = self.graph(genome)
        return diagram.hidden, len(diagram.weight)


@dataclass(frozen=True)
class EncodingSpec(Spec, ABC):
    """The settings of an encoding, which are written `encoding.key=value`."""

    genome_kind: ClassVar[str] = "reals"
    """The `kind` of its encoding's space, which decides the optimizers that fit."""
    default_optimizer: ClassVar[str] = "sep_cma_es"
    """The optimizer to use if the task's preset names none that fits."""
    other_optimizers: ClassVar[tuple[str, ...]] = ()
    """If a user names no optimizer, but gives a setting that only one of these has, that one is meant."""
    optimizer_settings: ClassVar[Mapping[str, Any] | None] = None
    """Settings for the optimizer, in place of those that the task's preset has tuned for plain networks."""
    only_for: ClassVar[str | None] = None
    """The name of the one sim that it can play, if it cannot play all."""
    names_moves: ClassVar[bool] = False
    """Whether one that is `only_for` a board game has an output for each move, and not one for the position's value."""
    uses_geometry: ClassVar[bool] = False
    """Whether it works from the places of features and actions, so that a champion carries over to other sizes."""
    needs_grid: ClassVar[bool] = False
    """Whether it can play only games whose features form a grid."""
    uses_agenda: ClassVar[bool] = False
    """Whether its genomes refer to the game's agenda, so that a run cannot go on under another."""

    @abstractmethod
    def build(self, io: SeatIO) -> Encoding:
        """Returns the encoding for a seat. Raises UserError if it cannot serve that seat."""

    @property
    def has_memory(self) -> bool:
        """Whether its networks are recurrent. A comparison's random search then gets a recurrent network too."""
        return False

    def for_game(self, sim: str) -> Self:
        """Returns the settings that a run of this sim stores, with whatever they leave to the game written out."""
        return self

    def starting_from(self, champion_text: str) -> dict[str, Any]:
        """Returns the settings by which a new run starts from a champion's `Encoding.text`, if it starts that way."""
        return {}

    def initial_baseline(self, sim: str) -> str | None:
        """Returns the name under which `Encoding.initial_genome` is tested beside the baselines; None if it is not."""
        return None
