"""Games in which a seat's units live one life after another, so that they can evolve while the game goes on."""

from abc import abstractmethod
from typing import ClassVar, Self

from jax import Array

from neurogames.sims.contract import Sim
from neurogames.types import Rules, State


class DrillGame(Sim):
    """All of this is about the units of the first seat. `advance` gives a unit that is spent its next life."""

    sliders: ClassVar[tuple[str, ...]]
    """The names of the measures, on which a trainer puts weights."""

    @abstractmethod
    def with_units(self, units: int) -> Self: ...

    @abstractmethod
    def measures(self, rules: Rules, state: State) -> Array:
        """Returns how each unit did in the step that led to the state, float32 [units, sliders]."""

    @abstractmethod
    def is_spent(self, rules: Rules, state: State) -> Array:
        """Returns whose life has just ended, bool [units]."""

    @abstractmethod
    def renewed(self, rules: Rules, state: State, units: Array, key: Array) -> State:
        """Gives a new life to the units that are marked."""
