"""The settings of Stanley and Miikkulainen (2002) that their benchmark tasks share."""

from collections.abc import Mapping
from typing import Any

from neurogames.tasks.presets import Preset, for_neat

_PUBLISHED = {
    "target_species": 0,
    "compatibility_threshold": 3.0,
    "compatibility_weight_coefficient": 0.4,
    "max_stagnation": 15,
    "node_add_prob": 0.03,
    "conn_add_prob": 0.05,
    "node_delete_prob": 0,
    "conn_delete_prob": 0,
    "enabled_mutate_rate": 0,
    "weight_mutate_rate": 0.9,
    "weight_replace_rate": 0.1,
    "bias_mutate_rate": 0.9,
    "bias_replace_rate": 0.1,
}


def paper_preset(
    settings: Mapping[str, Any], neat: Mapping[str, Any], activation: str = "sigmoid", genome_mutate_prob: float = 0.8
) -> Preset:
    """Returns the published settings, with `neat` for what the paper leaves open or a task changes."""
    return Preset(
        {"encoding": "neat", "population": 150, "generations": 500, "until_solved": True, **settings},
        encodings={"neat": {"optimizer": "neat", "encoding.activations": [activation]}},
        optimizers=for_neat({**_PUBLISHED, **neat}, {"genome_mutate_prob": genome_mutate_prob}),
    )
