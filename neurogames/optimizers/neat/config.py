"""Builds neat-python's Config from our settings, with every key written out and no file."""

from dataclasses import asdict
from typing import Any

import neat

from neurogames.encodings.neat import GraphSpace
from neurogames.encodings.neat.genome_config import auto_connection
from neurogames.errors import UserError
from neurogames.optimizers.neat.extra_mutation import ExtraMutation
from neurogames.optimizers.neat.settings import ArraySettings, FastSettings, NeatSettings, StockSettings
from neurogames.types import NeatConfig

SECTION_KEYS = {
    "species_set": (
        "compatibility_threshold",
        "target_species",
        "threshold_adjust_rate",
        "threshold_min",
        "threshold_max",
    ),
    "stagnation": ("species_fitness_func", "max_stagnation", "species_elitism"),
    "reproduction": (
        "elitism",
        "survival_threshold",
        "min_species_size",
        "crossover_prob",
        "interspecies_prob",
        "elitism_species_size",
        "fitness_sharing",
        "spawn_method",
    ),
}


def check(settings: StockSettings, population: int) -> None:
    room = max(settings.elitism + 1, settings.min_species_size, 2)
    if population < room:
        raise UserError(f"population must be at least {room}, to leave NEAT room for offspring.")
    if settings.threshold_min > settings.threshold_max:
        raise UserError("optimizer.threshold_min is above optimizer.threshold_max.")
    if isinstance(settings, FastSettings) and settings.distance == "paper":
        for name in ("compatibility_include_node_genes", "compatibility_enable_penalty"):
            if getattr(settings, name) != getattr(FastSettings, name):
                raise UserError(f"optimizer.{name} is for optimizer.distance=neat_python.")
    check_ranges(settings)


def check_ranges(settings: NeatSettings) -> None:
    for attribute in ("weight", "bias", "response"):
        if getattr(settings, f"{attribute}_min_value") > getattr(settings, f"{attribute}_max_value"):
            raise UserError(f"optimizer.{attribute}_min_value is above optimizer.{attribute}_max_value.")


def make_config(
    settings: StockSettings, space: GraphSpace, population: int, classes: tuple[Any, Any, Any]
) -> NeatConfig:
    """Returns a fresh Config for the genome, reproduction and species-set `classes`.

    It holds counters: never share it.
    """
    values = _as_text(settings)
    config = neat.Config.__new__(neat.Config)
    config.genome_type, config.reproduction_type, config.species_set_type = classes
    config.stagnation_type = neat.DefaultStagnation
    config.pop_size = population
    config.fitness_criterion = "max"
    config.no_fitness_termination = True
    config.reset_on_extinction = False
    config.seed = None
    for section, keys in SECTION_KEYS.items():
        parsed = getattr(config, f"{section}_type").parse_config({key: values[key] for key in keys if key in values})
        setattr(config, f"{section}_config", parsed)
    config.genome_config = genome_config(settings, space, config.genome_type)
    return config


def genome_config(settings: NeatSettings, space: GraphSpace, genome_class: Any) -> NeatConfig:
    """Returns neat-python's genome configuration, as `genome_class` parses it from the settings."""
    config = genome_class.parse_config(_as_text(settings) | _network_keys(settings, space))
    if isinstance(settings, ArraySettings) and settings.extra_mutation is not None:
        config.mutate = ExtraMutation(settings.extra_mutation, space)
    return config


def _as_text(settings: NeatSettings) -> dict[str, str]:
    return {name: str(value) for name, value in asdict(settings).items() if value is not None}


def _network_keys(settings: NeatSettings, space: GraphSpace) -> dict[str, str]:
    scheme, fraction = settings.initial_connection, settings.connection_fraction
    if scheme == "auto":
        scheme, fraction = auto_connection(space.inputs, space.outputs)
    return {
        "num_inputs": str(space.inputs),
        "num_outputs": str(space.outputs),
        "feed_forward": str(not space.recurrent),
        "initial_connection": f"{scheme} {fraction}" if scheme.startswith("partial") else scheme,
        "activation_options": " ".join(space.activations),
        "activation_default": "random" if settings.random_activation else space.activations[0],
        "aggregation_options": " ".join(space.aggregations),
        "aggregation_default": "random" if settings.random_aggregation else space.aggregations[0],
    }
