"""The settings of `optimizer=cma_neat`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from neurogames.encodings.graph_runtime import BUCKETS
from neurogames.optimizers.contract import MethodSpec
from neurogames.settings import probability, setting


@dataclass(frozen=True)
class GrowthSettings(MethodSpec):
    """How a species starts, grows and is pruned."""

    genome_kinds: ClassVar[tuple[str, ...]] = ("graph",)
    implied_settings: ClassVar[Mapping[str, Any]] = {
        "encoding": "neat",
        "encoding.output_activation": "identity",
        "encoding.prune_champion": True,
    }

    sigma: float = setting(1.0, "spread of the first samples, in units of a typical weight", low=1e-9, high=1e6)
    species: int = setting(1, "rival topologies, which share the population equally", low=1, high=100)
    first_hidden: int = setting(4, "hidden nodes at the start", low=1, high=BUCKETS[-1])
    max_hidden: int = setting(8, "nodes are added while there are fewer", low=1, high=BUCKETS[-1])
    deep: bool = setting(False, "let links grow between the hidden nodes of a feed-forward network")
    restructure_every: int = setting(5, "generations from one round of pruning and growth to the next", low=1)
    growth: float = probability(0.01, "links added in a round, as a share of the weights")
    pruning: float = probability(0.05, "the most links removed in a round, as a share of the weights")
    prune_below: float = setting(1.0, "a link is weak within so many standard deviations of zero", low=0, high=1e6)
    protection: int = setting(60, "generations for which a new link, or a new species, is safe", low=0)
