import itertools

import jax
import numpy as np
import pytest

from neurogames.sims.boards.backgammon import Backgammon
from tests.sims.test_backgammon import plain_hops, random_turns, text

SIM = Backgammon(is_expert=True)


def hit_chance(mover, other):
    def hits(position, dice):
        return position[1][24] > other[24] or any(
            hits(later, dice[1:]) for later in (set(plain_hops(*position, dice[0])) if dice else ())
        )

    orders = ([[a] * 4] if a == b else [[a, b], [b, a]] for a, b in itertools.product(range(1, 7), repeat=2))
    return np.mean([any(hits((mover, other), dice) for dice in either) for either in orders])


def plain_features(side, other):
    """One side's features with contact and in a race, from its counts between the ace point and the bar."""
    points = [point for point in range(1, 26) for _ in range(side[point - 1])]
    made = [point for point in range(1, 25) if side[point - 1] > 1]
    rows = "".join("x" if point in made else " " for point in range(1, 25)).split()
    walls = [point for point in range(max(max(points) - 6, 1), max(points)) if other[24 - point] > 1]
    return {
        "hit_chance": hit_chance(side, other),
        "board_strength": (sum(point <= 6 for point in made) / 6) ** 2,
        "prime": min(max(map(len, rows), default=0), 6) / 6,
        "walls_ahead": (len(walls) / 6) ** 2,
        "back_checkers": sum(point > 18 for point in points) / 4,
        "anchor": max((25 - point for point in made if point > 18), default=0) / 6,
        "pips": sum(points) / 167,
    }, {
        "race_pips": sum(points) / 100,
        "race_pips_to_home": sum(max(point - 6, 0) for point in points) / 30,
        "race_gammon_danger": len(points) == 15,
        "race_3_count": side[2] / 4,
    }


def test_the_features_of_each_phase_are_as_plain_python_counts_them_and_zero_in_the_other():
    features, phases = jax.jit(SIM.features), set()
    for mover, other, dice in random_turns(1500)[::25]:
        board = SIM.parse(text(mover, other, dice))
        seen = dict(zip(SIM.feature_names, features(board, board.colour).tolist(), strict=True))
        phases.add(seen["race"])
        for whose, sides in {"own": (mover, other), "their": (other, mover)}.items():
            for is_for_race, expected in enumerate(plain_features(*sides)):
                for name, value in expected.items():
                    wanted = value * (seen["race"] == is_for_race)
                    assert seen[f"{whose}_{name}"] == pytest.approx(wanted, abs=1e-5), (name, mover, other)
    assert phases == {0, 1}


@pytest.mark.parametrize(("distance", "rolls"), [(1, 11), (6, 17), (7, 6), (11, 2), (12, 3), (13, 0)])
def test_a_lone_shot_hits_as_often_as_the_books_say(distance, rolls):
    board = SIM.parse(text({20: 1}, {5 + distance: 1}, 21))
    assert SIM.features(board, board.colour)[SIM.feature_names.index("own_hit_chance")] * 36 == pytest.approx(rolls)
