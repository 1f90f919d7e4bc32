"""A plain Python fitness function as a game."""

import inspect
import math
import sys
from collections.abc import Callable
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
from neurogames.user_code.reach import BASIS, reach


@dataclass(frozen=True)
class Outputs(Continuous):
    """The network's outputs as they are."""

    kind: ClassVar[str] = "outputs"


def check_signature(function: Callable[..., float]) -> None:
    signature = inspect.signature(function)
    try:
        signature.bind("network", **({"seed": 0} if "seed" in signature.parameters else {}))
    except TypeError:
        name = getattr(function, "__name__", type(function).__name__)
        raise UserError(
            f"a fitness function takes one network and returns its fitness, but {name} takes "
            f"({', '.join(signature.parameters)}). Of neat-python's eval_genomes, give the body of its loop."
        ) from None


@dataclass(frozen=True)
class FunctionGame(FitnessFunctionEnv):
    """The function takes a network, and may take the episode's `seed`."""

    function: Callable[..., float]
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

    def fitness(self, network: Callable[[Any], np.ndarray], seed: int) -> float:
        """Calls the fitness function.

        The global generators are seeded too, so that all candidates meet the same luck.
        """
        seed_global_generators(seed)
        with wrap_errors(self.name):
            result = self.function(network, seed=seed) if self._takes_seed else self.function(network)
        if isinstance(result, int):  # NumPy has no type for one of over 64 bits.
            result = float(result) if abs(result) <= sys.float_info.max else math.inf
        if np.size(result) != 1 or np.asarray(result).dtype.kind not in "biuf":
            raise UserError(f"{self.name} must return one number, the fitness, not {quote(result)}.")
        return float(np.asarray(result).item())
