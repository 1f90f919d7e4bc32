import numpy as np
import pytest

from neurogames.encodings import SeatIO
from neurogames.encodings.dense import Mlp
from neurogames.encodings.reals import Leaf, RealSpace
from neurogames.encodings.spatial import Spatial
from neurogames.errors import UserError
from neurogames.optimizers.ep import Ep, tournament_wins
from tests.helpers import generations


def test_the_defaults_are_blondies():
    optimizer = Ep().build(Spatial().build(SeatIO.of_size(66, 1)).space, 30)
    genomes, _ = next(generations(optimizer, 1))
    parents, children = np.split(genomes.leaves["weights_1"], 2)
    assert optimizer.tau == pytest.approx(0.0839, abs=1e-4)
    assert np.abs(parents).max() == pytest.approx(0.2, abs=1e-3)
    assert (children - parents).std() == pytest.approx(0.05, rel=0.02)
    assert set(genomes.leaves["king"][:15]) == {2}
    assert set(genomes.leaves["king"][15:].astype(float).round(3)) == {1.9, 2.0, 2.1}


def test_steps_adapt_where_fixed_ones_stall():
    def best(adaptation):
        optimizer = Ep(adaptation=adaptation).build(RealSpace((Leaf("x", (5,)),)), 40)
        *_, (genomes, _) = generations(optimizer, 300, lambda genomes: -(genomes.leaves["x"] ** 2).sum(axis=1))
        return (genomes.leaves["x"] ** 2).sum(axis=1).min()

    assert best(1) < best(0) / 100


def test_a_tournament_never_pits_one_against_itself():
    wins = np.array([tournament_wins(np.arange(5.0), 10, np.random.default_rng(seed)) for seed in range(500)])
    assert (set(wins[:, 0]), set(wins[:, 4])) == ({0}, {10})
    assert wins.mean(axis=0) == pytest.approx([0, 2.5, 5, 7.5, 10], abs=0.2)


def test_the_width_changes_by_one_node_which_starts_silent():
    encoding = Mlp(hidden=[10], evolve_width=True).build(SeatIO.of_size(9, 9))
    changes, widths = [], set()
    for genomes, _ in generations(Ep(tournament=10).build(encoding.space, 100), 5):
        width = genomes.leaves["width"].round().astype(int)
        changes += (width[50:] - width[:50]).tolist()
        widths |= set(width)
        for index, nodes in enumerate(width):
            assert encoding.size(genomes.take([index])) == (nodes, 18 * nodes)
            assert not genomes.leaves["weights_1"][index, min(nodes, width[index % 50]) :].any()
    assert (set(changes), widths) == ({-1, 0, 1}, set(range(1, 11)))
    assert np.mean(np.abs(changes)) == pytest.approx(0.45, abs=0.1)


def test_nodes_past_the_width_do_nothing_under_any_optimizer():
    encoding = Mlp(hidden=[10], evolve_width=True).build(SeatIO.of_size(9, 9))
    genome = encoding.space.genomes(np.ones((1, encoding.space.size)))
    assert encoding.decode(genome)["weights_1"][0].any(axis=1).tolist() == [True] * 6 + [False] * 4


def test_an_odd_population_is_refused():
    with pytest.raises(UserError, match="even"):
        Ep().build(RealSpace((Leaf("x", (5,)),)), 7)
