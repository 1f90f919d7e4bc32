"""Scores as text, alike on the command line and in pages."""

from typing import Any

NOT_FINITE = "not finite"


def number_text(value: float | None) -> str:
    """Formats three decimals, or three digits where decimals would hide the number.

    A stored null was NaN or infinite.
    """
    if value is None:
        return NOT_FINITE
    return f"{value:.3f}" if value == 0 or 0.001 <= abs(value) < 1e12 else f"{value:.3g}"


def score_text(result: dict[str, Any]) -> str:
    """Returns a test score with its interval, or with the reason why it has none."""
    if result["score"] is None:
        failures = f"NaN or infinite in {result.get('non_finite_episodes', 0):,} of the {result['episodes']:,} episodes"
        if result.get("score_of_the_rest") is not None:
            failures += f", and {number_text(result['score_of_the_rest'])} in the rest"
        return f"{NOT_FINITE} ({failures})"
    if result["ci95"] is None:
        return f"{number_text(result['score'])} (no interval: the episodes repeat themselves)"
    low, high = map(number_text, result["ci95"])
    return f"{number_text(result['score'])} (95% interval {low} to {high})"


def generations_text(count: int) -> str:
    return "1 generation" if count == 1 else f"{count:,} generations"
