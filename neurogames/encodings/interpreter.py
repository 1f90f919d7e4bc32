"""Runs a circuit on one observation at a time, without JAX, whose every call costs more than a small network does.

A few links are walked in plain Python. Many links are multiplied as matrices, a level at a time.
"""

import math
import struct
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from neurogames.encodings.circuit import Circuit, Unit
from neurogames.encodings.scalar_functions import ACTIVATIONS, AGGREGATIONS, within

Activate = Callable[[Sequence[float]], list[float]]

_LINKS_FOR_A_MATRIX = 30
"""The calls of NumPy for one block of units cost as much as walking so many links."""
_SLOPES = {"tanh": 2.5, "sigmoid": 5.0}
"""neat-python's factors inside these functions. They are moved into the weights, which leaves the functions below."""
_ON_NUMBERS: dict[str, Callable[[float], float]] = ACTIVATIONS | {
    "tanh": math.tanh,
    "sigmoid": lambda z: 0.0 if z < -100 else 1 / (1 + math.exp(-z)),
    "identity": float,
}


def _sigmoid(z: np.ndarray, out: np.ndarray) -> None:
    np.reciprocal(1 + np.exp(-z.clip(min=-100)), out)


_IN_PLACE: dict[str, Callable[[np.ndarray, np.ndarray], object] | None] = {
    "tanh": np.tanh,
    "sigmoid": _sigmoid,
    "relu": lambda z, out: np.maximum(z, 0.0, out=out),
    "identity": None,
}


class Interpreter(NamedTuple):
    """Both are closures, since looking up attributes would take a good part of a pass."""

    activate: Activate
    reset: Callable[[], None]


def interpreter(circuit: Circuit, otherwise: Activate) -> Interpreter:
    """Returns the fastest way to run the circuit. `otherwise` gets whatever is not one number for each input."""
    units = circuit.units
    is_recurrent = any(link.delayed for unit in units for link in unit.links)
    if all(unit.aggregation == "sum" for unit in units):
        blocks = [block for level in circuit.levels for block in _by_activation(level)]
        links = sum(len(unit.links) for unit in units)
        fits_matrices = circuit.limit is None and all(unit.activation in _IN_PLACE for unit in units)
        if fits_matrices and links > _LINKS_FOR_A_MATRIX * len(blocks):
            return _by_matrices(circuit, blocks, is_recurrent, otherwise)
        if not is_recurrent:
            return _by_sums(circuit, otherwise)
    return _by_terms(circuit, otherwise)


def _by_activation(level: list[Unit]) -> list[list[Unit]]:
    names = dict.fromkeys(unit.activation for unit in level)
    return [[unit for unit in level if unit.activation == name] for name in names]


def _function(unit: Unit, limit: float | None) -> Callable[[float], float]:
    """Returns the unit's activation, for a total that has been multiplied by its slope."""
    function = _ON_NUMBERS[unit.activation]
    if limit is None:
        return function
    return lambda z: 0.0 if math.isnan(z) else within(function(z), limit)


def _by_sums(circuit: Circuit, otherwise: Activate) -> Interpreter:
    """Walks a feed-forward circuit whose units all sum their sources, as most do.

    A turn of a loop costs more than its arithmetic, so each takes three links. Spare ones read a last value of zero.
    """
    steps = []
    for unit in circuit.units:
        slope = _SLOPES.get(unit.activation, 1.0)
        links = [(link.source, link.weight * unit.response * slope) for link in unit.links]
        links += [(circuit.size, 0.0)] * (-len(links) % 3)
        triples = [(*links[start], *links[start + 1], *links[start + 2]) for start in range(0, len(links), 3)]
        steps.append((unit.number, _function(unit, circuit.limit), unit.bias * slope, triples))
    blanks, size = [0.0] * (len(steps) + 1), circuit.size + 1
    outputs = slice(circuit.inputs, circuit.inputs + circuit.outputs)

    def activate(features: Sequence[float]) -> list[float]:
        try:
            values = [*map(float, features), *blanks]
        except (TypeError, ValueError):
            return otherwise(features)
        if len(values) != size:
            return otherwise(features)
        for number, function, total, triples in steps:
            for first, first_weight, second, second_weight, third, third_weight in triples:
                total += values[first] * first_weight + values[second] * second_weight + values[third] * third_weight
            values[number] = function(total)
        return values[outputs]

    return Interpreter(activate, lambda: None)


def _by_terms(circuit: Circuit, otherwise: Activate) -> Interpreter:
    """Walks any circuit. The values of this pass are followed by those of the last."""
    steps, size = [], circuit.size
    for unit in circuit.units:
        slope = _SLOPES.get(unit.activation, 1.0)
        links = [(link.source + size if link.delayed else link.source, link.weight) for link in unit.links]
        functions = _function(unit, circuit.limit), AGGREGATIONS[unit.aggregation]
        steps.append((unit.number, *functions, unit.bias * slope, unit.response * slope, links))
    values, outputs = [0.0] * (2 * size), slice(circuit.inputs, circuit.inputs + circuit.outputs)

    def reset() -> None:
        values[:size] = _initial_values(circuit)

    def activate(features: Sequence[float]) -> list[float]:
        try:
            inputs = [*map(float, features)]
        except (TypeError, ValueError):
            return otherwise(features)
        if len(inputs) != circuit.inputs:
            return otherwise(features)
        values[size:], values[: len(inputs)] = values[:size], inputs
        for number, function, aggregate, bias, response, links in steps:
            values[number] = function(
                bias + response * aggregate([values[source] * weight for source, weight in links])
            )
        return values[outputs]

    reset()
    return Interpreter(activate, reset)


def _initial_values(circuit: Circuit) -> list[float]:
    return [0.0] * circuit.inputs + [unit.initial for unit in sorted(circuit.units)]


def _by_matrices(circuit: Circuit, blocks: list[list[Unit]], is_recurrent: bool, otherwise: Activate) -> Interpreter:
    """Each block of units is a matrix times a stretch of one array, from its first source up to a 1 for the biases:

    | the last pass, if it is recurrent | the inputs | 1 | the first block | 1 | the second block | ...
    """
    order: list[int | None] = [*range(circuit.inputs)]
    for block in blocks:
        order += [None, *(unit.number for unit in block)]
    first_input = len(order) if is_recurrent else 0
    places = {number: first_input + place for place, number in enumerate(order)}
    values, steps = np.ones(first_input + len(order)), []
    for block in blocks:
        start, slope = places[block[0].number], _SLOPES.get(block[0].activation, 1.0)
        rows, first_source = [[0.0] * (start - 1) + [unit.bias * slope] for unit in block], start - 1
        for row, unit in zip(rows, block, strict=True):
            for source, weight, delayed in unit.links:
                place = places[source] - len(order) if delayed else places[source]
                row[place] += weight * unit.response * slope
                first_source = min(first_source, place)
        matrix, results = np.array([row[first_source:] for row in rows]), values[start : start + len(block)]
        steps.append((matrix.dot, values[first_source:start], results, _IN_PLACE[block[0].activation]))
    outputs = _as_index([places[circuit.inputs + output] for output in range(circuit.outputs)])
    last_pass, this_pass = values[:first_input], values[first_input:]
    put_inputs, memory = struct.Struct(f"{circuit.inputs}d").pack_into, this_pass.data

    def reset() -> None:
        if is_recurrent:
            initial = _initial_values(circuit)
            last_pass[:] = [0.0 if number is None else initial[number] for number in order]

    def activate(features: Sequence[float]) -> list[float]:
        try:
            put_inputs(memory, 0, *features)
        except (TypeError, struct.error):
            return otherwise(features)
        for multiply, sources, results, function in steps:
            multiply(sources, results)
            if function:
                function(results, results)
        if is_recurrent:
            last_pass[:] = this_pass
        return values[outputs].tolist()

    reset()
    return Interpreter(activate, reset)


def _as_index(places: list[int]) -> slice | np.ndarray:
    """Returns a slice if the places lie side by side, since that is faster."""
    side_by_side = range(places[0], places[0] + len(places))
    return slice(side_by_side.start, side_by_side.stop) if places == list(side_by_side) else np.array(places)
