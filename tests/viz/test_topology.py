import itertools
from xml.etree import ElementTree

import numpy as np
import pytest

from neurogames.encodings import Diagram, Node, SeatIO
from neurogames.encodings.dense import Mlp, Rnn
from neurogames.encodings.neat import Neat
from neurogames.encodings.neat.creation import create
from neurogames.encodings.neat.mutation import mutate
from neurogames.optimizers.neat.specs import FastNeat
from neurogames.shapes import Polygon, Rect, Text
from neurogames.viz.drawn import Names
from neurogames.viz.fonts import text_box
from neurogames.viz.layering import crossings, lay_out
from neurogames.viz.render import to_svg
from neurogames.viz.topology import draw_network


def grown(inputs, outputs, hidden, **settings):
    encoding, rng = Neat(**settings).build(SeatIO.of_size(inputs, outputs)), np.random.default_rng(1)
    growth = FastNeat(
        node_add_prob=0.9,
        conn_add_prob=0.6,
        node_delete_prob=0,
        conn_delete_prob=0,
        enabled_mutate_rate=0,
        activation_mutate_rate=0.2,
        weight_mutate_power=0.1,
    )
    config = growth.build(encoding.space, 10).config().genome_config
    genome = create(1, config, config.innovations, rng)
    while encoding.graph(genome).hidden < hidden:
        genome = mutate(genome, config, config.innovations, rng)
    return encoding.graph(genome)


def dense(settings, inputs, outputs):
    encoding = settings.build(SeatIO.of_size(inputs, outputs))
    return encoding.graph(encoding.space.genomes(np.random.default_rng(0).normal(size=(1, encoding.space.size))))


NETWORKS = {
    "minimal": lambda: grown(2, 1, 0),
    "recurrent": lambda: grown(3, 2, 7, recurrent=True, activations=["tanh", "relu", "gauss"]),
    "200 nodes": lambda: grown(10, 4, 186),
    "mlp": lambda: dense(Mlp(), 10, 4),
    "rnn": lambda: dense(Rnn([4]), 4, 2),
    "wide mlp": lambda: dense(Mlp([64, 200]), 21, 5),
    "wide rnn": lambda: dense(Rnn([24]), 10, 4),
}


def draw(diagram, first_name="input 0"):
    roles = [node.role for node in diagram.nodes]
    inputs = [first_name, *(f"input {n}" for n in range(1, roles.count("input")))]
    names = Names(inputs, [f"output {n}" for n in range(roles.count("output"))])
    return draw_network(diagram, names, "Champion"), names


@pytest.mark.parametrize("name", NETWORKS)
def test_every_name_is_shown_and_no_label_overlaps_another_or_a_node(name):
    network, names = draw(NETWORKS[name]())
    labels = [shape for shape in network.scene.shapes if isinstance(shape, Text)]
    assert set(names.labels()) <= {label.text for label in labels}
    boxes = [text_box(label) for label in labels]
    boxes += [(x - radius, y - radius, x + radius, y + radius) for x, y, radius, _ in network.lamps.values()]
    for a, b in itertools.combinations(boxes, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]
    assert all(
        left >= 0 and top >= 0 and right <= network.scene.width and bottom <= network.scene.height
        for left, top, right, bottom in boxes
    )


def test_large_dense_layers_become_weight_maps_and_recurrent_links_get_arrows():
    assert (
        sum(isinstance(shape, Rect) for shape in draw(NETWORKS["wide rnn"]())[0].scene.shapes)
        >= 10 * 24 + 24 * 24 + 24 * 4
    )
    diagram = NETWORKS["rnn"]()
    assert sum(isinstance(shape, Polygon) for shape in draw(diagram)[0].scene.shapes) == diagram.delayed.sum() == 16


def test_a_network_that_can_be_drawn_without_crossings_is():
    hidden = [8, 6, 9, 7]
    nodes = (*[Node("input")] * 4, *[Node("output", "tanh")] * 2, *[Node("hidden", "tanh")] * 4)
    source, target = [0, 1, 2, 3, *hidden], [*hidden, 4, 4, 5, 5]
    layering = lay_out(Diagram(nodes, np.array(source), np.array(target), np.ones(8), np.zeros(8, bool)))
    assert layering.columns[1] == hidden
    assert crossings(layering.columns, list(zip(source, target, strict=True))) == 0
    assert crossings([[0, 1], [2, 3]], [(0, 3), (1, 2)]) == 1


def test_names_stay_text_in_svg():
    svg = ElementTree.fromstring(to_svg(draw(NETWORKS["minimal"](), "<script>x</script>\x01&")[0].scene))
    assert "<script>x</script> &" in [element.text for element in svg]
