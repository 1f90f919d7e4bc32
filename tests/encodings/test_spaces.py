"""`fresh`, `mutate` and `crossover`, which every space has."""

from dataclasses import MISSING, fields

import numpy as np
import pytest

from neurogames.encodings.choices import Choices
from neurogames.encodings.gp.trees import TreeSpace
from neurogames.encodings.marker.chromosome import RingSpace
from neurogames.encodings.neat import GraphSpace
from neurogames.encodings.neat.genome_config import GenomeConfig
from neurogames.encodings.reals import WIDTH, Leaf, RealSpace
from neurogames.encodings.utility.scorers import ScorerSpace
from neurogames.optimizers.neat.specs import FastNeat
from neurogames.registry import SIMS
from neurogames.testing.trees import same

AGENDA = SIMS.load("campaign")().agenda(0)
GROWING = RealSpace((Leaf("units", (4, 2), width_axis=0), Leaf(WIDTH, (), 1, low=1, high=4, notch=1, notch_rate=1)))
SPACES = {
    "reals": RealSpace((Leaf("free", (2, 3)), Leaf("bounded", (4,), 1.0, 0.5, 0.5, 1.5))),
    "reals of a changing width": GROWING,
    "graph": GraphSpace(3, 2, False, ("tanh", "relu"), ("sum",)),
    "recurrent graph": GraphSpace(3, 2, True, ("tanh",), ("sum",)),
    "integers": RingSpace(60),
    "trees": TreeSpace(3, 2, ("add", "multiply"), (), 3, 6, 30),
    "rules": ScorerSpace(AGENDA, 4, ((),) * len(AGENDA.tasks)),
    "choices": Choices((3, 1, 5, 2)),
}
every_space = pytest.mark.parametrize("space", SPACES.values(), ids=SPACES)


def bred(space, generations, seed=0):
    """Mutates small groups apart, as an archive's optimizer does, and then mates across them."""
    rng = np.random.default_rng(seed)
    genomes = space.fresh(12, rng)
    for _ in range(generations):
        mothers, fathers = (space.mutate(genomes.take(half), rng) for half in np.split(rng.permutation(12), 2))
        genomes = space.crossover(mothers, fathers, rng)
    return genomes


def copied(genomes):
    return {name: array.copy() for name, array in genomes.arrays().items()}


@every_space
def test_bred_genomes_stay_in_their_space_and_depend_on_the_generator_alone(space):
    genomes = bred(space, 30)
    assert len(genomes) == 12
    assert same(space.load(genomes.arrays()).arrays(), genomes.arrays())
    assert same(bred(space, 30).arrays(), genomes.arrays())
    assert not same(bred(space, 30, seed=1).arrays(), genomes.arrays())


@every_space
def test_operators_leave_their_arguments_alone_and_take_empty_populations(space):
    genomes, rng = bred(space, 3), np.random.default_rng(0)
    before, nobody = copied(genomes), genomes.take([])
    assert not same(space.mutate(genomes, rng).arrays(), before)
    assert len(space.crossover(genomes, genomes.take(np.arange(12)[::-1]), rng)) == 24
    assert same(genomes.arrays(), before)
    assert same(space.mutate(genomes, rng, rate=0).arrays(), before)
    assert len(space.mutate(nobody, rng)) == len(space.crossover(nobody, nobody, rng)) == 0


def test_the_children_of_reals_share_out_their_parents_numbers():
    space, rng = SPACES["reals"], np.random.default_rng(0)
    mothers, fathers = (space.genomes(np.full((50, space.size), value)) for value in (-1, 1))
    hers, his = np.split(space.points(space.crossover(mothers, fathers, rng)), 2)
    assert (hers == -his).all()
    assert (hers == 1).mean() == pytest.approx(0.5, abs=0.1)


def test_units_beyond_a_genomes_width_stay_zero():
    genomes = bred(GROWING, 20)
    unused = np.arange(4) >= genomes.leaves[WIDTH][:, None]
    assert unused.any()
    assert not genomes.leaves["units"][unused].any()


def test_graphs_grow_and_links_with_the_same_ends_are_lined_up():
    genomes = bred(SPACES["graph"], 60)
    links = genomes.links
    assert np.diff(genomes.node_starts).max() > 3
    assert len(np.unique(links[["genome", "source", "target"]])) == len(links)
    assert len(np.unique(links[["source", "target", "innovation"]])) == len(np.unique(links["innovation"]))
    assert len(np.unique(links[["source", "target"]])) == len(np.unique(links["innovation"]))


def test_graphs_vary_with_neats_defaults():
    defaults = {field.name: field.default for field in fields(GenomeConfig) if field.default is not MISSING}
    assert defaults == {name: getattr(FastNeat(), name) for name in defaults}
