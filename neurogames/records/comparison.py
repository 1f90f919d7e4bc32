"""Turns finished runs, grouped by method, into the numbers and verdicts of a comparison."""

import itertools
import math
import textwrap
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

from neurogames.errors import quote
from neurogames.records import statistics
from neurogames.user_code.fingerprints import Fingerprint, are_comparable, differences, in_words
from neurogames.user_code.names import is_code

TOO_FEW_SEEDS = "So few seeds could not show even a clean separation: run more."
CURVE_POINTS = 120
_CURVE_RESAMPLES = 2000
_BUDGET_SLACK = 1.1
_BASELINE_SLACK = 0.02


class Record(NamedTuple):
    """One finished run."""

    path: str
    conditions: dict[str, Any]  # the task's settings that decide what a test score means
    step_budget: int | None  # set if the run could end early, by solving its task
    summary: dict[str, Any]
    rows: list[dict[str, Any]]
    fingerprints: Mapping[str, Fingerprint] = MappingProxyType({})  # of the user's own code, by setting
    init: str | None = None  # the run whose champion it started from
    settings: Mapping[str, Any] = MappingProxyType({})  # all of its method's, by their dotted names
    validation: float | None = None  # the champion's score


class Curve(NamedTuple):
    x: np.ndarray
    iqm: np.ndarray
    band: np.ndarray  # [2, points]


def analyse(
    methods: dict[str, list[Record]], floor: list[Record], target: float | None, unscored: int = 0
) -> dict[str, Any]:
    """Returns the contents of comparison.json. `floor` holds the runs of random search, if any.

    `unscored` is how many runs are left out because their test score is not finite.
    """
    records = [record for runs in methods.values() for record in runs]
    if target is None:
        target = _default_target(methods)
    objections = _objections(records) or _other_code(methods, floor)
    if unscored:
        objections.append(f"{unscored} of them scored NaN or infinity, and leaving those out flatters their method")
    swept = _swept(records)
    entries = [_method(name, runs, target, swept) for name, runs in methods.items()]
    first = records[0].summary
    return {
        "task": first["task"],
        "score_name": first["score_name"],
        "minimize": _sign(records[0]) < 0,
        "episodes": first["episodes"],
        "target": target,
        "methods": entries,
        "random_search": _method("random search", floor, target, swept) if floor else None,
        "baselines": first["baselines"] if all(r.summary["baselines"] == first["baselines"] for r in records) else {},
        "validated_as_tested": all(is_validated_as_tested(record.summary) for record in records),
        "comparable": not objections,
        "objections": objections,
        "evolved_for_score": all(record.summary.get("evolved_for_score", True) for record in records),
        "pairs": _pairs(entries, comparable=not objections, sign=_sign(records[0])),
    }


def is_validated_as_tested(summary: dict[str, Any]) -> bool:
    """Returns whether test scores, such as the baselines', may be drawn across the run's validation scores."""
    return not summary.get("test_opponents") or summary["test_opponent_met_before"]


def _sign(run: Record) -> int:
    """Returns the factor that turns the run's scores into numbers of which more is better."""
    return -1 if run.summary.get("minimize") else 1


def _validation_scores(run: Record) -> np.ndarray:
    """Returns the champion's validation score in each generation. NaN while it has no finite one."""
    return np.array([row["champion"] for row in run.rows], float)


def _default_target(methods: dict[str, list[Record]]) -> float:
    """Picks a target from validation scores, which the curves show; the test may have another opponent."""
    sign = _sign(next(iter(methods.values()))[0])
    finals = [sign * float(statistics.iqm([_validation_scores(run)[-1] for run in runs])) for runs in methods.values()]
    best = max(filter(math.isfinite, finals), default=0.0)
    return sign * float(f"{best - 0.1 * abs(best):.2g}")


def _objections(records: list[Record]) -> list[str]:
    tasks = [record.conditions for record in records]
    if len(names := sorted({task["name"] for task in tasks})) > 1:
        return [f"they are of different tasks ({', '.join(names)})"]
    objections = []
    for key in tasks[0]:
        values = list(dict.fromkeys(str(task.get(key)) for task in tasks))
        if len(values) > 1:
            objections.append(f"task.{key} differs ({', '.join(map(_shown, values))})")
    if len({record.summary["rules_version"] for record in records}) > 1:
        objections.append("they ran on different versions of the rules")
    if len({record.summary["score_name"] for record in records}) > 1:
        objections.append("they were scored in different ways")
    steps = [max(record.summary["steps"], record.step_budget or 0) for record in records]
    if max(steps) > _BUDGET_SLACK * min(steps):
        spent = f"{min(steps):,} to {max(steps):,} game steps"
        objections.append(f"their budgets differ, or one generation is too large a part of them ({spent})")
    return objections


def _shown(value: str) -> str:
    """Returns a setting's value for an objection, in quotes if its spaces may be what differs."""
    if "\n" in value:
        return "a file's"
    return textwrap.shorten(value, 60) if value == " ".join(value.split()) else quote(value)


def _other_code(methods: dict[str, list[Record]], floor: list[Record]) -> list[str]:
    """Returns the objections to runs with the same settings, of which the user's own code was not the same."""
    records = [record for runs in (*methods.values(), floor) for record in runs]
    games = [record.fingerprints.get("task", {}) for record in records]
    if changed := differences(games):
        return [f"they did not all play the same game (it differs in {in_words(changed)})"]
    is_untold = not are_comparable(games) or not any(record.fingerprints for record in records)
    if is_untold and is_code(records[0].conditions["name"]) and not _have_like_baselines(records):
        return ["they did not all play the same game (the baselines score differently in them)"]
    for name in sorted({name for record in records for name in record.fingerprints} - {"task"}):
        if changed := differences([record.fingerprints.get(name, {}) for record in records]):
            return [f"they did not all have the same {name} (it differs in {in_words(changed)})"]
    return []


def _have_like_baselines(records: list[Record]) -> bool:
    """Returns whether the runs' baselines scored alike.

    The baselines meet the same episodes in every run, so only rounding may part their scores.
    """
    scores = [np.array(list(record.summary["baselines"].values()), float) for record in records]
    return all(
        one.shape == scores[0].shape and np.allclose(one, scores[0], rtol=_BASELINE_SLACK, atol=0, equal_nan=True)
        for one in scores
    )


def _head_start(runs: list[Record]) -> dict[str, Any] | None:
    if not (started := [run for run in runs if run.init]):
        return None
    steps = [run.summary["head_start_steps"] for run in started if "head_start_steps" in run.summary]
    return {"init": started[0].init, "steps": max(steps, default=None)}


def _metrics(runs: list[Record]) -> dict[str, float]:
    """Returns the IQM of each, or NaN if a run has no finite value for it."""
    names = runs[0].summary["metrics"]
    values = {name: np.array([run.summary["metrics"].get(name) for run in runs], float) for name in names}
    return {name: math.nan if np.isnan(own).any() else float(statistics.iqm(own)) for name, own in values.items()}


def _against(runs: list[Record]) -> list[dict[str, Any]]:
    """Returns the IQM against each opponent or level that all the runs were tested on, and whether any had met it."""
    by_name = [{entry["name"]: entry for entry in run.summary.get("against", ())} for run in runs]
    entries = []
    for name in (name for name in by_name[0] if all(name in others for others in by_name)):
        scores = np.array([own[name]["score"] for own in by_name], float)
        iqm = math.nan if np.isnan(scores).any() else float(statistics.iqm(scores))
        entries.append({"name": name, "met": any(own[name]["met"] for own in by_name), "iqm": iqm})
    return entries


def _arrival(run: Record, target: float) -> dict[str, Any] | None:
    """Returns the first line of the metrics in which the champion has reached the target."""
    reached = np.flatnonzero(_sign(run) * _validation_scores(run) >= _sign(run) * target)
    return run.rows[reached[0]] if len(reached) else None


def _swept(records: list[Record]) -> list[str]:
    """Returns the settings in which the methods differ, among those methods that have them."""
    names = dict.fromkeys(name for record in records for name in record.settings)
    differing = [
        name for name in names if len({str(run.settings[name]) for run in records if name in run.settings}) > 1
    ]
    return list(dict.fromkeys(["encoding", "optimizer", *differing]))


def _method(name: str, runs: list[Record], target: float, swept: list[str]) -> dict[str, Any]:
    scores = [run.summary["score"] for run in runs]
    arrivals = [_arrival(run, target) for run in runs]

    def median_arrival(along: str) -> float | None:
        """Returns the median cost of reaching the target; None unless more than half of the runs got there."""
        median = float(np.median([_position(row, along) if row else math.inf for row in arrivals]))
        return median if math.isfinite(median) else None

    return {
        "name": name,
        "settings": {key: runs[0].settings.get(key) for key in swept},
        "seeds": [run.summary["seed"] for run in runs],
        "scores": scores,
        "iqm": float(statistics.iqm(scores)),
        "ci95": statistics.iqm_interval(scores).tolist(),
        "steps": round(np.mean([run.summary["steps"] for run in runs])),
        "seconds": float(np.median([run.summary["seconds"] for run in runs])),
        "hidden": float(np.median([run.summary["champion"]["hidden"] for run in runs])),
        "links": float(np.median([run.summary["champion"]["links"] for run in runs])),
        "head_start": _head_start(runs),
        "metrics": _metrics(runs),
        "against": _against(runs),
        "reached_target": sum(row is not None for row in arrivals),
        "steps_to_target": median_arrival("steps"),
        "seconds_to_target": median_arrival("seconds"),
        "runs": [run.path for run in runs],
        "by_run": [_own_figures(run, arrival) for run, arrival in zip(runs, arrivals, strict=True)],
    }


def _own_figures(run: Record, arrival: dict[str, Any] | None) -> dict[str, Any]:
    return {
        "validation": run.validation,
        **{key: run.summary[key] for key in ("steps", "seconds")},
        **{key: run.summary["champion"][key] for key in ("hidden", "links")},
        **{f"{along}_to_target": arrival and _position(arrival, along) for along in ("steps", "seconds")},
    }


def _position(row: dict[str, Any], along: str) -> float:
    return row["steps"] if along == "steps" else row["seconds"]["elapsed"]


def _pairs(methods: list[dict[str, Any]], comparable: bool, sign: int) -> list[dict[str, Any]]:
    by_mean = sorted(methods, key=lambda method: -sign * np.mean(method["scores"]))
    couples = list(itertools.combinations(by_mean, 2))
    p_values = [statistics.permutation_p(first["scores"], second["scores"]) for first, second in couples]
    pairs = []
    for (first, second), p_value, adjusted in zip(couples, p_values, statistics.holm(p_values), strict=True):
        counts = len(first["scores"]), len(second["scores"])
        different = comparable and adjusted <= statistics.SIGNIFICANCE
        if not comparable:
            verdict = f"No verdict on {first['name']} and {second['name']}: the runs are not comparable."
        elif different and sign * first["iqm"] < sign * second["iqm"]:
            verdict = (
                f"{first['name']} has the better mean (p = {adjusted:.2g}), but {second['name']} has the better IQM: "
                "a few far-out seeds decide the mean."
            )
        elif different:
            verdict = f"{first['name']} beats {second['name']} (p = {adjusted:.2g})."
        else:
            verdict = f"These seeds cannot tell {first['name']} and {second['name']} apart (p = {adjusted:.2g})."
            if 2 * len(couples) / math.comb(sum(counts), counts[0]) > statistics.SIGNIFICANCE:
                verdict += f" {TOO_FEW_SEEDS}"
        pairs.append(
            {
                "first": first["name"],
                "second": second["name"],
                "probability": statistics.probability_of_beating(
                    np.multiply(sign, first["scores"]), np.multiply(sign, second["scores"])
                ),
                "p": p_value,
                "p_adjusted": adjusted,
                "different": different,
                "verdict": verdict,
            }
        )
    return pairs


def curve(runs: list[Record], along: str) -> Curve:
    """Returns the champion's validation score against "steps" or "seconds". A run that has ended keeps its last."""
    positions = [np.array([_position(row, along) for row in run.rows]) for run in runs]
    x = np.linspace(max(one[0] for one in positions), max(one[-1] for one in positions), CURVE_POINTS)
    scores = np.column_stack(
        [
            _validation_scores(run)[np.searchsorted(one, x, side="right") - 1]
            for run, one in zip(runs, positions, strict=True)
        ]
    )
    scores[np.isnan(scores).any(axis=1)] = np.nan  # The curve begins when every run has a finite champion.
    bands = [statistics.iqm_interval(point, _CURVE_RESAMPLES) for point in scores]  # All at once takes gigabytes.
    return Curve(x, statistics.iqm(scores), np.column_stack(bands))
