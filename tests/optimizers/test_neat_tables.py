from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from neurogames.encodings.neat import GraphGenomes, GraphSpace
from neurogames.encodings.neat.genomes import LINK
from neurogames.encodings.neat.stock_distance import StockCompatibility
from neurogames.optimizers.neat.specs import FastNeat
from neurogames.optimizers.neat.stock import from_tables
from neurogames.records import archive
from tests.helpers import generations

SPACE = GraphSpace(3, 2, False, ("sigmoid",), ("sum",))


def test_equal_genomes_are_stored_as_equal_bytes_whatever_their_padding_holds(tmp_path):
    ((genomes, _),) = generations(FastNeat().build(SPACE, 4), 1, lambda genomes: np.zeros(4))
    files = []
    for padding in (0, 255):
        links = np.full(genomes.links.nbytes, padding, np.uint8).view(LINK)
        for name in LINK.names:
            links[name] = genomes.links[name]
        archive.save(path := tmp_path / f"{padding}.npz", {"genome": GraphGenomes(genomes.nodes, links).arrays()})
        assert SPACE.load(archive.load(path)["genome"]).links.tolist() == genomes.links.tolist()
        files.append(path.read_bytes())
    assert files[0] == files[1]


def varied(**settings):
    """Returns a population of many shapes, some without links, and its genome config."""
    space = replace(SPACE, activations=("sigmoid", "relu"), aggregations=("sum", "max"))
    rates = dict.fromkeys(["node_add_prob", "conn_delete_prob", "enabled_mutate_rate", "activation_mutate_rate"], 0.4)
    start = {"initial_connection": "partial_direct", "connection_fraction": 0.2, "response_init_stdev": 1}
    optimizer = FastNeat(distance="neat_python", **rates, **start, **settings).build(space, 30)
    *_, (genomes, _) = generations(optimizer, 6, lambda genomes: np.random.default_rng(0).random(30))
    return genomes, optimizer.config().genome_config


def test_the_stock_distance_is_neat_pythons():
    genomes, config = varied(compatibility_disjoint_coefficient=1.3)
    assert 0 in np.diff(genomes.link_starts)
    members, compatibility = from_tables(genomes, list(range(30))), StockCompatibility(genomes, config)
    for index, member in enumerate(members):
        wanted = [member.distance(other, config) for other in members]
        np.testing.assert_allclose(compatibility.to(genomes.take([index])), wanted)


def test_the_stock_distance_takes_the_options_of_release_2_1():
    options = {"compatibility_include_node_genes": False, "compatibility_enable_penalty": 3.0}
    genomes, config = varied(compatibility_excess_coefficient=2.0, **options)
    genes = [{link["innovation"]: link for link in genomes.take([index]).links} for index in range(30)]

    def distance(first, second):
        older = min(max(first, default=0), max(second, default=0))
        total = sum(2.0 if number > older else 1.0 for number in first.keys() ^ second.keys())
        for one, other in ((first[number], second[number]) for number in first.keys() & second.keys()):
            total += 0.4 * (abs(one["weight"] - other["weight"]) + 3.0 * (one["enabled"] != other["enabled"]))
        return total / max(len(first), len(second), 1)

    for index, first in enumerate(genes):
        found = StockCompatibility(genomes, config).to(genomes.take([index]))
        np.testing.assert_allclose(found, [distance(first, second) for second in genes])


@pytest.mark.parametrize(
    ("settings", "sizes"),
    [({}, [1, 19]), ({"fitness_sharing": "canonical"}, [5, 15]), ({"spawn_method": "smoothed"}, [8, 12])],
)
def test_species_share_the_offspring_as_asked(settings, sizes):
    config = FastNeat(**settings).build(SPACE, 20).config()
    reproduction = config.reproduction_type(config.reproduction_config, None, None)
    ranked = [[SimpleNamespace(fitness=1.0)] * 15, [SimpleNamespace(fitness=3.0)] * 5]
    assert reproduction._quotas(ranked, 20).tolist() == sizes
