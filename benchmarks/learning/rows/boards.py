"""The learning figures of the board games."""

from collections.abc import Callable

import jax
import numpy as np

import neurogames
from benchmarks.docs import ROOT
from benchmarks.learning.row import Figures, Row
from benchmarks.learning.running import duration, outcomes, pick, summary, train
from benchmarks.learning.tables import Table, in_elo, minutes, minutes_heading, scored, without_task
from neurogames.experiment.build import Experiment
from neurogames.experiment.run import Run
from neurogames.training.learner import Evolution
from neurogames.training.scoring import play_test
from neurogames.viz.genomes import draw_figure
from neurogames.viz.render import to_png

_BLONDIE = "task=checkers preset=paper"
_CHESS = "task=chess preset=default", "task=chess preset=best"
_PAYOFF_GENERATIONS, _PAYOFF_GAMES = (1, 50, 100, 200, 400, 800), 32


def tested_runs(row: Row, more: Callable[[Run], Figures]) -> Figures:
    """Measures each run's test score and `more`, and the scripted baselines on the last run's test games."""
    runs = row.by_run(lambda run: pick(summary(run), "score", "ci95") | more(run) | duration(run))
    return {"runs": runs} | pick(summary(train(row.runs[-1])), "episodes", "baselines")


def runs_table(figures: Figures, columns: dict[str, str]) -> Table:
    """Lays out `tested_runs`. `columns` maps each further heading to the format of its cells."""
    runs = [(settings, seed, run) for settings, by_seed in figures["runs"].items() for seed, run in enumerate(by_seed)]
    lines = [["Settings", "Seed", "Test score (95% interval)", *columns, minutes_heading(run for *_, run in runs)]]
    for settings, seed, run in runs:
        cells = (cell.format_map(run) for cell in columns.values())
        lines.append([without_task(settings), str(seed), scored(run), *cells, minutes(run)])
    baselines = ", ".join(f"`{name}` {score:.3f}" for name, score in figures["baselines"].items())
    return [*lines, [f"On the last line's {figures['episodes']:,} games: {baselines}."]]


def _keep_boards(run: Run) -> None:
    if figure := run.encoding.further_figures(run.champion, run.io).get("boards"):
        name = run.config.encoding.name
        picture = draw_figure(figure, f"The champion of {name} on {run.config.task.name}").scene
        (ROOT / "docs" / "images" / f"{name}.png").write_bytes(to_png(picture, 1))


def matches(row: Row) -> Figures:
    """Three champions also give the docs their pictures of boards."""
    figures = tested_runs(row, lambda run: outcomes(summary(run)) | {"first_validation": run.metrics[0]["validation"]})
    for settings in {*_CHESS, _BLONDIE}.intersection(row.runs):
        _keep_boards(train(settings))
    return figures


def from_material(row: Row) -> Figures:
    """Also tests the count of material from which these networks start."""
    experiment = Experiment(train(row.runs[0]).config)
    task, start = experiment.task, experiment.first_genome()
    assert start is not None
    games = play_test(task, task.seated(experiment.encoding, start), seed=0)
    return matches(row) | {"start": float(task.score(games).mean())}


def matches_table(figures: Figures) -> Table:
    columns = {
        "Won / drawn / lost": "{wins} / {draws} / {losses}",
        "Validation in generation 1": "{first_validation:.3f}",
    }
    lines = runs_table(figures, columns)
    if "start" in figures:
        lines[-1][0] += f" The count of material that they start from scores {figures['start']:.3f}."
    return lines


def _fitness_correlation(run: Run) -> float:
    """Plays the tournament of the run's last population twice, and correlates the two sets of fitnesses."""
    learner, checkpoint = Experiment(run.config).learner, run.folder.read_checkpoint()
    assert isinstance(learner, Evolution)
    assert checkpoint is not None
    ask_key, *tournament_keys = jax.random.split(jax.random.key(0), 3)
    genomes, _ = learner.ask(learner.unpack(checkpoint["learner"]), ask_key)
    fitnesses = [learner.evaluator.evaluate(genomes, key).outcome.fitness for key in tournament_keys]
    return float(np.corrcoef(fitnesses)[0, 1])


def gain_over_first(row: Row) -> Figures:
    """Also tests the first generation's best, and has the last generation's play it."""
    run = train(row.runs[0])
    first, last = (f"{run.path}:generation={generation}" for generation in (1, len(run.metrics)))
    return matches(row) | {
        "first": pick(neurogames.evaluate(first, opponent="material"), "score", "ci95"),
        "gain": pick(neurogames.evaluate(last, opponent=first), "score", "ci95"),
        "fitness_correlation": _fitness_correlation(run),
    }


def gain_over_first_table(figures: Figures) -> Table:
    first, gain = figures["first"], figures["gain"]
    return [
        *matches_table(figures),
        [f"The first generation's best scores {scored(first)} against `material`."],
        [f"The last one's scores {scored(gain)} against it, which in Elo is {in_elo(gain)}."],
        [f"The fitnesses of two tournaments of the last population correlate by {figures['fitness_correlation']:.2f}."],
    ]


def audits(row: Row) -> Figures:
    counts = "lost_first", "possible_games_first", "lost_second", "possible_games_second"
    return tested_runs(row, lambda run: pick(summary(run)["audit"], *counts))


def audits_table(figures: Figures) -> Table:
    columns = {
        "Lost of all possible games: starting": "{lost_first} of {possible_games_first}",
        "Second": "{lost_second} of {possible_games_second}",
    }
    return runs_table(figures, columns)


def payoffs(row: Row) -> Figures:
    """Measures the paper's curve: each generation's best payoff over 32 games, averaged over the trials."""

    def measure(run: Run) -> Figures:
        curve = {f"generation_{one}": _PAYOFF_GAMES * run.metrics[one - 1]["best"] for one in _PAYOFF_GENERATIONS}
        return curve | pick(summary(run), "wins", "losses") | pick(summary(run)["champion"], "hidden")

    by_seed = [measure(run) for run in row.each_seed(row.runs[0])]
    means = {name: np.mean([one[name] for one in by_seed]) for name in by_seed[0]}
    return means | {"seeds": row.seeds, "by_seed": by_seed}


def payoffs_table(figures: Figures) -> Table:
    curve = (f"{figures[f'generation_{one}']:.1f}" for one in _PAYOFF_GENERATIONS)
    champions = (
        "The champions win {wins:.1%} of their test games, lose {losses:.1%}, and have {hidden:.1f} hidden nodes."
    )
    return [
        ["Generation", *map(str, _PAYOFF_GENERATIONS)],
        [f"Best payoff out of {_PAYOFF_GAMES}, mean of {figures['seeds']} trials", *curve],
        [champions.format_map(figures)],
    ]


def styles(row: Row) -> Figures:
    def style(run: Run) -> Figures:
        result = summary(run)
        return {"opponent": result["test_opponents"][0]} | pick(result, "corners", "mobility", "their_mobility")

    return tested_runs(row, style)


def styles_table(figures: Figures) -> Table:
    columns = {
        "Against": "`{opponent}`",
        "Corners": "{corners:.1f}",
        "Mobility, own / theirs": "{mobility:.1f} / {their_mobility:.1f}",
    }
    return runs_table(figures, columns)


def _othello(settings: str, seeds: int = 1) -> Row:
    return Row(styles, styles_table, (f"task=othello {settings}",), seeds)


ROWS = {
    "tictactoe": Row(audits, audits_table, ("task=tictactoe preset=default",), seeds=5),
    "tictactoe_paper": Row(payoffs, payoffs_table, ("task=tictactoe preset=paper",), seeds=20),
    "checkers": Row(matches, matches_table, ("task=checkers preset=default",)),
    "checkers_neat": Row(from_material, matches_table, ("task=checkers encoding=neat",)),
    "chess_networks": Row(from_material, matches_table, ("task=chess encoding=mlp", "task=chess encoding=neat")),
    "checkers_paper": Row(matches, matches_table, (_BLONDIE,)),
    "chess": Row(matches, matches_table, _CHESS),
    "chess_paper": Row(gain_over_first, gain_over_first_table, ("task=chess preset=paper",)),
    "othello": _othello("preset=default"),
    "othello_best": Row(styles, styles_table, ("task=othello preset=best", "task=othello optimizer=td preset=best")),
    "othello_marker": _othello("encoding=marker task.opponent=random task.episodes=16 steps=4e7"),
    "othello_gp": _othello("encoding=gp preset=paper", seeds=2),
    "othello_paper": _othello("encoding=marker preset=paper"),
}
