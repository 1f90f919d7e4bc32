"""A set of scorers as an encoding.

An option's weight is the sum of its bonuses times the product of its multipliers. Of the options whose weight is
above zero, the heaviest of the highest rank is the best.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any, ClassVar, NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.encodings.arrays import FixedShapeGenomes
from neurogames.encodings.contract import SeatIO
from neurogames.encodings.rulebooks import Rulebook, RulebookSettings
from neurogames.encodings.utility import files
from neurogames.encodings.utility.scorers import ALWAYS, ScorerSpace, all_considerations
from neurogames.encodings.utility.wording import differences
from neurogames.errors import UserError, quote
from neurogames.runtime.fusion import fusion_barrier
from neurogames.settings import setting
from neurogames.types import Memory, Numeric

_RANK_HEIGHT = 32
"""An output is the rank times this, plus the weight's logarithm, which is kept within half of it."""
_SLACK = 1e-6
"""So that a feature of 0.3, times a scale of 10, is both at least and at most 3."""


class Scoring(NamedTuple):
    """Each is [slots, options]. A slot is met where what it reads lies from `low` to `high`."""

    feature: Numeric
    scale: Numeric
    low: Numeric
    high: Numeric
    rank: Numeric
    bonus: Numeric
    slope: Numeric
    multiplier: Numeric


class ScorersFigure(NamedTuple):
    ai: "UtilityAi"
    genome: FixedShapeGenomes


@dataclass(frozen=True)
class UtilityAi(Rulebook):
    text_format: ClassVar[str] = "xml"
    size_names: ClassVar[tuple[str, str]] = ("scorers", "considerations")

    features: tuple[str, ...]
    genomes: ScorerSpace

    @property
    def space(self) -> ScorerSpace:
        return self.genomes

    @property
    def initial_genome(self) -> FixedShapeGenomes:
        return self.space.genome(self.space.written)

    @cached_property
    def _readings(self) -> tuple[np.ndarray, np.ndarray]:
        """The index of each feature and its scale, [considerations, options]; 0 where there is none to read."""
        agenda, places = self.space.agenda, {name: index for index, name in enumerate(self.features)}
        known = all_considerations(agenda)
        index = np.array([[places.get(one.feature(option) or "", -1) for option in agenda.options] for one in known])
        return np.maximum(index, 0), np.array([[one.scale] for one in known]) * (index >= 0)

    def capacity(self, genomes: FixedShapeGenomes) -> int:
        longest = int((genomes.leaves["which"] >= 0).nonzero()[2].max(initial=0)) + 1
        return min(-(-longest // 8) * 8, self.space.slots)

    def decode(self, genomes: FixedShapeGenomes, capacity: int = 0) -> Scoring:
        agenda, slots = self.space.agenda, max(capacity, self.capacity(genomes))
        tasks, options = [agenda.tasks.index(option.task) for option in agenda.options], np.arange(self.outputs)
        which, values = (genomes.leaves[name][:, tasks, :slots].swapaxes(1, 2) for name in ("which", "values"))
        which = np.maximum(which, 0)  # An empty slot is ALWAYS, with no effect.
        threshold, rank, bonus, multiplier = np.moveaxis(values, -1, 0)
        test = np.array(["" if one == ALWAYS else one.test for one in all_considerations(agenda)])[which]
        feature, scale = (table[which, options] for table in self._readings)
        low = np.where(test == "at_least", threshold - _SLACK * abs(threshold), -np.inf)
        high = np.where(test == "at_most", threshold + _SLACK * abs(threshold), np.inf)
        numbers = scale, low, high, rank, bonus * (test != "slope"), bonus * (test == "slope"), multiplier
        return Scoring(feature.astype(np.int32, order="C"), *(one.astype(np.float32, order="C") for one in numbers))

    def run(self, params: Scoring, memory: Memory, features: Array) -> tuple[Array, list[Array], Memory]:
        read = jnp.asarray(features).at[..., params.feature].get(mode="promise_in_bounds", wrap_negative_indices=False)
        read = fusion_barrier(read) * params.scale
        is_met = (read >= params.low) & (read <= params.high)
        weight = _over_slots(jnp.add, jnp.where(is_met, params.bonus, 0) + params.slope * read)
        weight *= _over_slots(jnp.multiply, jnp.where(is_met, params.multiplier, 1))
        rank = _over_slots(jnp.maximum, jnp.where(is_met, params.rank, 0))
        standing = _RANK_HEIGHT * rank + jnp.clip(jnp.log(weight), 1 - _RANK_HEIGHT / 2, _RANK_HEIGHT / 2 - 1)
        return fusion_barrier(jnp.where(weight > 0, standing, -_RANK_HEIGHT)), [], memory

    def size(self, genome: FixedShapeGenomes) -> tuple[int, int]:
        scorers = self.space.scorers(genome).values()
        return sum(map(bool, scorers)), sum(map(len, scorers))

    def text(self, genome: FixedShapeGenomes) -> str:
        return files.write(self.space.scorers(genome))

    def changes(self, before: str, after: str) -> list[str]:
        return differences(*(files.read(text, "the scorer set", self.space.agenda) for text in (before, after)))

    def figure(self, genome: FixedShapeGenomes, io: SeatIO) -> ScorersFigure:
        return ScorersFigure(self, genome)


def _over_slots(combine: Callable[[Array, Array], Array], values: Array) -> Array:
    """Combines the values over the slots in an unrolled loop, which becomes vector instructions over the options."""
    return reduce(combine, jnp.unstack(fusion_barrier(values), axis=-2))


@dataclass(frozen=True)
class Utility(RulebookSettings):
    """Task scorers from an XML file. Considerations come, go and change their variables."""

    genome_kind: ClassVar[str] = ScorerSpace.kind
    default_optimizer: ClassVar[str] = "ga"
    uses_agenda: ClassVar[bool] = True
    optimizer_settings: ClassVar[Mapping[str, Any]] = {"survival": 0.25, "mutation_rate": 0.8}
    format: ClassVar[str] = UtilityAi.text_format
    what: ClassVar[str] = "scorer set"

    slots: int = setting(16, "considerations that a scorer may grow to", low=1, high=files.MAX_CONSIDERATIONS)

    def build(self, io: SeatIO) -> UtilityAi:
        sim, features, outputs, agenda, _ = io
        if agenda is None:
            raise UserError(f"a utility AI needs a game that declares an agenda, such as campaign. {sim} has none.")
        agenda.check(features, len(outputs))
        if any(one.name.lower() == ALWAYS.name.lower() for one in agenda.considerations):
            raise UserError(f"every game has the consideration {quote(ALWAYS.name)}. Give yours another name.")
        written = tuple(map(tuple, files.read(*self.source(sim), agenda).values()))
        return UtilityAi(
            len(features), len(outputs), features, ScorerSpace(agenda, max(self.slots, *map(len, written)), written)
        )
