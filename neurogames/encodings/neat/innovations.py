"""Historical markings: the numbers by which genes of different genomes are lined up."""

import numpy as np

from neurogames.encodings.neat.genomes import GraphGenomes, find, pair_code


class Innovations:
    """Hands out node ids and innovation numbers.

    A link between the same two nodes has the same number for as long as any genome carries it, so within a
    population numbers and node pairs correspond one to one. Genomes that split the same link in one
    generation get the same new node.
    """

    def __init__(self, next_node: int, next_link: int = 1) -> None:
        self.next_node = next_node
        self.next_link = next_link
        self._links = _Ledger()
        self._splits = _Ledger()

    def start_generation(self, parents: GraphGenomes) -> None:
        """Forgets all but the parents' links, so that memory does not grow with the run."""
        links = parents.links
        self.next_node = max(self.next_node, int(parents.nodes["id"].max()) + 1)
        self.next_link = max(self.next_link, int(links["innovation"].max(initial=0)) + 1)
        row_of_number = np.full(self.next_link, -1, np.int32)
        row_of_number[links["innovation"]] = np.arange(len(links))
        alive = links.take(row_of_number[row_of_number >= 0])
        self._links = _Ledger()
        self._links.add(pair_code(alive["source"], alive["target"]), alive["innovation"])
        self._splits = _Ledger()

    def link_numbers(self, source: np.ndarray, target: np.ndarray) -> np.ndarray:
        numbers, self.next_link = self._links.look_up(pair_code(source, target), self.next_link)
        return numbers

    def node_ids(self, split_links: np.ndarray) -> np.ndarray:
        """Returns the node that takes the place of each link, given by its number."""
        ids, self.next_node = self._splits.look_up(split_links.astype(np.int64), self.next_node)
        return ids


class _Ledger:
    """A map from int64 codes to numbers, for many codes at a time."""

    def __init__(self) -> None:
        self._codes = np.zeros(0, np.int64)
        self._numbers = np.zeros(0, np.int64)

    def add(self, codes: np.ndarray, numbers: np.ndarray) -> None:
        codes = np.concatenate([self._codes, codes])
        order = np.argsort(codes)
        self._codes, self._numbers = codes[order], np.concatenate([self._numbers, numbers])[order]

    def look_up(self, codes: np.ndarray, next_number: int) -> tuple[np.ndarray, int]:
        """Returns each code's number, counting on from `next_number` for new ones; and the number after those."""
        new = np.unique(codes[~find(self._codes, codes)[1]])
        self.add(new, next_number + np.arange(len(new)))
        return self._numbers[find(self._codes, codes)[0]], next_number + len(new)
