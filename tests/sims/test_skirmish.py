import random
from collections import Counter

import jax
import numpy as np

import neurogames
from neurogames.players.scripted.skirmish import SCRIPTS
from neurogames.sims.skirmish import Rules, Skirmish
from neurogames.sims.skirmish.state import ORDERS
from tests.twins import skirmish as twin

SIM, KEY, IS_RANGED = Skirmish(7), jax.random.key(0), np.arange(7) % 2 == 1


@jax.jit
def asked(rules, state):
    def scripted(seat):
        agents = (script.seated(SIM, seat) for script in SCRIPTS.values())
        return [player.act(params, (), rules, state, KEY)[0] for player, params in agents]

    return [(SIM.legal(rules, state, seat), SIM.observe(rules, state, seat), scripted(seat)) for seat in (0, 1)]


@jax.jit
def stepped(rules, state, orders):
    after, rewards = SIM.advance(rules, state, tuple(orders), KEY)
    return after, rewards, SIM.ending(rules, after)


def test_whole_games_and_the_scripts_agree_with_the_twin():
    """Each side follows a script, and gives one order in five at random, legal or not."""
    rng, events, start = random.Random(0), Counter(), jax.jit(SIM.init)
    for seed, scripts in enumerate(zip([*SCRIPTS] * 2, [*SCRIPTS, *reversed(SCRIPTS)], strict=True)):
        rules = Rules(IS_RANGED, np.bool_(seed % 2), np.int32(120))
        state = jax.device_get(start(rules, jax.random.key(seed)))
        places = (zip(IS_RANGED.tolist(), squad.x.tolist(), squad.y.tolist(), strict=True) for squad in state.squads)
        game = twin.Game([[twin.Unit(*place) for place in squad] for squad in places], 120)
        while game.ending == "running":
            for side, (legal, features, by_script) in enumerate(jax.device_get(asked(rules, state))):
                own = game.squads[side]
                assert legal.tolist() == [[1, *[one.health > 0] * 3, *[game.can_attack(side, one)] * 3] for one in own]
                assert np.allclose(features, [game.features(side, one) for one in own], atol=1e-5)
                for name, orders in zip(SCRIPTS, by_script, strict=True):
                    assert [ORDERS[order] for order in orders] == [game.scripted(name, side, one) for one in own]
            orders = [
                [rng.choice(ORDERS) if rng.random() < 0.2 else game.scripted(name, side, one) for one in squad]
                for side, (name, squad) in enumerate(zip(scripts, game.squads, strict=True))
            ]
            game.play(orders)
            numbers = np.array([list(map(ORDERS.index, side)) for side in orders], np.int32)
            state, rewards, ending = jax.device_get(stepped(rules, state, numbers))
            for squad, own in zip(state.squads, game.squads, strict=True):
                assert np.stack(squad).T.tolist() == [[one.x, one.y, one.health, one.reload, one.target] for one in own]
            assert SIM.endings[ending] == game.ending
            won = (game.ending != "running") * np.sign(round(game.lead(0), 6))
            assert np.allclose(np.sum(rewards, axis=1), (won, -won))
        events += game.events + Counter([game.ending])
    assert set(events) == {*ORDERS[4:], "spared", "overkill", "edge", "wiped_out", "time_out"}


def test_a_deal_played_from_the_other_side_is_the_same_field():
    straight, swapped = (SIM.init(Rules(IS_RANGED, np.bool_(side), 1), KEY).squads for side in (0, 1))
    assert np.array_equal(straight, swapped[::-1])
    assert straight[0].x.max() < 440 < 840 < straight[1].x.min()


def test_two_networks_can_play_each_other():
    """LLVM never finishes compiling this if both networks' choices are fused into the rules."""
    result = neurogames.evaluate("champion", task="skirmish", opponent="champion", episodes=2)
    assert result["score"] == 0.5
