import numpy as np
import pytest

import neurogames
from neurogames.encodings import SeatIO
from neurogames.encodings.ntuple import NTuple, player_file
from neurogames.errors import UserError
from neurogames.sims.boards.othello import Othello
from neurogames.sims.outside.spaces import feature_names

RNG = np.random.default_rng(0)
OTHELLO = SeatIO.of(Othello(), 0, ("value",))
FILE = "{ 2\n { 2 2 { 0 1 } { 8 0 } { 1 2 3 4 5 6 7 8 9.5 } }\n { 1 1 { 63 } { -1e1 0 10 } }\n}\n"


def values(network, genome, boards):
    params = {name: leaf[0] for name, leaf in genome.leaves.items()}
    return np.asarray(network.apply_to_rows(params, np.float32(boards)))


@pytest.mark.parametrize(
    ("tuples", "tables", "weights"), [(["2"], 32, 288), (["4"], 21, 1701), (["4", "2x2"], 31, 2511)]
)
def test_systematic_tuples_have_the_published_sizes(tuples, tables, weights):
    network = NTuple(tuples, "all").build(OTHELLO)
    assert (len(network.tables), network.space.size) == (tables, weights)
    assert len(tuples) == 1 or sum(map(len, network.tables)) == 236


def test_the_value_is_the_sum_of_the_entries_and_the_same_under_every_symmetry():
    network = NTuple(["3", "2x3"], "all").build(OTHELLO)
    genome, board = network.space.fresh(1, RNG), RNG.integers(-1, 2, (8, 8))
    expected, start = 0.0, 0
    for table in network.tables:
        for placement in table:
            expected += genome.leaves["tables"][
                0, start + int("".join(map(str, board.ravel()[[*placement]] + 1)), 3), 0
            ]
        start += 3 ** len(table[0])
    images = [np.rot90(side, turns).ravel() for side in (board, board.T) for turns in range(4)]
    np.testing.assert_allclose(values(network, genome, np.pad(images, [(0, 0), (0, 7)])), expected, atol=1e-5)


def test_features_off_the_grid_add_their_weighted_sum_and_no_player_file_can_hold_them():
    plain, wider = (NTuple(["2"], "all", other_features=choice).build(OTHELLO) for choice in (False, True))
    genome, boards = wider.space.fresh(1, RNG), np.c_[RNG.integers(-1, 2, (5, 64)), RNG.normal(size=(5, 7))]
    expected = values(plain, genome, boards) + boards[:, 64:] @ genome.leaves["weights"][0]
    np.testing.assert_allclose(values(wider, genome, boards), expected, atol=1e-5)
    assert (plain.text_format, wider.text_format) == ("player", None)


def test_each_plane_of_a_users_board_is_a_state_of_its_own():
    network = NTuple(["1"]).build(SeatIO("game", feature_names("board", (3, 4, 2)), ("left", "right")))
    genome = network.space.fresh(1, RNG)
    assert len(np.unique(values(network, genome, np.eye(25, 24))[:, 1])) == 25


@pytest.mark.parametrize(
    "text",
    [
        FILE,
        FILE.replace("{", "").replace("}", ""),
        FILE.replace("\n", " # note\n").replace(" ", "\t"),
        FILE.replace("e", "E"),
    ],
)
def test_a_player_file_is_read_and_written_again(text):
    tables, weights = player_file.parse(text, "it", 64)
    assert tables == (((0, 1), (8, 0)), ((63,),))
    assert weights.tolist() == [1, 2, 3, 4, 5, 6, 7, 8, 9.5, -10, 0, 10]
    again = player_file.parse(player_file.written(tables, weights / 7), "it", 64)
    assert (again[0], again[1].tolist()) == (tables, (weights / 7).tolist())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "ends before the count of tables"),
        (FILE.replace("63", "64"), "squares of table 2 must be from 0 to 63, not '64'"),
        (FILE.replace("9.5", "nan"), "weights of table 1 must be"),
        (FILE.replace(" 0 10", ""), "ends before the weights of table 2"),
        (FILE + "3", "follow the last of its 2 tables"),
        ("1 99 1", "length of table 1 must be from 1 to 12"),
    ],
)
def test_a_damaged_file_is_refused_with_the_cause(text, cause):
    with pytest.raises(UserError, match=cause):
        player_file.parse(text, "it", 64)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({"tuples": ["9"]}, "fits nowhere"), ({"tuples": ["2by2"]}, "lengths and blocks"), ({"tuples": ["4x4"]}, "limit")],
)
def test_tuples_that_cannot_be_are_refused(settings, cause):
    with pytest.raises(UserError, match=cause):
        NTuple(**settings).build(OTHELLO)


def test_td_learns_tables_whose_exported_file_plays_as_the_run_does():
    small = {"task.validation_episodes": 50, "task.test_episodes": 200, "task.held_out": []}
    run = neurogames.evolve(task="othello", encoding="ntuple", optimizer="td", steps=3e5, out="run", **small)
    assert run.summary["score"] > run.summary["baselines"]["random"] + 0.15
    assert (run.path / "topology.png").exists()
    file = neurogames.export(run, out="othello.player")
    from_file = neurogames.evaluate(f"ntuple:file={file}", task="othello", **{"task.test_episodes": 200})
    assert from_file["score"] == pytest.approx(run.summary["score"], abs=0.02)
