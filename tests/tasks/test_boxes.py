import numpy as np
import pytest

from neurogames.sims.boxes import Boxes, Placement
from neurogames.tasks.boxes import training_placements, unseen_placements


@pytest.mark.parametrize(("size", "lit"), [(11, 1 + 9), (33, 9 + 81)])
def test_both_squares_are_whole_and_the_three_sets_share_nothing(size, lit):
    sim = Boxes(size)
    sets = training_placements(sim), *unseen_placements(sim)
    rows = [tuple(row) for placements in sets for row in placements.tolist()]
    assert (len(sets[0]), len(set(rows))) == (75, len(rows))
    assert len(sets[2]) >= 1000
    for row in (*sets[0], *sets[2][:50]):
        assert sim.observe(Placement(row[:2], row[2:]), None, 0).sum() == lit


def test_the_reward_is_the_distance_to_the_large_squares_centre():
    _, (reward,) = Boxes().advance(Placement(np.array([0, 0]), np.array([5, 6])), None, (np.int32(2 * 11 + 2),), None)
    assert reward == -5
