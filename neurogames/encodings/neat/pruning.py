"""Smaller versions of one genome, among which validation can look for one that plays as well."""

import functools

import numpy as np

from neurogames.encodings.neat.genomes import GraphGenomes, reachable

_SHARES = (0.8, 0.6, 0.45, 0.3, 0.2, 0.12, 0.06, 0.02)


def without_weakest_links(genome: GraphGenomes, outputs: int) -> GraphGenomes | None:
    """Returns the genome without ever fewer of its weakest links, the smallest first; or None if it has no link.

    A link's strength is its weight, times the weights that lead on from its target.
    """
    genome = _in_use(genome, genome.links["enabled"], outputs)
    nodes, links = genome.nodes, genome.links
    if not len(links):
        return None
    weights, is_inner = abs(links["weight"]), links["source"] >= 0
    onward = np.bincount(genome.inner_edges()[0], weights[is_inner], minlength=len(nodes))
    onward = np.where(nodes["id"] < outputs, 1, onward) * abs(nodes["response"])
    places = np.argsort(np.argsort(weights * onward[genome.node_rows(links["genome"], links["target"])]))
    counts = np.unique(np.ceil(len(links) * np.array(_SHARES)))[::-1]
    return functools.reduce(GraphGenomes.join, (_in_use(genome, places >= count, outputs) for count in counts))


def _in_use(genome: GraphGenomes, kept: np.ndarray, outputs: int) -> GraphGenomes:
    """Returns the genome with the `kept` links alone, less all on which no output then depends."""
    genome = GraphGenomes(genome.nodes, genome.links.compress(kept))
    sources, targets = genome.inner_edges()
    nodes = genome.nodes.compress(reachable(genome.nodes["id"] < outputs, targets, sources))
    return GraphGenomes(nodes, genome.links.compress(np.isin(genome.links["target"], nodes["id"])))
