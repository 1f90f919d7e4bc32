"""The learning figures of Pac-Man and its ghosts."""

import numpy as np

import neurogames
from benchmarks.learning.row import Figures, Row
from benchmarks.learning.rows.general import scores, scores_table
from benchmarks.learning.running import duration, pick, summary
from benchmarks.learning.tables import Table, minutes, minutes_heading
from neurogames.experiment.run import Run

BOTS = ("cost_based", "rule_based", "advanced")
_SCRIPTS = {
    "random": "random",
    "followers": "followers",
    "near_optimal": "near_optimal:attraction_power=0.25,repulsion_power=10",
}
_PUBLISHED = {
    "random": ("`random`", "0.45 / 0.43", "0.40 / 0.43", "0.41 / 0.42"),
    "followers": ("`followers`", "0.78 / 0.71", "0.84 / 0.73", "0.82 / 0.72"),
    "near_optimal": ("`near_optimal`, published constants", "1.00 / 0.61", "0.96 / 0.63", "1.00 / 0.58"),
    "evolved": ("evolved", "0.60-0.99 / 0.30-0.65", "0.59-0.79 / 0.48-0.61", "0.46-0.88 / 0.36-0.54"),
}
"""The label of each kind of ghosts, and the paper's performance and interest against each of `BOTS`."""
_PARTS_OF_INTEREST = "interest", "challenge", "behaviour_diversity", "spatial_diversity", "caught"


def paper(row: Row) -> Figures:
    measures = "performance", "interest"
    figures: Figures = {
        name: {bot: pick(neurogames.evaluate(script, task="pacman_ghosts", opponent=bot), *measures) for bot in BOTS}
        for name, script in _SCRIPTS.items()
    }
    figures["evolved"] = {}
    for bot, settings in zip(BOTS, row.runs, strict=True):
        by_seed = [pick(summary(run), *measures) for run in row.each_seed(settings)]
        means = {measure: np.mean([one[measure] for one in by_seed]) for measure in measures}
        figures["evolved"][bot] = means | {"by_seed": by_seed}
    return figures


def paper_table(figures: Figures) -> Table:
    lines = [["Ghosts", *(heading for bot in BOTS for heading in (f"Against `{bot}`", "Paper"))]]
    for name, (label, *published) in _PUBLISHED.items():
        line = [label]
        for bot, theirs in zip(BOTS, published, strict=True):
            line += ["{performance:.2f} / {interest:.2f}".format_map(figures[name][bot]), theirs]
        lines.append(line)
    return lines


def interest(row: Row) -> Figures:
    summaries = [summary(run) for run in row.each_seed(row.runs[0])]
    scripts = summaries[0]["baseline_metrics"]
    return {
        "scripts": {name: pick(metrics, *_PARTS_OF_INTEREST) for name, metrics in scripts.items()},
        "evolved": [pick(one["metrics"], *_PARTS_OF_INTEREST) for one in summaries],
    }


def interest_table(figures: Figures) -> Table:
    players = {f"`{name}`": parts for name, parts in figures["scripts"].items()}
    players |= {f"evolved, seed {seed}": parts for seed, parts in enumerate(figures["evolved"])}
    lines = [[name, *(f"{parts[part]:.3f}" for part in _PARTS_OF_INTEREST)] for name, parts in players.items()]
    return [["Ghosts", *(part.replace("_", " ").capitalize() for part in _PARTS_OF_INTEREST)], *lines]


def coevolution(row: Row) -> Figures:
    def measure(run: Run) -> Figures:
        return {
            "ghosts": {"first": run.metrics[0]["champion"], "test": summary(run)["score"]},
            "pacman": {"first": run.metrics[0]["rival_champion"], "test": summary(run)["rival"]["score"]},
        }

    return {"by_seed": [measure(run) for run in row.each_seed(row.runs[0])]}


def coevolution_table(figures: Figures) -> Table:
    ghosts, pacman = "Ghosts against `cost_based`", "Pac-Man against `followers:noise=0.1`"
    lines = [["Seed", f"{ghosts}: generation 1", "Test", f"{pacman}: generation 1", "Test"]]
    for seed, run in enumerate(figures["by_seed"]):
        cells = (f"{run[side][when]:.3f}" for side in ("ghosts", "pacman") for when in ("first", "test"))
        lines.append([str(seed), *cells])
    return lines


def default_runs(row: Row) -> Figures:
    def measure(run: Run) -> Figures:
        result = summary(run)
        against = {one["name"]: one["score"] for one in result["against"]}
        return {"against": against} | pick(result["champion"], "hidden", "links") | duration(run)

    return {"by_seed": [measure(run) for run in row.each_seed(row.runs[0])]}


def default_runs_table(figures: Figures) -> Table:
    runs = figures["by_seed"]
    lines = [["Seed", *(f"`{name}`" for name in runs[0]["against"]), "Hidden nodes", "Links", minutes_heading(runs)]]
    for seed, run in enumerate(runs):
        scores = (f"{score:.3f}" for score in run["against"].values())
        lines.append([str(seed), *scores, str(run["hidden"]), str(run["links"]), minutes(run)])
    return lines


_ONE_BOT = "task=pacman_ghosts task.opponent=cost_based task.held_out=[]"
_CLASSIC = f"{_ONE_BOT} encoding=neat optimizer=neat"
_FIXED_LAYER = (
    "optimizer.num_hidden=8 optimizer.initial_connection=full_nodirect optimizer.node_add_prob=0 "
    "optimizer.node_delete_prob=0 optimizer.conn_add_prob=0 optimizer.conn_delete_prob=0"
)
_DIAGNOSIS = {
    "Classic NEAT": f"{_CLASSIC} steps=8e7",
    "The same with less noise: four times the games and the steps": f"{_CLASSIC} task.episodes=64 steps=3.2e8",
    "Classic NEAT on a fixed layer of 8 hidden nodes": f"{_CLASSIC} {_FIXED_LAYER} steps=8e7",
    "CMA-ES with no hidden nodes": f"{_ONE_BOT} encoding=mlp encoding.hidden=[] steps=8e7",
    "CMA-ES on a fixed layer of 8 hidden nodes": f"{_ONE_BOT} encoding=mlp steps=8e7",
    "`cma_neat`": f"{_ONE_BOT} encoding=neat steps=8e7",
}


def diagnosis(row: Row) -> Figures:
    by_run = row.by_run(lambda run: pick(summary(run), "score") | pick(summary(run)["champion"], "links"))
    return {name: by_run[settings] for name, settings in _DIAGNOSIS.items()}


def diagnosis_table(figures: Figures) -> Table:
    lines = [["Method", "Test score, seeds 0 to 2", "Links"]]
    for name, runs in figures.items():
        lines.append([name, *(", ".join(cell.format_map(run) for run in runs) for cell in ("{score:.3f}", "{links}"))])
    return lines


def _against_each_bot(settings: str) -> tuple[str, ...]:
    return tuple(f"task=pacman_ghosts {settings} task.opponent={bot}" for bot in BOTS)


_GHOSTS = "task=pacman_ghosts encoding=mlp task.opponent=cost_based"
ROWS = {
    "ghosts_default": Row(default_runs, default_runs_table, ("task=pacman_ghosts encoding=neat",), seeds=5),
    "neat_diagnosis": Row(diagnosis, diagnosis_table, tuple(_DIAGNOSIS.values()), seeds=3),
    "ghosts_neat": Row(scores, scores_table, _against_each_bot("encoding=neat"), seeds=3),
    "ghosts_mlp": Row(scores, scores_table, _against_each_bot("encoding=mlp"), seeds=3),
    "ghosts_paper": Row(paper, paper_table, _against_each_bot("preset=paper"), seeds=3),
    "ghosts_interest": Row(
        interest, interest_table, (f"{_GHOSTS} steps=6e7 task.objective=interest task.episodes=50",), seeds=3
    ),
    "ghosts_indirect": Row(
        scores,
        scores_table,
        tuple(
            f"task=pacman_ghosts encoding={name} task.opponent=cost_based"
            for name in ("marker", "gp", "hyperneat", "hypergp")
        ),
    ),
    "pacman": Row(scores, scores_table, ("task=pacman encoding=mlp", "task=pacman encoding=neat"), seeds=2),
    "pacman_coevolution": Row(
        coevolution,
        coevolution_table,
        (f"{_GHOSTS} task.episodes=0 task.peers=4 task.hall=4 steps=1e8 validate_every=20 task.pacman_inputs=sight",),
        seeds=2,
    ),
}
