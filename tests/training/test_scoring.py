import numpy as np
import pytest

from neurogames.experiment.eval_task import task_from
from neurogames.training.scoring import interval


@pytest.mark.parametrize(
    ("task", "scores", "expected"),
    [
        ("cartpole", [500] * 99 + [400], (497.016, 500)),
        ("boxes", [0] * 100, (0, 0)),
        ("racing", [0] * 100, (0, 0)),
        ("nero", [0.02] * 9 + [1], (-0.1037, 0.3397)),
        ("xor", [1] * 100, (0.963, 1)),
    ],
)
def test_an_interval_holds_only_possible_scores_and_only_shares_get_wilsons(task, scores, expected):
    assert interval(task_from({"task": task}), np.array(scores)) == pytest.approx(expected, abs=1e-3)
