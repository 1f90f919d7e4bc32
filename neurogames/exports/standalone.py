"""A game player evolved with neurogames. It needs only Python's standard library.

policy = Policy()
action = policy(observation)  # the numbers that NETWORK["features"] names
policy.reset()                # before each new game
"""

import math
import statistics
from array import array
from collections.abc import Callable, Sequence
from typing import Any


def _within(z: float, limit: float) -> float:
    return max(-limit, min(limit, z))


ACTIVATIONS: dict[str, Callable[[float], float]] = {
    "sigmoid": lambda z: 1 / (1 + math.exp(-_within(5 * z, 100))),
    "tanh": lambda z: math.tanh(2.5 * z),
    "sin": lambda z: math.sin(_within(5 * z, 60)),
    "gauss": lambda z: math.exp(-5 * _within(z, 3.4) ** 2),
    "relu": lambda z: max(z, 0.0),
    "elu": lambda z: z if z > 0 else math.expm1(z),
    "lelu": lambda z: z if z > 0 else 0.005 * z,
    "selu": lambda z: 1.0507009873554805 * (z if z > 0 else 1.6732632423543772 * math.expm1(z)),
    "softplus": lambda z: 0.2 * math.log1p(math.exp(_within(5 * z, 60))),
    "identity": lambda z: z,
    "clamped": lambda z: _within(z, 1),
    "inv": lambda z: 1 / z if z else 0.0,
    "log": lambda z: math.log(max(z, 1e-7)),
    "exp": lambda z: math.exp(_within(z, 60)),
    "abs": abs,
    "hat": lambda z: max(0.0, 1 - abs(z)),
    "square": lambda z: z * z,
    "cube": lambda z: z * z * z,
    "step": lambda z: float(z > 0),
    "sine": math.sin,
    "cos": math.cos,
    "atan": math.atan,
    "sqrt": lambda z: math.sqrt(abs(z)),
}
AGGREGATIONS: dict[str, Callable[[list[float]], float]] = {
    "sum": sum,
    "product": math.prod,
    "max": lambda terms: max(terms, default=0.0),
    "min": lambda terms: min(terms, default=0.0),
    "maxabs": lambda terms: max(terms, key=lambda term: (abs(term), term), default=0.0),
    "median": lambda terms: statistics.median(terms or [0.0]),
    "mean": lambda terms: sum(terms) / max(len(terms), 1),
    "divide": lambda terms: 1.0 if abs(terms[1]) < 1e-9 else terms[0] / terms[1],
}


def _in_own_units(action: float, low: float | None, high: float | None) -> float:
    """Maps an action from [-1, 1] to a range, of which an end is None if it is open. Whole numbers get equal shares."""
    if None in (low, high) and not NETWORK["has_bounded_outputs"]:
        action = 2 * action / (1 + math.hypot(1, 2 * action))
    action = _within(action, 1)
    is_whole = not NETWORK["dtype"].startswith("float")
    margin = 0.5 if is_whole else 0.0
    rising, falling = min(action, 0.9999), max(action, -0.9999)
    above, below = (1 + rising) / (1 - rising), (1 - falling) / (1 + falling)
    if low is None:
        value = (above - below) / 4 if high is None else min(high + margin - below, high)
    elif high is None:
        value = max(low - margin + above, low)
    else:
        value = min(max((low + high) / 2 + action * ((high - low) / 2 + margin), low), high)
    return round(value) if is_whole else value


def _nested(values: list[Any], shape: Sequence[int]) -> Any:
    if not shape:
        return values[0]
    size = len(values) // shape[0]
    return [_nested(values[start : start + size], shape[1:]) for start in range(0, len(values), size)]


class Policy:
    """One player with its memory. Values are rounded to 32 bits, as they were in training."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._values = array("f", [0.0] * (len(NETWORK["features"]) + len(NETWORK["units"])))
        for number, *_, initial, _links in NETWORK["units"]:
            self._values[number] = initial

    def outputs(self, observation: Sequence[float]) -> list[float]:
        """Returns the network's own outputs, one for each of NETWORK["actions"]."""
        inputs, limit = len(NETWORK["features"]), NETWORK["limit"]
        if len(observation) != inputs:
            raise ValueError(f"an observation has {inputs} numbers, not {len(observation)}")
        before, values = self._values[:], self._values
        for index, scale in enumerate(NETWORK["scales"]):
            values[index] = float(observation[index]) * scale
        for number, activation, aggregation, bias, response, _, links in NETWORK["units"]:
            terms = [weight * (before if delayed else values)[source] for source, weight, delayed in links]
            value = ACTIVATIONS[activation](bias + response * AGGREGATIONS[aggregation](terms))
            values[number] = value if limit is None else 0.0 if math.isnan(value) else _within(value, limit)
        return values[inputs : inputs + len(NETWORK["actions"])].tolist()

    def __call__(self, observation: Sequence[float], legal: Any = None) -> Any:
        """Returns the action; or, from a judge of positions, the value. `legal` has a flag for each discrete action."""
        outputs, kind = self.outputs(observation), NETWORK["kind"]
        low, high = NETWORK["output_range"]
        if kind == "discrete":
            allowed = [action for action in range(len(outputs)) if legal is None or legal[action]]
            return NETWORK["first_action"] + max(allowed, key=outputs.__getitem__)
        if kind == "buttons":
            return _nested([output > (low + high) / 2 for output in outputs], NETWORK["shape"])
        if kind == "continuous":
            actions = [(2 * output - low - high) / (high - low) for output in outputs]
            values = [_in_own_units(actions[index], *ends) for index, ends in enumerate(NETWORK["ranges"])]
            return _nested(values, NETWORK["shape"])
        return outputs[0] - (low + high) / 2 if kind == "value" else outputs


# Values are numbered: first the features, then the outputs, then the hidden nodes. A unit is its number, activation,
# aggregation, bias, response, first value and links. A link is its source, its weight, and whether it reads the
# source's value from the step before.
NETWORK: dict[str, Any] = {}
