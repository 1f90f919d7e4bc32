"""python-chess as the referee between `neurogames uci` and Stockfish at its lowest skill level."""

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import chess
import chess.engine

STOCKFISH_SECONDS = 0.01


def find_stockfish() -> str | None:
    """Debian installs it outside the usual PATH."""
    return shutil.which("stockfish", path=os.pathsep.join([os.environ.get("PATH", ""), "/usr/games"]))


def play_stockfish(run: Path, games: int, depth: int | None = None) -> Iterator[tuple[chess.Board, float]]:
    """Each game's last board and the champion's points, with colours in turn. An illegal move raises an error."""
    stockfish = find_stockfish()
    if stockfish is None:
        raise FileNotFoundError("stockfish is not installed")
    command = [sys.executable, "-m", "neurogames", "uci", str(run)]
    start = chess.engine.SimpleEngine.popen_uci
    with start(command, timeout=120) as ours, start(stockfish) as theirs:
        theirs.configure({"Skill Level": 0})
        for game in range(games):
            board, colour = chess.Board(), game % 2 == 0
            while not (board.is_game_over() or board.is_repetition() or board.is_fifty_moves()):
                if board.turn == colour:
                    move = ours.play(board, chess.engine.Limit(depth=depth), game=game).move
                else:
                    move = theirs.play(board, chess.engine.Limit(time=STOCKFISH_SECONDS), game=game).move
                if move is None or not board.is_legal(move):
                    raise ValueError(f"{move} is illegal in {board.fen()}")
                board.push(move)
            yield board, float(board.turn != colour) if board.is_checkmate() else 0.5
