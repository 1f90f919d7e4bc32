"""The settings that a search varies, and Optuna's sampler of them."""

import math
import re
import warnings
from collections.abc import Sequence
from typing import Any

from neurogames.config.player_names import split_players
from neurogames.errors import UserError, needs_extra, quote
from neurogames.settings import MAX_LIST_ITEMS, as_typed

with needs_extra("research"):
    import optuna
    from optuna import distributions

_RANGE = re.compile(r"(\S+?)\s*\.\.\s*(\S+?)(\s*:\s*log)?", re.IGNORECASE)
_RANDOM_TRIALS = 8
"""So many come first, before the sampler trusts its model."""

Space = dict[str, distributions.BaseDistribution]


def as_text(value: Any) -> str:
    """Returns a dimension as the command line has it, whether it was given so or as a list of values."""
    return as_typed(list(value)) if isinstance(value, list | tuple | range) else str(value).strip()


def distribution(key: str, text: str) -> distributions.BaseDistribution:
    """Reads `[A,B,C]`, `LOW..HIGH` or `LOW..HIGH:log`. A range is of whole numbers if both its ends are written so."""
    if text.startswith("[") and text.endswith("]"):
        choices = list(dict.fromkeys(split_players(text[1:-1])))
        if 2 <= len(choices) <= MAX_LIST_ITEMS:
            return distributions.CategoricalDistribution(choices)
    elif found := _RANGE.fullmatch(text):
        is_whole, is_log = all(re.fullmatch(r"[-+]?\d{1,15}", end) for end in found.group(1, 2)), bool(found[3])
        try:
            low, high = float(found[1]), float(found[2])
        except ValueError:
            low = high = math.nan
        if math.isfinite(high - low) and low < high and (low > 0 or not is_log):
            if is_whole:
                return distributions.IntDistribution(int(low), int(high), is_log)
            return distributions.FloatDistribution(low, high, is_log)
    raise UserError(
        f"space.{key} is {quote(text)}. It must list 2 to {MAX_LIST_ITEMS} values, as in [32,64], or be a rising "
        "range, as in 8..64 or 0.1..0.9. One above zero may be logarithmic, as in 0.01..1.0:log."
    )


def corners(space: Space) -> list[dict[str, Any]]:
    """Returns points that hold each listed value and each end of a range, with the other settings at their first."""
    ends = {
        key: own.choices if isinstance(own, distributions.CategoricalDistribution) else (own.low, own.high)  # type: ignore[attr-defined]
        for key, own in space.items()
    }
    first = {key: values[0] for key, values in ends.items()}
    return [first, *(first | {key: value} for key, values in ends.items() for value in values[1:])]


def next_points(
    space: Space, tried: Sequence[tuple[dict[str, Any], float | None]], count: int, seed: int
) -> list[dict[str, Any]]:
    """Returns the points to try next, by a tree-structured Parzen estimator.

    They depend on the arguments alone, so a resumed search goes on exactly. `tried` has each earlier point with its
    value, of which more is better; None, for one that failed, counts as the worst.
    """
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore", category=optuna.exceptions.ExperimentalWarning):
            own_seed = (seed * 1_000_003 + len(tried)) % 2**32
            sampler = optuna.samplers.TPESampler(n_startup_trials=_RANDOM_TRIALS, seed=own_seed, constant_liar=True)
            study = optuna.create_study(direction="maximize", sampler=sampler)
            for point, value in tried:
                result = -math.inf if value is None else value
                study.add_trial(optuna.trial.create_trial(params=point, distributions=space, value=result))
            return [study.ask(space).params for _ in range(count)]
    finally:
        optuna.logging.set_verbosity(verbosity)
