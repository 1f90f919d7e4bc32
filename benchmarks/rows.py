"""The learning figures that the docs state: what each row runs, and the table that it makes of the runs."""

import itertools
from functools import partial

import numpy as np
from scipy import stats

import neurogames
from benchmarks import (
    action_rows,
    board_rows,
    champion_rows,
    endurance_rows,
    learner_rows,
    planner_rows,
    rulebook_rows,
    squad_rows,
)
from benchmarks.running import Row, Table, comparison, listed, train, trained
from neurogames.config.resolve import uses_geometry
from neurogames.records import statistics

BOTS = ("cost_based", "rule_based", "advanced")


def scores(row: Row) -> Table:
    lines = []
    for run in row.runs:
        summaries = row.summaries(run)
        baselines = summaries[0]["baselines"]
        lines.append([f"`{run}`", listed(s["score"] for s in summaries), *(f"{b:.3f}" for b in baselines.values())])
    return [
        [
            "Settings",
            f"Test score, seeds 0 to {row.seeds - 1}" if row.seeds > 1 else "Test score, seed 0",
            *(f"`{name}`" for name in baselines),
        ],
        *lines,
    ]


def _play_and_interest(metrics: list[dict[str, float]]) -> str:
    return " / ".join(f"{np.mean([one[key] for one in metrics]):.2f}" for key in ("performance", "interest"))


def pacman_paper(row: Row) -> Table:
    published = {
        "`random`": ("0.45 / 0.43", "0.40 / 0.43", "0.41 / 0.42"),
        "`followers`": ("0.78 / 0.71", "0.84 / 0.73", "0.82 / 0.72"),
        "`near_optimal`, published constants": ("1.00 / 0.61", "0.96 / 0.63", "1.00 / 0.58"),
        "evolved": ("0.60-0.99 / 0.30-0.65", "0.59-0.79 / 0.48-0.61", "0.46-0.88 / 0.36-0.54"),
    }
    scripts = "random", "followers", "near_optimal:attraction_power=0.25,repulsion_power=10"
    ours = [
        [[neurogames.evaluate(script, task="pacman_ghosts", opponent=bot)["metrics"]] for bot in BOTS]
        for script in scripts
    ]
    ours.append([[summary["metrics"] for summary in row.summaries(run)] for run in row.runs])
    lines = [
        [
            name,
            *(
                cell
                for metrics, paper in zip(line, theirs, strict=True)
                for cell in (_play_and_interest(metrics), paper)
            ),
        ]
        for (name, theirs), line in zip(published.items(), ours, strict=True)
    ]
    return [["Ghosts", *(heading for bot in BOTS for heading in (f"Against `{bot}`", "Paper"))], *lines]


def interest(row: Row) -> Table:
    keys = ("interest", "challenge", "behaviour_diversity", "spatial_diversity", "caught")
    summaries = row.summaries(row.runs[0])
    players = {f"`{name}`": metrics for name, metrics in summaries[0]["baseline_metrics"].items()}
    players |= {f"evolved, seed {summary['seed']}": summary["metrics"] for summary in summaries}
    lines = [[name, *(f"{metrics[key]:.3f}" for key in keys)] for name, metrics in players.items()]
    return [["Ghosts", *(key.replace("_", " ").capitalize() for key in keys)], *lines]


def coevolution(row: Row) -> Table:
    lines = []
    for seed in range(row.seeds):
        summary, metrics = train(row.runs[0], seed=seed)
        figures = metrics[0]["champion"], summary["score"], metrics[0]["rival_champion"], summary["rival"]["score"]
        lines.append([str(seed), *(f"{figure:.3f}" for figure in figures)])
    ghosts, pacman = "Ghosts against `cost_based`", "Pac-Man against `followers:noise=0.1`"
    return [["Seed", f"{ghosts}: generation 1", "Test", f"{pacman}: generation 1", "Test"], *lines]


def errors(row: Row) -> Table:
    lines = [["Settings", "Seed", "Evaluations", "Error at 11 x 11", "Repainted at 33 x 33"]]
    for settings, seed in itertools.product(row.runs, range(row.seeds)):
        run = trained(settings, seed=seed)
        assert run.summary is not None
        is_painted = uses_geometry(run.config.encoding.settings)
        larger = neurogames.evaluate(run, task={"size": 33}) if is_painted else None
        figures = (f"{result['metrics']['error']:.2f}" if result else "" for result in (run.summary, larger))
        lines.append([f"`{settings}`", str(seed), f"{run.summary['evaluations']:,}", *figures])
    return lines


def evaluations(published: list[str], row: Row) -> Table:
    summaries = row.summaries(row.runs[0])
    counts = np.array([summary["evaluations"] for summary in summaries])
    ours = [
        f"{sum(summary['solved'] for summary in summaries)} of {row.seeds}",
        f"{counts.mean():,.0f}",
        f"{counts.std(ddof=1):,.0f}",
        f"{np.mean([summary['champion']['hidden'] for summary in summaries]):.2f}",
    ]
    return [
        ["", "Solved", "Mean evaluations", "Standard deviation", "Hidden nodes"],
        ["Ours", *ours],
        ["Paper", *published],
    ]


def simulated_statistics(row: Row, trials: int = 4000) -> Table:
    rng = np.random.default_rng(0)
    lines = []
    for name, law in (("normal", stats.norm()), ("skewed, beta(8, 1)", stats.beta(8, 1))):
        true_iqm = law.expect(lb=law.ppf(0.25), ub=law.ppf(0.75), conditional=True)
        coverage = []
        for seeds in (5, 10):
            intervals = [statistics.iqm_interval(law.rvs(seeds, random_state=rng)) for _ in range(trials)]
            coverage.append(np.mean([low <= true_iqm <= high for low, high in intervals]))
        pairs = law.rvs((5 * trials, 2, 5), random_state=rng)
        called = [
            np.mean([statistics.permutation_p(a + gap * law.std(), b) <= statistics.SIGNIFICANCE for a, b in pairs])
            for gap in (0, 2.5)
        ]
        lines.append([name, *(f"{share:.1%}" for share in (*coverage, *called))])
    called_different = "Called different at 5 seeds: same method", "2.5 deviations apart"
    return [["Scores", "Interval covers, 5 seeds", "10 seeds", *called_different], *lines]


_GHOST_TASK = "task=pacman_ghosts"
_NEAT_CLASSES = "methods=neat/neat,neat/neat_stock steps=4e7 random_search=false"
ROWS = {
    **{
        f"ghosts_{encoding}": Row(
            scores, tuple(f"{_GHOST_TASK} encoding={encoding} task.opponent={bot}" for bot in BOTS)
        )
        for encoding in ("neat", "mlp")
    },
    "ghosts_paper": Row(pacman_paper, tuple(f"{_GHOST_TASK} preset=paper task.opponent={bot}" for bot in BOTS)),
    "ghosts_interest": Row(
        interest, (f"{_GHOST_TASK} encoding=mlp steps=6e7 task.objective=interest task.episodes=50",)
    ),
    "pacman": Row(scores, ("task=pacman encoding=mlp", "task=pacman encoding=neat"), seeds=2),
    "es_vs_neat": Row(
        partial(comparison, "es_vs_neat", f"{_GHOST_TASK} encoding=mlp,neat target=0.9"),
        (f"{_GHOST_TASK} encoding=mlp", f"{_GHOST_TASK} encoding=neat"),
        seeds=5,
    ),
    "neat_classes": Row(
        partial(comparison, "neat_classes", f"{_GHOST_TASK} {_NEAT_CLASSES}"),
        (f"{_GHOST_TASK} steps=4e7 optimizer=neat", f"{_GHOST_TASK} steps=4e7 optimizer=neat_stock"),
        seeds=5,
    ),
    "xor": Row(partial(evaluations, ["100 of 100", "4,755", "2,553", "2.35"]), ("task=xor preset=paper",), 50),
    "double_pole_paper": Row(
        partial(evaluations, ["120 runs", "3,600", "2,704", "0 to 4"]), ("task=double_pole preset=paper",), 20
    ),
    "double_pole_blind": Row(
        partial(evaluations, ["20 runs", "33,184", "21,790", ""]),
        ("task=double_pole task.velocities=false preset=paper",),
        seeds=10,
    ),
    "double_pole": Row(scores, ("task=double_pole", "task=double_pole task.velocities=false"), seeds=2),
    "cartpole": Row(scores, ("task=cartpole encoding=neat", "task=cartpole encoding=mlp")),
    "statistics": Row(simulated_statistics, sources=("records/statistics.py",)),
    "pacman_coevolution": Row(
        coevolution,
        (f"{_GHOST_TASK} encoding=mlp task.episodes=0 task.peers=4 task.hall=4 steps=1e8 validate_every=20",),
        seeds=2,
    ),
    "ghosts_indirect": Row(
        scores, tuple(f"{_GHOST_TASK} encoding={name}" for name in ("marker", "gp", "hyperneat", "hypergp")), seeds=1
    ),
    "boxes": Row(errors, ("task=boxes encoding=hyperneat", "task=boxes encoding=mlp"), seeds=2, probe="generations=2"),
    "adapters": Row(
        scores,
        tuple(
            f"task={task} encoding={encoding}"
            for task in ("gymnasium:CartPole-v1", "gymnax:Acrobot-v1", "pgx:connect_four")
            for encoding in ("mlp", "neat")
        ),
        seeds=1,
        probe="generations=2",
    ),
    **board_rows.ROWS,
    **action_rows.ROWS,
    **endurance_rows.ROWS,
    **planner_rows.ROWS,
    **learner_rows.ROWS,
    **rulebook_rows.ROWS,
    **squad_rows.ROWS,
    **champion_rows.ROWS,
}
