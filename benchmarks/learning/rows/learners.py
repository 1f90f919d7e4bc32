"""The figures of backgammon and roshambo, and of the learners that evolution is measured against."""

import neurogames
from benchmarks.docs import ROOT
from benchmarks.learning.row import Figures, Row
from benchmarks.learning.rows.boards import matches, matches_table, runs_table, tested_runs
from benchmarks.learning.running import duration, outcomes, pick, summary, train
from benchmarks.learning.tables import Table, minutes, minutes_heading, scored, without_task, won_drawn_lost
from neurogames.encodings.matchboxes import BeadTable
from neurogames.experiment.run import Run
from neurogames.viz.beads import draw_beads
from neurogames.viz.render import to_png

_MENACE = "task=tictactoe optimizer=menace task.test_opponent=perfect task.past_champions=0"
_SCHEMES = (
    "preset=paper",
    "optimizer.rewards=michie",
    "optimizer.rewards=michie task.opponent=perfect",
    "preset=default",
)
_OTHELLO = "task=othello optimizer=alphazero task.test_opponent=uct:simulations=100"
_GO = (
    "task=pgx:go_9x9 optimizer=alphazero preset=quick population=16 steps=4e4 "
    "task.past_champions=0 task.opponent=random"
)
_ROSHAMBO_PLAYERS = "random", "champion", "opponent_model:levels=1", "opponent_model"
_ROSHAMBO_OPPONENTS = (
    "cycle",
    "cycle:pattern=rrpsp",
    "copycat",
    "copycat:shift=1",
    "biased",
    "opponent_model:levels=1",
    "random",
)


def stakes(row: Row) -> Figures:
    return tested_runs(row, lambda run: pick(summary(run), "points") | {"million_steps": summary(run)["steps"] / 1e6})


def stakes_table(figures: Figures) -> Table:
    return runs_table(figures, {"Points a game": "{points:+.2f}", "Steps": "{million_steps:.0f}M"})


def lookahead(row: Row) -> Figures:
    games = {"champion": 4000, "expectiminimax": 1000, "rollouts:games=30": 200}
    return {
        player: pick(neurogames.evaluate(player, task="backgammon", episodes=episodes), "episodes", "score", "ci95")
        for player, episodes in games.items()
    }


def lookahead_table(figures: Figures) -> Table:
    lines = [[f"`{player}`", f"{result['episodes']:,}", scored(result)] for player, result in figures.items()]
    return [["Player", "Games", "Score against `pubeval` (95% interval)"], *lines]


def beads(row: Row) -> Figures:
    """The last run also gives the docs their picture."""
    figures = {}
    for settings in row.runs:
        runs = row.each_seed(settings)
        figures[settings.removeprefix(_MENACE).strip()] = {
            "training_games": summary(runs[-1])["evaluations"],
            "lost_of_1000": [round(1000 * summary(run)["metrics"]["losses"]) for run in runs],
        }
    last = runs[-1]
    assert isinstance(last.encoding, BeadTable)
    (ROOT / "docs" / "images" / "beads.png").write_bytes(to_png(draw_beads(last.encoding, last.champion, "MENACE"), 1))
    return figures


def beads_table(figures: Figures) -> Table:
    lines = [["Settings", "Training games", "Lost of 1,000 to `perfect`, seeds 0 to 2"]]
    for settings, result in figures.items():
        lines.append([f"`{settings}`", f"{result['training_games']:,}", ", ".join(map(str, result["lost_of_1000"]))])
    return lines


def guides(row: Row) -> Figures:
    def measure(settings: str, run: Run) -> Figures:
        result = summary(run)
        setup = {"settings": settings, "seed": result["seed"], "opponent": result["test_opponents"][0]}
        return setup | pick(result, "score", "ci95") | outcomes(result) | duration(run)

    runs = {settings: train(settings) for settings in row.runs}
    return {summary(run)["task"]: measure(settings, run) for settings, run in runs.items()}


def guides_table(figures: Figures) -> Table:
    headings = "Test score (95% interval)", "Against", "Won / drawn / lost", minutes_heading(figures.values())
    lines = [["Task", "Settings", "Seed", *headings]]
    for task, run in figures.items():
        words = (word for word in run["settings"].split() if not word.startswith(("optimizer=", "task.test_opponent=")))
        cells = scored(run), f"`{run['opponent']}`", won_drawn_lost(run), minutes(run)
        lines.append([f"`{task}`", without_task(" ".join(words)), str(run["seed"]), *cells])
    return lines


def exploitation(row: Row) -> Figures:
    return {
        opponent: {
            player: pick(neurogames.evaluate(player, task="roshambo", opponent=opponent)["metrics"], "won", "lost")
            for player in _ROSHAMBO_PLAYERS
        }
        for opponent in _ROSHAMBO_OPPONENTS
    }


def exploitation_table(figures: Figures) -> Table:
    lines = [["Rounds won / lost against", *(f"`{player}`" for player in _ROSHAMBO_PLAYERS)]]
    for opponent, by_player in figures.items():
        cells = ("{won:.1%} / {lost:.1%}".format_map(by_player[player]) for player in _ROSHAMBO_PLAYERS)
        lines.append([f"`{opponent}`", *cells])
    return lines


def _backgammon(*settings: str) -> Row:
    return Row(stakes, stakes_table, tuple(f"task=backgammon {one}" for one in settings))


ROWS = {
    "backgammon_es": _backgammon("preset=default", "preset=best"),
    "backgammon_td": _backgammon("optimizer=td preset=default", "optimizer=td preset=best"),
    "backgammon_paper": _backgammon("preset=paper", "preset=paper optimizer.bar=adaptive"),
    "backgammon_search": Row(lookahead, lookahead_table, tasks=("backgammon",)),
    "td_leaf": Row(
        matches,
        matches_table,
        ("task=chess optimizer=td_leaf generations=1 optimizer.rate=1e-9", "task=chess optimizer=td_leaf"),
    ),
    "menace": Row(beads, beads_table, tuple(f"{_MENACE} {one}" for one in _SCHEMES), seeds=3),
    "alphazero": Row(
        guides,
        guides_table,
        (
            "task=tictactoe optimizer=alphazero preset=default task.test_opponent=perfect task.past_champions=0",
            f"{_OTHELLO} preset=best",
            _GO,
        ),
    ),
    "roshambo": Row(exploitation, exploitation_table, tasks=("roshambo",)),
}
