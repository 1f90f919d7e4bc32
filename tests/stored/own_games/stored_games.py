"""The games of the runs beside this file. Their rules must stay as they are."""

from dataclasses import dataclass

import gymnasium
import jax
import jax.numpy as jnp
import numpy as np

from neurogames.shapes import Rect, Scene
from neurogames.sims import Discrete, Seat, Sim


@dataclass(frozen=True)
class Corridor:
    """Walk to the flag."""

    row: str = "     F"
    tolls: tuple[float, ...] = (1.0, 2.0)
    actions = ("stay", "right")
    max_steps = 8

    def init(self, key):
        return 0

    def step(self, place, action, key):
        return place + action, -jnp.array(self.tolls)[place % 2], place + action >= self.row.index("F")

    def observe(self, place):
        return {"place": place / 5}


@dataclass(frozen=True)
class Nim(Sim):
    """Take one or two sticks. Whoever takes the last one wins."""

    name, version, has_turns = "nim", 1, True
    endings = ("running", "over")
    seats = (Seat("player", Discrete(("one", "two")), ("none over", "one over", "two over")),) * 2

    def init(self, rules, key):
        return jax.random.randint(key, (), 4, 9), jnp.int32(0)

    def to_move(self, rules, state):
        return jnp.arange(2) == state[1]

    def observe(self, rules, state, seat):
        return jax.nn.one_hot(state[0] % 3, 3)

    def advance(self, rules, state, actions, key):
        sticks, mover = state
        sticks = sticks - 1 - jnp.stack(actions)[mover]
        reward = jnp.where(sticks <= 0, 1.0 - 2 * mover, 0.0)
        return (sticks, 1 - mover), (reward, -reward)

    def ending(self, rules, state):
        return jnp.int32(state[0] <= 0)

    def scene(self, rules, state):
        return Scene(9, 1, "#ffffff", (Rect(0, 0, max(int(state[0]), 0.1), 1, "#000000"),))


def closeness(network):
    return -abs(network.activate([1.0])[0] - 0.3)


class Dial(gymnasium.Env):
    """Its actions are 5 and 6."""

    observation_space = gymnasium.spaces.Box(-1, 1, (1,))
    action_space = gymnasium.spaces.Discrete(2, start=5)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.seen = self.np_random.uniform(-1, 1, 1).astype(np.float32)
        return self.seen, {}

    def step(self, action):
        return self.seen, float(action == 5 + (self.seen[0] > 0)), True, False, {}


class Push(Dial):
    """Its action has no bounds."""

    action_space = gymnasium.spaces.Box(-np.inf, np.inf, (1,))

    def step(self, action):
        return self.seen, -abs(float(action[0]) - np.sign(self.seen[0])), True, False, {}


gymnasium.register("stored/Dial-v0", Dial)
gymnasium.register("stored/Push-v0", Push)
