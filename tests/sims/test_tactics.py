import random
from collections import Counter

import jax
import numpy as np

from neurogames.keys import nth_key
from neurogames.sims.tactics import Rules, Tactics
from neurogames.sims.tactics.state import CARDS, COPIES, KIND, KINDS
from tests.twins import tactics as twin

SIM = Tactics()
ACTIONS, RULES = SIM.seats[0].actions.names, Rules(np.int32(0), np.int32(100))


@jax.jit
def stepped(state, action, key):
    after, rewards = SIM.advance(RULES, state, (action, action), key)
    options = SIM.options(RULES, after)
    listed = jax.vmap(options.nth)(np.arange(400)), options.size(), jax.vmap(options.has)(np.arange(-1, len(ACTIONS)))
    asked = SIM.legal(RULES, after, 0), SIM.observe(RULES, after, 0), SIM.heuristic(RULES, after, 0), listed
    return (after, rewards, asked), nth_key(key, 1)


def cards(counts):
    return +Counter(dict(zip(CARDS, counts.tolist(), strict=True)))


def pieces(state, side):
    mover, own = state.turn % 2, (state.turn + side) % 2
    rows, columns = np.divmod(state.square[own], 9)
    places = zip(KIND, 8 - columns if mover else columns, rows, state.health[own], strict=True)
    return sorted((list(KINDS)[kind], (x, y), health) for kind, x, y, health in places if y < 5)


def appeal(game, method, source=None, square=None, *, hunts):
    if method == game.attack:
        return 60 if game.at(square).is_unit == hunts else 2
    if source == "inferno":
        return 5 if square and game.at(square) and not game.at(square).health else 0.01
    return 10 if method in (game.heal, game.play_card) or square == twin.ASSAULT else 1


def test_whole_games_agree_with_the_twin():
    """The sides mostly fight, so that every rule comes up. In the first game they only pass."""
    rng, events, start = random.Random(0), Counter(), jax.jit(SIM.init)
    for seed in range(9):
        key = jax.random.key(seed)
        state = jax.device_get(start(RULES, key))
        game = twin.Game([cards(hand) for hand in state.hand])
        deeds = game.actions()
        while game.ending == "running":
            mover, weights = game.side, [appeal(game, *deed, hunts=seed % 2) for deed in deeds.values()]
            name = rng.choices(list(deeds), weights)[0] if seed else "end_turn"
            answers, key = stepped(state, np.int32(ACTIONS.index(name)), key)
            state, rewards, (legal, features, worth, (in_order, count, has)) = jax.device_get(answers)
            game.play(name, deeds[name], cards(state.hand[1]))
            deeds = game.actions()
            assert (SIM.endings[state.ending], state.turn, state.points) == (game.ending, game.turn, game.points)
            for side in (0, 1):
                assert pieces(state, side) == sorted((one.kind, one.square, one.health) for one in game.army(side))
                assert cards(state.hand[side ^ game.side]) == +game.hands[side]
                assert cards(state.deck[side ^ game.side]) == +game.decks[side]
            assert {ACTIONS[index] for index in np.flatnonzero(legal)} == set(deeds)
            assert in_order[:count].tolist() == np.flatnonzero(legal).tolist()
            assert has.tolist() == [False, *legal]
            assert np.allclose(features, game.features(0) + game.features(1))
            assert round(60_000 * worth) == game.material(0) - game.material(1)
            won = (game.ending in ("crystals", "units")) * (1 - 2 * mover)
            assert rewards == (won, -won)
        events += game.events + Counter([game.ending])
    expected = "stomp swap heal revive defence assault push burn cremate sword scroll crystals units turn_limit"
    assert {*expected.split(), "chain 75", "chain 56"} <= set(events)


def test_the_deal_is_fair_and_a_planner_cannot_see_the_other_hand():
    def dealt(key):
        state = SIM.init(RULES, key)
        return state, SIM.determinize(RULES, state, 0, jax.random.fold_in(key, 1))

    real, imagined = jax.device_get(jax.jit(jax.vmap(dealt))(jax.random.split(jax.random.key(0), 4000)))
    assert (real.hand.sum(axis=-1) == 6).all()
    assert (real.hand[..., :5].sum(axis=-1) >= 3).all()
    first_three = 3 * COPIES * (np.arange(len(CARDS)) < 5) / 13
    assert np.allclose(real.hand.mean(axis=0), first_three + 3 * (COPIES - first_three) / 25, atol=0.04)
    assert (imagined.hand[:, 0] == real.hand[:, 0]).all()
    assert (imagined.hand + imagined.deck == COPIES).all()
    assert np.allclose(imagined.hand[:, 1].mean(axis=0), 6 * COPIES / 28, atol=0.04)
    assert abs(np.corrcoef(imagined.hand[:, 1, 0], real.hand[:, 1, 0])[0, 1]) < 0.06
