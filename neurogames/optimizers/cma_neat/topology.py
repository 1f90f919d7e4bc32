"""One network's structure, with a gene for each link's weight and each node's bias."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from neurogames.encodings.graph_functions import ACTIVATION_NAMES, AGGREGATION_NAMES
from neurogames.encodings.neat import GraphGenomes, GraphSpace
from neurogames.encodings.neat.genomes import LINK, NODE, depths, pair_code, reachable

BIAS = np.iinfo(np.int32).min
"""The source of a gene that is its target's bias."""
GENE = np.dtype([("source", "<i4"), ("target", "<i4"), ("born", "<i8"), ("scale", "<f8")])
"""A weight is its `scale` times the search's number. `born` is a generation."""
_SLOPES = {"tanh": 2.5, "sigmoid": 2.5, "sin": 5.0, "gauss": 2.5}
"""How much steeper than a plain tanh or sine neat-python's activation is."""
_USUAL_LINKS, _NODES_TO_COVER = 16, 8
"""A new node has so many links each way, or more if so many nodes would not reach all inputs or outputs."""


@dataclass(frozen=True)
class Topology:
    """Ids are as in `GraphGenomes`. Every node has a bias among the genes."""

    space: GraphSpace
    nodes: np.ndarray  # NODE, by id
    genes: np.ndarray  # GENE

    @classmethod
    def of(cls, space: GraphSpace, genome: GraphGenomes) -> tuple[Self, np.ndarray]:
        """Returns a genome's structure, and its point: the search's number for each gene."""
        nodes, links = genome.aligned().nodes, genome.links.compress(genome.links["enabled"])
        sources = np.r_[np.full(len(nodes), BIAS), links["source"]]
        topology = cls(space, nodes, np.zeros(0, GENE)).with_genes(sources, np.r_[nodes["id"], links["target"]], 0)
        return topology, np.r_[nodes["bias"], links["weight"]] / topology.genes["scale"]

    @classmethod
    def bare(cls, space: GraphSpace, rng: np.random.Generator) -> tuple[Self, np.ndarray]:
        """Returns the outputs alone, with a point of zeros.

        Links from inputs straight to outputs hold a search near the best linear player for longer. Only a recurrent
        network starts with them, since a way through a hidden node takes it a step more.
        """
        genome = space.fresh(1, rng)
        topology, point = cls.of(space, genome if space.recurrent else GraphGenomes(genome.nodes, genome.links[:0]))
        return topology, np.zeros_like(point)

    @property
    def hidden(self) -> np.ndarray:
        """The ids of the hidden nodes."""
        return self.nodes["id"][self.space.outputs :]

    @property
    def is_link(self) -> np.ndarray:
        return self.genes["source"] != BIAS

    def genomes(self, points: np.ndarray) -> GraphGenomes:
        """Returns a genome for each of the points [population, genes]."""
        values, genes = points * self.genes["scale"], self.genes
        links = np.zeros((len(points), self.is_link.sum()), LINK)
        links["source"], links["target"] = genes["source"][self.is_link], genes["target"][self.is_link]
        links["weight"], links["enabled"] = values[:, self.is_link], True
        links["innovation"] = 1 + np.arange(links.shape[1])
        nodes = np.tile(self.nodes, (len(points), 1))
        nodes["bias"][:, self._rows(genes["target"][~self.is_link])] = values[:, ~self.is_link]
        links["genome"] = nodes["genome"] = np.arange(len(points))[:, None]
        return GraphGenomes(nodes.ravel(), links.ravel())

    def _rows(self, ids: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.nodes["id"], ids)

    def _inner_edges(self) -> tuple[np.ndarray, np.ndarray]:
        inner = self.genes.compress(self.genes["source"] >= 0)
        return self._rows(inner["source"]), self._rows(inner["target"])

    def with_genes(self, sources: np.ndarray, targets: np.ndarray, generation: int) -> Self:
        """Adds genes, each scaled so that numbers near one neither drown in a node's sum nor saturate it."""
        genes = np.zeros(len(sources), GENE)
        genes["source"], genes["target"], genes["born"] = sources, targets, generation
        names = [ACTIVATION_NAMES[index] for index in self.nodes["activation"]]
        if self.space.output_activation:
            names[: self.space.outputs] = [self.space.output_activation] * self.space.outputs
        slopes = np.array([_SLOPES.get(name, 1.0) for name in names])[self._rows(targets)]
        genes["scale"] = 1 / slopes / math.sqrt(min(self.space.inputs, _USUAL_LINKS))
        return replace(self, genes=np.concatenate([self.genes, genes]))

    def with_node(self, generation: int, rng: np.random.Generator) -> Self:
        """Adds a hidden node between inputs and outputs. In a recurrent network it also reads the hidden nodes."""
        node = np.zeros(1, NODE)
        node["id"], node["response"] = (own := self.nodes["id"][-1] + 1), 1
        node["activation"] = ACTIVATION_NAMES.index(rng.choice(self.space.activations))
        node["aggregation"] = AGGREGATION_NAMES.index(self.space.aggregations[0])
        inputs = _least_linked(-1 - np.arange(self.space.inputs), self.genes["source"], rng)
        outputs = _least_linked(np.arange(self.space.outputs), self.genes["target"], rng)
        if self.space.recurrent:
            inputs = np.r_[inputs, self.hidden[-_USUAL_LINKS:], own]
        sources, targets = (
            np.r_[BIAS, inputs, np.full(len(outputs), own)],
            np.r_[np.full(1 + len(inputs), own), outputs],
        )
        return replace(self, nodes=np.concatenate([self.nodes, node])).with_genes(sources, targets, generation)

    def missing_links(self, deep: bool) -> tuple[np.ndarray, np.ndarray]:
        """Returns the sources and targets of the links that could be added, even all at once.

        In a feed-forward network, hidden nodes are joined only if it may be `deep`, and then in their order of firing.
        """
        ids, inputs = self.nodes["id"], -1 - np.arange(self.space.inputs)
        allowed = np.ones((len(ids), len(ids)), bool)
        if not self.space.recurrent:
            is_hidden = ids >= self.space.outputs
            turn = np.argsort(np.argsort(depths(len(ids), *self._inner_edges()), kind="stable"))
            allowed = is_hidden[:, None] & (~is_hidden | (deep & (turn[:, None] < turn)))
        tails, heads = np.nonzero(allowed)
        sources, targets = np.r_[np.repeat(inputs, len(ids)), ids[tails]], np.r_[np.tile(ids, len(inputs)), ids[heads]]
        is_new = ~np.isin(pair_code(sources, targets), pair_code(self.genes["source"], self.genes["target"]))
        return sources[is_new], targets[is_new]

    def without(self, at: np.ndarray) -> Self:
        """Removes the genes in this mask. A node goes with its bias."""
        genes = self.genes.compress(~at)
        return replace(self, nodes=self.nodes.compress(np.isin(self.nodes["id"], genes["target"])), genes=genes)

    def idle_genes(self) -> np.ndarray:
        """Returns the mask of the genes of nodes on which no output depends."""
        sources, targets = self._inner_edges()
        is_live = reachable(self.nodes["id"] < self.space.outputs, targets, sources)
        return ~is_live[self._rows(self.genes["target"])]


def _least_linked(ids: np.ndarray, ends: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Picks a new node's inputs or outputs among `ids`, first those that are rarest among the links' `ends`."""
    ends = np.sort(ends)
    links = np.searchsorted(ends, ids, side="right") - np.searchsorted(ends, ids)
    return ids[np.lexsort((rng.random(len(ids)), links))[: max(_USUAL_LINKS, len(ids) // _NODES_TO_COVER)]]
