"""The figures of the classic benchmarks, and of the adapters to other libraries' games."""

from functools import partial

import numpy as np

import neurogames
from benchmarks.learning.row import Figures, Row
from benchmarks.learning.running import duration, pick, summary, train
from benchmarks.learning.tables import Table, optional, scored
from neurogames.experiment.run import Run

_CONNECT_FOUR = "pgx:connect_four task.opponent=random task.past_champions=0"
_LANDER = "task=gymnasium:LunarLander-v3 steps=5e6"
_BREAKOUT = (
    "task=gymnax:Breakout-MinAtar encoding=conv optimizer=snes task.episodes=4 task.training_noise=0.03 "
    "task.validation_episodes=20 validate_every=10 steps=4e8"
)
_WALKER = (
    "task=gymnasium:BipedalWalker-v3 encoding.hidden=[] optimizer=cma_es optimizer.sigma=0.5 task.episodes=1 "
    "validate_every=10 minutes=60"
)


def scores(row: Row) -> Figures:
    return {
        settings: {
            "scores": [summary(run)["score"] for run in row.each_seed(settings)],
            "baselines": summary(train(settings))["baselines"],
        }
        for settings in row.runs
    }


def scores_table(figures: Figures) -> Table:
    first = next(iter(figures.values()))
    last_seed = len(first["scores"]) - 1
    heading = f"Test score, seeds 0 to {last_seed}" if last_seed else "Test score, seed 0"
    lines = [["Settings", heading, *(f"`{name}`" for name in first["baselines"])]]
    for settings, result in figures.items():
        ours = ", ".join(f"{score:.3f}" for score in result["scores"])
        lines.append([f"`{settings}`", ours, *(f"{score:.3f}" for score in result["baselines"].values())])
    return lines


def timed_scores(row: Row) -> Figures:
    return row.by_run(lambda run: pick(summary(run), "score", "ci95", "steps") | duration(run))


def timed_scores_table(solved_at: int, figures: Figures) -> Table:
    lines = [["Settings", "Test score (95% interval)", "Solved at", "Steps", "Minutes", "Cores"]]
    for settings, (run,) in figures.items():
        effort = f"{run['steps'] / 1e6:.1f}M", f"{run['minutes']:.1f}", str(run["cores"])
        lines.append([f"`{settings}`", scored(run, 1), str(solved_at), *effort])
    return lines


def errors(row: Row) -> Figures:
    def measure(run: Run) -> Figures:
        figures = pick(summary(run), "evaluations", "error")
        if run.config.encoding.settings.uses_geometry:
            figures["repainted_error"] = neurogames.evaluate(run, task={"size": 33})["metrics"]["error"]
        return figures

    return row.by_run(measure)


def errors_table(figures: Figures) -> Table:
    lines = [["Settings", "Seed", "Evaluations", "Error at 11 x 11", "Repainted at 33 x 33"]]
    for settings, runs in figures.items():
        for seed, run in enumerate(runs):
            cells = f"{run['evaluations']:,}", f"{run['error']:.2f}", optional(run, "repainted_error", ".2f")
            lines.append([f"`{settings}`", str(seed), *cells])
    return lines


def evaluations(row: Row) -> Figures:
    summaries = map(summary, row.each_seed(row.runs[0]))
    by_seed = [pick(one, "solved", "evaluations") | {"hidden": one["champion"]["hidden"]} for one in summaries]
    counts = np.array([one["evaluations"] for one in by_seed])
    return {
        "seeds": row.seeds,
        "solved": sum(one["solved"] for one in by_seed),
        "mean": counts.mean(),
        "deviation": counts.std(ddof=1),
        "hidden": np.mean([one["hidden"] for one in by_seed]),
        "by_seed": by_seed,
    }


def evaluations_table(published: list[str], figures: Figures) -> Table:
    ours = "{solved} of {seeds}", "{mean:,.0f}", "{deviation:,.0f}", "{hidden:.2f}"
    return [
        ["", "Solved", "Mean evaluations", "Standard deviation", "Hidden nodes"],
        ["Ours", *(cell.format_map(figures) for cell in ours)],
        ["Paper", *published],
    ]


def _beside_paper(settings: str, seeds: int, published: list[str]) -> Row:
    return Row(evaluations, partial(evaluations_table, published), (f"{settings} preset=paper",), seeds)


ROWS = {
    "xor": _beside_paper("task=xor", 50, ["100 of 100", "4,755", "2,553", "2.35"]),
    "double_pole_paper": _beside_paper("task=double_pole", 20, ["120 runs", "3,600", "2,704", "0 to 4"]),
    "double_pole_blind": _beside_paper(
        "task=double_pole task.velocities=false", 10, ["20 runs", "33,184", "21,790", ""]
    ),
    "double_pole": Row(scores, scores_table, ("task=double_pole", "task=double_pole task.velocities=false"), seeds=2),
    "cartpole": Row(scores, scores_table, ("task=cartpole encoding=neat", "task=cartpole encoding=mlp"), seeds=3),
    "boxes": Row(errors, errors_table, ("task=boxes encoding=hyperneat", "task=boxes encoding=mlp"), seeds=2),
    "gymnasium_lander": Row(
        timed_scores, partial(timed_scores_table, 200), (f"{_LANDER} encoding=mlp", f"{_LANDER} encoding=neat")
    ),
    "gymnasium_walker": Row(timed_scores, partial(timed_scores_table, 300), (_WALKER,)),
    "minatar_breakout": Row(timed_scores, partial(timed_scores_table, 20), (_BREAKOUT,)),
    "adapters": Row(
        scores,
        scores_table,
        tuple(
            f"task={task} encoding={encoding}"
            for task in ("gymnasium:CartPole-v1", "gymnax:Acrobot-v1", _CONNECT_FOUR)
            for encoding in ("mlp", "neat")
        ),
    ),
}
