"""NEAT's settings. Where neat-python has the same setting, it has the same name."""

from dataclasses import dataclass
from typing import Any, ClassVar

from neurogames.optimizers.contract import MethodSpec
from neurogames.settings import probability, setting

CONNECTIONS = (
    "auto",
    "unconnected",
    "full_direct",
    "full_nodirect",
    "partial_direct",
    "partial_nodirect",
    "fs_neat_nohidden",
    "fs_neat_hidden",
)
_BIG = 1e6


def _number(default: float, doc: str) -> Any:
    return setting(default, doc, low=-_BIG, high=_BIG)


def _size(default: float, doc: str) -> Any:
    return setting(default, doc, low=0, high=_BIG)


def _distribution(doc: str) -> Any:
    return setting("gaussian", doc, choices=("gaussian", "uniform"))


@dataclass(frozen=True)
class NeatSettings(MethodSpec):
    """What every kind of NEAT has."""

    genome_kinds: ClassVar[tuple[str, ...]] = ("graph",)

    target_species: int = setting(8, "the threshold moves towards this many species; 0 fixes it", low=0, high=100)
    compatibility_threshold: float = _size(3.0, "genomes nearer than this share a species, if there is no target")
    compatibility_disjoint_coefficient: float = _size(1.0, "c2 in the distance")
    compatibility_weight_coefficient: float = _size(0.4, "c3 in the distance")
    survival_threshold: float = probability(0.2, "share of each species that breeds")

    initial_connection: str = setting("auto", "auto is full, or sparse for wide inputs", choices=CONNECTIONS)
    connection_fraction: float = probability(0.5, "share of the links in a partial start")
    num_hidden: int = setting(0, "hidden nodes at the start", low=0, high=256)
    conn_add_prob: float = probability(0.2, "chance that a child gains a link")
    conn_delete_prob: float = probability(0.05, "chance that a child loses a link")
    node_add_prob: float = probability(0.05, "chance that a child gains a node")
    node_delete_prob: float = probability(0.02, "chance that a child loses a node")
    single_structural_mutation: bool = setting(False, "at most one of those four for each child")
    enabled_default: str = setting("true", "state of a new link", choices=("true", "false", "random"))
    enabled_mutate_rate: float = probability(0.01, "chance that a link's state is redrawn")
    enabled_rate_to_true_add: float = probability(0.0, "added to that for a disabled link")
    enabled_rate_to_false_add: float = probability(0.0, "added to that for an enabled link")
    random_activation: bool = setting(False, "new nodes get any of encoding.activations")
    random_aggregation: bool = setting(False, "new nodes get any of encoding.aggregations")
    activation_mutate_rate: float = probability(0.02, "chance that a node's activation is redrawn")
    aggregation_mutate_rate: float = probability(0.02, "chance that a node's aggregation is redrawn")

    weight_init_type: str = _distribution("of a fresh weight")
    weight_init_mean: float = _number(0.0, "of a fresh weight")
    weight_init_stdev: float = _size(1.0, "of a fresh weight")
    weight_mutate_rate: float = probability(0.8, "chance that a weight is nudged")
    weight_mutate_power: float = _size(0.5, "spread of a nudge")
    weight_replace_rate: float = probability(0.02, "chance that a weight is drawn afresh")
    weight_min_value: float = _number(-30.0, "lowest weight")
    weight_max_value: float = _number(30.0, "highest weight")

    bias_init_type: str = _distribution("of a fresh bias")
    bias_init_mean: float = _number(0.0, "of a fresh bias")
    bias_init_stdev: float = _size(1.0, "of a fresh bias")
    bias_mutate_rate: float = probability(0.8, "chance that a bias is nudged")
    bias_mutate_power: float = _size(0.5, "spread of a nudge")
    bias_replace_rate: float = probability(0.02, "chance that a bias is drawn afresh")
    bias_min_value: float = _number(-30.0, "lowest bias")
    bias_max_value: float = _number(30.0, "highest bias")

    response_init_type: str = _distribution("of a fresh response, the factor on a node's inputs")
    response_init_mean: float = _number(1.0, "of a fresh response")
    response_init_stdev: float = _size(0.0, "of a fresh response")
    response_mutate_rate: float = probability(0.0, "chance that a response is nudged")
    response_mutate_power: float = _size(0.0, "spread of a nudge")
    response_replace_rate: float = probability(0.0, "chance that a response is drawn afresh")
    response_min_value: float = _number(-30.0, "lowest response")
    response_max_value: float = _number(30.0, "highest response")


@dataclass(frozen=True)
class ArraySettings(NeatSettings):
    """The settings of the kinds of NEAT that use our own operators on arrays."""

    compatibility_excess_coefficient: float | None = setting(None, "c1; c2 if unset", low=0, high=_BIG)
    genome_mutate_prob: float = probability(1.0, "chance that a child's weights and biases mutate at all")
    crossover_prob: float = probability(0.75, "chance that a child has two parents")
    interspecies_prob: float = probability(0.001, "chance that the second parent is of any species")
    extra_mutation: str | None = setting(None, "FILE.py:function, a mutation of your own that follows NEAT's")


@dataclass(frozen=True)
class StockSettings(NeatSettings):
    """The settings of NEAT in generations, as neat-python's own classes have them."""

    config: str | None = setting(None, "a neat-python INI file to take these settings from")

    species_fitness_func: str = setting(
        "max", "what counts as a species' progress", choices=("max", "mean", "min", "median", "median2")
    )
    max_stagnation: int = setting(15, "generations without progress before a species ends", low=1)
    species_elitism: int = setting(2, "this many of the best species never end", low=1)
    elitism: int = setting(1, "members of each species that are copied unchanged", low=0)
    min_species_size: int = setting(1, "fewest offspring of a species", low=1)
    threshold_adjust_rate: float | None = setting(
        None, "the threshold's step towards target_species; up to a fifth of itself if unset", low=0, high=_BIG
    )
    threshold_min: float = _size(1e-3, "the lowest that the threshold moves to")
    threshold_max: float = _size(_BIG, "the highest that the threshold moves to")
    structural_mutation_surer: bool = setting(False, "stock classes only: retry a failed structural mutation")


@dataclass(frozen=True)
class FastSettings(ArraySettings, StockSettings):
    """The settings of NEAT in generations, on arrays."""

    elitism_species_size: int = setting(6, "smaller species get no elites, unless they hold the best", low=1)
    distance: str = setting("paper", "whose compatibility distance", choices=("paper", "neat_python"))
    compatibility_include_node_genes: bool = setting(True, "neat_python's distance counts nodes as well as links")
    compatibility_enable_penalty: float = _size(1.0, "what it adds for a link that only one genome has enabled")
    fitness_sharing: str = setting(
        "normalized",
        "a species' share is its mean fitness above the population's worst; canonical counts from zero",
        choices=("normalized", "canonical"),
    )
    spawn_method: str = setting(
        "proportional", "smoothed moves a species' size halfway to its share", choices=("proportional", "smoothed")
    )
