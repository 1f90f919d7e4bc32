"""The function of a neat-python program as a game. It gets that library's own genomes and config, whatever evolves.

While it runs, `neat.nn` answers a genome of ours with that genome's network here, which is faster than the library's
and is the same function as the loaded or exported champion.
"""

import copy
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import neat
import numpy as np
from neat.genes import DefaultConnectionGene, DefaultNodeGene

from neurogames.encodings import SeatIO
from neurogames.encodings.calling import CallableParams, HostNetwork
from neurogames.encodings.dense import Mlp
from neurogames.encodings.neat import Neat
from neurogames.errors import UserError
from neurogames.optimizers.neat.config import make_config
from neurogames.optimizers.neat.settings import StockSettings
from neurogames.optimizers.neat.stock import StockOptimizer
from neurogames.sims.outside.function import FunctionGame, as_fitness
from neurogames.sims.python_env import seed_global_generators
from neurogames.types import NeatConfig
from neurogames.user_code.errors import wrap_errors

_NETWORK_CLASSES = neat.nn.FeedForwardNetwork, neat.nn.RecurrentNetwork
_STOCK_CREATE = {kind: kind.create for kind in _NETWORK_CLASSES}


@dataclass(frozen=True)
class GenomeFunction(FunctionGame):
    """The function takes a genome and the config, and returns the fitness."""

    def fitnesses(self, networks: Sequence[Any], seed: int) -> list[float]:
        with _as_genomes(networks, seed) as (genome,), wrap_errors(self.name):
            result = self.function(genome, _config(self.inputs, self.outputs, 1))
        return [as_fitness(genome.fitness if result is None else result, f"{self.name} must return the fitness")]


@dataclass(frozen=True)
class PopulationFunction(FunctionGame):
    """The function takes pairs of an id and a genome, and the config, and sets each genome's `fitness`.

    The candidates are in one call if they play `together`, and else each has its own. Random networks, which are the
    same in every run, fill a call up to a multiple of `group`.
    """

    group: int
    together: bool

    @property
    def takes_all_at_once(self) -> bool:
        return self.together

    @property
    def stays_in_this_process(self) -> bool:
        """Such programs count generations in a global variable, and draw in a window."""
        return True

    @cached_property
    def _company(self) -> list[HostNetwork]:
        encoding = Mlp(hidden=[], output_activation="tanh").build(SeatIO.of_size(self.inputs, self.outputs))
        return CallableParams.of(encoding, encoding.space.fresh(self.group, np.random.default_rng(0))).networks(
            encoding
        )

    def fitnesses(self, networks: Sequence[Any], seed: int) -> list[float]:
        everyone = [*networks, *self._company[: -len(networks) % self.group]] if self.group > 1 else networks
        with _as_genomes(everyone, seed) as genomes, wrap_errors(self.name):
            pairs = [(genome.key, genome) for genome in genomes]
            # In validation and the test, each candidate takes each place in the list in turn.
            first = seed % len(pairs) if self.group > 1 else 0
            self.function(pairs[first:] + pairs[:first], _config(self.inputs, self.outputs, len(pairs)))
        complaint = f"{self.name}, given {len(genomes):,} genomes, must set the fitness of each to a number"
        return [as_fitness(genome.fitness, complaint) for genome in genomes[: len(networks)]]


@lru_cache(maxsize=16)
def _config(inputs: int, outputs: int, population: int) -> NeatConfig:
    space = Neat().build(SeatIO.of_size(inputs, outputs)).space
    config = make_config(StockSettings(), space, population, StockOptimizer.classes)
    config.fitness_threshold = math.inf
    return config


@contextmanager
def _as_genomes(networks: Sequence[HostNetwork], seed: int) -> Iterator[list[Any]]:
    """Yields a genome for each network, with the global generators seeded. Ids differ from call to call."""
    genomes = [_genome((seed + place) % 2**31, network) for place, network in enumerate(networks)]
    ours = {id(genome): network for genome, network in zip(genomes, networks, strict=True)}

    def creator(stock: Callable[..., Any]) -> Callable[..., Any]:
        def create(genome: Any, config: NeatConfig, *more: Any, **options: Any) -> Any:
            if id(genome) not in ours or more or options:
                return stock(genome, config, *more, **options)
            return _Network(ours[id(genome)].fresh_copy(), lambda: stock(genome, config))

        return create

    seed_global_generators(seed)
    try:
        for kind, stock in _STOCK_CREATE.items():
            kind.create = staticmethod(creator(stock))
        yield genomes
    finally:
        for kind, stock in _STOCK_CREATE.items():
            kind.create = staticmethod(stock)


def _genome(key: int, network: HostNetwork) -> Any:
    """Returns the nodes and links that take part in a pass, as genes."""
    if (circuit := network.circuit) is None:
        raise UserError("a neat-python program needs networks of nodes and links, with at most 5,000 weights.")
    keys = [*range(-1, -1 - circuit.inputs, -1), *range(circuit.size - circuit.inputs)]
    genome = neat.DefaultGenome(key)
    for unit in circuit.units:
        node = genome.nodes[keys[unit.number]] = DefaultNodeGene(keys[unit.number])
        node.activation, node.aggregation = unit.activation, unit.aggregation
        node.bias, node.response, node.time_constant = unit.bias, unit.response, 1.0
        for source, weight, _ in unit.links:
            ends = keys[source], node.key
            link = genome.connections[ends] = DefaultConnectionGene(ends, innovation=len(genome.connections))
            link.weight, link.enabled = weight, True
    return genome


class _Network:
    """Stands in for a network of `neat.nn`. A program that looks inside it, or saves it, gets the library's own."""

    def __init__(self, network: HostNetwork, make_stock: Callable[[], Any]) -> None:
        self.activate, self.reset, self._make_stock = network.activate, network.reset, make_stock

    @cached_property
    def _stock(self) -> Any:
        stock, ours = self._make_stock(), self.activate

        def both(inputs: Sequence[float]) -> list[float]:
            stock.activate(inputs)  # So that its `values` follow the game.
            return ours(inputs)

        self.activate = both
        return stock

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stock, name)

    def __reduce__(self) -> tuple[Any, ...]:
        return copy.copy, (self._make_stock(),)
