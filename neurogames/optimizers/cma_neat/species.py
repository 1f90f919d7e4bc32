"""One topology with a Gaussian over its weights, and how the two grow and are pruned together."""

import math
from dataclasses import asdict, dataclass, replace
from typing import Self

import numpy as np

from neurogames.encodings.neat import GraphGenomes, GraphSpace
from neurogames.optimizers.cma_neat.gaussian import Gaussian
from neurogames.optimizers.cma_neat.settings import GrowthSettings
from neurogames.optimizers.cma_neat.topology import Topology
from neurogames.types import Packed


@dataclass(frozen=True)
class Species:
    number: int
    born: int  # a generation
    standing: float  # the running mean of its members' places in the population, from 0 for the last to 1
    topology: Topology
    weights: Gaussian

    @classmethod
    def founded(
        cls,
        number: int,
        space: GraphSpace,
        start: GraphGenomes | None,
        settings: GrowthSettings,
        rng: np.random.Generator,
    ) -> Self:
        """Returns a species around `start`, or else around weights of zero."""
        topology, point = Topology.of(space, start) if start else Topology.bare(space, rng)
        species = cls(number, 0, 0.5, topology, Gaussian.around(point, settings.sigma))
        while len(species.topology.hidden) < min(settings.first_hidden, settings.max_hidden):
            species = species._extended_to(species.topology.with_node(0, rng))
        return species

    @property
    def centre(self) -> GraphGenomes:
        """The genome with the mean weights."""
        return self.topology.genomes(self.weights.mean[None])

    def pruned(self, settings: GrowthSettings, generation: int) -> Self:
        """Removes the weakest links, and the nodes that then lead nowhere.

        A link is weak if the search has had time to move its weight, and has left zero well within its spread.
        """
        topology, strength = self.topology, abs(self.weights.mean) / self.weights.spreads
        is_due = topology.is_link & (generation - topology.genes["born"] >= settings.protection)
        weak = is_due & (strength < settings.prune_below)
        weak[np.argsort(np.where(weak, strength, np.inf))[math.ceil(settings.pruning * len(weak)) :]] = False
        topology, weights = topology.without(weak), self.weights.given_zeros(weak)
        idle = topology.idle_genes()
        return replace(self, topology=topology.without(idle), weights=weights.without(idle))

    def grown(self, settings: GrowthSettings, generation: int, rng: np.random.Generator) -> Self:
        """Adds a few random links, and a node if there is room."""
        sources, targets = self.topology.missing_links(settings.deep)
        count = int(settings.growth * len(self.topology.genes) + rng.random())
        new = rng.permutation(len(sources))[:count]
        topology = self.topology.with_genes(sources[new], targets[new], generation)
        has_room = len(topology.hidden) < settings.max_hidden
        return self._extended_to(topology.with_node(generation, rng) if has_room else topology)

    def _extended_to(self, topology: Topology) -> Self:
        """The new genes have a mean of zero, so the centre plays as it did."""
        added = len(topology.genes) - len(self.topology.genes)
        return replace(self, topology=topology, weights=self.weights.extended(added))

    def pack(self) -> Packed:
        topology = {"nodes": self.topology.nodes, "genes": self.topology.genes}
        return vars(self) | {"topology": topology, "weights": asdict(self.weights)}

    @classmethod
    def unpack(cls, packed: Packed, space: GraphSpace) -> Self:
        topology, weights = Topology(space, **packed["topology"]), Gaussian(**packed["weights"])
        return cls(packed["number"], packed["born"], packed["standing"], topology, weights)
