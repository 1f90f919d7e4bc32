import collections

import numpy as np
import pytest

import neurogames
from neurogames.encodings import SeatIO
from neurogames.encodings.matchboxes import Table, code, matchboxes
from neurogames.errors import UserError

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def winning_squares(position, mark):
    return {square for line in LINES for square in line if not position[square] and sum(position[[*line]]) == 2 * mark}


def test_the_first_player_has_304_boxes_of_which_287_are_not_hopeless():
    first = [position for position in matchboxes().positions if position.sum() == 0]
    assert collections.Counter(map(np.count_nonzero, first)) == {0: 1, 2: 12, 4: 108, 6: 183}
    assert sum(len(winning_squares(one, -1)) < 2 or bool(winning_squares(one, 1)) for one in first) == 287
    assert len(matchboxes().positions) - len(first) == 289


def test_equal_positions_share_their_beads_and_equal_moves_a_colour():
    positions, colours = matchboxes()
    assert colours[code(positions[0])].tolist() == [0, 1, 0, 1, 2, 1, 0, 1, 0]
    for position in positions:
        board, by_square = position.reshape(3, 3), colours[code(position)].reshape(3, 3)
        assert ((by_square >= 0) == (board == 0)).all()
        for move in (np.rot90, np.fliplr):
            assert (colours[code(move(board).ravel())] == move(by_square).ravel()).all()


def test_each_colour_starts_with_4_3_2_or_1_beads_and_is_drawn_alike():
    table = Table().build(SeatIO.of_size(9, 9))
    genome = table.space.genomes(np.zeros((1, table.space.size)))
    assert [np.unique(genome.leaves[f"move_{move}"]).item() for move in (1, 3, 5, 7)] == [4, 3, 2, 1]
    assert np.allclose(table.apply(table.decode(genome)[0], (), np.zeros(9))[0], [1, 1, 1, 1, 4, 1, 1, 1, 1])


def test_a_run_is_drawn_as_beads_and_is_no_network():
    run = neurogames.evolve(task="tictactoe", encoding="table", preset="quick")
    assert "Move 1 of the game: 1 of 1 box" in (run.path / "topology.svg").read_text()
    with pytest.raises(UserError, match="not a network"):
        neurogames.export(run, out="menace.onnx")
