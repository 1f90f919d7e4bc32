import os
import subprocess
import threading
from unittest.mock import Mock

import chess
import chess.engine
import pytest

import neurogames
from benchmarks.learning.stockfish import find_stockfish, play_stockfish
from neurogames.api.uci_engine import Engine, Thought
from neurogames.cli import uci
from neurogames.cli.arguments import Arguments
from neurogames.errors import UserError
from tests.helpers import command
from tests.tasks.test_boards import TINY


@pytest.fixture(scope="module")
def champion(tmp_path_factory):
    return neurogames.evolve(task="chess", encoding="pvt", out=tmp_path_factory.mktemp("chess") / "run", **TINY).path


def test_whole_games_against_stockfish(champion):
    if not find_stockfish() and "CI" not in os.environ:
        pytest.skip("needs stockfish")
    games = list(play_stockfish(champion, 2))
    assert [board.is_game_over(claim_draw=True) for board, _ in games] == [True, True]


def test_it_finds_mates_and_obeys_stop(champion):
    with chess.engine.SimpleEngine.popen_uci(command("uci", champion), timeout=120) as engine:
        assert engine.options["Depth"].default == 1
        board = chess.Board("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1")
        result = engine.play(board, chess.engine.Limit(depth=3), info=chess.engine.INFO_SCORE)
        assert (result.move.uci(), result.info["score"].white().mate()) == ("a1a6", 2)
        with engine.analysis(chess.Board()) as analysis:
            next(analysis)
        assert analysis.wait().move in chess.Board().legal_moves


def test_bad_lines_are_answered_and_survived(champion):
    lines = [
        "\ufeffnonsense isready",
        "position startpos moves e2e5",
        "go",
        "position fen 7k/5Q2/6K1/8/8/8/8/8 b - - 0 1",
        "go wtime x",
        "setoption name Hash value 1",
        "position fen 7k/8/5K2/8/8/8/8/6R1 b KQkq - 0 0 ",
        "go movetime 1",
        "position startpos",
        "go depth 12",
        "quit",
    ]
    done = subprocess.run(
        command("uci", champion), input="\r\n".join(lines).encode(), capture_output=True, check=True, timeout=600
    )
    said = [line for line in done.stdout.decode().splitlines() if not line.startswith("info depth")]
    *answers, last = [line for line in said if "error" not in line]
    assert chess.Move.from_uci(last.removeprefix("bestmove ")) in chess.Board().legal_moves
    assert answers == [
        "readyok",
        "bestmove 0000",
        "bestmove 0000",
        "bestmove h8h7",
    ]
    assert "'e2e5' is not legal" in said[1]


def test_stop_isready_and_quit_do_not_wait_for_a_ply_that_never_ends(monkeypatch, capsys):
    began, release = threading.Event(), threading.Event()

    def deepen(depth, seconds, go_on):
        yield Thought(1, "e2e4", 0.0, 20)
        began.set()
        release.wait(60)
        yield Thought(2, "d2d4", 0.0, 400)

    def commands():
        for _ in range(2):
            yield from (b"position startpos", b"go depth 9")
            began.wait(60)
            began.clear()
            yield from (b"stop", b"isready", b"stop")
        yield from (b"go depth 9", b"quit")

    exits = []
    monkeypatch.setattr("neurogames.api.uci_engine.Engine", lambda player: Mock(deepen=deepen, colour=0))
    monkeypatch.setattr("sys.stdin", Mock(buffer=commands()))
    monkeypatch.setattr("os._exit", exits.append)
    uci.run(Arguments(["material"], {}, False))
    release.set()
    said = [line for line in capsys.readouterr().out.splitlines() if not line.startswith("info depth 1")]
    assert said == ["bestmove e2e4", "readyok", "bestmove e2e4", "readyok", "bestmove e2e4"]
    assert exits == [0]


def test_a_null_move_passes_the_turn_unless_in_check():
    engine, oracle = Engine("material"), chess.Board()
    moves = ["e2e4", "0000", "e4e5", "d7d5", "0000", "0000", "f1b5"]
    for count, move in enumerate(moves, 1):
        engine.set_position("startpos", moves[:count])
        oracle.push_uci(move)
        assert engine._sim.format(engine._board) == oracle.fen()
    with pytest.raises(UserError, match="in check"):
        engine.set_position("startpos", [*moves, "0000"])
