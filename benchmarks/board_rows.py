"""The learning figures of the board games."""

import collections
from typing import Any

import numpy as np

from benchmarks.docs import ROOT
from benchmarks.running import SHORT_PROBE, Row, Table, minutes, minutes_heading, train, trained
from benchmarks.stockfish import STOCKFISH_SECONDS, play_stockfish
from neurogames.experiment.run import Run
from neurogames.viz.boards import draw_boards
from neurogames.viz.render import to_png

STOCKFISH_GAMES = 20


def headings(*others: str) -> list[str]:
    return ["Settings", "Seed", "Test score (95% interval)", *others, minutes_heading()]


def run_line(run: str, summary: dict[str, Any], *others: str) -> list[str]:
    score = "{:.3f} ({:.3f} to {:.3f})".format(summary["score"], *summary["ci95"])
    return [f"`{run.partition(' ')[2]}`", str(summary["seed"]), score, *others, minutes(summary)]


def baselines_line(summary: dict[str, Any]) -> list[str]:
    scores = ", ".join(f"`{name}` {score:.3f}" for name, score in summary["baselines"].items())
    return [f"On the last line's {summary['episodes']:,} games: {scores}."]


def _keep_boards(run: Run) -> None:
    if maps := run.encoding.boards(run.champion):
        name = run.config.encoding.name
        picture = draw_boards(maps, f"The champion of {name} on {run.config.task.name}")
        (ROOT / "docs" / "images" / f"{name}.png").write_bytes(to_png(picture, 1))


def _against_stockfish(run: Run) -> list[str]:
    results = []
    for depth in (2, 4):
        points = collections.Counter(points for _, points in play_stockfish(run.path, STOCKFISH_GAMES, depth))
        results.append(f"at depth {depth}, {points[1]} won, {points[0.5]} drawn and {points[0]} lost")
    return [
        f"Through `uci`, against Stockfish at skill level 0 with {STOCKFISH_SECONDS * 1000:.0f} ms a move, "
        f"the `best` champion made no illegal move: {'; '.join(results)}."
    ]


def matches(row: Row) -> Table:
    """The last run's champion also gives the docs their picture of boards, and at `best` it plays Stockfish."""
    lines, sentences = [headings("Won / drawn / lost", "Validation in generation 1")], []
    for settings in row.runs:
        for seed in range(row.seeds):
            run = trained(settings, seed=seed)
            summary = run.summary
            assert summary is not None
            counts = (round(summary["metrics"][key] * summary["episodes"]) for key in ("wins", "draws", "losses"))
            lines.append(
                run_line(settings, summary, " / ".join(map(str, counts)), f"{run.metrics[0]['validation']:.3f}")
            )
            if settings in ("task=chess preset=best", _BLONDIE):
                _keep_boards(run)
            if settings == "task=chess preset=best":
                sentences.append(_against_stockfish(run))
    assert summary is not None
    return [*lines, baselines_line(summary), *sentences]


def audits(row: Row) -> Table:
    lines = [headings("Lost of all possible games: starting", "Second")]
    for settings in row.runs:
        for summary in row.summaries(settings):
            audit = summary["audit"]
            lost = (f"{audit[f'lost_{turn}']} of {audit[f'possible_games_{turn}']}" for turn in ("first", "second"))
            lines.append(run_line(settings, summary, *lost))
    return [*lines, baselines_line(summary)]


def payoffs(row: Row) -> Table:
    """The paper's curve: each generation's best payoff over 32 games, averaged over the trials."""
    runs = [train(row.runs[0], seed=seed) for seed in range(row.seeds)]
    generations = 1, 50, 100, 200, 400, 800
    means = (32 * np.mean([metrics[generation - 1]["best"] for _, metrics in runs]) for generation in generations)
    summaries = [summary for summary, _ in runs]
    wins, losses = (np.mean([summary["metrics"][key] for summary in summaries]) for key in ("wins", "losses"))
    hidden = np.mean([summary["champion"]["hidden"] for summary in summaries])
    return [
        ["Generation", *map(str, generations)],
        [f"Best payoff out of 32, mean of {row.seeds} trials", *(f"{mean:.1f}" for mean in means)],
        [f"The champions win {wins:.1%} of their test games, lose {losses:.1%}, and have {hidden:.1f} hidden nodes."],
    ]


def styles(row: Row) -> Table:
    lines = [headings("Against", "Corners", "Mobility, own / theirs")]
    for settings in row.runs:
        for summary in row.summaries(settings):
            metrics = summary["metrics"]
            mobility = f"{metrics['mobility']:.1f} / {metrics['their_mobility']:.1f}"
            lines.append(
                run_line(settings, summary, f"`{summary['test_opponents'][0]}`", f"{metrics['corners']:.1f}", mobility)
            )
    return [*lines, baselines_line(summary)]


_BLONDIE = "task=checkers preset=paper generations=84"
ROWS = {
    "tictactoe": Row(audits, ("task=tictactoe preset=default", "task=tictactoe preset=best"), seeds=2),
    "tictactoe_paper": Row(payoffs, ("task=tictactoe preset=paper",), seeds=20),
    "checkers": Row(matches, ("task=checkers preset=default", "task=checkers preset=best"), 1, SHORT_PROBE),
    "checkers_paper": Row(matches, (_BLONDIE,), 1, SHORT_PROBE),
    "chess": Row(matches, ("task=chess preset=default", "task=chess preset=best"), 1, SHORT_PROBE),
    "chess_paper": Row(matches, ("task=chess preset=paper task.depth=1",), 1, SHORT_PROBE),
    "othello": Row(styles, ("task=othello preset=default",), 1, SHORT_PROBE),
    "othello_best": Row(styles, ("task=othello preset=best",), 1, SHORT_PROBE),
    "othello_marker": Row(
        styles, ("task=othello encoding=marker task.opponent=random task.episodes=16 steps=4e7",), 1, SHORT_PROBE
    ),
    "othello_gp": Row(styles, ("task=othello encoding=gp preset=paper",), 2, SHORT_PROBE),
    "othello_paper": Row(styles, ("task=othello encoding=marker preset=paper generations=300",), 1, SHORT_PROBE),
}
