"""Rock-paper-scissors, round after round. Each move beats the one before it in `MOVES`, and rock beats scissors."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.shapes import Circle, Line, Polygon, Rect, Scene, Shape, Text
from neurogames.sims.contract import Discrete, Seat, Sim
from neurogames.types import Numeric

MOVES = ("rock", "paper", "scissors")
NO_MOVE = -1
REMEMBERED = 2
_FEATURES = tuple(
    f"{whose}_{move}_{ago}" for whose in ("own", "their") for ago in range(1, REMEMBERED + 1) for move in MOVES
)
_BACKGROUND, _LABEL, _SEATS = "#141826", "#aab2c8", ("#5aa9ff", "#ffb347")


class Rules(NamedTuple):
    rounds: Numeric = np.int32(200)


class State(NamedTuple):
    round: Numeric
    moves: Numeric  # [seats, REMEMBERED], the last round's first
    wins: Numeric  # [seats]


def beats(move: Numeric, other: Numeric) -> Numeric:
    return (move - other) % len(MOVES) == 1


@dataclass(frozen=True)
class Roshambo(Sim):
    name: ClassVar[str] = "roshambo"
    version: ClassVar[int] = 2
    endings: ClassVar[tuple[str, ...]] = ("running", "last_round")
    lockstep: ClassVar[bool] = True
    has_turns: ClassVar[bool] = True
    steps_per_second: ClassVar[float] = 3.0

    @property
    def seats(self) -> tuple[Seat, ...]:
        return (Seat("player", Discrete(MOVES), _FEATURES),) * 2

    def init(self, rules: Rules, key: Array) -> State:
        return State(jnp.int32(0), jnp.full((2, REMEMBERED), NO_MOVE, jnp.int32), jnp.zeros(2, jnp.int32))

    def advance(
        self, rules: Rules, state: State, actions: tuple[Array, ...], key: Array
    ) -> tuple[State, tuple[Array, ...]]:
        moves = jnp.stack(actions)
        won = beats(moves, moves[::-1]).astype(jnp.int32)
        reward = (won[0] - won[1]).astype(jnp.float32)
        return State(state.round + 1, jnp.column_stack([moves, state.moves[:, :-1]]), state.wins + won), (
            reward,
            -reward,
        )

    def ending(self, rules: Rules, state: State) -> Array:
        return (state.round >= rules.rounds).astype(jnp.int32)

    def observe(self, rules: Rules, state: State, seat: int) -> Array:
        moves = state.moves[::-1] if seat else state.moves
        return (moves[..., None] == jnp.arange(len(MOVES))).ravel().astype(jnp.float32)

    def facts(self, rules: Rules, state: State) -> dict[str, Array]:
        """Returns the shares of the rounds that the first seat has won and lost."""
        won, lost = state.wins / jnp.maximum(state.round, 1)
        return {"won": won, "lost": lost}

    def scene(self, rules: Rules, state: State) -> Scene:
        shapes: list[Shape] = [Text(4, 0.45, f"Round {state.round} of {rules.rounds}", 0.32, _LABEL, "middle")]
        for seat, colour in enumerate(_SEATS):
            x, move, other = 2 + 4 * seat, state.moves[seat, 0], state.moves[1 - seat, 0]
            shapes.append(Circle(x, 2.4, 1.35, "#39425e" if beats(move, other) else "#1c2236"))
            shapes += _sign(int(move), x, 2.4, colour)
            shapes.append(Text(x, 4.25, f"Player {seat + 1} has won {state.wins[seat]}", 0.32, colour, "middle"))
        return Scene(8, 4.8, _BACKGROUND, tuple(shapes))


def _sign(move: int, x: float, y: float, colour: str) -> list[Shape]:
    if move == NO_MOVE:
        return []
    if MOVES[move] == "rock":
        corners = (-0.8, 0.5), (-0.85, -0.05), (-0.4, -0.6), (0.3, -0.7), (0.8, -0.2), (0.85, 0.4), (0.3, 0.65)
        return [Polygon(tuple((x + dx, y + dy) for dx, dy in corners), colour)]
    if MOVES[move] == "paper":
        lines = (Line(((x - 0.4, y + dy), (x + 0.4, y + dy)), 0.06, _BACKGROUND) for dy in (-0.45, -0.15, 0.15, 0.45))
        return [Rect(x - 0.6, y - 0.8, 1.2, 1.6, colour), *lines]
    shapes: list[Shape] = []
    for side in (-1, 1):
        shapes.append(Line(((x - side * 0.45, y - 0.85), (x + side * 0.3, y + 0.4)), 0.15, colour))
        shapes += [Circle(x + side * 0.4, y + 0.6, 0.3, colour), Circle(x + side * 0.4, y + 0.6, 0.16, _BACKGROUND)]
    return shapes
