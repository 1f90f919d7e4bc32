import random
from dataclasses import replace

import jax
import numpy as np
import pytest

from neurogames.arena.match import level_of
from neurogames.experiment.players import make_player
from neurogames.sims.space_battle.game import slots_for
from neurogames.tasks.space_battle import EvolvedTask, SpaceBattleTask
from tests.twins import space_battle as twin

KEY = jax.random.key(0)
_HAZARDS = {"pack_cooldown": 5, "pack_lifetime": 6, "grid": 3, "holes": [1, 1, 0, 0, 1, 0, 0, 0, 1], "hole_radius": 125}
SETTINGS = {
    "plain": SpaceBattleTask(max_ticks=300, lives=6, shot_cost=1, missiles=30),
    "bombs": EvolvedTask(max_ticks=400, hole_force=3, **_HAZARDS),
    "fast twins": EvolvedTask(
        max_ticks=400, missile="twin", missile_cooldown=1, missile_lifetime=8, thrust=9, top_speed=40
    ),
}


def game_of(settings):
    match = replace(settings, inputs="basic").build(make_player).test.match
    return match.sim, jax.device_put(level_of(match.levels, 0))


def twin_of(settings, state):
    def ship_of(ship, ring):
        x, y, vx, vy, heading, lives, points, stock, cooldown, _ = (value.item() for value in ship)
        slots = zip(*(values.tolist() for values in ring), strict=True)
        missiles = [twin.Missile(complex(*slot[:2]), complex(*slot[2:4]), slot[4]) for slot in slots if slot[4]]
        return twin.Ship(complex(x, y), heading, lives, stock, complex(vx, vy), points, cooldown, missiles)

    game = twin.Game(settings, list(map(ship_of, state.ships, state.missiles)))
    game.tick = int(state.tick)
    if state.pack:
        game.pack, game.pack_timer = complex(*state.pack[:2]) if state.pack.is_there else None, int(state.pack.timer)
    return game


def assert_alike(game, other):
    for one, two in zip(game.ships, other.ships, strict=True):
        assert (one.lives, one.stock, one.tenths, one.cooldown) == (two.lives, two.stock, two.tenths, two.cooldown)
        assert (
            max(abs(twin.way(one.place, two.place)), abs(one.velocity - two.velocity), abs(one.heading - two.heading))
            < 0.02
        )
        assert len(one.missiles) == len(two.missiles)
        for missile in one.missiles:
            same_age = (its for its in two.missiles if its.life == missile.life)
            assert (
                min(abs(twin.way(missile.place, its.place)) + abs(missile.velocity - its.velocity) for its in same_age)
                < 0.01
            )
    assert (game.pack, getattr(game, "pack_timer", 0)) == (other.pack, getattr(other, "pack_timer", 0))


@pytest.mark.parametrize("name", SETTINGS)
def test_games_agree_with_the_twin_and_seats_are_symmetric(name):
    """Each tick starts from the sim's state. The twin keeps any number of missiles, so no slot is overwritten."""
    settings, rng = SETTINGS[name], random.Random(0)
    sim, rules = game_of(settings)

    def mirrored(state):
        return state._replace(ships=state.ships[::-1], missiles=state.missiles[::-1])

    @jax.jit
    def step(state, actions, tick):
        after, rewards = sim.step(rules, state, tuple(actions), jax.random.fold_in(KEY, tick))
        return after, rewards, [sim.observe(rules, state, seat) for seat in (0, 1)], sim.ending(rules, after)

    start, bounces, hits, packs = jax.jit(sim.init), 0, 0, 0
    for seed in range(4):
        state, ending = jax.device_get(start(rules, jax.random.key(seed))), 0
        assert start(rules._replace(swapped=np.True_), jax.random.key(seed)).ships == state.ships[::-1]
        while not ending:
            game, last = twin_of(settings, state), state
            expected = [game.features(seat) for seat in (0, 1)]
            actions = [
                (seen[1] < 0, seen[1] > 0 or rng.random() < 0.2, rng.random() < 0.7, rng.random() < 0.8)
                for seen in expected
            ]
            state, rewards, views, ending = jax.device_get(step(last, np.array(actions), last.tick + 1000 * seed))
            assert abs(np.subtract(views, expected)).max() < 1e-3
            lead = game.ships[0].tenths - game.ships[1].tenths
            game.step(actions, state.pack and complex(*state.pack[:2]))
            assert_alike(game, twin_of(settings, state))
            assert sim.endings[ending] == game.ending
            assert (
                rewards[0]
                == -rewards[1]
                == pytest.approx((game.ships[0].tenths - game.ships[1].tenths - lead) / 10, abs=0.01)
            )
            if state.tick % 5 == 0:
                other = jax.device_get(step(mirrored(last), np.array(actions[::-1]), last.tick + 1000 * seed))
                assert_alike(game, twin_of(settings, mirrored(other[0])))
                assert abs(np.subtract(other[2][::-1], views)).max() < 1e-5
            gap = abs(twin.way(*(ship.place for ship in game.ships)))
            assert gap > 39.99
            bounces, packs = (
                bounces + (gap < 40.01),
                packs + any(new.stock > old.stock for new, old in zip(state.ships, last.ships, strict=True)),
            )
        hits += settings.lives - game.ships[0].lives
    assert min(bounces, hits) > 0
    assert packs > 0 or name != "bombs"


def test_without_weapons_the_ship_on_the_others_tail_wins():
    settings, rng = SpaceBattleTask(weapons=False, top_speed=3), np.random.default_rng(0)
    sim, rules = game_of(settings)
    start, step, leads = jax.device_get(sim.init(rules, KEY)), jax.jit(sim.step), []
    gap = twin.way(*(complex(ship.x, ship.y) for ship in start.ships))
    assert [np.cos(ship.heading - np.angle(gap)) for ship in start.ships] == pytest.approx([-1, 1])
    for _ in range(300):
        bearing, distance, actions = rng.uniform(0, 7), rng.uniform(50, 120), rng.random((2, 4)) < 0.5
        places = (630, 10), (630 + distance * np.cos(bearing), 10 + distance * np.sin(bearing))
        headings = bearing + np.pi * rng.integers(2) + rng.normal(0, 0.25, 2)
        ships = tuple(
            ship._replace(x=np.float32(x % 640), y=np.float32(y % 480), heading=np.float32(heading))
            for ship, (x, y), heading in zip(start.ships, places, headings, strict=True)
        )
        game = twin_of(settings, start._replace(ships=ships))
        game.step(actions.tolist(), None)
        after, rewards = jax.device_get(step(rules, start._replace(ships=ships), tuple(actions), KEY))
        assert_alike(game, twin_of(settings, after))
        assert (game.ending == "destroyed") == (rewards[0] != 0)
        leads.append(float(rewards[0]))
    assert set(leads) == {-100, 0, 100}


def test_nothing_passes_through_a_ship_at_top_speed():
    settings = SpaceBattleTask(top_speed=40, missile_speed=40, missile_radius=0)
    sim, rules = game_of(settings)
    state, step = sim.init(rules, KEY), jax.jit(sim.step)
    for gap in range(41, 79, 3):
        places = {"x": 620, "y": 100, "vx": 40, "vy": 0, "heading": 0}, {"x": gap - 20, "y": 100, "vx": -40, "vy": 0}
        ships = tuple(
            ship._replace(**jax.tree.map(np.float32, new)) for ship, new in zip(state.ships, places, strict=True)
        )
        after, _ = step(rules, state._replace(ships=ships), (np.arange(4) == 3, np.zeros(4, bool)), KEY)
        assert [float(ship.vx) for ship in after.ships] == pytest.approx([-39.6, 39.6], abs=0.01)
        assert [int(ship.lives) for ship in after.ships] == [20, 19]


@pytest.mark.parametrize(
    ("lifetime", "cooldown", "count", "slots"), [(100, 7, 1, 16), (8, 1, 2, 16), (17, 1, 1, 32), (1, 9, 1, 1)]
)
def test_the_ring_has_room_for_every_missile_in_flight(lifetime, cooldown, count, slots):
    assert slots_for(lifetime, cooldown, count) == slots
