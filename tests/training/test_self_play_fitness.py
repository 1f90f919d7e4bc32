import chess
import numpy as np
import pytest

import neurogames
from neurogames.encodings import SeatIO
from neurogames.encodings.tapered import Tapered
from neurogames.errors import UserError
from neurogames.sims.boards.chess import Chess

ALONE = {"task.past_champions": 0, "task.held_out": [], "task.opponent": "random", "plots": False}
OTHELLO = ALONE | {"task": "othello", "encoding": "mlp", "optimizer": "open_es", "task.test_episodes": 400}
METHODS = {
    "duels": {"task.episodes": 0, "task.duels": 2, "population": 64},
    "predictions": {
        "task.predictions": 2048,
        "population": 64,
        "optimizer.sigma": 0.1,
        "optimizer.learning_rate": 0.05,
    },
}


@pytest.mark.parametrize("method", METHODS)
def test_it_learns_othello_without_an_opponent_and_resumes_exactly(method):
    settings = OTHELLO | METHODS[method] | {"optimizer.half_life": 40, "validate_every": 60}
    whole = neurogames.evolve(**settings, generations=60, out="whole")
    assert whole.summary["score"] > max(0.75, whole.metrics[0]["validation"] + 0.1)
    neurogames.evolve(**settings, generations=20, out="broken")
    resumed = neurogames.evolve(resume="broken", generations=60)
    assert [row["best"] for row in resumed.metrics] == [row["best"] for row in whole.metrics]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"task.duels": 1, "optimizer": "snes"}, "mirrored samples"),
        ({"task.predictions": 256, "task.peers": 1}, "takes the place of the candidates' games"),
        ({"task.predictions": 256, "task.depth": 0}, "judges positions"),
        ({"task.predictions": 256, "optimizer": "td"}, "no learner"),
    ],
)
def test_what_does_not_fit_is_refused(settings, cause):
    with pytest.raises(UserError, match=cause):
        neurogames.evolve(**OTHELLO | settings)


@pytest.mark.parametrize("inputs", ["squares", "all"])
def test_tapered_tables_give_the_blend_that_plain_python_finds(inputs):
    sim, rng = Chess(inputs), np.random.default_rng(0)
    encoding = Tapered().build(SeatIO.of(sim, 0, ("value",)))
    genome = encoding.space.genomes(rng.normal(size=(1, encoding.space.size)))
    tables, params = encoding.tables(genome)[0], {name: leaf[0] for name, leaf in encoding.decode(genome).items()}
    for fen in (chess.STARTING_FEN, "8/5k2/8/3p4/1P6/8/4K3/R7 b - - 0 1", "QQQQ4/8/7k/q7/qq6/8/8/6K1 b - - 0 1"):
        oracle, totals, phase = chess.Board(fen), np.zeros(2), 0
        for square, piece in oracle.piece_map().items():
            rank, file = divmod(square if piece.color else square ^ 56, 8)
            totals += (1 if piece.color == oracle.turn else -1) * tables[:, piece.piece_type - 1, rank, file]
            phase += {"n": 1, "b": 1, "r": 2, "q": 4}.get(piece.symbol().lower(), 0) / 24
        board = sim.parse(fen)
        features = sim.features(board, sim.colour(board))
        totals += params.get("terms", np.zeros((2, 0))) @ np.asarray(features[768:-5])
        wanted = totals @ [min(phase, 1), 1 - min(phase, 1)]
        assert encoding.apply(params, (), features)[0][0] == pytest.approx(wanted, abs=1e-4)
        assert encoding.apply_to_rows(params, features[None])[0, 0] == pytest.approx(wanted, abs=1e-4)
