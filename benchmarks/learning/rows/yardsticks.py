"""The board games' champions against outside players and engines, which no run trains on or is chosen by."""

import os
from collections.abc import Sequence
from pathlib import Path

import chess
import numpy as np

import neurogames
from benchmarks.learning import gnubg, stockfish
from benchmarks.learning.row import Figures, Row
from benchmarks.learning.running import duration, outcomes, pick, summary, train
from benchmarks.learning.tables import Table, in_elo, minutes, minutes_heading, scored, without_task, won_drawn_lost
from neurogames.players.search.selective.techniques import Techniques
from neurogames.records.statistics import mean_interval

_OTHELLO_PLAYERS = {
    "Co-CMA-ES": "JaskowskiSzubert2015CoCMAES-4+2x2.player",
    "ETDL": "SzubertJaskowskiKrawiec2013ETDL.player,white=negate",
    "All-2": "Jaskowski2014All2.player",
}
_OTHELLO_GAMES = {"episodes": 4000, "task.opening": 6, "task.noise": 0}
_STOCKFISH_ELO, _STOCKFISH_GAMES, _SECONDS_A_MOVE = 2000, 100, 0.1
_ENDINGS = {"queen": "8/8/8/4k3/8/8/8/KQ6 w - - 0 1", "rook": "8/8/8/4k3/8/8/8/KR6 w - - 0 1"}
_SELF_PLAY_NODES, _SELF_PLAY_GAMES = 2000, 200
_GNUBG_GAMES = 4000


def _mean(values: Sequence[float] | np.ndarray) -> Figures:
    return {"score": np.mean(values), "ci95": mean_interval(np.asarray(values, float))}


def published_othello(row: Row) -> Figures:
    def against_each(player: Path | str) -> Figures:
        opponents = {
            name: f"ntuple:file={Path(os.environ['OTHELLO'], file)}" for name, file in _OTHELLO_PLAYERS.items()
        }
        return {
            name: pick(
                neurogames.evaluate(player, task="othello", opponent=opponent, **_OTHELLO_GAMES), "score", "ci95"
            )
            for name, opponent in opponents.items()
        }

    return {settings: against_each(train(settings).path) for settings in row.runs} | {"wpc": against_each("wpc")}


def published_othello_table(figures: Figures) -> Table:
    lines = ([without_task(settings), *map(scored, scores.values())] for settings, scores in figures.items())
    return [["Player", *(f"Against {name}" for name in _OTHELLO_PLAYERS)], *lines]


def against_stockfish(row: Row) -> Figures:
    """Also has the champion mate a lone king, which Stockfish defends at its full strength."""
    points = np.array(
        [won for _, won in stockfish.play_stockfish("champion", _STOCKFISH_GAMES, _STOCKFISH_ELO, _SECONDS_A_MOVE)]
    )
    with stockfish.start_ours("champion") as ours, stockfish.start_stockfish() as theirs:
        engines = {chess.WHITE: ours, chess.BLACK: theirs}
        ends = {
            piece: stockfish.played_out(chess.Board(fen), engines, _SECONDS_A_MOVE) for piece, fen in _ENDINGS.items()
        }
        version = theirs.id["name"]
    counts = {name: int((points == value).sum()) for name, value in (("wins", 1), ("draws", 0.5), ("losses", 0))}
    mates = {piece: board.fullmove_number if board.is_checkmate() else None for piece, board in ends.items()}
    return _mean(points) | counts | {"version": version, "mates": mates}


def stockfish_table(figures: Figures) -> Table:
    mates = (f"in {moves} moves" if moves else "no" for moves in figures["mates"].values())
    return [
        ["Against", "Score (95% interval)", "Won / drawn / lost", *(f"Mates with a {piece}" for piece in _ENDINGS)],
        [f"{figures['version']} at `UCI_Elo` {_STOCKFISH_ELO}", scored(figures), won_drawn_lost(figures), *mates],
    ]


def _self_play(task: str, ours: str, theirs: str) -> Figures:
    player, opponent = (f"deepening:nodes={_SELF_PLAY_NODES},{options}" for options in (ours, theirs))
    return pick(neurogames.evaluate(player, task=task, opponent=opponent, episodes=_SELF_PLAY_GAMES), "score", "ci95")


def evolutions_gain(row: Row) -> Figures:
    """The chess champion started from the values of `material`."""
    return _self_play("chess", "evaluator=champion", "evaluator=material")


def gain_table(figures: Figures) -> Table:
    return [["Score against its starting values (95% interval)", "Gain in Elo"], [scored(figures), in_elo(figures)]]


def techniques_gains(row: Row) -> Figures:
    whole = "evaluator=champion"
    return {name: _self_play("chess", whole, f"{whole},{name}=false") for name in Techniques._fields}


def techniques_table(figures: Figures) -> Table:
    lines = ([f"`{name}`", scored(result), in_elo(result)] for name, result in figures.items())
    return [["Against itself without", "Score (95% interval)", "Gain in Elo"], *lines]


def deeper_material(row: Row) -> Figures:
    run = train(row.runs[0])
    deeper = neurogames.evaluate(run, opponent="material:depth=6")
    results = {"material": summary(run), "material:depth=6": deeper}
    return {"against": {name: pick(one, "score", "ci95") | outcomes(one) for name, one in results.items()}} | duration(
        run
    )


def deeper_material_table(figures: Figures) -> Table:
    lines = ([f"`{name}`", scored(result), won_drawn_lost(result)] for name, result in figures["against"].items())
    took = f"{minutes_heading([figures])} of training: {minutes(figures)}."
    return [["At depth 4, against", "Test score (95% interval)", "Won / drawn / lost"], *lines, [took]]


def against_gnubg(row: Row) -> Figures:
    def match(player: Path | str) -> Figures:
        points = np.array([*gnubg.play_gnubg(player, _GNUBG_GAMES)])
        return {"wins": _mean(points > 0), "points": _mean(points)}

    return {settings: match(train(settings).path) for settings in row.runs} | {"pubeval": match("pubeval")}


def gnubg_table(figures: Figures) -> Table:
    lines = ([without_task(name), scored(one["wins"]), scored(one["points"], 2)] for name, one in figures.items())
    return [["Player", "Games won against gnubg-nn (95% interval)", "Points a game"], *lines]


def _best_by_evolution_and_td(task: str) -> tuple[str, ...]:
    return f"task={task} preset=best", f"task={task} optimizer=td preset=best"


ROWS = {
    "othello_published": Row(
        published_othello, published_othello_table, _best_by_evolution_and_td("othello"), needs="OTHELLO"
    ),
    "chess_stockfish": Row(against_stockfish, stockfish_table, tasks=("chess",)),
    "chess_gain": Row(evolutions_gain, gain_table, tasks=("chess",)),
    "search_techniques": Row(techniques_gains, techniques_table, tasks=("chess",)),
    "checkers_best": Row(deeper_material, deeper_material_table, ("task=checkers preset=best",)),
    "backgammon_gnubg": Row(against_gnubg, gnubg_table, _best_by_evolution_and_td("backgammon")),
}
