"""Lays a network out in columns with few crossings, after Sugiyama, Tagawa and Toda (1981)."""

import functools
import itertools
from collections import defaultdict, deque
from typing import NamedTuple

import numpy as np

from neurogames.encodings import Diagram

_SWEEPS = 12


class Layering(NamedTuple):
    """Vertices past the diagram's nodes are bends: places where a long edge passes through a column."""

    columns: list[list[int]]  # vertices from top to bottom
    routes: list[list[int]]  # for each edge, its vertices from source to target


def columns_of(diagram: Diagram) -> list[int]:
    """Puts inputs first, outputs last, and a hidden node one past its furthest source once cycles are cut."""
    roles: list[str] = [node.role for node in diagram.nodes]
    successors = defaultdict(list)
    for source, target in zip(diagram.source.tolist(), diagram.target.tolist(), strict=True):
        if roles[source] != "output" and roles[target] == "hidden":
            successors[source].append(target)
    steps = _steps_from_inputs(roles, successors)
    is_forward = {
        (source, target): not delayed or steps[source] < steps[target]
        for source, target, delayed in zip(*(part.tolist() for part in diagram[1:3]), diagram.delayed, strict=True)
    }
    column = [int(role == "hidden") for role in roles]
    for _ in roles:
        before = list(column)
        for source, targets in successors.items():
            for target in targets:
                if is_forward[source, target]:
                    column[target] = max(column[target], column[source] + 1)
        if column == before:
            break
    return [max(column) + 1 if role == "output" else place for role, place in zip(roles, column, strict=True)]


def _steps_from_inputs(roles: list[str], successors: dict[int, list[int]]) -> dict[int, int]:
    steps = {node: 0 for node, role in enumerate(roles) if role == "input"}
    queue = deque(steps)
    while queue:
        source = queue.popleft()
        for target in successors.get(source, ()):
            if target not in steps:
                steps[target] = steps[source] + 1
                queue.append(target)
    return {node: steps.get(node, 1) for node in range(len(roles))}


def lay_out(diagram: Diagram) -> Layering:
    """Inputs and outputs keep their order. Long edges from one source share their bends, as one trunk."""
    column = columns_of(diagram)
    columns: list[list[int]] = [[] for _ in range(max(column) + 1)]
    for node, place in enumerate(column):
        columns[place].append(node)
    bends: dict[tuple[int, int], int] = {}
    routes = []
    for source, target in zip(diagram.source.tolist(), diagram.target.tolist(), strict=True):
        direction = 1 if column[target] >= column[source] else -1
        passed = range(column[source] + direction, column[target], direction)
        for place in passed:
            if (source, place) not in bends:
                bends[source, place] = len(column)
                columns[place].append(len(column))
                column.append(place)
        routes.append([source, *(bends[source, place] for place in passed), target])
    hops = {(a, b) if column[a] < column[b] else (b, a) for route in routes for a, b in itertools.pairwise(route)}
    across = sorted(hop for hop in hops if column[hop[0]] != column[hop[1]])
    return Layering(_untangled(columns, across, len(diagram.nodes)), routes)


def _untangled(columns: list[list[int]], hops: list[tuple[int, int]], nodes: int) -> list[list[int]]:
    """Sweeps to and fro, sorting each column by its neighbours' mean height, and keeps the best order seen.

    A bend follows only its left neighbour: trunks that run side by side are easier to trace than woven ones.
    """
    to_left, to_right = defaultdict(list), defaultdict(list)
    for left, right in hops:
        to_right[left].append(right)
        to_left[right].append(left)
    height = {vertex: (row + 0.5) / len(members) for members in columns for row, vertex in enumerate(members)}

    def pull(vertex: int, sweep: int) -> float:
        neighbours = to_left[vertex] + (to_right[vertex] if vertex < nodes and sweep % 3 else [])
        return sum(height[other] for other in neighbours) / len(neighbours) if neighbours else height[vertex]

    orders = []
    for sweep in range(_SWEEPS):
        inner = range(1, len(columns) - 1)
        for place in reversed(inner) if sweep % 3 == 1 else inner:
            columns[place] = sorted(columns[place], key=functools.partial(pull, sweep=sweep))
            height |= {vertex: (row + 0.5) / len(columns[place]) for row, vertex in enumerate(columns[place])}
        orders.append(list(columns))
    return min(orders, key=lambda order: crossings(order, hops))


def crossings(columns: list[list[int]], hops: list[tuple[int, int]]) -> int:
    """Counts the crossings. `hops` join neighbouring columns, from left to right."""
    where = {vertex: (place, row) for place, members in enumerate(columns) for row, vertex in enumerate(members)}
    gaps = defaultdict(list)
    for left, right in hops:
        gaps[where[left][0]].append((where[left][1], where[right][1]))
    ends = [np.array(rows).T for rows in gaps.values()]
    return sum(int(((left[:, None] < left) & (right[:, None] > right)).sum()) for left, right in ends)
