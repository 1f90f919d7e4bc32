"""Settings for the evolution strategies. evosax and optax are slow to import, so they load on `build`."""

from dataclasses import dataclass
from typing import ClassVar

from neurogames.encodings.reals import RealSpace
from neurogames.optimizers.contract import Optimizer, OptimizerSpec
from neurogames.registry import EVOSAX_NAMES
from neurogames.settings import setting

_SIGMA = "spread of the first samples, in units of the encoding's scale"
_GRADIENT_ESTIMATORS = ("ars", "asebo", "esmc", "guidedes", "noisereusees", "persistentes", "sv_open_es")


@dataclass(frozen=True)
class _Strategy(OptimizerSpec):
    family = "an evolution strategy (ES)"
    algorithm: ClassVar[str]
    sigma: float = setting(1.0, _SIGMA, low=1e-9, high=1e6)

    def build(self, space: RealSpace, population: int) -> Optimizer:
        from neurogames.optimizers.evosax_adapter import Evosax

        return Evosax(self.algorithm, space, population, self.sigma, self._adam_step())

    def _adam_step(self) -> float | None:
        return None


@dataclass(frozen=True)
class _GradientStrategy(_Strategy):
    """evosax's own step sizes for these barely move the mean, so Adam takes the steps."""

    learning_rate: float = setting(0.3, "of Adam", low=1e-9, high=1e6)

    def _adam_step(self) -> float:
        return self.learning_rate


@dataclass(frozen=True)
class CmaEs(_Strategy):
    """CMA-ES: learns a full covariance. The first choice up to several hundred weights."""

    algorithm = "cma_es"


@dataclass(frozen=True)
class SepCmaEs(_Strategy):
    """Separable CMA-ES: one step size for each weight, so it takes networks of any size."""

    algorithm = "sep_cma_es"


@dataclass(frozen=True)
class Snes(_Strategy):
    """Separable natural evolution strategy."""

    def build(self, space: RealSpace, population: int) -> Optimizer:
        from neurogames.optimizers.gradient_estimators import SeparableNes

        return SeparableNes(space, population, self.sigma)


@dataclass(frozen=True)
class _MirroredStrategy(_GradientStrategy):
    samples_in_mirrored_pairs = True

    half_life: int = setting(0, "generations in which the learning rate halves; 0 keeps it", low=0)


@dataclass(frozen=True)
class OpenEs(_MirroredStrategy):
    """OpenAI-ES: a gradient estimate from mirrored samples of a fixed spread. Needs an even population."""

    def build(self, space: RealSpace, population: int) -> Optimizer:
        from neurogames.optimizers.gradient_estimators import OpenAiEs

        return OpenAiEs(space, population, self.sigma, self.learning_rate, self.half_life)


@dataclass(frozen=True)
class Pgpe(_MirroredStrategy):
    """PGPE: mirrored samples, and a learned spread for each weight. Needs an even population."""

    def build(self, space: RealSpace, population: int) -> Optimizer:
        from neurogames.optimizers.gradient_estimators import ParameterExploringGradients

        return ParameterExploringGradients(space, population, self.sigma, self.learning_rate, self.half_life)


def __getattr__(name: str) -> type:
    """Returns the settings of any other evosax algorithm, by its lower-case name."""
    if name not in EVOSAX_NAMES:
        raise AttributeError(name)
    base = _GradientStrategy if name in _GRADIENT_ESTIMATORS else _Strategy
    settings = type(
        name,
        (base,),
        {"algorithm": name, "family": "one of evosax's algorithms", "__doc__": f"evosax's {name}, untuned."},
    )
    return globals().setdefault(name, dataclass(frozen=True)(settings))
