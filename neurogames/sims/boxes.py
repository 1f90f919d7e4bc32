"""The boxes task of Stanley, D'Ambrosio and Gauci (2009): point at the centre of the larger of two squares."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple

import jax.numpy as jnp
from jax import Array

from neurogames.shapes import Circle, Rect, Scene, Shape
from neurogames.sims.contract import Discrete, Seat, Sim
from neurogames.sims.geometry import Geometry, grid
from neurogames.sims.input_keys import Choice
from neurogames.types import Numeric, State

BASE_SIZE = 11
_UNANSWERED = -1


class Placement(NamedTuple):
    """The row and column of each square's centre."""

    small: Numeric
    large: Numeric


@dataclass(frozen=True)
class Boxes(Sim):
    """One step. The rules are the placement, and the state is the answer."""

    name: ClassVar[str] = "boxes"
    version: ClassVar[int] = 1
    endings: ClassVar[tuple[str, ...]] = ("running", "answered")
    resizable: ClassVar[bool] = True
    steps_per_second: ClassVar[float] = 1.0
    has_turns: ClassVar[bool] = True

    size: int = BASE_SIZE

    @property
    def small_side(self) -> int:
        """The squares grow with the field. Their sides stay odd, so that each has a central cell."""
        return self.size // BASE_SIZE - 1 | 1

    @cached_property
    def seats(self) -> tuple[Seat, ...]:
        cells = tuple(f"{row},{column}" for row in range(self.size) for column in range(self.size))
        return (Seat("pointer", Discrete(cells), cells),)

    def geometry(self, seat: int) -> Geometry:
        return Geometry(grid(self.size, self.size), grid(self.size, self.size))

    def init(self, rules: Placement, key: Array) -> Array:
        return jnp.int32(_UNANSWERED)

    def advance(
        self, rules: Placement, state: Array, actions: tuple[Array, ...], key: Array
    ) -> tuple[Array, tuple[Array, ...]]:
        row, column = jnp.divmod(actions[0], self.size)
        return actions[0], (0 - jnp.hypot(row - rules.large[0], column - rules.large[1]),)

    def ending(self, rules: Placement, state: Array) -> Array:
        return (state != _UNANSWERED).astype(jnp.int32)

    def observe(self, rules: Placement, state: Array, seat: int) -> Array:
        rows, columns = jnp.divmod(jnp.arange(self.size**2), self.size)

        def square(centre: Array, side: int) -> Array:
            return jnp.maximum(abs(rows - centre[0]), abs(columns - centre[1])) <= side // 2

        return (square(rules.small, self.small_side) | square(rules.large, 3 * self.small_side)).astype(jnp.float32)

    def choices(self, rules: Placement, state: State, seat: int) -> list[Choice]:
        cells = enumerate(self.seats[0].actions.names)
        return [Choice(cell, name, ((1 + cell % self.size, 1 + cell // self.size),)) for cell, name in cells]

    def briefing(self, rules: Placement, seat: int) -> str:
        return "Click the middle of the larger box."

    def scene(self, rules: Placement, state: State) -> Scene:
        lit = self.observe(rules, state, 0).tolist()
        shapes: list[Shape] = [
            Rect(0.54 + cell % self.size, 0.54 + cell // self.size, 0.92, 0.92, "#dfe6f5" if is_lit else "#262c40")
            for cell, is_lit in enumerate(lit)
        ]
        if state != _UNANSWERED:
            shapes.append(Circle(1 + int(state) % self.size, 1 + int(state) // self.size, 0.36, "#ff7a3d"))
        return Scene(self.size + 1, self.size + 1, "#141826", tuple(shapes))
