import jax
import numpy as np
import pytest

from neurogames.experiment.players import make_player
from neurogames.keys import nth_key, quick_uniform
from neurogames.sims.space_invaders import Rules, SpaceInvaders
from tests.twins import space_invaders as twin

SIM = SpaceInvaders()
TICKS = 3200
OF_THE_BOMB = np.isin(SIM.seats[0].features, ("bomb_x", "bomb_y"))
"""Of two bombs that are equally near, either may be sensed."""


def missiles(slots, tick):
    return sorted((x, y) for x, y in zip(slots.x[tick].tolist(), slots.y[tick].tolist(), strict=True) if y >= 0)


def test_whole_games_agree_with_the_twin():
    player, params = make_player("fuzzy", SIM, 0)

    @jax.jit
    def played(rules, key, disturbance):
        def tick(state, given):
            number, noise = given
            action = (player.act(params, (), rules, state, key)[0] + noise).clip(-1, 1)
            after, (reward,) = SIM.step(rules, state, (action,), luck := nth_key(key, number))
            seen = SIM.observe(rules, state, 0)
            return after, (state, SIM.ending(rules, state), seen, action, quick_uniform(luck, (5,)), reward)

        return jax.lax.scan(tick, SIM.init(rules, key), (np.arange(1, TICKS + 1), disturbance))[1]

    rng, endings, bonus_hits = np.random.default_rng(0), set(), 0
    for seed, (bombs, noise, holds_fire) in enumerate([(0.6, 0, 0), (1, 0.1, 0), (1, 2, 0), (0, 1, 0), (0, 1, 9)]):
        rules = Rules(np.float32(bombs), np.float32(0.3), np.float32(0.05))
        disturbance = (noise * rng.normal(size=(TICKS, 2)) - [0, holds_fire]).astype(np.float32)
        states, ending, seen, actions, luck, rewards = jax.device_get(played(rules, jax.random.key(seed), disturbance))
        game = twin.Game(int(states.x[0]), int(states.march[0]), int(states.ship[0]))
        while game.ending() == "running":
            tick = game.tick
            sensors = game.sensors()
            is_right = np.abs(seen[tick] - [sensors[name] for name in SIM.seats[0].features]) < 1e-5
            distances = [(x - game.ship) ** 2 + (y - 570) ** 2 for x, y in game.bombs]
            assert (is_right | (OF_THE_BOMB & (len(set(distances)) < len(distances)))).all()
            drop, aim, column, bonus, way = luck[tick]
            target = None if aim < rules.aimed_share else int(column * np.float32(640))
            bonus_way = (1 if way < 0.5 else -1) * bool(bonus < rules.bonus_chance)
            game.step(*actions[tick], drop < rules.bomb_chance, target, bonus_way)
            assert missiles(states.shots, game.tick) == sorted(game.shots)
            assert missiles(states.bombs, game.tick) == sorted(game.bombs)
            assert states.blocks[game.tick].tolist() == list(game.blocks.values())
            assert (SIM.endings[ending[game.tick]], states.points[game.tick]) == (game.ending(), game.points)
        assert rewards.sum() == pytest.approx(game.points)
        endings.add(game.ending())
        bonus_hits += states.bonus_hits[-1]
    assert endings == {"won", "shot_down", "invaded"}
    assert bonus_hits > 0
