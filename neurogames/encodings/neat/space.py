"""The space of NEAT's genomes: which are valid, and how any optimizer can make and vary them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from neurogames.encodings.graph_functions import ACTIVATION_NAMES, AGGREGATION_NAMES
from neurogames.encodings.neat.alignment import crossover
from neurogames.encodings.neat.creation import create, new_links
from neurogames.encodings.neat.genome_config import GenomeConfig, auto_connection
from neurogames.encodings.neat.genomes import LINK, NODE, GraphGenomes, depths, pair_code, stack
from neurogames.encodings.neat.innovations import Innovations
from neurogames.encodings.neat.mutation import mutate

_NODE_IDS = 2**20
"""Random ids come from so many. If two unrelated nodes get the same one, crossover merely takes them for kin."""


@dataclass(frozen=True)
class GraphSpace:
    """NEAT's genomes. New nodes get the first activation and the first aggregation.

    `fresh`, `mutate` and `crossover` are NEAT's operators at their default settings, for optimizers that keep no
    historical markings. So they number links afresh in each call, by their ends, and give new nodes random ids.
    """

    kind: ClassVar[str] = "graph"
    inputs: int
    outputs: int
    recurrent: bool
    activations: tuple[str, ...]
    aggregations: tuple[str, ...]
    output_activation: str | None = None  # if it is set, the activation in an output's own gene is not used

    @property
    def _config(self) -> GenomeConfig:
        return GenomeConfig(
            self.inputs,
            self.outputs,
            not self.recurrent,
            *auto_connection(self.inputs, self.outputs),
            activation_options=self.activations,
            activation_default=self.activations[0],
            aggregation_options=self.aggregations,
            aggregation_default=self.aggregations[0],
        )

    def fresh(self, count: int, rng: np.random.Generator) -> GraphGenomes:
        """Returns networks with random weights and no hidden nodes."""
        return create(count, self._config, Innovations(self.outputs), rng)

    def linear(self, weights: np.ndarray, response: float) -> GraphGenomes:
        """Returns the genome with no biases, whose outputs have this response and these weights [inputs, outputs]."""
        nodes = self.fresh(1, np.random.default_rng(0)).nodes
        nodes["bias"], nodes["response"] = 0, response
        source, target = np.nonzero(weights)
        links = new_links(
            np.zeros_like(source), -1 - source, target, weights[source, target], Innovations(self.outputs)
        )
        return GraphGenomes(nodes, links).aligned()

    def mutate(self, genomes: GraphGenomes, rng: np.random.Generator, rate: float | None = None) -> GraphGenomes:
        """With the chance `rate`, a genome's weights are nudged, and it may gain or lose a node or a link."""
        chosen = np.flatnonzero(rng.random(len(genomes)) < (1.0 if rate is None else rate))
        if not len(chosen):
            return genomes
        parents, innovations = _renumbered(genomes.take(chosen)), Innovations(self.outputs)
        innovations.start_generation(parents)
        innovations.next_node = int(rng.integers(self.outputs, self.outputs + _NODE_IDS))
        places = np.arange(len(genomes))
        places[chosen] = len(genomes) + np.arange(len(chosen))
        return genomes.join(mutate(parents, self._config, innovations, rng)).take(places)

    def crossover(self, mothers: GraphGenomes, fathers: GraphGenomes, rng: np.random.Generator) -> GraphGenomes:
        """Returns a child with each mother's structure, then one with each father's. Shared genes come from either."""
        parents = _renumbered(mothers.join(fathers))
        mates = parents.take(np.roll(np.arange(len(parents)), len(mothers)))
        return crossover(parents, mates, np.zeros(len(parents), bool), self._config, rng)

    def load(self, arrays: Mapping[str, np.ndarray]) -> GraphGenomes:
        if set(arrays) != {"nodes", "links"}:
            raise ValueError("it does not hold a NEAT genome")
        nodes, links = arrays["nodes"], arrays["links"]
        if (nodes.dtype.names, links.dtype.names, nodes.ndim, links.ndim) != (NODE.names, LINK.names, 1, 1):
            raise ValueError("its tables have the wrong columns")
        genomes = GraphGenomes(nodes.astype(NODE), links.astype(LINK))
        numbers = genomes.links["weight"], genomes.nodes["bias"], genomes.nodes["response"]
        if not all(np.isfinite(column).all() for column in numbers):
            raise ValueError("it holds numbers that are not finite")
        is_output = (nodes["id"] >= 0) & (nodes["id"] < self.outputs)
        if not len(nodes) or is_output.sum() != len(genomes) * self.outputs:
            raise ValueError(f"its networks do not have {self.outputs} outputs")
        if (links["source"] < -self.inputs).any() or (links["target"] < 0).any():
            raise ValueError(f"its networks do not have {self.inputs} inputs")
        for column, allowed, names in (
            ("activation", self.activations, ACTIVATION_NAMES),
            ("aggregation", self.aggregations, AGGREGATION_NAMES),
        ):
            if not np.isin(nodes[column], [names.index(name) for name in allowed]).all():
                raise ValueError(f"it uses an {column} that encoding.{column}s does not list")
        genomes.node_rows(links["genome"], links["target"])
        sources, targets = genomes.inner_edges()
        if not self.recurrent and (is_output[sources].any() or (depths(len(nodes), sources, targets) < 0).any()):
            raise ValueError("it has recurrent links, but encoding.recurrent is false")
        return genomes


def _renumbered(genomes: GraphGenomes) -> GraphGenomes:
    """Returns aligned genomes in which two links have the same innovation number if they have the same ends."""
    links = stack(genomes.links)
    links["innovation"] = 1 + np.unique(pair_code(links["source"], links["target"]), return_inverse=True)[1]
    return GraphGenomes(genomes.nodes, links).aligned()
