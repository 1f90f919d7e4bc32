"""Mutates a whole population at once."""

import numpy as np

from neurogames.encodings.neat import creation
from neurogames.encodings.neat.genome_config import GenomeConfig
from neurogames.encodings.neat.genomes import INPUT_ROW, GraphGenomes, pair_code, reachable, stack
from neurogames.encodings.neat.innovations import Innovations

LINK_ATTEMPTS = 8


def mutate(
    genomes: GraphGenomes, config: GenomeConfig, innovations: Innovations, rng: np.random.Generator
) -> GraphGenomes:
    """Returns a mutated copy of every genome. Takes and returns aligned genomes."""
    genomes = GraphGenomes(genomes.nodes.copy(), stack(genomes.links))
    _mutate_attributes(genomes, config, rng)
    add_node, delete_node, add_link, delete_link = _structural_choices(len(genomes), config, rng)
    genomes = _delete_links(genomes, delete_link, rng)
    genomes = _delete_nodes(genomes, delete_node, config.num_outputs, rng)
    genomes = _add_links(genomes, add_link, config, innovations, rng)
    split = _pick_rows(genomes.links, genomes.links["enabled"], add_node, rng)
    return split_links(genomes, split, config, innovations, rng)


def _structural_choices(count: int, config: GenomeConfig, rng: np.random.Generator) -> np.ndarray:
    """Returns which genomes get each of the four structural mutations, bool [4, count]."""
    chances = np.array([config.node_add_prob, config.node_delete_prob, config.conn_add_prob, config.conn_delete_prob])
    if not config.single_structural_mutation:
        return rng.random((len(chances), count)) < chances[:, None]
    drawn = np.searchsorted(np.cumsum(chances) / max(1, chances.sum()), rng.random(count), side="right")
    return drawn == np.arange(len(chances))[:, None]


def _mutate_attributes(genomes: GraphGenomes, config: GenomeConfig, rng: np.random.Generator) -> None:
    nodes, links = genomes.nodes, genomes.links
    mutated = rng.random(len(genomes)) < config.genome_mutate_prob
    for table, attribute in ((links, "weight"), (nodes, "bias"), (nodes, "response")):
        nudge_rate = getattr(config, f"{attribute}_mutate_rate")
        replace_rate = getattr(config, f"{attribute}_replace_rate")
        roll = np.where(mutated[table["genome"]], rng.random(len(table)), np.inf)
        nudges = rng.normal(0, getattr(config, f"{attribute}_mutate_power"), len(table)) * (roll < nudge_rate)
        table[attribute] = np.clip(table[attribute] + nudges, *creation.limits(config, attribute))
        replaced = np.flatnonzero((roll >= nudge_rate) & (roll < nudge_rate + replace_rate))
        table[attribute][replaced] = creation.fresh_values(config, attribute, len(replaced), rng)
    for attribute in creation.FUNCTION_NAMES:
        changed = np.flatnonzero(rng.random(len(nodes)) < getattr(config, f"{attribute}_mutate_rate"))
        nodes[attribute][changed] = creation.random_functions(config, attribute, len(changed), rng)
    extra_rate = np.where(links["enabled"], config.enabled_rate_to_false_add, config.enabled_rate_to_true_add)
    redrawn = np.flatnonzero(rng.random(len(links)) < config.enabled_mutate_rate + extra_rate)
    links["enabled"][redrawn] = rng.random(len(redrawn)) < 0.5


def _pick_rows(table: np.ndarray, eligible: np.ndarray, chosen: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Picks one eligible row at random for each chosen genome that has any."""
    rows = np.flatnonzero(eligible & chosen[table["genome"]])
    counts = np.bincount(table["genome"][rows])
    counts = counts[counts > 0]
    return rows[np.cumsum(counts) - counts + rng.integers(counts)]


def _delete_links(genomes: GraphGenomes, chosen: np.ndarray, rng: np.random.Generator) -> GraphGenomes:
    kept = np.ones(len(genomes.links), bool)
    kept[_pick_rows(genomes.links, kept, chosen, rng)] = False
    return GraphGenomes(genomes.nodes, genomes.links.compress(kept))


def _delete_nodes(genomes: GraphGenomes, chosen: np.ndarray, outputs: int, rng: np.random.Generator) -> GraphGenomes:
    nodes, links = genomes.nodes, genomes.links
    rows = _pick_rows(nodes, nodes["id"] >= outputs, chosen, rng)
    deleted_id = np.full(len(genomes), np.iinfo(np.int32).max)
    deleted_id[nodes["genome"][rows]] = nodes["id"][rows]
    deleted = deleted_id[links["genome"]]
    kept = (links["source"] != deleted) & (links["target"] != deleted)
    return GraphGenomes(np.delete(nodes, rows), links.compress(kept))


def _add_links(
    genomes: GraphGenomes, chosen: np.ndarray, config: GenomeConfig, innovations: Innovations, rng: np.random.Generator
) -> GraphGenomes:
    """Joins two unconnected nodes. Outputs are sources only in a recurrent genome."""
    owners = np.flatnonzero(chosen)
    if not len(owners):
        return genomes
    part = genomes.take(owners)
    first_row, node_count = part.node_starts[:-1], np.diff(part.node_starts)
    barred = config.num_outputs if config.feed_forward else 0
    inner_edges = part.inner_edges()
    source, target = np.zeros((2, len(part)), np.int32)
    pending = np.ones(len(part), bool)
    for _ in range(LINK_ATTEMPTS):
        target_row = first_row + rng.integers(node_count)
        pick = rng.integers(-config.num_inputs, node_count - barred)
        source_row = np.where(pick < 0, INPUT_ROW, first_row + barred + pick)
        source = np.where(pending, np.where(pick < 0, pick, part.nodes["id"][source_row]), source)
        target = np.where(pending, part.nodes["id"][target_row], target)
        refused = np.zeros(len(part), bool)
        owner = part.links["genome"]
        refused[owner[pair_code(source, target)[owner] == pair_code(part.links["source"], part.links["target"])]] = True
        if config.feed_forward:
            # Disabled links count too, since they may come back.
            is_target = np.zeros(len(part.nodes), bool)
            is_target[target_row] = True
            refused |= (pick >= 0) & reachable(is_target, *inner_edges)[source_row]
        pending &= refused
        if not pending.any():
            break
    added = creation.random_links(owners[~pending], source[~pending], target[~pending], config, innovations, rng)
    return GraphGenomes(genomes.nodes, stack(genomes.links, added)).aligned()


def split_links(
    genomes: GraphGenomes, rows: np.ndarray, config: GenomeConfig, innovations: Innovations, rng: np.random.Generator
) -> GraphGenomes:
    """Puts a node in place of the link in each of `rows`: weight one leads in, and the old weight leads out."""
    old = genomes.links.take(rows)
    ids = innovations.node_ids(old["innovation"])
    # A genome that is mutated twice in one generation may meet its own earlier split again.
    is_new = ~np.isin(pair_code(old["genome"], ids), pair_code(genomes.nodes["genome"], genomes.nodes["id"]))
    rows, old, ids = rows[is_new], old[is_new], ids[is_new]
    nodes = creation.new_nodes(old["genome"], ids, config, rng)
    nodes["bias"] = np.clip(0.0, *creation.limits(config, "bias"))
    inward = creation.new_links(old["genome"], old["source"], ids, np.ones(len(old)), innovations)
    outward = creation.new_links(old["genome"], ids, old["target"], old["weight"], innovations)
    links = stack(genomes.links, inward, outward)
    links["enabled"][rows] = False
    return GraphGenomes(stack(genomes.nodes, nodes), links).aligned()
