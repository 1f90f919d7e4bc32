import chess
import numpy as np
import pytest

from neurogames.encodings import SeatIO
from neurogames.encodings.pvt import KING_INPUT, Pvt
from neurogames.encodings.spatial import WINDOWS, Spatial
from neurogames.sims.boards.checkers import SQUARE_CELLS, Checkers
from neurogames.sims.boards.chess import Chess

ACTIVATIONS = {"identity": lambda z: z, "tanh": np.tanh, "sigmoid": lambda z: 1 / (1 + np.exp(-z))}


def random_network(encoding):
    genome = encoding.space.genomes(np.random.default_rng(0).normal(size=(1, encoding.space.size)))
    params = {name: leaf[0] for name, leaf in encoding.decode(genome).items()}
    return genome, {name: leaf[0].astype(float) for name, leaf in genome.leaves.items()}, params


def by_diagram(diagram, features):
    values = np.append(features, np.zeros(len(diagram.nodes) - len(features)))
    for index in [*range(len(features) + 1, len(values)), len(features)]:
        node, links = diagram.nodes[index], diagram.target == index
        values[index] = ACTIVATIONS[node.activation](node.bias + diagram.weight[links] @ values[diagram.source[links]])
    return values


def test_spatial_has_the_papers_counts():
    shapes = {leaf.name: leaf.shape for leaf in Spatial().build(SeatIO.of_size(66, 1)).space.leaves}
    assert (len(WINDOWS), shapes["weights_0"], shapes["king"]) == (91, (854,), ())
    assert Spatial().build(SeatIO.of_size(66, 1)).space.size == 5046 + 1


def test_spatial_computes_the_papers_network():
    encoding, sim = Spatial().build(SeatIO.of_size(66, 1)), Checkers()
    genome, leaves, params = random_network(encoding)
    king = leaves["king"]
    squares = np.zeros(32)
    squares[[0, 1, 13, 20, 21, 29, 4]] = 1, 1, king, -1, -1, -king, -king
    totals, weights = leaves["biases_0"].copy(), iter(leaves["weights_0"])
    for square, (row, column) in enumerate(SQUARE_CELLS):
        for window, (side, top, left) in enumerate(WINDOWS):
            if row in range(top, top + side) and column in range(left, left + side):
                totals[window] += next(weights) * squares[square]
    for layer in (1, 2, 3):
        totals = np.tanh(totals) @ leaves[f"weights_{layer}"] + leaves[f"biases_{layer}"]
    features = sim.features(sim.parse("B:W21,22,K30,K5:B1,2,K14"), 0)
    activity, _ = encoding.activity(params, (), features)
    assert activity[66] == pytest.approx(totals[0] + squares.sum(), abs=1e-4)
    assert np.allclose(activity, by_diagram(encoding.graph(genome), features), atol=1e-4)


@pytest.mark.parametrize("colour", [chess.WHITE, chess.BLACK])
def test_pvt_adds_material_tables_and_three_networks(colour):
    fen = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q2/PPPB1PPP/R3K2R w KQkq - 0 1"
    encoding, sim = Pvt().build(SeatIO.of_size(773, 1)), Chess()
    genome, leaves, params = random_network(encoding)
    board = chess.Board(fen) if colour == chess.WHITE else chess.Board(fen).mirror()
    expected, inputs = 0.0, np.zeros((8, 8))
    for square, piece in board.piece_map().items():
        sign, kind, (rank, file) = 1 if piece.color else -1, piece.piece_type - 1, divmod(square, 8)
        inputs[rank, file] = worth = sign * leaves.get(chess.piece_name(piece.piece_type), KING_INPUT)
        own_rank = rank if piece.color else 7 - rank
        place = leaves["ranks"][kind, own_rank] + leaves["files"][kind, min(file, 7 - file)]
        expected += worth + sign * (place + leaves["tables"][kind, own_rank, file])
    for region, seen in enumerate((inputs[:2], inputs[6:], inputs[2:6, 2:6])):
        hidden = ACTIVATIONS["sigmoid"](seen.ravel() @ leaves["weights_0"][:, region] + leaves["biases_0"][region])
        expected += np.tanh(hidden @ leaves["weights_1"][:, region] + leaves["biases_1"][region]) / 2
    features = sim.features(sim.parse(fen), int(colour == chess.BLACK))
    activity, _ = encoding.activity(params, (), features)
    assert activity[773] == pytest.approx(expected, abs=1e-4)
    assert np.allclose(activity, by_diagram(encoding.graph(genome), features), atol=1e-4)


def test_tables_are_drawn_with_the_own_side_at_the_bottom():
    encoding = Pvt().build(SeatIO.of_size(773, 1))
    genome = encoding.space.genomes(np.zeros((1, encoding.space.size)))
    genome.leaves["tables"][0, 1, 0, 6] = 1
    maps = encoding.boards(genome)
    assert np.unravel_index(maps[1].values.argmax(), (8, 8)) == (7, 6)
    assert [np.flatnonzero(np.isfinite(one.values).any(axis=1)).tolist() for one in maps[6:]] == [
        [6, 7],
        [0, 1],
        [2, 3, 4, 5],
    ]
