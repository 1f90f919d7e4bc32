"""A plain Python fitness function as a game."""

import inspect
import math
import random
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from neurogames.errors import UserError, quote
from neurogames.sims.contract import Continuous, Seat
from neurogames.sims.outside.spaces import feature_names
from neurogames.sims.python_env import FitnessFunctionEnv, seed_global_generators
from neurogames.user_code.errors import wrap_errors
from neurogames.user_code.fingerprints import Fingerprint
from neurogames.user_code.names import is_in_a_named_file
from neurogames.user_code.reach import BASIS, reach


@dataclass(frozen=True)
class Outputs(Continuous):
    """The network's outputs as they are."""

    kind: ClassVar[str] = "outputs"


def takes(function: Callable[..., Any], count: int, **named: Any) -> bool:
    """Returns whether the function can be called with so many arguments, and these by name."""
    try:
        inspect.signature(function).bind(*[None] * count, **named)
    except TypeError:
        return False
    return True


def takes_a_network(function: Callable[..., Any]) -> bool:
    return takes(function, 1, seed=0) if "seed" in inspect.signature(function).parameters else takes(function, 1)


def as_fitness(result: Any, complaint: str) -> float:
    """Returns what the user's code gave as a fitness. If that is no number, the error begins with `complaint`."""
    if type(result) is float:
        return result
    if isinstance(result, int):  # NumPy has no type for one of over 64 bits.
        return float(result) if abs(result) <= sys.float_info.max else math.inf
    if np.size(result) != 1 or np.asarray(result).dtype.kind not in "biuf":
        raise UserError(f"{complaint}, not {quote(result)}.")
    return float(np.asarray(result).item())


@dataclass(frozen=True)
class FunctionGame(FitnessFunctionEnv):
    """The function takes a network, and may take the episode's `seed`."""

    function: Callable[..., Any]
    inputs: int
    outputs: int

    version: ClassVar[int] = 1
    endings: ClassVar[tuple[str, ...]] = ("running", "judged")

    @property
    def name(self) -> str:  # type: ignore[override]
        return getattr(self.function, "__name__", type(self.function).__name__)

    @cached_property
    def seats(self) -> tuple[Seat, ...]:
        outputs = Outputs(feature_names("output", (self.outputs,)))
        return (Seat("network", outputs, feature_names("input", (self.inputs,))),)

    @cached_property
    def _takes_seed(self) -> bool:
        return "seed" in inspect.signature(self.function).parameters

    def fingerprint(self) -> Fingerprint:
        return {BASIS: reach(self.function).digests}

    @property
    def is_in_memory(self) -> bool:
        return not is_in_a_named_file(self.function)

    def generators_held(self) -> list[str]:
        kinds, seeded = (random.Random, np.random.Generator, np.random.RandomState), (random.seed, np.random.rand)
        held = (one for one in reach(self.function).foreign if isinstance(one, kinds))
        return [
            f"a {type(one).__name__}"
            for one in held
            if all(one is not getattr(call, "__self__", None) for call in seeded)
        ]

    def fitnesses(self, networks: Sequence[Any], seed: int) -> list[float]:
        """The global generators are seeded too, so that all candidates meet the same luck."""
        (network,) = networks
        seed_global_generators(seed)
        with wrap_errors(self.name):
            result = self.function(network, seed=seed) if self._takes_seed else self.function(network)
        return [as_fitness(result, f"{self.name} must return one number, the fitness")]
