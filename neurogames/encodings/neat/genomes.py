"""A NEAT population as two tables: every genome's nodes, and every genome's links.

Ids follow neat-python: inputs are -1, -2, ..., outputs 0, 1, ..., and hidden nodes come after. Inputs have no
row. Both tables are ordered by genome.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from neurogames.encodings.contract import Indices

NODE = np.dtype(
    [
        ("genome", "<i4"),
        ("id", "<i4"),
        ("bias", "<f8"),
        ("response", "<f8"),
        ("activation", "<i4"),
        ("aggregation", "<i4"),
    ]
)
LINK = np.dtype(
    [
        ("weight", "<f8"),
        ("genome", "<i4"),
        ("innovation", "<i4"),
        ("source", "<i4"),
        ("target", "<i4"),
        ("enabled", "?"),
    ],
    align=True,
)
_STORED_LINK = np.dtype([(name, LINK[name]) for name in LINK.names or ()])
"""A link without its padding bytes, which hold whatever was in memory before."""
INPUT_ROW = -1


def pair_code(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Returns one int64 for two int32, ordered by the first and then by the second, which is not negative."""
    return (first.astype(np.int64) << 32) + second


def find(sorted_codes: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Returns where each code stands in `sorted_codes`, and whether it is there at all."""
    if not len(sorted_codes):
        return np.zeros(len(codes), int), np.zeros(len(codes), bool)
    rows = np.minimum(np.searchsorted(sorted_codes, codes), len(sorted_codes) - 1)
    return rows, sorted_codes[rows] == codes


def stack(*tables: np.ndarray) -> np.ndarray:
    """Concatenates tables, which `np.concatenate` would copy field by field."""
    return np.concatenate([np.ascontiguousarray(table).view(np.uint8) for table in tables]).view(tables[0].dtype)


@dataclass(frozen=True)
class GraphGenomes:
    nodes: np.ndarray  # NODE
    links: np.ndarray  # LINK

    def __len__(self) -> int:
        return int(self.nodes["genome"][-1]) + 1 if len(self.nodes) else 0

    @cached_property
    def node_starts(self) -> np.ndarray:
        """The first row of each genome, and the end of the table, [population + 1]."""
        return np.searchsorted(self.nodes["genome"], np.arange(len(self) + 1, dtype=np.int32))

    @cached_property
    def link_starts(self) -> np.ndarray:
        return np.searchsorted(self.links["genome"], np.arange(len(self) + 1, dtype=np.int32))

    def take(self, indices: Indices) -> Self:
        chosen = np.asarray(indices, int)
        return type(self)(_take(self.nodes, self.node_starts, chosen), _take(self.links, self.link_starts, chosen))

    def join(self, other: Self) -> Self:
        nodes, links = stack(self.nodes, other.nodes), stack(self.links, other.links)
        nodes["genome"][len(self.nodes) :] += len(self)
        links["genome"][len(self.links) :] += len(self)
        return type(self)(nodes, links)

    def arrays(self) -> dict[str, np.ndarray]:
        return {"nodes": self.nodes, "links": self.links.astype(_STORED_LINK)}

    def aligned(self) -> Self:
        """Sorts each genome's nodes by id and its links by innovation number, as mutation and crossover need."""
        node_order = np.argsort(pair_code(self.nodes["genome"], self.nodes["id"]), kind="stable")
        link_order = np.argsort(pair_code(self.links["genome"], self.links["innovation"]), kind="stable")
        return type(self)(self.nodes.take(node_order), self.links.take(link_order))

    def node_rows(self, genome: np.ndarray, node_id: np.ndarray) -> np.ndarray:
        """Returns the row of each node, or INPUT_ROW for an input."""
        codes = pair_code(self.nodes["genome"], self.nodes["id"])
        order = np.argsort(codes, kind="stable")
        rows = np.full(len(genome), INPUT_ROW)
        inner = np.flatnonzero(node_id >= 0)
        places, found = find(codes[order], pair_code(genome[inner], node_id[inner]))
        if not found.all():
            raise ValueError("a link names a node that its genome does not have")
        rows[inner] = order[places]
        return rows

    def inner_edges(self, enabled_only: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """Returns the source and target rows of the links that do not start at an input."""
        inner = self.links["source"] >= 0
        links = self.links.compress(inner & self.links["enabled"] if enabled_only else inner)
        return self.node_rows(links["genome"], links["source"]), self.node_rows(links["genome"], links["target"])


def _take(table: np.ndarray, starts: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    sizes = np.diff(starts)[chosen]
    shift = np.repeat(starts[chosen] - (np.cumsum(sizes) - sizes), sizes)
    taken = table.take(shift + np.arange(len(shift)))
    taken["genome"] = np.repeat(np.arange(len(chosen), dtype=np.int32), sizes)
    return taken


def reachable(marked: np.ndarray, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Returns the marked rows, and all that edges lead to from them."""
    marked = marked.copy()
    while (crossing := marked[sources] & ~marked[targets]).any():
        marked[targets[crossing]] = True
    return marked


def depths(rows: int, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Returns the longest path to each row, or -1 for a row on or behind a cycle."""
    depth = np.zeros(rows, int)
    while len(targets):
        waiting = np.zeros(rows, bool)
        waiting[targets] = True
        depth += waiting
        unresolved = waiting[sources]
        if unresolved.all():
            return np.where(waiting, -1, depth)
        sources, targets = sources[unresolved], targets[unresolved]
    return depth
