"""neat-python's compatibility distance on tables, so that a threshold from one of its files keeps its meaning."""

import numpy as np

from neurogames.encodings.neat.genomes import GraphGenomes, find
from neurogames.types import NeatConfig


class StockCompatibility:
    """Distances from any one aligned genome to every member of a population.

    The distance is a term for the links plus one for the nodes. Each is the coefficients times the unmatched genes
    and the summed differences of the matching ones, over the larger genome's number of such genes.
    """

    def __init__(self, population: GraphGenomes, config: NeatConfig) -> None:
        self._population, self._config = population, config

    def to(self, genome: GraphGenomes) -> np.ndarray:
        distance = self._link_term(genome.links)
        if self._config.compatibility_include_node_genes:
            distance += self._node_term(genome.nodes)
        return distance

    def _link_term(self, links: np.ndarray) -> np.ndarray:
        table, config = self._population.links, self._config
        ours, theirs = _matching(table, links, "innovation")
        gaps = abs(ours["weight"] - theirs["weight"])
        gaps += config.compatibility_enable_penalty * (ours["enabled"] != theirs["enabled"])

        newest = np.zeros(len(self._population), np.int32)
        np.maximum.at(newest, table["genome"], table["innovation"])
        excess = self._total(table, table["innovation"] > links["innovation"].max(initial=0))
        excess += len(links) - np.searchsorted(links["innovation"], newest, side="right")
        surcharge = config.compatibility_excess_coefficient - config.compatibility_disjoint_coefficient
        return self._term(table, len(links), ours, gaps, surcharge * excess)

    def _node_term(self, nodes: np.ndarray) -> np.ndarray:
        table = self._population.nodes
        ours, theirs = _matching(table, nodes, "id")
        gaps = abs(ours["bias"] - theirs["bias"]) + abs(ours["response"] - theirs["response"])
        for function in ("activation", "aggregation"):
            gaps += ours[function] != theirs[function]
        return self._term(table, len(nodes), ours, gaps)

    def _term(
        self, table: np.ndarray, size: int, matched: np.ndarray, gaps: np.ndarray, extra: np.ndarray | float = 0.0
    ) -> np.ndarray:
        sizes = self._total(table)
        unmatched = sizes + size - 2 * self._total(matched)
        structure = self._config.compatibility_disjoint_coefficient * unmatched + extra
        differences = self._config.compatibility_weight_coefficient * self._total(matched, gaps)
        return (structure + differences) / np.maximum(sizes, max(size, 1))

    def _total(self, genes: np.ndarray, values: np.ndarray | None = None) -> np.ndarray:
        """Returns each member's sum of the values of these genes, or else its number of them."""
        return np.bincount(genes["genome"], values, len(self._population)).astype(float)


def _matching(table: np.ndarray, genes: np.ndarray, marking: str) -> tuple[np.ndarray, np.ndarray]:
    """Returns the rows of a population's table whose marking is among one genome's genes, and those genes."""
    rows, found = find(genes[marking], table[marking])
    return table.compress(found), genes.take(rows[found])
