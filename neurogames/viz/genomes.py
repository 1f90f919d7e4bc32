"""Draws the figures by which encodings describe their genomes."""

from functools import singledispatch

from neurogames.encodings.contract import BoardsFigure, NetworkFigure
from neurogames.encodings.fuzzy.encoding import FuzzyFigure
from neurogames.encodings.gp.program import TreesFigure
from neurogames.encodings.marker.network import ChromosomeFigure
from neurogames.encodings.matchboxes import BeadsFigure
from neurogames.encodings.substrate.network import PatternsFigure, SubstrateFigure
from neurogames.encodings.utility.encoding import ScorersFigure
from neurogames.errors import UserError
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


@singledispatch
def draw_figure(figure: object, title: str) -> DrawnNetwork:
    """Returns the picture of what `Encoding.figure` or `further_figures` gave, with the nodes that can be lit."""
    raise UserError(f"an encoding's figure must be a NetworkFigure or a Scene, not a {type(figure).__name__}.")


@draw_figure.register
def _scene(figure: Scene, title: str) -> DrawnNetwork:
    return DrawnNetwork(figure, {})


@draw_figure.register
def _network(figure: NetworkFigure, title: str) -> DrawnNetwork:
    names = Names(figure.features, figure.outputs)
    if figure.is_tangled:
        return draw_weight_maps(figure.diagram, names, title, one_hidden_layer=True)
    drawn = draw_network(figure.diagram, names, title)
    return drawn if figure.plays else drawn._replace(lamps={})


@draw_figure.register
def _trees(figure: TreesFigure, title: str) -> DrawnNetwork:
    return DrawnNetwork(draw_trees(figure.trees, Names(figure.features, figure.outputs), title), {})


@draw_figure.register
def _fuzzy(figure: FuzzyFigure, title: str) -> DrawnNetwork:
    return draw_fuzzy(figure.system, figure.genome, title)


@draw_figure.register
def _scorers(figure: ScorersFigure, title: str) -> DrawnNetwork:
    return draw_scorers(figure.ai, figure.genome, title)


@draw_figure.register
def _beads(figure: BeadsFigure, title: str) -> DrawnNetwork:
    return DrawnNetwork(draw_beads(figure.table, figure.genome, title), {})


@draw_figure.register
def _boards(figure: BoardsFigure, title: str) -> DrawnNetwork:
    return DrawnNetwork(draw_boards(figure, title), {})


@draw_figure.register
def _substrate(figure: SubstrateFigure, title: str) -> DrawnNetwork:
    return DrawnNetwork(draw_substrate(figure.network), {})


@draw_figure.register
def _patterns(figure: PatternsFigure, title: str) -> DrawnNetwork:
    return DrawnNetwork(draw_patterns(figure.network, figure.weights), {})


@draw_figure.register
def _chromosome(figure: ChromosomeFigure, title: str) -> DrawnNetwork:
    ring, network = draw_chromosome(figure.roles), draw_figure(figure.network, title).scene
    scale = min(max(ring.height, 700) / network.height, 1)
    shapes = *ring.shapes, *placed(network, ring.width, 0, scale)
    width, height = ring.width + scale * network.width, max(ring.height, scale * network.height)
    return DrawnNetwork(Scene(width, height, PAPER, shapes), {})
