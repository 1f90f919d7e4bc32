import io
import json
import shutil
from pathlib import Path

import chess.pgn
import jax
import numpy as np
import pytest

import neurogames
from neurogames.arena.exhaustive import every_reply
from neurogames.cli import main
from neurogames.config.resolve import resolve
from neurogames.encodings import SeatIO
from neurogames.encodings.dense import Mlp
from neurogames.experiment.build import Experiment
from neurogames.experiment.players import make_player
from neurogames.experiment.run import with_inheritance
from neurogames.players.network.roles import network_agent
from neurogames.records.games import game_text
from neurogames.registry import SIMS
from neurogames.sims.boards.checkers import Checkers
from neurogames.sims.boards.tictactoe import TicTacToe

TINY = {
    "population": 6,
    "generations": 2,
    "plots": False,
    "task.depth": 1,
    "task.training_depth": 1,
    "task.episodes": 2,
    "task.validation_episodes": 2,
    "task.test_episodes": 4,
}
LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


@pytest.mark.parametrize("encoding", ["mlp", "neat"])
@pytest.mark.parametrize("task", ["tictactoe", "checkers", "chess"])
def test_general_encodings_play_every_board_game(task, encoding):
    run = neurogames.evolve(task=task, encoding=encoding, **TINY)
    assert neurogames.evaluate(run)["metrics"] == run.summary["metrics"]
    assert run.summary["model_calls"] > run.summary["steps"] > 0


def test_a_spatial_run_has_boards_and_a_game_and_can_search_deeper():
    run = neurogames.evolve(task="checkers", encoding="spatial", **TINY | {"plots": True, "generations": 1})
    assert (run.path / "boards.png").exists()
    assert '[GameType "21"]' in (run.path / "game.pdn").read_text()
    deeper = neurogames.evaluate(
        f"alphabeta:evaluator={run.path},depth=3", task="checkers", opponent=run.path, episodes=2
    )
    assert deeper["score"] == 0.5  # The opponent takes its depth, so the two games mirror each other.


@pytest.mark.parametrize(
    ("task", "inputs", "searches"),
    [
        ("othello", "pairs", ["alphabeta:depth=1", "deepening:nodes=50"]),
        ("checkers", "expert", ["alphabeta:depth=1", "deepening:nodes=50"]),
        ("backgammon", "expert", ["expectiminimax:depth=1", "rollouts:games=1"]),
    ],
)
def test_every_search_shows_an_evaluator_the_features_that_it_trained_on(task, inputs, searches):
    run = neurogames.evolve(task=task, encoding="mlp", **TINY, **{"task.inputs": inputs})
    usual = SIMS.load(task)()
    assert usual.feature_names != run.io.features
    for search in searches:
        assert make_player(f"{search},evaluator={run.path}", usual, 0).player.sim.feature_names == run.io.features
    same = neurogames.evaluate(f"{searches[0]},evaluator={run.path}", task=task, opponent=run.path, episodes=4)
    assert same["score"] == 0.5


def test_a_searching_opponents_run_is_kept_with_the_run():
    neurogames.evolve(task="tictactoe", **TINY, out="first")
    run = neurogames.evolve(
        task="tictactoe", **TINY, **{"task.opponent": "alphabeta:Evaluator=first,depth=1"}, out="second"
    )
    shutil.rmtree("first")
    assert neurogames.evolve(resume=run.path, generations=3).summary["generations"] == 3


def test_a_champion_keeps_its_role_and_its_opponents():
    coevolution = {
        "task.depth": 0,
        "task.training_depth": None,
        "task.episodes": 0,
        "task.peers": 1,
        "task.pairing_episodes": 4,
    }
    neurogames.evolve(task="tictactoe", encoding="neat", **TINY | coevolution, out="chooser")
    task = resolve(with_inheritance({"init": "chooser"})).task.settings
    assert (task.episodes, task.pairing_episodes) == (0, 4)
    with pytest.raises(neurogames.UserError, match="names its moves"):
        neurogames.evolve(init="chooser", task={"depth": 1})
    with pytest.raises(neurogames.UserError, match="names its moves"):
        neurogames.evaluate("chooser", task={"depth": 3})


def test_the_audit_agrees_with_plain_enumeration():
    encoding = Mlp(hidden=[]).build(SeatIO.of_size(9, 9))
    genome = encoding.space.genomes(np.random.default_rng(3).normal(size=(1, encoding.space.size)))
    weights, biases = genome.leaves["weights_0"][0], genome.leaves["biases_0"][0]

    def results(board, mover):
        if any(all(board[square] == -mover for square in line) for line in LINES):
            return [-mover]
        empty = np.flatnonzero(board == 0)
        if not len(empty):
            return [0]
        squares = empty if mover < 0 else [empty[(board @ weights + biases)[empty].argmax()]]
        return [result for square in squares for result in results(board + mover * np.eye(9)[square], -mover)]

    found = every_reply(network_agent(TicTacToe(), 0, encoding, genome), (9, 8, 7, 6, 5, 4, 3, 2, 1))
    assert [sorted(games) for games in found] == [sorted(results(np.zeros(9), mover)) for mover in (1, -1)]


def test_perfect_never_loses_and_a_capped_game_is_drawn():
    assert neurogames.evaluate("perfect", task="tictactoe", opponent="random", episodes=5000)["metrics"]["losses"] == 0
    capped = neurogames.evaluate("random", task={"name": "checkers", "max_plies": 6}, opponent="random", episodes=20)
    assert (capped["score"], capped["metrics"]["move_cap"]) == (0.5, 1)


def test_blondies_generation_is_150_games_at_depth_4():
    config = resolve({"task": "checkers", "preset": "paper"})
    task = config.task.settings
    assert (config.run.population * (task.episodes + task.peers * task.pairing_episodes), task.depth) == (150, 4)


def test_saved_chess_games_are_the_scored_ones():
    settings = {"task": {"name": "chess", "depth": 1}, "opponent": "random", "episodes": 4}
    result = neurogames.evaluate("material", **settings, save="games.pgn")
    text, points = io.StringIO(Path("games.pgn").read_text()), []
    while game := chess.pgn.read_game(text):
        assert not game.errors
        board = game.end().board()
        assert game.headers["Result"] == (board.result() if board.is_checkmate() else "1/2-1/2")
        white = {"1-0": 1, "0-1": 0, "1/2-1/2": 0.5}[game.headers["Result"]]
        points.append(white if game.headers["White"] == "material" else 1 - white)
    assert (len(points), np.mean(points)) == (4, result["score"])
    with pytest.raises(neurogames.UserError, match="already exists"):
        neurogames.evaluate("material", **settings, save="games.pgn")


def test_saved_checkers_games_can_be_played_again():
    neurogames.evaluate("random", task="checkers", opponent="random", episodes=2, save="games.pdn")
    sim = Checkers()
    after = jax.jit(sim.after)
    for body in Path("games.pdn").read_text().split("\n\n")[1::2]:
        board = sim.parse("startpos")
        for move in (word for word in body.partition("{")[0].split() if not word.endswith(".")):
            board = after(board, sim.move_names(board).index(move))
        assert body.split()[-1] == ("0-1", "1-0")[sim.colour(board)]


def test_names_stay_text_in_a_saved_game():
    text = game_text({"White": 'a"]\n[Black "\\'}, ["e4"], 0, "move_cap")
    assert '[White "a\\"] [Black \\"\\\\"]\n[Black "?"]' in text


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train task=chess encoding=spatial", "for checkers alone"),
        ("train task=chess encoding=pvt task.inputs=all", "needs task.inputs=squares"),
        ("train task=chess encoding=tapered task.inputs=expert", "needs task.inputs=squares"),
        ("train task=checkers encoding=spatial task.inputs=expert", "needs task.inputs=squares"),
        ("train task=chess task.depth=0", "at least 1"),
        ("train task=tictactoe encoding=rnn encoding.evolve_width=true", "one hidden layer"),
        ("evaluate material:depth=0 task=checkers", "material:depth must"),
        ("evaluate perfect task=checkers", "Choices: random, idle, material, alphabeta"),
        ("evaluate material:values=[1] task=checkers", "man, king"),
        ("evaluate alphabeta:evaluator=random task=checkers", "cannot judge"),
        ("evaluate random task=checkers save=a.pgn", ".pdn"),
        ("evaluate random task=cartpole save=a.pgn", "no notation"),
        ("moves sim=cartpole", "not a board game"),
        ("moves sim=chess depth=40", "at most 6"),
        ("moves sim=chess position=", "empty"),
        ("moves sim=checkers position=B:W33:B1", "33"),
        ("uci random", "does not search"),
    ],
)
def test_mistakes_are_named(line, cause, capsys):
    assert main(line.split()) == 2
    assert cause in capsys.readouterr().err
    assert not list(Path().iterdir())


def test_moves_reads_a_file_as_people_save_it(capsys):
    Path("p.txt").write_bytes(b"\xef\xbb\xbf# two\r\n\r\n b:w21,22,k30:b1,2 \r\nstartpos # the first\r\n")
    assert main(["moves", "sim=Checkers", "positions=p.txt", "depth=2", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert [(entry["position"], entry["count"]) for entry in found] == [("b:w21,22,k30:b1,2", 20), ("startpos", 49)]
    Path("p.txt").write_text("startpos\nnonsense\n")
    assert main(["moves", "sim=checkers", "positions=p.txt"]) == 2
    assert "p.txt, line 2" in capsys.readouterr().err


@pytest.mark.parametrize(
    "method", [{"encoding": "mlp"}, {"encoding": "neat"}, {"encoding": "neat", "optimizer": "neat"}]
)
def test_a_network_starts_chess_by_counting_material(method):
    experiment = Experiment(resolve({"task": "chess"} | method))
    sim, encoding = experiment.task.sim, experiment.encoding
    params = jax.tree.map(lambda leaf: leaf[0], encoding.decode(experiment.first_genome()))
    boards = (sim.parse(f"4k3/8/8/8/8/8/3{piece}4/4K3 w - - 0 1") for piece in "pPNRQ")
    values = encoding.apply_to_rows(params, np.stack([sim.features(board, 0) for board in boards]))[:, 0]
    pawns = np.arctanh(values) / 0.125 if encoding.has_bounded_outputs else values
    np.testing.assert_allclose(pawns, [-1, 1, 3, 5, 9], rtol=1e-4)
