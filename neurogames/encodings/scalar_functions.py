"""The functions of a circuit's units, on plain numbers. The exports as source code hold copies of them."""

import math
import statistics
from collections.abc import Callable


def within(z: float, limit: float) -> float:
    return max(-limit, min(limit, z))


ACTIVATIONS: dict[str, Callable[[float], float]] = {
    "sigmoid": lambda z: 1 / (1 + math.exp(-within(5 * z, 100))),
    "tanh": lambda z: math.tanh(2.5 * z),
    "sin": lambda z: math.sin(within(5 * z, 60)),
    "gauss": lambda z: math.exp(-5 * within(z, 3.4) ** 2),
    "relu": lambda z: max(z, 0.0),
    "elu": lambda z: z if z > 0 else math.expm1(z),
    "lelu": lambda z: z if z > 0 else 0.005 * z,
    "selu": lambda z: 1.0507009873554805 * (z if z > 0 else 1.6732632423543772 * math.expm1(z)),
    "softplus": lambda z: 0.2 * math.log1p(math.exp(within(5 * z, 60))),
    "identity": lambda z: z,
    "clamped": lambda z: within(z, 1),
    "inv": lambda z: 1 / z if z != 0 else 0.0,
    "log": lambda z: math.log(max(z, 1e-7)),
    "exp": lambda z: math.exp(within(z, 60)),
    "abs": abs,
    "hat": lambda z: max(0.0, 1 - abs(z)),
    "square": lambda z: z * z,
    "cube": lambda z: z * z * z,
    "step": lambda z: 1.0 if z > 0 else 0.0,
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
