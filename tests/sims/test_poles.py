import math

import gymnasium
import jax
import jax.numpy as jnp
import numpy as np
import pytest
from scipy.integrate import solve_ivp

from neurogames.sims.poles import cartpole, double_pole

KEY = jax.random.key(0)


@pytest.mark.parametrize("skill", [0.0, 0.3, 1.0])
def test_cartpole_is_gymnasiums_step_for_step(skill):
    """Each step starts from Gymnasium's state, since float32 and float64 drift apart on an unstable pole."""
    sim, rules, env = cartpole.CartPole(), cartpole.Rules(), gymnasium.make("CartPole-v1")
    step, rng = jax.jit(sim.step), np.random.default_rng(0)
    endings = set()
    for seed in range(6):
        observation, _ = env.reset(seed=seed)
        for steps in range(500):
            state = cartpole.State(*observation, np.int32(steps))
            action = int(observation @ [0.1, 0.5, 10, 2] > 0 if rng.random() < skill else rng.integers(2))
            observation, reward, fell, timed_out, _ = env.step(action)
            state, rewards = step(rules, state, (np.int32(action),), KEY)
            assert np.asarray(sim.observe(rules, state, 0)) == pytest.approx(observation, abs=1e-6)
            ending = sim.endings[int(sim.ending(rules, state))]
            assert (float(rewards[0]), ending) == (reward, "fell" if fell else "time_out" if timed_out else "running")
            if fell:
                break
        endings.add(ending)
    assert ("time_out" if skill == 1 else "fell") in endings


def test_cartpole_starts_fill_gymnasiums_range():
    starts = np.array(jax.vmap(lambda key: cartpole.CartPole().init(None, key)[:4])(jax.random.split(KEY, 2000)))
    assert starts.min(axis=1) == pytest.approx([-0.05] * 4, abs=1e-3)
    assert starts.max(axis=1) == pytest.approx([0.05] * 4, abs=1e-3)


def lagrange(time, motion, force):
    """The double pole from its mass matrix, which shares no algebra with Wieland's form."""
    matrix, forces = np.diag([1.11, 0.0, 0.0]), np.array([force, 0.0, 0.0])
    for pole, mass, half in ((1, 0.1, 0.5), (2, 0.01, 0.05)):
        angle, spin = motion[pole], motion[3 + pole]
        matrix[0, pole] = matrix[pole, 0] = mass * half * math.cos(angle)
        matrix[pole, pole] = 4 / 3 * mass * half**2
        forces[0] += mass * half * spin**2 * math.sin(angle)
        forces[pole] = mass * 9.8 * half * math.sin(angle) - 2e-6 * spin
    return [*motion[3:], *np.linalg.solve(matrix, forces)]


def test_double_pole_agrees_with_scipy_on_the_lagrangian():
    sim, rng = double_pole.DoublePole(), np.random.default_rng(0)
    advance = jax.jit(sim.advance)
    for _ in range(100):
        motion = (rng.uniform(-1, 1, 6) * double_pole.FEATURE_SCALES).astype(np.float32)
        action = rng.uniform(-1, 1, 1).astype(np.float32)
        state, _ = advance(None, double_pole.State(motion, np.int32(0), jnp.zeros(100)), (action,), KEY)
        exact = solve_ivp(lagrange, (0, 0.02), motion.astype(float), args=(10 * action[0],), rtol=1e-10, atol=1e-12)
        assert np.asarray(state.motion) == pytest.approx(exact.y[:, -1], abs=2e-4)
        assert float(state.wobble.sum()) == pytest.approx(np.abs(exact.y[[0, 1, 3, 4], -1]).sum(), abs=1e-3)


@pytest.mark.parametrize(("index", "limit"), [(0, 2.4), (1, math.radians(36)), (2, math.radians(36))])
def test_double_pole_falls_just_past_each_limit(index, limit):
    rules = double_pole.Rules(None, None, 1000)
    for factor, ending in ((0.99, 0), (-1.01, double_pole.FELL), (math.nan, double_pole.FELL)):
        state = double_pole.State(jnp.zeros(6).at[index].set(factor * limit), 0, None)
        assert int(double_pole.DoublePole().ending(rules, state)) == ending
