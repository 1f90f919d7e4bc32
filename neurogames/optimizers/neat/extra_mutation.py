"""The setting `optimizer.extra_mutation`: a user's own mutation, which follows NEAT's."""

import numpy as np

from neurogames.encodings.neat import GraphGenomes, GraphSpace, Structure
from neurogames.encodings.neat.creation import limits
from neurogames.encodings.neat.genome_config import GenomeConfig
from neurogames.encodings.neat.genomes import LINK, NODE, stack
from neurogames.encodings.neat.innovations import Innovations
from neurogames.encodings.neat.mutation import mutate
from neurogames.errors import UserError, quote
from neurogames.user_code import names as code_names
from neurogames.user_code.errors import wrap_errors

KEY = "optimizer.extra_mutation"


class ExtraMutation:
    """Is called as `encodings.neat.mutation.mutate` is, and gives that function's mutants to the user's."""

    def __init__(self, name: str, space: GraphSpace) -> None:
        if not code_names.is_code(name):
            raise UserError(f"{KEY} takes FILE.py:function, not {quote(name)}.")
        with wrap_errors(KEY):
            self._function = code_names.load(name, KEY)
        if not callable(self._function):
            raise UserError(f"{KEY} needs a function, and {code_names.short(name)} is none.")
        self._space = space

    def __call__(
        self, genomes: GraphGenomes, config: GenomeConfig, innovations: Innovations, rng: np.random.Generator
    ) -> GraphGenomes:
        children = mutate(genomes, config, innovations, rng)
        if not len(children):
            return children
        with wrap_errors(KEY):
            returned = self._function(children, rng, Structure(config, innovations, rng))
        try:
            mutants = self._checked(returned, len(genomes), innovations)
        except ValueError as error:
            raise UserError(f"{KEY} returned a population that NEAT cannot use: {error}.") from error
        nodes, links = mutants.nodes, mutants.links
        # The function may have moved a link's ends, which decide its number.
        links["innovation"] = innovations.link_numbers(links["source"], links["target"])
        for table, attribute in ((links, "weight"), (nodes, "bias"), (nodes, "response")):
            table[attribute] = np.clip(table[attribute], *limits(config, attribute))
        return GraphGenomes(nodes, links).aligned()

    def _checked(self, returned: object, count: int, innovations: Innovations) -> GraphGenomes:
        """Returns a copy of the genomes. Raises ValueError with their first fault."""
        if not isinstance(returned, GraphGenomes):
            raise UserError(f"{KEY} must return the genomes, as a GraphGenomes, not {type(returned).__name__}.")
        for table, dtype in ((returned.nodes, NODE), (returned.links, LINK)):
            if not isinstance(table, np.ndarray) or table.dtype.names != dtype.names or table.ndim != 1:
                raise ValueError("its tables have the wrong columns")
        genomes = GraphGenomes(stack(returned.nodes.astype(NODE)), stack(returned.links.astype(LINK))).aligned()
        nodes, links = genomes.nodes, genomes.links
        if not np.array_equal(np.unique(nodes["genome"]), np.arange(count)):
            raise ValueError(f"it does not have the {count} genomes that the function was given")
        if ((nodes["id"] < 0) | (nodes["id"] >= innovations.next_node)).any():
            raise ValueError("it has a node that `structure.split_links` did not make")
        if _has_repeats(nodes["genome"], nodes["id"]):
            raise ValueError("a genome has the same node twice")
        if _has_repeats(links["genome"], links["source"], links["target"]):
            raise ValueError("a genome has the same link twice")
        return self._space.load(genomes.arrays())


def _has_repeats(*columns: np.ndarray) -> bool:
    rows = np.stack(columns)[:, np.lexsort(columns)]
    return bool((np.diff(rows) == 0).all(axis=0).any())
