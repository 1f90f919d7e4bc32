"""The comparisons between methods that the docs show, and a check of the statistics that they use."""

import json
import shutil
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from scipy import stats

import neurogames
from benchmarks.docs import ROOT
from benchmarks.learning.row import Figures, Row
from benchmarks.learning.running import as_settings
from benchmarks.learning.tables import Table
from neurogames.records import statistics
from neurogames.viz import comparison_text

_TRIALS = 4000


def comparison(folder: str, settings: str, row: Row) -> Figures:
    """Keeps the comparison's files, without its runs, in the folder. Its JSON file holds all the other figures."""
    with tempfile.TemporaryDirectory() as scratch:
        result = neurogames.compare(**as_settings(f"{settings} seeds={row.seeds}"), out=scratch)
        assert result is not None
        (ROOT / folder).mkdir(parents=True, exist_ok=True)
        for file in Path(scratch).glob("comparison.*"):
            shutil.copy(file, ROOT / folder)
    scores = {method["name"]: method["scores"] for method in comparison_text.everyone(result)}
    return {"folder": folder, "scores": scores}


def comparison_table(figures: Figures) -> Table:
    result = json.loads((ROOT / figures["folder"] / "comparison.json").read_text("utf-8"))
    return [*comparison_text.method_table(result), *([pair["verdict"]] for pair in result["pairs"])]


def simulated_statistics(row: Row) -> Figures:
    rng, figures = np.random.default_rng(0), {}
    for name, law in (("normal", stats.norm()), ("skewed, beta(8, 1)", stats.beta(8, 1))):
        true_iqm = law.expect(lb=law.ppf(0.25), ub=law.ppf(0.75), conditional=True)
        shares = {}
        for seeds in (5, 10):
            intervals = [statistics.iqm_interval(law.rvs(seeds, random_state=rng)) for _ in range(_TRIALS)]
            shares[f"covered_at_{seeds}_seeds"] = np.mean([low <= true_iqm <= high for low, high in intervals])
        pairs = law.rvs((5 * _TRIALS, 2, 5), random_state=rng)
        for share, gap in (("false_positives", 0), ("power", 2.5)):
            p_values = np.array([statistics.permutation_p(a + gap * law.std(), b) for a, b in pairs])
            shares[share] = np.mean(p_values <= statistics.SIGNIFICANCE)
        figures[name] = shares
    return figures


def statistics_table(figures: Figures) -> Table:
    headings = {
        "covered_at_5_seeds": "Interval covers, 5 seeds",
        "covered_at_10_seeds": "10 seeds",
        "false_positives": "Called different at 5 seeds: same method",
        "power": "2.5 deviations apart",
    }
    lines = [[law, *(f"{shares[share]:.1%}" for share in headings)] for law, shares in figures.items()]
    return [["Scores", *headings.values()], *lines]


def _compared(name: str, shared: str, choice: str, methods: tuple[str, ...]) -> Row:
    """`choice` holds the settings of `neurogames compare`, and `methods` says the same for `neurogames train`."""
    measure = partial(comparison, f"runs/published/{name}", f"{shared} {choice}")
    return Row(measure, comparison_table, tuple(f"{shared} {method}" for method in methods), seeds=5)


ROWS = {
    "es_vs_neat": _compared(
        "es_vs_neat",
        "task=pacman_ghosts task.opponent=cost_based",
        "encoding=mlp,neat target=0.9",
        ("encoding=mlp", "encoding=neat"),
    ),
    "neat_classes": _compared(
        "neat_classes",
        "task=pacman_ghosts task.opponent=cost_based steps=4e7",
        "methods=neat/neat,neat/neat_stock random_search=false",
        ("optimizer=neat", "optimizer=neat_stock"),
    ),
    "es_neat_td": _compared(
        "es_neat_td",
        "task=backgammon steps=1e7",
        "methods=mlp/sep_cma_es,neat,mlp/td target=0.56 random_search=false",
        ("encoding=mlp", "encoding=neat", "optimizer=td"),
    ),
    "statistics": Row(simulated_statistics, statistics_table),
}
