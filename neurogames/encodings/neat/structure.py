"""Structural changes for a user's own mutation, with the run's historical markings."""

import numpy as np
from numpy.typing import ArrayLike

from neurogames.encodings.neat.creation import new_links
from neurogames.encodings.neat.genome_config import GenomeConfig
from neurogames.encodings.neat.genomes import INPUT_ROW, GraphGenomes, pair_code, reachable, stack
from neurogames.encodings.neat.innovations import Innovations
from neurogames.encodings.neat.mutation import split_links


class Structure:
    """Adds links and nodes, so that the same change in two genomes gets the same numbers.

    Both methods return new genomes, whose rows may be in another order. `inputs` and `outputs` count the network's.
    """

    def __init__(self, config: GenomeConfig, innovations: Innovations, rng: np.random.Generator) -> None:
        self._config, self._innovations, self._rng = config, innovations, rng
        self.inputs, self.outputs = config.num_inputs, config.num_outputs

    def split_links(self, genomes: GraphGenomes, rows: ArrayLike) -> GraphGenomes:
        """Disables the links in these rows of `genomes.links`, given as indices or a mask, and puts a node in each."""
        chosen = np.asarray(rows)
        distinct = np.unique(np.arange(len(genomes.links))[chosen if chosen.size else []])
        return split_links(genomes, distinct, self._config, self._innovations, self._rng)

    def add_links(
        self, genomes: GraphGenomes, genome: ArrayLike, source: ArrayLike, target: ArrayLike, weight: ArrayLike
    ) -> GraphGenomes:
        """Adds links, given by arrays that broadcast together: each one's genome, its two node ids and its weight.

        A link that its genome already has is left out. So is one that a feed-forward genome cannot have, because it
        starts at an output or would close a cycle.
        """
        columns = np.broadcast_arrays(*(np.asarray(ids, np.int32) for ids in (genome, source, target)), weight)
        owners, sources, targets, weights = (column.ravel() for column in columns)
        if (sources < -self.inputs).any() or (targets < 0).any() or ((owners < 0) | (owners >= len(genomes))).any():
            raise ValueError(
                f"a link needs a genome from 0 to {len(genomes) - 1}, a source from {-self.inputs} up, "
                "and a target that is no input"
            )
        waiting = np.arange(len(owners))
        while len(waiting):
            # Each genome gains one link at a time, since two that are harmless apart may close a cycle together.
            firsts = np.unique(owners[waiting], return_index=True)[1]
            now, waiting = waiting[firsts], np.delete(waiting, firsts)
            now = now[self._may_add(genomes.take(owners[now]), sources[now], targets[now])]
            added = new_links(owners[now], sources[now], targets[now], weights[now], self._innovations)
            genomes = GraphGenomes(genomes.nodes, stack(genomes.links, added)).aligned()
        return genomes

    def _may_add(self, genomes: GraphGenomes, source: np.ndarray, target: np.ndarray) -> np.ndarray:
        """Tells for each genome whether it can gain the link at its index, bool [population]."""
        links, each = genomes.links, np.arange(len(genomes))
        source_row, target_row = genomes.node_rows(each, source), genomes.node_rows(each, target)
        is_alike = pair_code(source, target)[links["genome"]] == pair_code(links["source"], links["target"])
        is_new = ~np.isin(each, links["genome"][is_alike])
        if not self._config.feed_forward:
            return is_new
        downstream = reachable(np.isin(np.arange(len(genomes.nodes)), target_row), *genomes.inner_edges())
        return is_new & ((source_row == INPUT_ROW) | ((source >= self.outputs) & ~downstream[source_row]))
