"""The settings that NEAT's operators read, under neat-python's names."""

from dataclasses import dataclass

MOST_FULL_LINKS = 256
"""With more possible links than this, an `auto` start is sparse and has this many, or 8 an output."""


def auto_connection(inputs: int, outputs: int) -> tuple[str, float]:
    """Returns the `initial_connection` and the `connection_fraction` that `auto` stands for."""
    fraction = min(1.0, max(MOST_FULL_LINKS / outputs, 8) / inputs)
    return "full_direct" if fraction == 1 else "partial_direct", fraction


@dataclass(frozen=True)
class GenomeConfig:
    """The defaults are those of `optimizer=neat`, which gives the operators neat-python's object with these names."""

    num_inputs: int
    num_outputs: int
    feed_forward: bool
    initial_connection: str
    connection_fraction: float
    activation_options: tuple[str, ...]
    activation_default: str
    aggregation_options: tuple[str, ...]
    aggregation_default: str

    num_hidden: int = 0
    conn_add_prob: float = 0.2
    conn_delete_prob: float = 0.05
    node_add_prob: float = 0.05
    node_delete_prob: float = 0.02
    single_structural_mutation: bool = False
    genome_mutate_prob: float = 1.0
    enabled_default: str = "true"
    enabled_mutate_rate: float = 0.01
    enabled_rate_to_true_add: float = 0.0
    enabled_rate_to_false_add: float = 0.0
    activation_mutate_rate: float = 0.02
    aggregation_mutate_rate: float = 0.02

    weight_init_type: str = "gaussian"
    weight_init_mean: float = 0.0
    weight_init_stdev: float = 1.0
    weight_mutate_rate: float = 0.8
    weight_mutate_power: float = 0.5
    weight_replace_rate: float = 0.02
    weight_min_value: float = -30.0
    weight_max_value: float = 30.0

    bias_init_type: str = "gaussian"
    bias_init_mean: float = 0.0
    bias_init_stdev: float = 1.0
    bias_mutate_rate: float = 0.8
    bias_mutate_power: float = 0.5
    bias_replace_rate: float = 0.02
    bias_min_value: float = -30.0
    bias_max_value: float = 30.0

    response_init_type: str = "gaussian"
    response_init_mean: float = 1.0
    response_init_stdev: float = 0.0
    response_mutate_rate: float = 0.0
    response_mutate_power: float = 0.0
    response_replace_rate: float = 0.0
    response_min_value: float = -30.0
    response_max_value: float = 30.0
