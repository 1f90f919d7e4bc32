"""The pendulum, the double integrator and the lander in plain Python, in their own units."""

import math

import numpy as np


def clamp(value, limit):
    return max(-limit, min(limit, value))


def pendulum(angle, spin, force, noise):
    """The next angle and spin, and the reward."""
    share, pushed = 1 / (2 + 8), clamp(force + noise, 50)
    above = 9.8 * math.sin(angle) - share * spin**2 * math.sin(2 * angle) / 2 - share * pushed * math.cos(angle)
    spin += 0.1 * above / (4 * 0.5 / 3 - share * math.cos(angle) ** 2)
    angle += 0.1 * spin
    return angle, spin, -((2 * angle / math.pi) ** 2 + spin**2 + (force / 50) ** 2)


def double_integrator(position, velocity, acceleration, noise):
    velocity = clamp(velocity + 0.5 * clamp(acceleration + noise, 1.5), 2)
    position = clamp(position + 0.5 * velocity, 2)
    return position, velocity, -(position**2 + acceleration**2)


def lander(state, thrust, turn):
    """The next x, y, vx, vy, tilt and spin, and the ending. It feels for the ground all along the feet."""
    spin = state.spin + 0.04 * 5 * turn
    tilt = math.remainder(state.tilt + 0.04 * spin, 2 * math.pi)
    push = 60 * max(thrust, 0)
    vx, vy = state.vx + 0.04 * push * math.sin(tilt), state.vy + 0.04 * (push * math.cos(tilt) - 20)
    x, y = (state.x + 0.04 * vx) % 640, state.y + 0.04 * vy
    under = np.interp(np.linspace(x - 8, x + 8, 4001), 40 * np.arange(16), state.ground, period=640)
    ending = "lost" if y > 400 else "running"
    if y <= under.max():
        is_on_pad = 40 * state.pad <= x - 8 and x + 8 <= 40 * state.pad + 40
        ending = "landed" if is_on_pad and math.hypot(vx, vy) <= 5 and abs(tilt) < 0.1 else "crashed"
    return (x, y, vx, vy, tilt, spin), ending
