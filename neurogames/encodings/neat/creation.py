"""New genes and first genomes."""

import numpy as np

from neurogames.encodings.graph_functions import ACTIVATION_NAMES, AGGREGATION_NAMES
from neurogames.encodings.neat.genome_config import GenomeConfig
from neurogames.encodings.neat.genomes import LINK, NODE, GraphGenomes
from neurogames.encodings.neat.innovations import Innovations

FUNCTION_NAMES = {"activation": ACTIVATION_NAMES, "aggregation": AGGREGATION_NAMES}


def limits(config: GenomeConfig, attribute: str) -> tuple[float, float]:
    return getattr(config, f"{attribute}_min_value"), getattr(config, f"{attribute}_max_value")


def fresh_values(config: GenomeConfig, attribute: str, count: int, rng: np.random.Generator) -> np.ndarray:
    """Draws of a weight, bias or response. A uniform draw spans two deviations each way."""
    mean, deviation = getattr(config, f"{attribute}_init_mean"), getattr(config, f"{attribute}_init_stdev")
    low, high = limits(config, attribute)
    if getattr(config, f"{attribute}_init_type") == "uniform":
        low, high = np.clip([mean - 2 * deviation, mean + 2 * deviation], low, high)
        return rng.uniform(low, high, count)
    return np.clip(rng.normal(mean, deviation, count), low, high)


def random_functions(config: GenomeConfig, attribute: str, count: int, rng: np.random.Generator) -> np.ndarray:
    options = [FUNCTION_NAMES[attribute].index(name) for name in getattr(config, f"{attribute}_options")]
    return rng.choice(options, count)


def new_nodes(genome: np.ndarray, node_id: np.ndarray, config: GenomeConfig, rng: np.random.Generator) -> np.ndarray:
    nodes = np.zeros(len(genome), NODE)
    nodes["genome"], nodes["id"] = genome, node_id
    for attribute in ("bias", "response"):
        nodes[attribute] = fresh_values(config, attribute, len(nodes), rng)
    for attribute, names in FUNCTION_NAMES.items():
        default = getattr(config, f"{attribute}_default")
        is_random = default not in names
        nodes[attribute] = random_functions(config, attribute, len(nodes), rng) if is_random else names.index(default)
    return nodes


def new_links(
    genome: np.ndarray, source: np.ndarray, target: np.ndarray, weight: np.ndarray, innovations: Innovations
) -> np.ndarray:
    links = np.zeros(len(genome), LINK)
    links["genome"], links["source"], links["target"] = genome, source, target
    links["weight"], links["enabled"] = weight, True
    links["innovation"] = innovations.link_numbers(source, target)
    return links


def random_links(
    genome: np.ndarray,
    source: np.ndarray,
    target: np.ndarray,
    config: GenomeConfig,
    innovations: Innovations,
    rng: np.random.Generator,
) -> np.ndarray:
    links = new_links(genome, source, target, fresh_values(config, "weight", len(genome), rng), innovations)
    default = str(config.enabled_default).lower()
    links["enabled"] = rng.random(len(links)) < 0.5 if default == "random" else default == "true"
    return links


def create(count: int, config: GenomeConfig, innovations: Innovations, rng: np.random.Generator) -> GraphGenomes:
    """Creates `count` genomes with the same nodes, wired as `config.initial_connection` says."""
    ids = np.arange(config.num_outputs + config.num_hidden)
    innovations.next_node = max(innovations.next_node, len(ids))
    nodes = new_nodes(np.repeat(np.arange(count), len(ids)), np.tile(ids, count), config, rng)

    source, target = _possible_links(config)
    scheme = config.initial_connection
    if scheme.startswith("fs_neat"):
        present = source == -1 - rng.integers(config.num_inputs, size=(count, 1))
    elif scheme.startswith("partial"):
        wanted = np.arange(len(source)) < round(len(source) * config.connection_fraction)
        present = rng.permuted(np.tile(wanted, (count, 1)), axis=1)
    else:
        present = np.full((count, len(source)), scheme != "unconnected")
    genome, link = np.nonzero(present)
    return GraphGenomes(nodes, random_links(genome, source[link], target[link], config, innovations, rng)).aligned()


def _possible_links(config: GenomeConfig) -> tuple[np.ndarray, np.ndarray]:
    inputs = -1 - np.arange(config.num_inputs)
    outputs = np.arange(config.num_outputs)
    hidden = config.num_outputs + np.arange(config.num_hidden)
    scheme = config.initial_connection
    blocks = [] if scheme in ("fs_neat", "fs_neat_nohidden") else [(inputs, hidden), (hidden, outputs)]
    if not len(hidden) or scheme.startswith("fs_neat") or scheme.endswith("_direct"):
        blocks.append((inputs, outputs))
    source = np.concatenate([np.repeat(sources, len(targets)) for sources, targets in blocks])
    return source, np.concatenate([np.tile(targets, len(sources)) for sources, targets in blocks])
