import random
from collections import Counter

import jax
import numpy as np

import neurogames
from neurogames.keys import nth_key, quick_uniform
from neurogames.sims.campaign import Campaign, Rules
from tests.twins import campaign as twin

SIM = Campaign()
ACTIONS, FEATURES, PLACES = SIM.seats[0].actions.names, SIM.seats[0].features, list(twin.NEIGHBOURS)
HOMES = ("farms", "north", "docks"), ("lakes", "south", "mines")


@jax.jit
def stepped(rules, state, actions, key):
    after, rewards = SIM.step(rules, state, tuple(actions), key)
    asked = [(SIM.legal(rules, after, seat), SIM.observe(rules, after, seat)) for seat in (0, 1)]
    return after, rewards, asked, quick_uniform(key, (2, 11)), nth_key(key, 1)


def test_whole_games_agree_with_the_twin():
    """The sides often give the same order, and often bribe, so that clashes and scandals are common."""
    rng, seen, start = random.Random(0), Counter(), jax.jit(SIM.init)
    for seed in range(40):
        rules, key, way = Rules(np.bool_(seed % 2), np.float32(0.15)), jax.random.key(seed), -1 if seed % 2 else 1
        state = start(rules, key)
        districts = map(twin.District, *(part.tolist() for part in state[:4]))
        parties = [twin.Party(dict(zip(twin.STAFF, homes, strict=True))) for homes in HOMES[::way]]
        game = twin.Game(dict(zip(PLACES, districts, strict=True)), parties)
        for _ in range(45):
            assert SIM.ending(rules, state) == 0
            options = [sorted(game.orders(side)) for side in (0, 1)]
            orders = [rng.choices(own, [1 + 3 * one.startswith(("ex", "cov")) for one in own])[0] for own in options]
            orders[1] = orders[0] if orders[0] in options[1] and rng.random() < 0.5 else orders[1]
            seen.update((order.rsplit("_", 1)[0], orders[0] == orders[1]) for order in orders)
            state, rewards, asked, luck, key = stepped(rules, state, np.int32([*map(ACTIONS.index, orders)]), key)
            luck = np.asarray(luck)[::way]
            leaks = [{PLACES[place] for place in np.flatnonzero(own[1:] < rules.leak_chance)} for own in luck]
            game.play(orders, [70 + int(own[0] * np.float32(61)) for own in luck], leaks)
            for side, (legal, features) in enumerate(jax.device_get(asked)):
                assert {ACTIONS[index] for index in np.flatnonzero(legal)} == game.orders(side)
                assert np.allclose(features, [*map(game.features(side).get, FEATURES)], atol=1e-6)
            assert state.supporters.tolist() == [list(party.supporters.values()) for party in parties]
        first, second = game.standing(0), game.standing(1)
        result = (first > second) - (first < second)
        assert (SIM.ending(rules, state), *rewards) == (1, result, -result)
    assert all(seen[task, False] for task in twin.COSTS)
    assert all(seen[task, True] for task in ("rally", "bribe", "raise_funds", "court"))


def test_a_player_is_level_with_itself():
    assert neurogames.evaluate("utility", task="campaign", episodes=40)["score"] == 0.5
