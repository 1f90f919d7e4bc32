"""Turns finished runs, grouped by method, into the numbers and verdicts of a comparison."""

import itertools
import math
from typing import Any, NamedTuple

import numpy as np

from neurogames.records import statistics

CURVE_POINTS = 120
_CURVE_RESAMPLES = 2000
_BUDGET_SLACK = 1.1


class Record(NamedTuple):
    """One finished run."""

    path: str
    conditions: dict[str, Any]  # the task's settings that decide what a test score means
    step_budget: int | None  # set if the run could end early, by solving its task
    summary: dict[str, Any]
    rows: list[dict[str, Any]]


class Curve(NamedTuple):
    x: np.ndarray
    iqm: np.ndarray
    band: np.ndarray  # [2, points]


def analyse(methods: dict[str, list[Record]], floor: list[Record], target: float | None) -> dict[str, Any]:
    """The contents of comparison.json. `floor` holds the runs of random search, if any."""
    records = [record for runs in methods.values() for record in runs]
    if target is None:
        target = _default_target(methods)
    objections = _objections(records)
    entries = [_method(name, runs, target) for name, runs in methods.items()]
    first = records[0].summary
    return {
        "task": first["task"],
        "score_name": first["score_name"],
        "episodes": first["episodes"],
        "target": target,
        "methods": entries,
        "random_search": _method("random search", floor, target) if floor else None,
        "baselines": first["baselines"] if all(r.summary["baselines"] == first["baselines"] for r in records) else {},
        "validated_as_tested": all(is_validated_as_tested(record.summary) for record in records),
        "comparable": not objections,
        "objections": objections,
        "evolved_for_score": all(record.summary.get("evolved_for_score", True) for record in records),
        "pairs": _pairs(entries, comparable=not objections),
    }


def is_validated_as_tested(summary: dict[str, Any]) -> bool:
    """Whether test scores, such as the baselines', may be drawn across the run's validation scores."""
    return not summary.get("test_opponents") or summary["test_opponent_met_before"]


def _default_target(methods: dict[str, list[Record]]) -> float:
    """From validation scores, like the curves that are held to it: the test may have another opponent."""
    best = max(float(statistics.iqm([run.rows[-1]["champion"] for run in runs])) for runs in methods.values())
    return float(f"{best - 0.1 * abs(best):.2g}")


def _objections(records: list[Record]) -> list[str]:
    tasks = [record.conditions for record in records]
    if len(names := sorted({task["name"] for task in tasks})) > 1:
        return [f"they are of different tasks ({', '.join(names)})"]
    objections = []
    for key in tasks[0]:
        values = list(dict.fromkeys(str(task.get(key)) for task in tasks))
        if len(values) > 1:
            shown = ", ".join("a file's" if "\n" in value else value for value in values)
            objections.append(f"task.{key} differs ({shown})")
    if len({record.summary["rules_version"] for record in records}) > 1:
        objections.append("they ran on different versions of the rules")
    steps = [max(record.summary["steps"], record.step_budget or 0) for record in records]
    if max(steps) > _BUDGET_SLACK * min(steps):
        spent = f"{min(steps):,} to {max(steps):,} game steps"
        objections.append(f"their budgets differ, or one generation is too large a part of them ({spent})")
    return objections


def _method(name: str, runs: list[Record], target: float) -> dict[str, Any]:
    scores = [run.summary["score"] for run in runs]
    arrivals = [next((row for row in run.rows if row["champion"] >= target), None) for run in runs]

    def median_arrival(along: str) -> float | None:
        """None unless more than half of the runs got there."""
        median = float(np.median([_position(row, along) if row else math.inf for row in arrivals]))
        return median if math.isfinite(median) else None

    return {
        "name": name,
        "seeds": [run.summary["seed"] for run in runs],
        "scores": scores,
        "iqm": float(statistics.iqm(scores)),
        "ci95": statistics.iqm_interval(scores).tolist(),
        "steps": round(np.mean([run.summary["steps"] for run in runs])),
        "seconds": float(np.median([run.summary["seconds"] for run in runs])),
        "hidden": float(np.median([run.summary["champion"]["hidden"] for run in runs])),
        "links": float(np.median([run.summary["champion"]["links"] for run in runs])),
        "metrics": {
            key: float(statistics.iqm([run.summary["metrics"][key] for run in runs]))
            for key in runs[0].summary["metrics"]
        },
        "reached_target": sum(row is not None for row in arrivals),
        "steps_to_target": median_arrival("steps"),
        "seconds_to_target": median_arrival("seconds"),
        "runs": [run.path for run in runs],
    }


def _position(row: dict[str, Any], along: str) -> float:
    return row["steps"] if along == "steps" else row["seconds"]["elapsed"]


def _pairs(methods: list[dict[str, Any]], comparable: bool) -> list[dict[str, Any]]:
    by_mean = sorted(methods, key=lambda method: -np.mean(method["scores"]))
    couples = list(itertools.combinations(by_mean, 2))
    p_values = [statistics.permutation_p(first["scores"], second["scores"]) for first, second in couples]
    pairs = []
    for (first, second), p_value, adjusted in zip(couples, p_values, statistics.holm(p_values), strict=True):
        counts = len(first["scores"]), len(second["scores"])
        different = comparable and adjusted <= statistics.SIGNIFICANCE
        if not comparable:
            verdict = f"No verdict on {first['name']} and {second['name']}: the runs are not comparable."
        elif different:
            verdict = f"{first['name']} beats {second['name']} (p = {adjusted:.2g})."
        else:
            verdict = f"These seeds cannot tell {first['name']} and {second['name']} apart (p = {adjusted:.2g})."
            if 2 * len(couples) / math.comb(sum(counts), counts[0]) > statistics.SIGNIFICANCE:
                verdict += " So few seeds could not show even a clean separation: run more."
        pairs.append(
            {
                "first": first["name"],
                "second": second["name"],
                "probability": statistics.probability_of_beating(first["scores"], second["scores"]),
                "p": p_value,
                "p_adjusted": adjusted,
                "different": different,
                "verdict": verdict,
            }
        )
    return pairs


def curve(runs: list[Record], along: str) -> Curve:
    """The champion's validation score against "steps" or "seconds". A run that has ended keeps its last."""
    positions = [np.array([_position(row, along) for row in run.rows]) for run in runs]
    x = np.linspace(max(one[0] for one in positions), max(one[-1] for one in positions), CURVE_POINTS)
    scores = np.column_stack(
        [
            np.array([row["champion"] for row in run.rows])[np.searchsorted(one, x, side="right") - 1]
            for run, one in zip(runs, positions, strict=True)
        ]
    )
    return Curve(x, statistics.iqm(scores), statistics.iqm_interval(scores, _CURVE_RESAMPLES))
