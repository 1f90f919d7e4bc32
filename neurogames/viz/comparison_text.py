"""A comparison's result as sentences and tables of text, for every format to lay out in its own way."""

from typing import Any

from tqdm import tqdm

from neurogames.viz.numbers import number_text

Result = dict[str, Any]


def everyone(result: Result) -> list[dict[str, Any]]:
    """Returns the methods, and random search after them if it was run."""
    return [*result["methods"], *filter(None, [result["random_search"]])]


def heading(result: Result) -> str:
    direction = "; less is better" if result.get("minimize") else ""
    return (
        f"The score is the {result['score_name']}, over {result['episodes']:,} test episodes{direction}. "
        "IQM is the interquartile mean over seeds; sizes, and the cost of reaching a validation score, are medians."
    )


def findings(result: Result) -> list[str]:
    sentences = [f"These runs are not comparable: {objection}." for objection in result["objections"]]
    sentences += [pair["verdict"] for pair in result["pairs"]]
    sentences += [_head_start_text(method) for method in result["methods"] if method.get("head_start")]
    if not result["evolved_for_score"]:
        sentences.append("Some runs evolved for another objective than this score. Their metrics are in the JSON.")
    if result["baselines"]:
        scores = ", ".join(f"{name} {number_text(score)}" for name, score in result["baselines"].items())
        sentences.append(f"Scripted baselines: {scores}.")
    return sentences + [f"Left out: {failure['run']} ({failure['cause']})" for failure in result["failures"]]


def _head_start_text(method: dict[str, Any]) -> str:
    start = method["head_start"]
    steps = "its game steps" if start["steps"] is None else f"its {start['steps']:,} game steps"
    return f"{method['name']} had a head start: it began from init={start['init']}, and {steps} are not counted here."


def method_table(result: Result) -> list[list[str]]:
    target = f"{result['target']:g}"
    rows = [
        [
            "method",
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
    rows = [
        [pair["first"], pair["second"], f"{pair['probability']:.2f}", f"{pair['p_adjusted']:.2g}"]
        for pair in result["pairs"]
    ]
    return [["method", "against", "chance that its run is the better", "p"], *rows]
