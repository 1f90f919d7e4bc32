"""A comparison's result as sentences and tables of text, for every format to lay out in its own way."""

import statistics
from typing import Any

from tqdm import tqdm

from neurogames.records.comparison import TOO_FEW_SEEDS
from neurogames.records.statistics import SIGNIFICANCE
from neurogames.registry import OPTIMIZERS
from neurogames.viz.numbers import number_text

Result = dict[str, Any]
_MOST_SPELLED_OUT = 6
"""Four methods make so many pairs. Of more, only those that differ get a sentence. The table has them all."""


def everyone(result: Result) -> list[dict[str, Any]]:
    """Returns the methods, and random search after them if it was run."""
    return [*result["methods"], *filter(None, [result["random_search"]])]


def verdict(result: Result) -> str:
    """Says in plain words how the method of the best mean score stands against the others."""
    if not result["comparable"]:
        return "There is no verdict, since these runs are not comparable."
    if not result["pairs"]:
        return "There is one method here, and so no verdict."
    leader = result["pairs"][0]["first"]
    own = [pair for pair in result["pairs"] if pair["first"] == leader]
    beaten, level = ([pair["second"] for pair in own if pair["different"] == outcome] for outcome in (True, False))
    if not level:
        return f"{leader} is best: it beats {_listed(beaten, 'and')}, by more than the luck of seeds explains."
    but = f"It beats {_listed(beaten, 'and')}, but" if beaten else "But"
    return f"{leader} has the best mean score. {but} these seeds cannot tell it from {_listed(level, 'or')}."


def _listed(names: list[str], conjunction: str) -> str:
    return f"{', '.join(names[:-1])} {conjunction} {names[-1]}" if len(names) > 1 else names[0]


def methods_text(result: Result) -> str:
    """Says which optimizer evolves each method, and what kind it is."""

    def described(method: dict[str, Any]) -> str:
        optimizer = str(method["settings"]["optimizer"])
        family = OPTIMIZERS.load(optimizer).family if optimizer in OPTIMIZERS.names() else ""
        return f"{method['name']} is trained by {optimizer}{f', {family}' if family else ''}."

    return " ".join(map(described, result["methods"]))


def heading(result: Result) -> str:
    direction = "; less is better" if result.get("minimize") else ""
    return (
        f"The score is the {result['score_name']}, over {result['episodes']:,} test episodes{direction}. "
        "Verdicts rest on the mean over seeds. IQM is that mean without the lowest and the highest quarter, and the "
        "interval is the IQM's. Sizes, and the cost of reaching a validation score, are medians."
    )


def findings(result: Result) -> list[str]:
    sentences = [f"These runs are not comparable: {objection}." for objection in result["objections"]]
    sentences += [_head_start_text(method) for method in result["methods"] if method.get("head_start")]
    if not result["evolved_for_score"]:
        sentences.append("Some runs evolved for another objective than this score. Their metrics are in the JSON.")
    if result["baselines"]:
        scores = ", ".join(f"{name} {number_text(score)}" for name, score in result["baselines"].items())
        sentences.append(f"Scripted baselines: {scores}.")
    return sentences + [f"Left out: {failure['run']} ({failure['cause']})" for failure in result["failures"]]


def pair_findings(result: Result) -> list[str]:
    """Returns each pair's verdict, and then what p means."""
    if not (pairs := result["pairs"]):
        return []
    correction = f"It is corrected by Holm's method for the {len(pairs)} pairs here, so it grows with the methods."
    if len(pairs) == 1:
        correction = "With one pair, it needs no correction."
    meaning = (
        "p is the chance of so large a difference in means if the methods were alike, by a permutation test over "
        f"seeds; a verdict needs at most {SIGNIFICANCE}. {correction}"
    )
    if len(pairs) <= _MOST_SPELLED_OUT:
        return [*(pair["verdict"] for pair in pairs), meaning]
    if any(TOO_FEW_SEEDS in pair["verdict"] for pair in pairs):
        meaning += f" {TOO_FEW_SEEDS}"
    return [*(pair["verdict"] for pair in pairs if pair["different"]), meaning]


def _head_start_text(method: dict[str, Any]) -> str:
    start = method["head_start"]
    steps = "its game steps" if start["steps"] is None else f"its {start['steps']:,} game steps"
    return f"{method['name']} had a head start: it began from init={start['init']}, and {steps} are not counted here."


def method_table(result: Result) -> list[list[str]]:
    target = f"{result['target']:g}"
    rows = [
        [
            "method",
            "mean",
            "IQM",
            "95% interval",
            "hidden",
            "links",
            "steps",
            f"reach {target}",
            "in steps",
            "in seconds",
        ]
    ]
    for method in everyone(result):
        steps, seconds = method["steps_to_target"], method["seconds_to_target"]
        rows.append(
            [
                method["name"],
                number_text(statistics.fmean(method["scores"])),
                number_text(method["iqm"]),
                " to ".join(map(number_text, method["ci95"])) if len(method["scores"]) > 1 else "one seed",
                f"{method['hidden']:g}",
                f"{method['links']:g}",
                tqdm.format_sizeof(method["steps"]),
                f"{method['reached_target']} of {len(method['scores'])}",
                "-" if steps is None else tqdm.format_sizeof(steps),
                "-" if seconds is None else f"{seconds:.1f}",
            ]
        )
    return rows


def seed_table(result: Result) -> list[list[str]]:
    scores = {method["name"]: dict(zip(method["seeds"], method["scores"], strict=True)) for method in everyone(result)}
    seeds = sorted({seed for by_seed in scores.values() for seed in by_seed})
    rows = [[str(seed), *(number_text(own[seed]) if seed in own else "-" for own in scores.values())] for seed in seeds]
    return [["seed", *scores], *rows]


def opponent_table(result: Result) -> list[list[str]]:
    """Returns each method's IQM against each opponent and level; no rows where the test has only one."""
    entries = [{entry["name"]: entry for entry in method.get("against", ())} for method in everyone(result)]
    names = list(dict.fromkeys(name for own in entries for name in own))
    if len(names) < 2:
        return []

    def cell(entry: dict[str, Any] | None) -> str:
        return "-" if entry is None else f"{number_text(entry['iqm'])} ({'met' if entry['met'] else 'not met'})"

    rows = [[name, *(cell(own.get(name)) for own in entries)] for name in names]
    return [["against", *(method["name"] for method in everyone(result))], *rows]


def pair_table(result: Result) -> list[list[str]]:
    seeds = {method["name"]: len(method["scores"]) for method in result["methods"]}
    rows = [["method", "against", "better in so many pairings of their runs", "p alone", "p, corrected"]]
    for pair in result["pairs"]:
        pairings = seeds[pair["first"]] * seeds[pair["second"]]
        better = f"{pair['probability'] * pairings:g} of {pairings}"
        rows.append([pair["first"], pair["second"], better, f"{pair['p']:.2g}", f"{pair['p_adjusted']:.2g}"])
    return rows
