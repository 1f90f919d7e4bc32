"""Any encoding's diagram in one vocabulary, which is neat-python's with a few functions more."""

import graphlib
import math
from typing import NamedTuple

from neurogames.encodings import Diagram
from neurogames.encodings.contract import Node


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
        response = 1 / math.sqrt(5) if activation == "gauss" else 1.0
        return unit._replace(activation=activation, aggregation=aggregation, response=response, links=links)
    return unit


def circuit_of(diagram: Diagram) -> Circuit:
    roles = [node.role for node in diagram.nodes]
    inputs = roles.count("input")
    links: dict[int, list[Link]] = {number: [] for number in range(inputs, len(roles))}
    columns = diagram.target, diagram.source, diagram.weight, diagram.delayed
    for target, *link in zip(*(column.tolist() for column in columns), strict=True):
        links[target].append(Link(*link))
    units = {number: _unit(number, diagram.nodes[number], own, diagram.dialect) for number, own in links.items()}

    order = graphlib.TopologicalSorter(
        {
            number: [link.source for link in own if link.source in links and not link.delayed]
            for number, own in links.items()
        }
    )
    order.prepare()
    levels = []
    while ready := order.get_ready():
        levels.append([units[number] for number in sorted(ready)])
        order.done(*ready)
    return Circuit(inputs, roles.count("output"), levels, diagram.limit)
