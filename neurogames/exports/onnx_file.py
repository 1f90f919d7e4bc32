"""An ONNX model from `observation` to `outputs` and `action`; if recurrent, also from `state` to `next_state`."""

import json
from collections import defaultdict

import numpy as np

from neurogames.encodings.circuit import Circuit, Unit
from neurogames.exports.onnx_ops import ACTIVATIONS, AGGREGATIONS, OPSET, Graph, TensorProto, helper
from neurogames.records.interface import Interface
from neurogames.sims.action_ranges import LARGEST_OUTPUT, NEAREST_TO_AN_OPEN_END

Columns = dict[tuple[int, bool], int]
"""Where each value is, by its number and whether it is the last step's."""


def _sums(op: Graph, values: str, columns: Columns, units: list[Unit]) -> str:
    used = sorted({columns[link.source, link.delayed] for unit in units for link in unit.links}) or [0]
    rows, weights = {column: row for row, column in enumerate(used)}, np.zeros((len(used), len(units)))
    for place, unit in enumerate(units):
        for source, weight, delayed in unit.links:
            weights[rows[columns[source, delayed]], place] += weight
    return op("MatMul", op.columns(values, used), weights)


def _aggregate(op: Graph, values: str, columns: Columns, unit: Unit) -> str:
    if not unit.links:
        return op("Add", _sums(op, values, columns, [unit]), float(unit.aggregation == "product"))
    sources = op.columns(values, [columns[link.source, link.delayed] for link in unit.links])
    return AGGREGATIONS[unit.aggregation](op, op("Mul", sources, [link.weight for link in unit.links]), len(unit.links))


def _fire(op: Graph, values: str, columns: Columns, units: list[Unit], limit: float | None) -> str:
    """Adds the nodes that compute units with the same functions."""
    if units[0].aggregation == "sum":
        totals = _sums(op, values, columns, units)
    else:
        totals = op("Concat", *(_aggregate(op, values, columns, unit) for unit in units), axis=1)
    z = op("Add", op("Mul", totals, [unit.response for unit in units]), [unit.bias for unit in units])
    fired = ACTIVATIONS[units[0].activation](op, z)
    return fired if limit is None else op.within(op("Where", op("IsNaN", fired), 0, fired), limit)


def _in_own_units(op: Graph, interface: Interface) -> str:
    """Adds the nodes that scale an action as `ActionScale.in_own_units` does."""
    scale = interface.action_scale
    action = op("Mul", op("Sub", "outputs", interface.middle), interface.gain)
    if scale.has_open_ends and not interface.has_bounded_outputs:
        twice = op("Mul", op.within(action, LARGEST_OUTPUT), 2)
        eased = op("Div", twice, op("Add", 1, op("Sqrt", op("Add", 1, op("Mul", twice, twice)))))
        action = op("Add", op("Mul", eased, scale.is_open), op("Mul", op.within(action, 1), ~scale.is_open))
    action = op.within(action, 1)
    value = op("Add", op("Mul", action, scale.slope), scale.centre)
    if scale.has_open_ends:
        rising, falling = op("Min", action, NEAREST_TO_AN_OPEN_END), op("Max", action, -NEAREST_TO_AN_OPEN_END)
        above = op("Mul", op("Div", op("Add", 1, rising), op("Sub", 1, rising)), scale.above)
        below = op("Mul", op("Div", op("Sub", 1, falling), op("Add", 1, falling)), scale.below)
        value = op("Add", value, op("Sub", above, below))
    value = op("Min", op("Max", value, scale.low), scale.high)
    return op("Cast", op("Round", value), to=TensorProto.INT64) if scale.is_whole else value


def _preferences(op: Graph, interface: Interface) -> str:
    return op.within("outputs", interface.greatest_preference) if interface.greatest_preference else "outputs"


def _chosen_options(op: Graph, interface: Interface) -> str:
    """Adds the nodes that pick each part of a multi-discrete action."""
    choices, start = [], 0
    for values in interface.options:
        preferences = op.columns(_preferences(op, interface), list(range(start, start + len(values))))
        choices.append(op("Add", op("ArgMax", preferences, axis=1), np.array(values[0], np.int64)))
        start += len(values)
    return op("Concat", *choices, axis=1)


def _action(op: Graph, interface: Interface) -> tuple[int, list[int]]:
    """Adds the value `action`, and returns its type and the shape of a row."""
    if interface.kind == "discrete":
        index = op("ArgMax", _preferences(op, interface), axis=1, keepdims=0)
        op("Add", index, np.array(interface.first_action, np.int64), name="action")
        return TensorProto.INT64, []
    if interface.kind == "buttons":
        flat, kind = op("Greater", "outputs", interface.middle), TensorProto.BOOL
    elif interface.kind == "multi_discrete":
        flat, kind = _chosen_options(op, interface), TensorProto.INT64
    elif interface.kind == "continuous":
        flat = _in_own_units(op, interface)
        kind = TensorProto.INT64 if interface.action_scale.is_whole else TensorProto.FLOAT
    else:
        flat, kind = op("Sub", "outputs", interface.middle if interface.kind == "value" else 0), TensorProto.FLOAT
    op("Reshape", flat, np.array([-1, *interface.shape], np.int64), name="action")
    return kind, list(interface.shape)


def onnx_file(circuit: Circuit, interface: Interface) -> bytes:
    """Returns the ONNX model.

    The state is what delayed links read, less its first value. So every game starts from zeros.
    """
    op = Graph()
    remembered = sorted({link.source for unit in circuit.units for link in unit.links if link.delayed})
    first_values = {unit.number: unit.initial for unit in circuit.units}
    initial = [first_values[number] for number in remembered]
    known = [*((number, False) for number in range(circuit.inputs)), *((number, True) for number in remembered)]
    values = op("Mul", "observation", interface.scales)
    if remembered:
        values = op("Concat", values, op("Add", "state", initial), axis=1)
    for level in circuit.levels:
        columns, alike = {value: column for column, value in enumerate(known)}, defaultdict(list)
        for unit in level:
            alike[unit.aggregation, unit.activation].append(unit)
        fired = (_fire(op, values, columns, units, circuit.limit) for units in alike.values())
        values = op("Concat", values, *fired, axis=1)
        known += [(unit.number, False) for units in alike.values() for unit in units]

    columns = {value: column for column, value in enumerate(known)}
    op.columns(values, [columns[circuit.inputs + output, False] for output in range(circuit.outputs)], "outputs")
    inputs = {"observation": (TensorProto.FLOAT, [circuit.inputs])}
    outputs = {"outputs": (TensorProto.FLOAT, [circuit.outputs]), "action": _action(op, interface)}
    if remembered:
        op("Sub", op.columns(values, [columns[number, False] for number in remembered]), initial, name="next_state")
        inputs["state"] = outputs["next_state"] = TensorProto.FLOAT, [len(remembered)]
    ports = (
        [helper.make_tensor_value_info(name, kind, ["rows", *shape]) for name, (kind, shape) in side.items()]
        for side in (inputs, outputs)
    )
    graph = helper.make_graph(op.nodes, "champion", next(ports), next(ports), op.constants)
    model = helper.make_model_gen_version(
        graph, opset_imports=[helper.make_opsetid("", OPSET)], producer_name="neurogames"
    )
    helper.set_model_props(model, {key: json.dumps(getattr(interface, key)) for key in ("features", "actions", "kind")})
    return model.SerializeToString()
