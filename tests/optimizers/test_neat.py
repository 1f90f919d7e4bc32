import random
from pathlib import Path

import jax
import neat
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neurogames.encodings import SeatIO
from neurogames.encodings.neat import Neat
from neurogames.errors import UserError
from neurogames.optimizers.neat.arrays import ArrayGenome, ArrayReproduction, ArraySpeciesSet
from neurogames.optimizers.neat.sharing import apportion
from neurogames.optimizers.neat.specs import FastNeat, StockNeat
from neurogames.testing.trees import same
from tests.helpers import generations

SPACE = Neat().build(SeatIO.of_size(3, 2)).space
both = pytest.mark.parametrize("kind", [FastNeat, StockNeat])


@both
@pytest.mark.parametrize(
    "values",
    [
        {"compatibility_threshold": 0.01, "target_species": 0, "elitism": 2, "min_species_size": 2},
        {"num_hidden": 16, "target_species": 0, "elitism": 2},
        {"max_stagnation": 1, "species_elitism": 1},
        {"initial_connection": "unconnected", "conn_add_prob": 0},
        {"elitism": 0, "survival_threshold": 0, "compatibility_threshold": 0},
    ],
)
@pytest.mark.parametrize("fitness", [None, lambda genomes: np.zeros(len(genomes))], ids=["random", "all equal"])
def test_the_population_keeps_its_size_where_the_library_would_crash(kind, values, fitness):
    sizes = {len(genomes) for genomes, _ in generations(kind(**values).build(SPACE, 21), 20, fitness)}
    assert sizes == {21}


@both
@pytest.mark.parametrize("target", [3, 10])
def test_the_species_count_settles_near_its_target(kind, target):
    counts = [len(state.species.species) for _, state in generations(kind(target_species=target).build(SPACE, 80), 70)]
    assert np.mean(counts[30:]) == pytest.approx(target, rel=0.35)


@both
@pytest.mark.parametrize("spread", [0.01, 1, 10])
def test_species_form_at_once_whatever_the_scale_of_distances(kind, spread):
    scale = {f"{gene}_{name}": spread for gene in ("weight", "bias") for name in ("init_stdev", "mutate_power")}
    optimizer = kind(target_species=5, **scale).build(SPACE, 80)
    assert 4 <= len(optimizer.init(jax.random.key(0)).species.species) <= 7


@both
def test_the_best_genome_survives_and_fitness_climbs(kind):
    def fitness(genomes):
        return np.bincount(genomes.nodes["genome"], genomes.nodes["bias"] * (genomes.nodes["id"] == 0))

    best = [fitness(genomes).max() for genomes, _ in generations(kind().build(SPACE, 40), 25, fitness)]
    assert best == sorted(best)
    assert best[-1] > best[0] + 5


@both
def test_other_users_of_global_random_change_nothing(kind):
    def meddling(genomes):
        random.random()
        return np.arange(len(genomes), dtype=float)

    *_, (first, _) = generations(kind().build(SPACE, 20), 8, meddling)
    *_, (second, _) = generations(kind().build(SPACE, 20), 8, lambda genomes: np.arange(20.0))
    assert same(first.arrays(), second.arrays())


@both
def test_saving_and_restoring_change_nothing_in_a_growing_population(kind):
    optimizer = kind(node_add_prob=0.5, conn_add_prob=0.8, max_stagnation=4).build(SPACE, 30)
    plain = [genomes for genomes, _ in generations(optimizer, 30)]
    tell = optimizer.tell
    optimizer.tell = lambda *arguments: optimizer.unpack(optimizer.pack(tell(*arguments)))
    assert all(same(a.arrays(), b.arrays()) for a, (b, _) in zip(plain, generations(optimizer, 30), strict=True))


@both
def test_a_population_without_room_for_offspring_is_refused(kind):
    with pytest.raises(UserError, match="at least 3"):
        kind(elitism=2).build(SPACE, 2)


@settings(derandomize=True, database=None)
@given(st.lists(st.floats(0, 1e9), min_size=1, max_size=12), st.integers(0, 3), st.integers(0, 200))
def test_offspring_add_up(shares, minimum, spare):
    counts = apportion(np.array(shares), minimum * len(shares) + spare, minimum)
    assert counts.sum() == minimum * len(shares) + spare
    assert counts.min() >= minimum


def test_the_allocation_that_the_library_gives_up_on():
    assert apportion(np.array([2, 2, 2, 17]), 20, 2).tolist() == [2, 2, 2, 14]


@pytest.mark.parametrize(
    "classes",
    [
        (ArrayGenome, ArrayReproduction, ArraySpeciesSet),
        (ArrayGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet),
    ],
)
def test_the_array_classes_plug_into_plain_neat_python(classes):
    text = (Path(__file__).parent / "neat-0.92.ini").read_text().replace("[NEAT]", "[NEAT]\nno_fitness_termination=1")
    for stock, ours in zip(("DefaultGenome", "DefaultReproduction", "DefaultSpeciesSet"), classes, strict=True):
        text = text.replace(stock, ours.__name__)
    Path("neat.ini").write_text(text.replace("compatibility_threshold = 2.5", "compatibility_threshold = 8"))
    population = neat.Population(neat.Config(*classes, neat.DefaultStagnation, "neat.ini"), seed=1)
    population.add_reporter(neat.StdOutReporter(True))

    def by_links(genomes, config):
        for _, genome in genomes:
            genome.fitness = genome.size()[1]

    assert population.run(by_links, 12).size()[1] > 3
    assert len(population.population) == 30
