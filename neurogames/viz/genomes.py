"""Which pictures suit which encoding."""

from typing import Any

from neurogames.encodings import Encoding
from neurogames.encodings.fuzzy import FuzzySystem
from neurogames.encodings.gp import Program
from neurogames.encodings.gp.trees import tree_of
from neurogames.encodings.marker import MarkerNetwork
from neurogames.encodings.marker.chromosome import read
from neurogames.encodings.matchboxes import BeadTable
from neurogames.encodings.substrate import SubstrateNetwork
from neurogames.encodings.utility import UtilityAi
from neurogames.shapes import Scene
from neurogames.viz.beads import draw_beads
from neurogames.viz.boards import draw_boards
from neurogames.viz.chromosome import draw_chromosome
from neurogames.viz.colours import PAPER
from neurogames.viz.drawn import DrawnNetwork, Names
from neurogames.viz.render import placed
from neurogames.viz.rulebooks import draw_fuzzy, draw_scorers
from neurogames.viz.substrate import draw_patterns, draw_substrate
from neurogames.viz.topology import draw_network
from neurogames.viz.trees import draw_trees
from neurogames.viz.weight_maps import draw_weight_maps


def draw_genome(encoding: Encoding, genome: Any, names: Names, title: str) -> DrawnNetwork:
    """The structure that evolves: a network, trees, a painter, beads or rules."""
    if isinstance(encoding, FuzzySystem):
        return draw_fuzzy(encoding, genome, title)
    if isinstance(encoding, UtilityAi):
        return draw_scorers(encoding, genome, title)
    if isinstance(encoding, BeadTable):
        return DrawnNetwork(draw_beads(encoding, genome, title), {})
    if isinstance(encoding, SubstrateNetwork):
        return DrawnNetwork(draw_genome(encoding.cppn, genome, Names(*encoding.cppn_names), title).scene, {})
    if isinstance(encoding, Program):
        trees = [tree_of(genome, 0, output) for output in range(encoding.outputs)]
        return DrawnNetwork(draw_trees(trees, names, title), {})
    if isinstance(encoding, MarkerNetwork):  # Its neurons are tangled, and have no layers.
        return draw_weight_maps(encoding.graph(genome), names, title, one_hidden_layer=True)
    return draw_network(encoding.graph(genome), names, title)


def further_pictures(encoding: Encoding, genome: Any, topology: Scene, title: str) -> dict[str, Scene]:
    """By the stem of each one's file."""
    if isinstance(encoding, SubstrateNetwork):
        weights = {name: leaf[0] for name, leaf in encoding.decode(genome).items()}
        return {"substrate": draw_substrate(encoding), "patterns": draw_patterns(encoding, weights)}
    if isinstance(encoding, MarkerNetwork):
        ring = draw_chromosome(read(genome, encoding.spacing).roles[0])
        scale = min(max(ring.height, 700) / topology.height, 1)
        shapes = *ring.shapes, *placed(topology, ring.width, 0, scale)
        size = ring.width + scale * topology.width, max(ring.height, scale * topology.height)
        return {"chromosome": Scene(*size, PAPER, shapes)}
    maps = encoding.boards(genome)
    return {"boards": draw_boards(maps, title)} if maps else {}
