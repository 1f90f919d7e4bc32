"""The functions of a circuit in ONNX's operators. Values are [rows, columns]."""

from collections.abc import Callable
from typing import Any

import numpy as np

from neurogames.errors import needs_extra

with needs_extra("export"):
    from onnx import TensorProto, helper, numpy_helper

OPSET = 15
"""Game engines lag behind ONNX, so this is an old one."""


class Graph:
    """Collects nodes. An argument is a value's name, or a constant."""

    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def __call__(self, operator: str, *arguments: Any, name: str | None = None, **attributes: Any) -> str:
        name = name or f"v{len(self.nodes)}"
        outputs = [name, f"{name}_places"] if operator == "TopK" else [name]
        self.nodes.append(helper.make_node(operator, list(map(self._named, arguments)), outputs, **attributes))
        return name

    def _named(self, argument: Any) -> str:
        if isinstance(argument, str):
            return argument
        is_index = isinstance(argument, np.ndarray) and argument.dtype == np.int64
        array = argument if is_index else np.asarray(argument, np.float32)
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def columns(self, values: str, indices: list[int], name: str | None = None) -> str:
        return self("Gather", values, np.array(indices, np.int64), axis=1, name=name)

    def within(self, values: str, limit: float) -> str:
        return self("Clip", values, -limit, limit)


def _gauss(op: Graph, z: str) -> str:
    z = op.within(z, 3.4)
    return op("Exp", op("Mul", op("Mul", z, z), -5))


ACTIVATIONS: dict[str, Callable[[Graph, str], str]] = {
    "sigmoid": lambda op, z: op("Sigmoid", op("Mul", z, 5)),
    "tanh": lambda op, z: op("Tanh", op("Mul", z, 2.5)),
    "sin": lambda op, z: op("Sin", op.within(op("Mul", z, 5), 60)),
    "gauss": _gauss,
    "relu": lambda op, z: op("Relu", z),
    "elu": lambda op, z: op("Elu", z),
    "lelu": lambda op, z: op("LeakyRelu", z, alpha=0.005),
    "selu": lambda op, z: op("Selu", z),
    "softplus": lambda op, z: op("Mul", op("Softplus", op.within(op("Mul", z, 5), 60)), 0.2),
    "identity": lambda op, z: z,
    "clamped": lambda op, z: op.within(z, 1),
    "inv": lambda op, z: op("Where", op("Equal", z, 0), 0, op("Reciprocal", z)),
    "log": lambda op, z: op("Log", op("Max", z, 1e-7)),
    "exp": lambda op, z: op("Exp", op.within(z, 60)),
    "abs": lambda op, z: op("Abs", z),
    "hat": lambda op, z: op("Relu", op("Sub", 1, op("Abs", z))),
    "square": lambda op, z: op("Mul", z, z),
    "cube": lambda op, z: op("Mul", op("Mul", z, z), z),
    "step": lambda op, z: op("Cast", op("Greater", z, 0), to=TensorProto.FLOAT),
    "sine": lambda op, z: op("Sin", z),
    "cos": lambda op, z: op("Cos", z),
    "atan": lambda op, z: op("Atan", z),
    "sqrt": lambda op, z: op("Sqrt", op("Abs", z)),
}


def _maxabs(op: Graph, terms: str, count: int) -> str:
    highest, lowest = (op(name, terms, axes=[1]) for name in ("ReduceMax", "ReduceMin"))
    return op("Where", op("Less", highest, op("Neg", lowest)), lowest, highest)


def _median(op: Graph, terms: str, count: int) -> str:
    ordered = op("TopK", terms, np.array([count], np.int64), axis=1)
    return op("ReduceMean", op.columns(ordered, [(count - 1) // 2, count // 2]), axes=[1])


def _divide(op: Graph, terms: str, count: int) -> str:
    above, below = op.columns(terms, [0]), op.columns(terms, [1])
    return op("Where", op("Less", op("Abs", below), 1e-9), 1, op("Div", above, below))


AGGREGATIONS: dict[str, Callable[[Graph, str, int], str]] = {
    "product": lambda op, terms, count: op("ReduceProd", terms, axes=[1]),
    "max": lambda op, terms, count: op("ReduceMax", terms, axes=[1]),
    "min": lambda op, terms, count: op("ReduceMin", terms, axes=[1]),
    "mean": lambda op, terms, count: op("ReduceMean", terms, axes=[1]),
    "maxabs": _maxabs,
    "median": _median,
    "divide": _divide,
}
"""Each takes one unit's weighted sources and their number, at least one. Sums are matrix products instead."""
