from collections import Counter

import jax
import numpy as np
import pytest

import neurogames
from neurogames.keys import quick_uniform
from neurogames.sims.control import lander
from neurogames.sims.control.integrator import DoubleIntegrator
from neurogames.sims.control.pendulum import Pendulum
from neurogames.sims.control.regulated import Rules, State
from tests.twins import control as twin


@pytest.mark.parametrize(("sim", "strongest", "noise"), [(Pendulum(), 50, 10), (DoubleIntegrator(), 1.5, 0.1)])
def test_steps_agree_with_the_twin(sim, strongest, noise):
    rng, step, rules = np.random.default_rng(0), jax.jit(sim.advance), Rules(noise=np.float32(3))
    for seed in range(200):
        key, (place, rate, push) = jax.random.key(seed), rng.uniform(-1, 1, 3).astype(np.float32) * [1.5, 2, 1]
        state = State(np.float32(place), np.float32(rate), np.float32(0), np.int32(5))
        after, (reward,) = step(rules, state, (np.float32([push]),), key)
        expected = getattr(twin, sim.name)(place, rate, strongest * push, 3 * noise * (float(quick_uniform(key)) - 0.5))
        has_fallen = sim.name == "pendulum" and abs(expected[0]) > np.pi / 2
        assert (after.place, after.rate, reward + 1940 * has_fallen) == pytest.approx(expected, abs=1e-3)
        assert (sim.ending(rules, after) != 0) == has_fallen


def test_lqr_reaches_the_integrators_known_optimum():
    """Without noise it is -2.92 if the start's own cost of 1 is charged."""
    result = neurogames.evaluate("lqr", task={"name": "double_integrator", "noise": 0}, episodes=2)
    assert result["score"] - 1 == pytest.approx(-2.92, abs=0.005)


def test_the_lander_agrees_with_the_twin_near_the_ground():
    sim, rules, rng, endings = lander.LunarLander(), lander.Rules(), np.random.default_rng(0), Counter()
    start = jax.jit(sim.init)

    @jax.jit
    def step(state, action):
        after, (reward,) = sim.step(rules, state, (action,), jax.random.key(0))
        return after, reward, sim.ending(rules, state), sim.ending(rules, after)

    for seed in range(600):
        state = jax.device_get(start(rules, jax.random.key(seed)))
        assert state.ground[state.pad] == state.ground[state.pad + 1]
        x = 40 * state.pad + rng.uniform(0, 40) if seed % 2 else rng.uniform(0, 640)
        floor = np.interp(np.linspace(x - 8, x + 8, 99), 40 * np.arange(16), state.ground, period=640).max()
        motion = dict(zip(("vx", "vy", "tilt", "spin"), rng.normal((0, -3, 0, 0), (2, 3, 0.08, 0.5)), strict=True))
        place = {"x": x, "y": floor + rng.uniform(0, 0.3) if seed % 10 else 399.99}
        state, action = state._replace(**jax.tree.map(np.float32, motion | place)), rng.uniform(-1, 1, 2)
        after, reward, before, ending = jax.device_get(step(state, action.astype(np.float32)))
        if not before:
            expected, name = twin.lander(state, *action)
            assert after[2:8] == pytest.approx(expected, abs=1e-3)
            assert sim.endings[ending] == name
            assert {"landed": reward > 99, "running": -0.1 < reward <= 0}.get(name, reward < -100)
            endings[name] += 1
    assert min(endings[name] for name in ("running", "landed", "crashed", "lost")) > 3
