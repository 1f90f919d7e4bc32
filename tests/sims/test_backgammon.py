import collections
import random

import jax
import numpy as np
import pytest

import neurogames
from neurogames.errors import UserError
from neurogames.experiment.players import make_player
from neurogames.players.rollout import Rollout
from neurogames.players.scripted.pubeval import WEIGHTS, PubevalJudge
from neurogames.sims.boards import Rules, State
from neurogames.sims.boards.backgammon import Backgammon, notation
from neurogames.sims.boards.backgammon.board import ROLLS

SIM = Backgammon()
AFTER = jax.jit(SIM.after)
PUBEVAL = make_player("pubeval", SIM, 0)
OPENINGS = {11: 42, 21: 15, 22: 75, 31: 16, 32: 17, 33: 73, 41: 14, 42: 18, 43: 17, 44: 52, 51: 8, 52: 8, 53: 9}
OPENINGS |= {54: 9, 55: 4, 61: 10, 62: 14, 63: 14, 64: 14, 65: 7, 66: 11}


def text(mover, other, dice):
    """The sides are counts from the ace point to the bar, or a dict of them by point."""
    sides = ([side.get(p, 0) for p in range(1, 26)] if isinstance(side, dict) else side for side in (mover, other))
    return ";".join([*(",".join(map(str, side)) for side in sides), str(dice)])


def plain_hops(mover, other, die):
    """The rules as a rule book has them, on counts from the ace point to the bar."""
    held = [point for point in range(25) if mover[point]]
    for start in [24] if mover[24] else held:
        end, own, their = start - die, list(mover), list(other)
        own[start] -= 1
        if end >= 0 and their[23 - end] < 2:
            own[end] += 1
            their[24], their[23 - end] = their[24] + their[23 - end], 0
            yield tuple(own), tuple(their)
        elif end < 0 and max(held) < 6 and (end == -1 or start == max(held)):
            yield tuple(own), tuple(their)


def plain_turns(mover, other, dice):
    low, high = sorted(divmod(dice, 10))
    reached = []
    for order in [[high] * 4] if high == low else [[high, low], [low, high]]:
        now, hops = {(tuple(mover), tuple(other))}, 0
        while hops < len(order) and (later := {one for each in now for one in plain_hops(*each, order[hops])}):
            now, hops = later, hops + 1
        reached.append((hops, now))
    most = max(hops for hops, _ in reached)
    longest = [now for hops, now in reached if hops == most]
    return longest[0] if most == 1 else set().union(*longest)


def sides_after(board, action):
    after = jax.device_get(AFTER(board, np.int32(action)))
    return tuple(tuple(notation.counts_of(side)[1:]) for side in (after.other, after.mover))


@jax.jit
def _all_after(board, actions):
    after = jax.vmap(SIM.after, (None, 0))(board, actions)
    return [
        jax.vmap(lambda side: side.counts(np.arange(1, 26, dtype=np.uint32)))(one) for one in (after.other, after.mover)
    ]


def reached(board, distinct=True):
    actions, positions = notation.actions(board, distinct), []
    for start in range(0, len(actions), 64):
        part = actions[start : start + 64]
        own, their = (
            np.asarray(side)[: len(part)].tolist() for side in _all_after(board, np.resize(np.int32(part), 64))
        )
        positions += zip(map(tuple, own), map(tuple, their), strict=True)
    return positions


def random_turns(count):
    """From games of random moves, which have many blots and closed points, and end in bearing off."""
    rng, turns = random.Random(0), []
    while len(turns) < count:
        mover = other = notation.counts_of(SIM.start().mover)[1:]
        while any(other):
            turns.append((mover, other, dice := 10 * rng.randint(1, 6) + rng.randint(1, 6)))
            other, mover = rng.choice(sorted(plain_turns(mover, other, dice)))
    return turns[:count]


@pytest.fixture(scope="module")
def turns():
    return random_turns(2000)


def played(mover, other, hops):
    """The position after gnubg's hops, whose points count from 0."""
    own, their = list(mover), list(other)
    for start, end in hops:
        own[start] -= 1
        if end >= 0:
            own[end] += 1
            their[24], their[23 - end] = their[24] + their[23 - end], 0
    return tuple(own), tuple(their)


def gnubg_turns(mover, other, dice):
    gnubg_nn = pytest.importorskip("gnubg_nn")
    keys = gnubg_nn.moves([list(other), list(mover)], *divmod(dice, 10))
    return {tuple(map(tuple, gnubg_nn.board_from_position_key(key)[::-1])) for key in keys} or {
        (tuple(mover), tuple(other))
    }


def test_random_turns_reach_the_positions_that_gnubg_does_each_once(turns):
    for turn in turns:
        assert sorted(reached(SIM.parse(text(*turn)))) == sorted(gnubg_turns(*turn)), text(*turn)


def test_crowded_endings_agree_with_the_rule_book():
    """Few checkers near home, among blots and blocks: where dice cannot be played and turns repeat each other."""
    rng = random.Random(1)
    for _ in range(3000):
        reach = rng.choice([4, 6, 8, 12, 25])
        mover = collections.Counter(rng.choices(range(1, reach + 1), k=rng.choice([1, 2, 3, 5, 9])))
        free = [point for point in range(1, 25) if point not in mover]
        points = rng.sample(free[:9] if reach < 25 else free, rng.randint(1, 7))
        position = text(mover, {25 - point: rng.choice([1, 2, 2]) for point in points}, dice := rng.choice([*OPENINGS]))
        expected = plain_turns(*([*map(int, side.split(","))] for side in position.split(";")[:2]), dice)
        assert sorted(reached(SIM.parse(position))) == sorted(expected), position
        assert set(reached(SIM.parse(position), distinct=False)) == expected, position


def test_the_openings_and_the_longest_list():
    for dice, count in OPENINGS.items():
        assert neurogames.moves(sim="backgammon", position=f"{notation.START[:-2]}{dice}")[0]["count"] == count
    board = SIM.parse(text(dict.fromkeys((24, 22, 20, 18, 16, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5), 1), {24: 2}, 11))
    expected = plain_turns(*(notation.counts_of(side)[1:] for side in (board.mover, board.other)), 11)
    assert SIM.count(board) == len(set(reached(board))) == len(expected) > 1500


@pytest.mark.parametrize(
    ("mover", "other", "dice", "names"),
    [
        ({24: 1}, {12: 2}, 65, ["24/18"]),  # either die, but not both: the higher
        ({24: 1}, {12: 2, 7: 2}, 65, ["24/19"]),
        ({25: 1, 6: 2}, {6: 2, 5: 2}, 65, ["pass"]),
        ({25: 1}, {3: 1, 1: 2}, 31, ["bar/22* 22/21"]),
        ({4: 1, 2: 1}, {1: 1}, 65, ["4/off 2/off"]),
        ({5: 1}, {21: 1}, 61, ["5/4* 4/off"]),  # both dice, though one would do
    ],
)
def test_turns_by_name(mover, other, dice, names):
    assert SIM.move_names(SIM.parse(text(mover, other, dice))) == names


@pytest.mark.parametrize(("loser", "points"), [({6: 14}, 1), ({18: 15}, 2), ({19: 1, 6: 14}, 3), ({25: 1, 6: 14}, 3)])
def test_gammons_are_counted(loser, points):
    board = SIM.parse(text({1: 1}, loser, 21))
    state, rewards = SIM.step(Rules(), State(board, np.int32(0)), (SIM.action(board, 0),) * 2, jax.random.key(0))
    assert (rewards, SIM.count(state.board)) == ((1, -1), 0)
    assert [SIM.facts(Rules(np.int32(seat)), state)["points"] for seat in (0, 1)] == [points, -points]


def test_the_dice_are_fair_and_the_first_roll_is_no_double():
    def rolls(episode):
        keys = Rollout(SIM, ()).episode_keys(jax.random.key(0), episode)
        first = SIM.init(Rules(), keys.opening)
        second, _ = SIM.advance(Rules(), first, (np.int32(0),) * 2, keys.sim)
        return [10 * state.board.high + state.board.low for state in (first, second)]

    games = 72_000
    first, second = (collections.Counter(one.tolist()) for one in jax.jit(jax.vmap(rolls))(np.arange(games)))
    for high, low in ROLLS:
        assert first[10 * high + low] == pytest.approx(0 if high == low else games / 15, rel=0.06)
        assert second[10 * high + low] == pytest.approx(games / (36 if high == low else 18), rel=0.08)


def test_features_count_checkers_from_each_side():
    board = SIM.parse(text({25: 1, 6: 5}, {3: 2}, 21))
    own, their = (
        {n: v for n, v in zip(SIM.feature_names, SIM.features(board, c).tolist(), strict=True) if v} for c in (0, 1)
    )
    expected = dict.fromkeys(("own_6_1+", "own_6_2+", "own_6_3+", "own_6_more", "their_22_1+", "their_22_2+"), 1)
    assert own == pytest.approx(expected | {"own_bar": 0.5, "own_off": 9 / 15, "their_off": 13 / 15})
    assert {"own_3_2+", "their_19_more", "their_bar"} < their.keys()
    assert [SIM.features(SIM.parse(text({point: 1}, {3: 2}, 21)), 0)[-1] for point in (21, 23)] == [1, 0]


def test_pubeval_scores_and_chooses_as_gnubg_does(turns):
    gnubg_nn = pytest.importorskip("gnubg_nn")
    judge, key = PubevalJudge(), jax.random.key(0)
    score = jax.jit(lambda board: judge.value(judge.facing(WEIGHTS, board), (), SIM, board, 0)[0])
    choose = jax.jit(
        lambda board: PUBEVAL.player.act(WEIGHTS, PUBEVAL.player.start((), key), Rules(), State(board, 0), key)[0]
    )
    assert score(SIM.start()) == pytest.approx(6.84055, abs=1e-4)
    for mover, other, dice in turns:
        board = SIM.parse(text(mover, other, dice))
        assert score(board) == pytest.approx(gnubg_nn.pub_eval_score([list(mover), list(other)]), abs=1e-3)
        flat = gnubg_nn.pub_best_move([list(other), list(mover)], *divmod(dice, 10))
        assert sides_after(board, choose(board)) == played(mover, other, zip(flat[::2], flat[1::2], strict=True))


def test_a_person_may_hop_in_any_order():
    names = {choice.name for choice in SIM.choices(Rules(), State(jax.device_get(SIM.start()), 0), 0)}
    assert {"8/5 6/5", "6/5 8/5", "24/21 21/20", "24/23 23/20"} < names


@pytest.mark.parametrize(
    ("position", "cause"),
    [
        ("1,2;3", "is not MOVER;OPPONENT;DICE"),
        (text([1] * 3, {1: 1}, 21), "needs 25 counts"),
        (text({6: 16}, {1: 1}, 21), "has 16 checkers"),
        (text({6: -1}, {1: 1}, 21), "not a count"),
        (text({6: 1}, {19: 1}, 21), "both sides stand on the mover's point 6"),
        (text({}, {19: 1}, 21), "no checker left"),
        (text({6: 1}, {1: 1}, 70), "two digits from 1 to 6"),
    ],
)
def test_a_bad_position_is_refused(position, cause):
    with pytest.raises(UserError, match=cause):
        SIM.parse(position)


def test_a_position_reads_back_whatever_its_spaces():
    assert SIM.format(SIM.parse(" " + notation.START.replace(",", ", ").replace(";31", " ; 1-3\r"))) == notation.START
