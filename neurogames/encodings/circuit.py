"""Any encoding's diagram in one vocabulary, which is neat-python's with a few functions more."""

import graphlib
import math
from typing import NamedTuple

import numpy as np

from neurogames.encodings.contract import Diagram, Node


class Link(NamedTuple):
    source: int
    weight: float
    delayed: bool


class Unit(NamedTuple):
    """Its value is activation(bias + response * aggregation(weighted sources))."""

    number: int  # as in the diagram: inputs, then outputs, then hidden nodes
    activation: str
    aggregation: str
    bias: float
    response: float
    initial: float
    links: list[Link]


class Circuit(NamedTuple):
    inputs: int
    outputs: int
    levels: list[list[Unit]]  # a unit reads this pass's values only from earlier levels
    limit: float | None

    @property
    def units(self) -> list[Unit]:
        return [unit for level in self.levels for unit in level]

    @property
    def size(self) -> int:
        """How many values a pass has: the inputs and the units."""
        return self.inputs + sum(map(len, self.levels))


_PLAIN_SLOPES = {"tanh": 1 / 2.5, "sigmoid": 1 / 5}
"""They undo the factors that neat-python has inside these functions."""
_GP_UNITS = {
    "add": ("identity", "sum"),
    "subtract": ("identity", "sum"),
    "multiply": ("identity", "product"),
    "near": ("gauss", "sum"),
    "sin": ("sine", "sum"),
    **{name: ("identity", name) for name in ("divide", "min", "max")},
}


def _unit(number: int, node: Node, links: list[Link], dialect: str) -> Unit:
    unit = Unit(number, node.activation, node.aggregation, node.bias, node.response, node.initial, links)
    if node.is_silent:
        return Unit(number, "identity", "sum", 0.0, 1.0, 0.0, [])
    if dialect == "plain":
        slope = _PLAIN_SLOPES.get(node.activation, 1.0)
        return unit._replace(bias=slope * node.bias, response=slope * node.response)
    if dialect == "gp":
        activation, aggregation = _GP_UNITS.get(node.activation, (node.activation, "sum"))
        if node.activation in ("subtract", "near"):
            links = [links[0], links[1]._replace(weight=-1.0)]
        response = 1 / math.sqrt(5) if activation == "gauss" else node.response
        return unit._replace(activation=activation, aggregation=aggregation, response=response, links=links)
    return unit


def _with_normalizing_units(diagram: Diagram) -> Diagram:
    """Gives each input that has a bias or a response a hidden node, which applies them and which the others read."""
    inputs = [number for number, node in enumerate(diagram.nodes) if node.role == "input"]
    changed = [number for number in inputs if (diagram.nodes[number].bias, diagram.nodes[number].response) != (0, 1)]
    if not changed:
        return diagram
    units = [diagram.nodes[number]._replace(role="hidden", activation="identity") for number in changed]
    stand_ins = np.arange(len(diagram.nodes))
    stand_ins[changed] = len(diagram.nodes) + np.arange(len(changed))
    return diagram._replace(
        nodes=(*diagram.nodes, *units),
        source=np.concatenate([stand_ins[diagram.source], changed]),
        target=np.concatenate([diagram.target, stand_ins[changed]]),
        weight=np.concatenate([diagram.weight, np.ones(len(changed))]),
        delayed=np.concatenate([diagram.delayed, np.zeros(len(changed), bool)]),
    )


def circuit_of(diagram: Diagram) -> Circuit:
    diagram = _with_normalizing_units(diagram)
    roles = [node.role for node in diagram.nodes]
    inputs = roles.count("input")
    links: dict[int, list[Link]] = {number: [] for number in range(inputs, len(roles))}
    columns = diagram.target, diagram.source, diagram.weight, diagram.delayed
    for target, *link in zip(*(column.tolist() for column in columns), strict=True):
        links[target].append(Link(*link))
    units = {number: _unit(number, diagram.nodes[number], own, diagram.dialect) for number, own in links.items()}

    waits_for = {
        number: [link.source for link in own if link.source >= inputs and not link.delayed]
        for number, own in links.items()
    }
    order = graphlib.TopologicalSorter(waits_for)
    order.prepare()
    levels = []
    while ready := order.get_ready():
        levels.append([units[number] for number in sorted(ready)])
        order.done(*ready)
    return Circuit(inputs, roles.count("output"), levels, diagram.limit)
