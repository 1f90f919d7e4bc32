"""A task's presets: named sets of settings for its runs."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any


@dataclass(frozen=True)
class Preset:
    """Settings by their dotted names: for every run, and for runs with a given encoding or optimizer."""

    settings: Mapping[str, Any]
    encodings: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    optimizers: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    def but(self, settings: Mapping[str, Any]) -> "Preset":
        return replace(self, settings={**self.settings, **settings})


def for_neat(shared: Mapping[str, Any], arrays_only: Mapping[str, Any] | None = None) -> dict[str, dict[str, Any]]:
    """Returns a preset's optimizer settings for both sets of NEAT classes."""
    stock = {f"optimizer.{name}": value for name, value in shared.items()}
    extra = {f"optimizer.{name}": value for name, value in (arrays_only or {}).items()}
    return {"neat": stock | extra, "neat_stock": stock}


def for_weights_and_biases(**values: float) -> dict[str, float]:
    """Returns NEAT settings that are the same for weights and for biases, as in `mutate_power=0.1`."""
    return {f"{gene}_{name}": value for gene in ("weight", "bias") for name, value in values.items()}


GENERAL_NEAT = for_neat({"target_species": 4, **for_weights_and_biases(mutate_power=0.3)})


def presets_of(steps: int, **settings: Any) -> dict[str, Preset]:
    """Returns presets for a game of which nothing is known. Separable CMA-ES takes a network of any size."""
    default = Preset(
        {"encoding": "mlp", "optimizer": "sep_cma_es", "steps": steps, **settings}, optimizers=GENERAL_NEAT
    )
    return {"quick": default.but({"steps": steps // 20}), "default": default, "best": default.but({"steps": 8 * steps})}
