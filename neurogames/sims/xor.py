"""Exclusive or as a game of four questions."""

import itertools
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.keys import quick_uniform
from neurogames.shapes import Rect, Scene, Shape, Text
from neurogames.sims.contract import Continuous, Seat, Sim
from neurogames.sims.input_keys import Choice
from neurogames.types import Rules

QUESTIONS = 4
_ORDERS = np.array(list(itertools.permutations(range(QUESTIONS))), np.int32)
_TRUTH = np.array([0, 1, 1, 0], np.float32)


class State(NamedTuple):
    order: Array  # [4]: question q has the inputs q // 2 and q % 2
    asked: Array
    answers: Array  # [4], by question, in [0, 1]


@dataclass(frozen=True)
class Xor(Sim):
    """The questions come in a random order, so that memory is no substitute for the function."""

    name: ClassVar[str] = "xor"
    version: ClassVar[int] = 1
    endings: ClassVar[tuple[str, ...]] = ("running", "answered")
    steps_per_second: ClassVar[float] = 1.0
    has_turns: ClassVar[bool] = True

    @property
    def seats(self) -> tuple[Seat, ...]:
        return (Seat("player", Continuous(("a xor b",)), ("a", "b")),)

    def init(self, rules: Rules, key: Array) -> State:
        order = jnp.asarray(_ORDERS)[(quick_uniform(key) * len(_ORDERS)).astype(jnp.int32)]
        return State(order, jnp.int32(0), jnp.full(QUESTIONS, 0.5, jnp.float32))

    def advance(
        self, rules: Rules, state: State, actions: tuple[Array, ...], key: Array
    ) -> tuple[State, tuple[Array, ...]]:
        is_asked = jnp.arange(QUESTIONS) == state.order[state.asked]
        answers = jnp.where(is_asked, (jnp.clip(actions[0][0], -1, 1) + 1) / 2, state.answers)
        right = jnp.any(is_asked & (abs(answers - _TRUTH) < 0.5))
        return State(state.order, state.asked + 1, answers), (right.astype(jnp.float32),)

    def ending(self, rules: Rules, state: State) -> Array:
        return (state.asked == QUESTIONS).astype(jnp.int32)

    def observe(self, rules: Rules, state: State, seat: int) -> Array:
        question = state.order[jnp.minimum(state.asked, QUESTIONS - 1)]
        return jnp.stack([question // 2, question % 2]).astype(jnp.float32)

    def facts(self, rules: Rules, state: State) -> dict[str, Array]:
        return {"error": abs(state.answers - _TRUTH).sum()}

    def choices(self, rules: Rules, state: State, seat: int) -> list[Choice]:
        return [Choice([-1.0], "0"), Choice([1.0], "1")]

    def scene(self, rules: Rules, state: State) -> Scene:
        shapes: list[Shape] = []
        for turn, question in enumerate(state.order.tolist()):
            answer, y = float(state.answers[question]), 0.4 + 1.2 * question
            answered = turn < state.asked
            colour = "#2e7d4f" if abs(answer - _TRUTH[question]) < 0.5 else "#b03a3a"
            waiting = "#4a5578" if turn == state.asked else "#262c40"
            label = f"{question // 2} xor {question % 2} = " + (f"{answer:.2f}" if answered else "?")
            shapes += [
                Rect(0.4, y, 5.2, 1, colour if answered else waiting),
                Text(0.9, y + 0.5, label, 0.5, "#ffffff"),
            ]
        return Scene(6, 5.4, "#141826", tuple(shapes))
