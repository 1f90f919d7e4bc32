"""Crossover and compatibility distance, which both line up genes by their historical markings.

After Stanley and Miikkulainen, "Evolving neural networks through augmenting topologies" (2002). All genomes
here are aligned, and `config` has neat-python's attribute names.
"""

import numpy as np

from neurogames.encodings.neat.genome_config import GenomeConfig
from neurogames.encodings.neat.genomes import GraphGenomes, depths, find, pair_code, stack
from neurogames.types import NeatConfig

STAYS_DISABLED = 0.75
SMALL_GENOME_LINKS = 20


def crossover(
    fitter: GraphGenomes, other: GraphGenomes, tied: np.ndarray, config: GenomeConfig, rng: np.random.Generator
) -> GraphGenomes:
    """Returns a child for each pair of parents.

    Matching genes come from either parent. The rest come from the fitter one or, where the pair is `tied`, each with
    even odds from both, unless the second parent's would close a cycle in a feed-forward genome.
    """
    nodes, links = stack(fitter.nodes), stack(fitter.links)
    mine, theirs, extra_nodes = _line_up(nodes, other.nodes, "id", tied)
    swapped = rng.random(len(mine)) < 0.5
    nodes[mine[swapped]] = other.nodes.take(theirs[swapped])

    mine, theirs, extra_links = _line_up(links, other.links, "innovation", tied)
    swapped = rng.random(len(mine)) < 0.5
    links["weight"][mine[swapped]] = other.links["weight"][theirs[swapped]]
    once_disabled = mine[~(links["enabled"][mine] & other.links["enabled"][theirs])]
    links["enabled"][once_disabled] = rng.random(len(once_disabled)) >= STAYS_DISABLED
    if not tied.any():
        return GraphGenomes(nodes, links)

    kept = ~tied[links["genome"]] | (rng.random(len(links)) < 0.5)
    kept[mine] = True
    nodes, links = stack(nodes, extra_nodes), links.compress(kept)
    extra_links = extra_links.compress(rng.random(len(extra_links)) < 0.5)
    children = GraphGenomes(nodes, stack(links, extra_links)).aligned()
    if config.feed_forward:
        cyclic = children.nodes["genome"][depths(len(nodes), *children.inner_edges()) < 0]
        if len(cyclic):
            harmless = extra_links.compress(~np.isin(extra_links["genome"], cyclic))
            children = GraphGenomes(nodes, stack(links, harmless)).aligned()
    return _without_loose_nodes(children, tied, config.num_outputs)


def _line_up(
    first: np.ndarray, second: np.ndarray, marking: str, tied: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Returns the matching rows of each table, and the genes of tied pairs that only the second has."""
    rows, found = find(pair_code(first["genome"], first[marking]), pair_code(second["genome"], second[marking]))
    return rows[found], np.flatnonzero(found), second.compress(~found & tied[second["genome"]])


def _without_loose_nodes(genomes: GraphGenomes, chosen: np.ndarray, outputs: int) -> GraphGenomes:
    """Drops the chosen genomes' hidden nodes that no link touches."""
    nodes, links = genomes.nodes, genomes.links
    kept = ~chosen[nodes["genome"]] | (nodes["id"] < outputs)
    for end in ("source", "target"):
        touching = links.compress(links[end] >= outputs)
        kept[genomes.node_rows(touching["genome"], touching[end])] = True
    return GraphGenomes(nodes.compress(kept), links)


class Compatibility:
    """Distances from any one genome to every member of a population.

    The distance is (c1 * excess + c2 * disjoint) / N + c3 * mean difference of matching weights. N is the
    larger genome's link count, or 1 if both are small. Biases count as weights: they stand for the paper's
    links from a bias input.
    """

    def __init__(self, population: GraphGenomes, config: NeatConfig) -> None:
        self._config = config
        self._links = _Genes(population.links["innovation"], population.links["weight"], population.link_starts)
        self._nodes = _Genes(population.nodes["id"], population.nodes["bias"], population.node_starts)
        self._link_codes = pair_code(population.links["genome"], population.links["innovation"])
        self._starts, self._ends = population.link_starts[:-1], population.link_starts[1:]
        has_links = self._ends > self._starts
        self._newest = np.zeros(len(population), np.int32)
        self._newest[has_links] = population.links["innovation"][self._ends[has_links] - 1]

    def to(self, genome: GraphGenomes) -> np.ndarray:
        numbers = genome.links["innovation"]
        links_matched, weight_gap = self._links.compare(numbers, genome.links["weight"])
        nodes_matched, bias_gap = self._nodes.compare(genome.nodes["id"], genome.nodes["bias"])
        sizes = self._ends - self._starts
        beyond_genome = pair_code(np.arange(len(sizes)), numbers.max(initial=0))
        excess = self._ends - np.searchsorted(self._link_codes, beyond_genome, side="right")
        excess += len(numbers) - np.searchsorted(numbers, self._newest, side="right")
        disjoint = sizes + len(numbers) - 2 * links_matched - excess
        larger = np.maximum(sizes, len(numbers))
        config = self._config
        structure = (
            config.compatibility_excess_coefficient * excess + config.compatibility_disjoint_coefficient * disjoint
        )
        mean_gap = (weight_gap + bias_gap) / (links_matched + nodes_matched)
        return (
            structure / np.where(larger < SMALL_GENOME_LINKS, 1, larger)
            + config.compatibility_weight_coefficient * mean_gap
        )


class _Genes:
    """One kind of gene of a population, with markings renumbered densely for table look-ups."""

    def __init__(self, markings: np.ndarray, values: np.ndarray, starts: np.ndarray) -> None:
        present = np.zeros(int(markings.max(initial=0)) + 1, bool)
        present[markings] = True
        self._markings = np.flatnonzero(present)
        self._dense = (np.cumsum(present) - 1)[markings]
        self._values = values.astype(np.float32)
        self._has_genes = np.diff(starts) > 0
        self._starts = starts[:-1][self._has_genes]

    def compare(self, markings: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Returns, for each member, how many of these genes it shares, and the summed difference over them."""
        places, found = find(self._markings, markings)
        table = np.full(len(self._markings), np.nan, np.float32)
        table[places[found]] = values[found]
        gaps = np.abs(table.take(self._dense) - self._values)
        matched, total = np.zeros((2, len(self._has_genes)))
        if len(gaps):
            matched[self._has_genes] = np.add.reduceat((gaps == gaps).astype(np.float32), self._starts)
            total[self._has_genes] = np.add.reduceat(np.fmax(gaps, 0), self._starts)
        return matched, total
