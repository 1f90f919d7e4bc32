"""neat-python's own genetics, changed only where a valid run would crash, and to aim at a species count."""

import itertools
from typing import Any

import neat
import numpy as np
from neat.genes import DefaultConnectionGene, DefaultNodeGene

from neurogames.encodings.graph_functions import ACTIVATION_NAMES, AGGREGATION_NAMES
from neurogames.encodings.neat.genomes import LINK, NODE, GraphGenomes
from neurogames.optimizers.neat import sharing
from neurogames.optimizers.neat.driver import NeatOptimizer, peek
from neurogames.types import NeatConfig


class BoundedSpeciesSet(neat.DefaultSpeciesSet):
    """Dissolves the youngest species when there are too many for each to breed."""

    @classmethod
    def parse_config(cls, values: dict[str, str]) -> NeatConfig:
        return sharing.parse_species_config(values, cls.__name__)

    def speciate(self, config: NeatConfig, population: dict[int, Any], generation: int) -> None:
        def distances_to(index: int) -> np.ndarray:
            members = list(population.values())
            return np.array([members[index].distance(other, config.genome_config) for other in members])

        if not self.species:
            sharing.fit_first_threshold(self.species_set_config, distances_to)
        super().speciate(config, population, generation)
        sharing.steer_threshold(self.species_set_config, len(self.species))
        surplus = [
            self.species.pop(key) for key in sorted(self.species)[sharing.most_species(config, len(population)) :]
        ]
        for species in surplus:
            for key, genome in species.members.items():
                nearest = min(
                    self.species.values(),
                    key=lambda kept: genome.distance(kept.representative, config.genome_config),
                )
                nearest.members[key] = genome
                self.genome_to_species[key] = nearest.key


class ExactReproduction(neat.DefaultReproduction):
    """The stock trimming of offspring counts gives up although a valid allocation exists."""

    def _adjust_spawn_exact(self, spawn_amounts: list[int], pop_size: int, min_species_size: int) -> list[int]:
        return sharing.apportion(np.array(spawn_amounts), pop_size, min_species_size).tolist()


def to_tables(members: list[Any]) -> GraphGenomes:
    """Converts neat-python's genomes to tables. The order of genes is kept, since mutation depends on it."""
    nodes = [
        (
            row,
            key,
            gene.bias,
            gene.response,
            ACTIVATION_NAMES.index(gene.activation),
            AGGREGATION_NAMES.index(gene.aggregation),
        )
        for row, genome in enumerate(members)
        for key, gene in genome.nodes.items()
    ]
    links = [
        (gene.weight, row, gene.innovation, *key, gene.enabled)
        for row, genome in enumerate(members)
        for key, gene in genome.connections.items()
    ]
    return GraphGenomes(np.array(nodes, NODE), np.array(links, LINK))


def from_tables(genomes: GraphGenomes, keys: list[int]) -> list[Any]:
    members = [neat.DefaultGenome(key) for key in keys]
    for row, node_id, bias, response, activation, aggregation in genomes.nodes.tolist():
        node = members[row].nodes[node_id] = DefaultNodeGene(node_id)
        node.bias, node.response, node.time_constant = bias, response, 1.0
        node.activation, node.aggregation = ACTIVATION_NAMES[activation], AGGREGATION_NAMES[aggregation]
    for weight, row, innovation, source, target, enabled in genomes.links.tolist():
        link = members[row].connections[source, target] = DefaultConnectionGene((source, target), innovation)
        link.weight, link.enabled = weight, enabled
    return members


class StockOptimizer(NeatOptimizer):
    classes = neat.DefaultGenome, ExactReproduction, BoundedSpeciesSet

    def config(self) -> NeatConfig:
        config = super().config()
        config.genome_config.node_indexer = itertools.count(config.genome_config.num_outputs)
        return config

    def tables(self, members: list[Any]) -> GraphGenomes:
        return to_tables(members)

    def members(self, genomes: GraphGenomes, keys: list[int]) -> list[Any]:
        return from_tables(genomes, keys)

    def markings(self, state: neat.Population) -> tuple[int, int]:
        return peek(
            state.config.genome_config, "node_indexer"
        ), state.reproduction.innovation_tracker.global_counter + 1

    def set_markings(self, state: neat.Population, next_node: int, next_link: int) -> None:
        state.config.genome_config.node_indexer = itertools.count(next_node)
        state.config.genome_config.innovation_tracker = state.reproduction.innovation_tracker
        state.reproduction.innovation_tracker.global_counter = next_link - 1

    def mutate_all_but_first(self, state: neat.Population) -> None:
        for genome in list(state.population.values())[1:]:
            genome.mutate(state.config.genome_config)
