import graphlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neurogames.encodings import SeatIO
from neurogames.encodings.neat import GraphGenomes, Neat
from neurogames.encodings.neat.alignment import Compatibility, crossover
from neurogames.encodings.neat.creation import create
from neurogames.encodings.neat.genomes import LINK, NODE
from neurogames.encodings.neat.mutation import mutate
from neurogames.optimizers.neat.settings import CONNECTIONS
from neurogames.optimizers.neat.specs import FastNeat

STILL = dict.fromkeys(("node_add_prob", "node_delete_prob", "conn_add_prob", "conn_delete_prob"), 0)
STILL["enabled_mutate_rate"] = 0


def genome_config(recurrent=False, inputs=3, outputs=2, **values):
    return (
        FastNeat(**values)
        .build(Neat(recurrent).build(SeatIO.of_size(inputs, outputs)).space, 10)
        .config()
        .genome_config
    )


def assert_valid(genomes, size, feed_forward):
    assert len(genomes) == size
    numbers = {}
    for index in range(size):
        genome = genomes.take([index])
        ids, links = genome.nodes["id"].tolist(), genome.links
        pairs = list(zip(links["source"].tolist(), links["target"].tolist(), strict=True))
        assert ids[:2] == [0, 1]
        assert ids == sorted(set(ids))
        assert links["innovation"].tolist() == sorted(set(links["innovation"].tolist()))
        assert len(set(pairs)) == len(pairs)
        assert all(source in (-1, -2, -3, *ids) and target in ids for source, target in pairs)
        for pair, number in zip(pairs, links["innovation"].tolist(), strict=True):
            assert numbers.setdefault(pair, number) == number
        if feed_forward:
            graphlib.TopologicalSorter({node: [s for s, t in pairs if t == node] for node in ids}).prepare()
    assert len(set(numbers.values())) == len(numbers)


@settings(derandomize=True, deadline=None, max_examples=80, database=None)
@given(
    seed=st.integers(0, 2**32),
    recurrent=st.booleans(),
    start=st.sampled_from(CONNECTIONS),
    hidden=st.integers(0, 3),
    single=st.booleans(),
    rates=st.tuples(*[st.sampled_from([0, 0.2, 1])] * 4),
    steps=st.lists(
        st.sampled_from(["mutate", "mutate", "cross", "cross tied", "new generation"]), min_size=5, max_size=40
    ),
)
def test_any_sequence_of_mutations_and_crossovers_keeps_genomes_valid(
    seed, recurrent, start, hidden, single, rates, steps
):
    values = dict(zip(STILL, rates, strict=False)) | {"single_structural_mutation": single}
    config = genome_config(recurrent, initial_connection=start, num_hidden=hidden, **values)
    rng = np.random.default_rng(seed)
    genomes = create(8, config, config.innovations, rng)
    for step in steps:
        if step == "mutate":
            genomes = mutate(genomes, config, config.innovations, rng)
        elif step == "new generation":
            config.innovations.start_generation(genomes)
        else:
            parents = [genomes.take(rng.integers(8, size=8)) for _ in range(2)]
            genomes = crossover(*parents, np.full(8, step == "cross tied"), config, rng)
        assert_valid(genomes, 8, not recurrent)


def by_hand(*links):
    """One genome from (innovation, source, target, weight, enabled)."""
    ids = sorted({0, 1, *(end for link in links for end in link[1:3] if end >= 0)})
    rows = [(weight, 0, number, source, target, enabled) for number, source, target, weight, enabled in links]
    return GraphGenomes(np.array([(0, node, 0, 1, 1, 0) for node in ids], NODE), np.array(rows, LINK))


FIRST = by_hand((1, -1, 0, 1.0, True), (2, -2, 0, 1.0, False), (4, -1, 5, 1.0, True))
SECOND = by_hand(
    (1, -1, 0, 3.0, True), (2, -2, 0, 2.0, True), (3, -3, 0, 1.0, True), (6, 7, 1, 1.0, True), (7, -1, 7, 1.0, True)
)


def test_distance_counts_excess_disjoint_and_weights():
    coefficients = {"excess": 100, "disjoint": 10, "weight": 1}
    config = genome_config(**{f"compatibility_{name}_coefficient": value for name, value in coefficients.items()})
    expected = 2 * 100 + 2 * 10 + (2 + 1) / 4  # Two links and two biases match.
    population = FIRST.join(by_hand()).join(SECOND)
    assert Compatibility(population, config).to(SECOND) == pytest.approx([expected, 500, 0])
    assert Compatibility(population, config).to(FIRST) == pytest.approx([0, 300, expected])


@pytest.mark.parametrize(("tied", "shares"), [(False, [1, 1, 0, 1, 0, 0, 0]), (True, [1, 1, 0.5, 0.5, 0, 0.5, 0.5])])
def test_crossover_follows_the_paper(tied, shares):
    parents = FIRST.take([0] * 4000), SECOND.take([0] * 4000)
    links = crossover(*parents, np.full(4000, tied), genome_config(), np.random.default_rng(0)).links
    assert np.bincount(links["innovation"], minlength=8)[1:] / 4000 == pytest.approx(shares, abs=0.03)
    both_on, one_off = links[links["innovation"] == 1], links[links["innovation"] == 2]
    assert (both_on["weight"] == 3).mean() == pytest.approx(0.5, abs=0.03)
    assert (~one_off["enabled"]).mean() == pytest.approx(0.75, abs=0.03)
    assert both_on["enabled"].all()


def test_tied_parents_never_close_a_cycle_between_them():
    parents = by_hand((1, 5, 6, 1.0, True)).take([0] * 50), by_hand((2, 6, 5, 1.0, True)).take([0] * 50)
    children = crossover(*parents, np.full(50, True), genome_config(), np.random.default_rng(0))
    assert {tuple(children.take([n]).links["innovation"]) for n in range(50)} == {(), (1,), (2,)}


def test_the_same_split_in_one_generation_gives_the_same_genes():
    config, rng = genome_config(**STILL | {"node_add_prob": 1}, genome_mutate_prob=0), np.random.default_rng(0)
    parents = by_hand((1, -1, 0, 0.7, True)).take([0, 0])
    config.innovations.start_generation(parents)
    children = mutate(parents, config, config.innovations, rng)
    for child in (children.take([0]), children.take([1])):
        assert child.links[["innovation", "source", "target", "weight", "enabled"]].tolist() == [
            (1, -1, 0, 0.7, False),
            (2, -1, 2, 1.0, True),
            (3, 2, 0, 0.7, True),
        ]
    config.innovations.start_generation(parents)
    assert mutate(parents, config, config.innovations, rng).nodes["id"].max() == 3


@pytest.mark.parametrize("recurrent", [False, True])
def test_outputs_become_sources_only_in_recurrent_genomes(recurrent):
    config, rng = genome_config(recurrent, **STILL | {"conn_add_prob": 1}), np.random.default_rng(0)
    genomes = mutate(create(50, config, config.innovations, rng), config, config.innovations, rng)
    assert (genomes.links["source"] >= 0).any() == recurrent


@pytest.mark.parametrize(("inputs", "outputs", "links"), [(12, 4, 48), (200, 4, 256), (800, 64, 512)])
def test_wide_inputs_start_sparse(inputs, outputs, links):
    config = genome_config(inputs=inputs, outputs=outputs)
    assert np.diff(create(3, config, config.innovations, np.random.default_rng(0)).link_starts).tolist() == [links] * 3
