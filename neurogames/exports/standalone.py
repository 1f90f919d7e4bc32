"""A game player evolved with neurogames. It needs only Python's standard library.

policy = Policy()
action = policy(observation)  # the numbers that NETWORK["features"] names
policy.reset()                # before each new game
"""

import math
import random
from array import array
from collections.abc import Sequence
from typing import Any

from neurogames.encodings.scalar_functions import ACTIVATIONS, AGGREGATIONS, within


def _in_own_units(action: float, low: float | None, high: float | None) -> float:
    """Maps an action from [-1, 1] to a range, of which an end is None if it is open. Whole numbers get equal shares."""
    if None in (low, high) and not NETWORK["has_bounded_outputs"]:
        action = 2 * action / (1 + math.hypot(1, 2 * action))
    action = within(action, 1)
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

    def __init__(self, seed: int | None = None) -> None:
        self._luck = random.Random(seed)
        self.reset()

    def slips(self) -> bool:
        """Draws whether the next action is to be a random one."""
        return self._luck.random() < NETWORK["slips"]

    def reset(self) -> None:
        self._queue: list[Any] = []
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
            values[number] = value if limit is None else 0.0 if math.isnan(value) else within(value, limit)
        return values[inputs : inputs + len(NETWORK["actions"])].tolist()

    activate = outputs  # neat-python's name for it

    def __call__(self, observation: Sequence[float], legal: Any = None) -> Any:
        """Returns the action; or, from a judge of positions, the value. `legal` has a flag for each discrete action."""
        action, kind = self._action(self.outputs(observation), legal), NETWORK["kind"]
        if kind in ("value", "outputs"):
            return action
        self._queue = [*(self._queue or [action] * NETWORK["delay"]), action]
        late = self._queue.pop(0)
        if self.slips():
            outputs = [self._luck.uniform(*NETWORK["output_range"]) for _ in NETWORK["actions"]]
            return self._action(outputs, legal)
        return late if kind != "discrete" or legal is None or legal[late - NETWORK["first_action"]] else action

    def _action(self, outputs: list[float], legal: Any) -> Any:
        kind = NETWORK["kind"]
        low, high = NETWORK["output_range"]
        if NETWORK["greatest_preference"] and kind in ("discrete", "multi_discrete"):  # Saturated outputs are equal.
            outputs = [within(output, NETWORK["greatest_preference"]) for output in outputs]
        if kind == "discrete":
            allowed = [action for action in range(len(outputs)) if legal is None or legal[action]]
            return NETWORK["first_action"] + max(allowed, key=outputs.__getitem__)
        if kind == "multi_discrete":
            preferences = iter(outputs)
            choices = [max(values, key=lambda _: next(preferences)) for values in NETWORK["options"]]
            return _nested(choices, NETWORK["shape"])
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
