"""python-chess as the referee between `neurogames uci` and Stockfish at a limited strength."""

import os
import random
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import chess
import chess.engine

OPENING_PLIES = 2


def find_stockfish() -> str | None:
    """Debian installs it outside the usual PATH."""
    return shutil.which("stockfish", path=os.pathsep.join([os.environ.get("PATH", ""), "/usr/games"]))


def start_stockfish() -> chess.engine.SimpleEngine:
    stockfish = find_stockfish()
    if stockfish is None:
        raise FileNotFoundError("stockfish is not installed")
    return chess.engine.SimpleEngine.popen_uci(stockfish)


def start_ours(player: Path | str) -> chess.engine.SimpleEngine:
    engine = chess.engine.SimpleEngine.popen_uci([sys.executable, "-m", "neurogames", "uci", str(player)], timeout=120)
    engine.ping()  # It compiles before it answers.
    return engine


def played_out(
    board: chess.Board, engines: dict[chess.Color, chess.engine.SimpleEngine], seconds: float
) -> chess.Board:
    """Plays the game to its end, with so many seconds a move. An illegal move raises an error."""
    game = object()
    while not (board.is_game_over() or board.is_repetition() or board.is_fifty_moves()):
        move = engines[board.turn].play(board, chess.engine.Limit(time=seconds), game=game).move
        if move is None or not board.is_legal(move):
            raise ValueError(f"{move} is illegal in {board.fen()}")
        board.push(move)
    return board


def play_stockfish(player: Path | str, games: int, elo: int, seconds: float) -> Iterator[tuple[chess.Board, float]]:
    """Yields each game's last board and the player's points. Each random opening is played with both colours."""
    with start_ours(player) as ours, start_stockfish() as theirs:
        theirs.configure({"UCI_LimitStrength": True, "UCI_Elo": elo})
        for game in range(games):
            colour = game % 2 == 0
            board = played_out(_opening(game // 2), {colour: ours, not colour: theirs}, seconds)
            yield board, float(board.turn != colour) if board.is_checkmate() else 0.5


def _opening(number: int) -> chess.Board:
    board, rng = chess.Board(), random.Random(number)
    for _ in range(OPENING_PLIES):
        board.push(rng.choice(sorted(board.legal_moves, key=str)))
    return board
