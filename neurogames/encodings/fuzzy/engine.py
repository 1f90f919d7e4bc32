"""Mamdani inference: `and` is the minimum, rules combine by the maximum, and an output is a centre of gravity."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.encodings.fuzzy.controller import SELECTOR, Controller, FuzzyClass
from neurogames.runtime.fusion import fusion_barrier
from neurogames.types import Numeric

SAMPLES = 48
"""An output's range, from its lowest corner to its highest, is summed at so many points."""
_UPRIGHT = 1e-9
"""The width of a side that has none."""


class Tables(NamedTuple):
    """One controller. Table 0 is the selector. Tables are padded with rules of weight 0."""

    sensor: Numeric  # [classes]; the last class always holds
    sides: Numeric  # [4, classes], from `_sides`
    condition: Numeric  # [tables, conditions, rules], indices of classes; from `classes` on, of their negations
    weight: Numeric  # [tables, rules]
    conclusion: (
        Numeric  # [tables, rules]: a behaviour, or an output times the classes that each has room for plus a class
    )
    curves: Numeric  # [outputs, classes, SAMPLES]
    places: Numeric  # [outputs, SAMPLES]


def _sides(one: FuzzyClass) -> tuple[float, float, float, float]:
    """Returns where the left side reaches 1 and its steepness, then the same of the right. A missing side has none."""
    first, second, *_ = corners = one.corners
    left = (0.0, 0.0) if one.shape == "falls" else (second, 1 / max(second - first, _UPRIGHT))
    right = (0.0, 0.0) if one.shape == "rises" else (corners[-2], 1 / max(corners[-1] - corners[-2], _UPRIGHT))
    return *left, *right


def _membership(values: Numeric, sides: Numeric, xp: Any = jnp) -> Numeric:
    left, rise, right, fall = sides
    return xp.clip(1 - xp.maximum((left - values) * rise, (values - right) * fall), 0, 1)


def tabulate(controller: Controller, features: Sequence[str], outputs: Sequence[str]) -> Tables:
    classes = {one[:2]: index for index, one in enumerate(controller.sensors)}
    by_output = [[one for one in controller.outputs if one.variable == name] for name in outputs]
    room = max(map(len, by_output))
    conclusions = {(SELECTOR, name): index for index, name in enumerate(controller.behaviours)}
    curves, places = np.zeros((len(outputs), room, SAMPLES), np.float32), np.zeros((len(outputs), SAMPLES), np.float32)
    for output, own in enumerate(by_output):
        if corners := [corner for one in own for corner in one.corners]:
            places[output] = min(corners) + np.ptp(corners) * (np.arange(SAMPLES) + 0.5) / SAMPLES
            curves[output, : len(own)] = _membership(places[output], np.transpose([*map(_sides, own)])[..., None], np)
            for curve, one in zip(curves[output], own, strict=False):
                if curve.max() < 0.5:  # It is so narrow that it fell between the samples.
                    curve[abs(places[output] - np.mean(one.corners)).argmin()] = 1
            conclusions |= {one[:2]: output * room + index for index, one in enumerate(own)}

    tables = [controller.table(name) for name in (SELECTOR, *controller.behaviours)]
    longest, size = max(len(rule.conditions) for rule in controller.rules), (len(tables), max(map(len, tables)))
    condition = np.full((size[0], max(longest, 1), size[1]), len(classes), np.int32)
    weight, conclusion = np.zeros(size, np.float32), np.zeros(size, np.int32)
    for table, rules in enumerate(tables):
        for row, rule in enumerate(rules):
            weight[table, row], conclusion[table, row] = rule.weight, conclusions[rule.conclusion[:2]]
            for place, clause in enumerate(rule.conditions):
                condition[table, place, row] = classes[clause[:2]] + clause.is_negated * (len(classes) + 1)
    sensor = np.array([*(features.index(one.variable) for one in controller.sensors), 0], np.int32)
    sides = np.array([*map(_sides, controller.sensors), (0, 0, 0, 0)], np.float32).T
    return Tables(sensor, sides, condition, weight, conclusion, curves, places)


def infer(tables: Tables, features: Array) -> tuple[Array, Array]:
    """Returns the outputs, and the index of the behaviour that gave them. An output that no rule speaks of is 0."""
    tables = Tables(*map(jnp.asarray, tables))
    degrees = fusion_barrier(_membership(_at(features, tables.sensor), tables.sides))

    def support(table: Array | int, count: int) -> Array:
        """Returns the rules' support for each of `count` conclusions."""
        condition = tables.condition[table]
        is_negated = condition >= len(degrees)
        degree = _at(degrees, condition - len(degrees) * is_negated)
        strengths = fusion_barrier(jnp.where(is_negated, 1 - degree, degree).min(axis=0) * tables.weight[table])
        return fusion_barrier(
            jnp.where(tables.conclusion[table] == np.arange(count)[:, None], strengths, 0).max(axis=1)
        )

    behaviour = fusion_barrier(jnp.argmax(support(0, len(tables.weight) - 1)))
    outputs, room, _ = tables.curves.shape
    cuts = support(behaviour + 1, outputs * room).reshape(outputs, room)
    outline = fusion_barrier(jnp.minimum(cuts[..., None], tables.curves).max(axis=1))
    return (outline * tables.places).sum(axis=1) / jnp.maximum(outline.sum(axis=1), 1e-30), behaviour


def _at(values: Array, indices: Array) -> Array:
    return values.at[indices].get(mode="promise_in_bounds", wrap_negative_indices=False)
