import os
import subprocess
import threading
import time
from unittest.mock import Mock

import chess
import chess.engine
import pytest

import neurogames
from benchmarks.learning.stockfish import find_stockfish, play_stockfish
from neurogames.api.uci_engine import Engine
from neurogames.cli import uci
from neurogames.cli.arguments import Arguments
from neurogames.errors import UserError
from neurogames.players.search.selective.clock import Thought
from tests.helpers import command
from tests.tasks.test_boards import TINY


@pytest.fixture(scope="module")
def champion(tmp_path_factory):
    return neurogames.evolve(task="chess", encoding="pvt", out=tmp_path_factory.mktemp("chess") / "run", **TINY).path


def test_whole_games_against_stockfish(champion):
    if not find_stockfish() and "CI" not in os.environ:
        pytest.skip("needs stockfish")
    games = list(play_stockfish(champion, 2, elo=1350, seconds=0.01))
    assert [board.is_game_over(claim_draw=True) for board, _ in games] == [True, True]


def test_it_finds_mates_and_obeys_stop(champion):
    with chess.engine.SimpleEngine.popen_uci(command("uci", champion), timeout=120) as engine:
        assert engine.options["Depth"].default == 64
        board = chess.Board("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1")
        result = engine.play(board, chess.engine.Limit(nodes=100_000), info=chess.engine.INFO_SCORE)
        assert (result.move.uci(), result.info["score"].white().mate()) == ("a1a6", 2)
        for nodes in (500, 12_345):
            assert (
                engine.play(chess.Board(), chess.engine.Limit(nodes=nodes), info=chess.engine.INFO_BASIC).info["nodes"]
                == nodes
            )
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


def test_isready_and_stop_are_answered_during_a_search_without_end(monkeypatch, capsys):
    began = threading.Semaphore(0)

    def think(limits, go_on):
        yield Thought(1, 1, 0.0, 20, 0.0)
        began.release()
        while go_on():
            time.sleep(0.001)

    def commands():
        for _ in range(2):
            yield from (b"position startpos", b"go depth 9")
            began.acquire(timeout=60)
            yield from (b"isready", b"stop", b"stop")
        yield from (b"go infinite", b"quit")

    engine = Mock(think=think, colour=0, legal_moves=["d2d4", "e2e4"], depth=64)
    monkeypatch.setattr("neurogames.api.uci_engine.Engine", lambda player: engine)
    monkeypatch.setattr("sys.stdin", Mock(buffer=commands()))
    uci.run(Arguments(["material"], {}, False))
    said = [line for line in capsys.readouterr().out.splitlines() if not line.startswith("info depth 1")]
    assert said == ["readyok", "bestmove e2e4", "readyok", "bestmove e2e4", "bestmove e2e4"]


def test_a_null_move_passes_the_turn_unless_in_check():
    engine, oracle = Engine("material"), chess.Board()
    moves = ["e2e4", "0000", "e4e5", "d7d5", "0000", "0000", "f1b5"]
    for count, move in enumerate(moves, 1):
        engine.set_position("startpos", moves[:count])
        oracle.push_uci(move)
        assert engine._sim.format(engine._board) == oracle.fen()
    with pytest.raises(UserError, match="in check"):
        engine.set_position("startpos", [*moves, "0000"])
