"""Pong: two paddles and a ball that speeds up. The first to three points wins."""

from dataclasses import dataclass
from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax import Array

from neurogames.shapes import Circle, Rect, Scene, Text


class State(NamedTuple):
    ball: Array  # x and y, each from -1 to 1; the first player defends x = -1
    velocity: Array
    paddles: Array  # each player's y
    points: Array


def serve(key: Array) -> Array:
    side, slope = jax.random.uniform(key, (2,), minval=-1)
    return jnp.array([jnp.where(side < 0, -0.04, 0.04), 0.04 * slope])


@dataclass(frozen=True)
class Pong:
    """Return the ball until the other paddle misses it."""

    reach: float = 0.18  # half a paddle's length
    actions = ("stay", "up", "down")
    sides = ("left", "right")
    max_steps = 1500
    steps_per_second = 25

    def init(self, key: Array) -> State:
        return State(jnp.zeros(2), serve(key), jnp.zeros(2), jnp.zeros(2, jnp.int32))

    def step(self, state: State, actions: Array, key: Array) -> tuple[State, Array, Array]:
        paddles = jnp.clip(state.paddles + jnp.array([0, -0.05, 0.05])[actions], -1, 1)
        (x, y), (across, down) = state.ball + state.velocity, state.velocity
        down = jnp.where(abs(y) > 1, -down, down)
        has_arrived, off_centre = jnp.array([x <= -1, x >= 1]), y - paddles
        hits = has_arrived & (abs(off_centre) <= self.reach)
        returned = jnp.array([-1.1 * across, down + 0.4 * (hits * off_centre).sum()]).clip(-0.2, 0.2)
        velocity = jnp.where(hits.any(), returned, jnp.array([across, down]))
        scores = (has_arrived & ~hits)[::-1]
        ball = jnp.where(scores.any(), 0, jnp.array([x, y]).clip(-1, 1))
        after = State(ball, jnp.where(scores.any(), serve(key), velocity), paddles, state.points + scores)
        return after, scores, after.points.max() >= 3

    def observe(self, state: State, player: int) -> dict[str, Array]:
        forwards = 1 - 2 * player  # Both players see the game as if they were on the left.
        return {
            "distance": forwards * state.ball[0],
            "approach": -10 * forwards * state.velocity[0],
            "offset": 3 * (state.ball[1] - state.paddles[player]),
            "climb": 10 * state.velocity[1],
            "own paddle": state.paddles[player],
            "their paddle": state.paddles[1 - player],
        }

    def scene(self, state: State) -> Scene:
        tops = [6 + 5 * (float(y) - self.reach) for y in state.paddles]
        paddles = [Rect(x, top, 0.5, 10 * self.reach, "#ffffff") for x, top in zip((0.25, 21.25), tops, strict=True)]
        ball = Circle(11 + 10 * float(state.ball[0]), 6 + 5 * float(state.ball[1]), 0.25, "#ffd23b")
        score = Text(11, 0.7, f"{state.points[0]} : {state.points[1]}", 0.8, "#8a93a6", "middle")
        return Scene(22, 12, "#141826", (score, *paddles, ball))


def tracker(observation: Array) -> Array:
    """A scripted opponent that keeps its paddle level with the ball."""
    offset = observation[2]
    return jnp.where(abs(offset) < 0.1, 0, jnp.where(offset < 0, 1, 2))
