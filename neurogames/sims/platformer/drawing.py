"""The platformer's picture, one unit to a tile, in a window that follows the hero."""

import numpy as np

from neurogames.shapes import Circle, Polygon, Rect, Scene, Shape, Text
from neurogames.sims.platformer import enemies, motion
from neurogames.sims.platformer.level import MARGIN, ROWS, TILE, Kind, holds
from neurogames.sims.platformer.state import LIVES, State

WIDTH, HEIGHT = 22, 14
SKY, EARTH, GRASS, BRICK, WOOD = "#bfe3f7", "#8a6a4b", "#5aa845", "#b5563a", "#d9a441"
INK, WHITE, SKIN, FIRE = "#1d2433", "#ffffff", "#f5cba7", "#ff7a1a"
SUITS = (INK, "#5b6478", "#2b66d9", "#e8431f")  # by lives
COATS = {Kind.WALKER: "#7a4b9e", Kind.SPIKY: "#b3202c", Kind.HOPPER: "#1f8a70", Kind.FLYER: "#343a4a"}
_BEHIND, _ABOVE = 8, 4
"""Tiles that are shown behind the hero, and at least above him."""


def draw(state: State) -> Scene:
    level, hero = state.level, state.hero
    columns = len(level.solid) - 2 * MARGIN
    left = float(np.clip(hero.x / TILE - _BEHIND, 0, max(columns - WIDTH, 0)))
    top = max(HEIGHT, float(hero.y) / TILE + _ABOVE)

    def at(x: int, y: int) -> tuple[float, float]:
        return float(x) / TILE - left, top - float(y) / TILE

    shown = np.arange(int(left), min(int(left) + WIDTH + 1, columns))
    solid, ledges = (np.asarray(holds(words[shown + MARGIN, None], np.arange(ROWS))) for words in level[:2])
    shapes: list[Shape] = []
    for column, is_solid, is_ledge in zip(shown.tolist(), solid, ledges, strict=True):
        shapes += _column(column - left, top, is_solid, is_ledge)
    goal, _ = at(level.goal_x, 0)
    if 0 <= goal < WIDTH:
        shapes.insert(0, Rect(goal - 0.06, top - 10, 0.12, 10, INK))
        shapes.append(Polygon(((goal, top - 10), (goal + 1.6, top - 9.5), (goal, top - 9)), FIRE))
    for kind, x, y in zip(
        *enemies.placed(level.enemies, np.arange(-MARGIN, columns + MARGIN), state.steps), strict=True
    ):
        if kind and -1 < x / TILE - left < WIDTH + 1:
            shapes += _enemy(Kind(kind), *at(x, y))
    if state.fireball.life:
        shapes.append(Circle(*at(state.fireball.x, state.fireball.y), 0.18, FIRE))
    if state.shield % 4 < 2:
        shapes += _hero(state, *at(hero.x, hero.y))
    covered = min((state.furthest - level.start_x) / (level.goal_x - level.start_x), 1)
    caption = f"lives {state.lives}/{LIVES}   covered {covered:.0%}   {state.steps / 25:.0f} s"
    return Scene(WIDTH, HEIGHT, SKY, (*shapes, Text(0.5, 0.7, caption, 0.65, INK)))


def _column(x: float, top: float, is_solid: np.ndarray, is_ledge: np.ndarray) -> list[Shape]:
    ground = int(np.cumprod(is_solid).sum())
    shapes: list[Shape] = [Rect(x, top - ground, 1.02, ground, EARTH), Rect(x, top - ground, 1.02, 0.25, GRASS)]
    shapes *= ground > 0
    shapes += [Rect(x + 0.03, top - row - 1, 0.94, 0.96, BRICK) for row in range(ground, ROWS) if is_solid[row]]
    return shapes + [Rect(x, top - row - 1, 1.02, 0.25, WOOD) for row in range(ROWS) if is_ledge[row]]


def _enemy(kind: Kind, x: float, feet: float) -> list[Shape]:
    y, coat = feet - 0.4, COATS[kind]
    extras: dict[int, list[tuple[tuple[float, float], ...]]] = {
        Kind.WALKER: [((-0.45, 0.4), (0, 0), (0.45, 0.4))],
        Kind.SPIKY: [
            ((side - 0.16, -0.1), (1.5 * side, abs(side) * 0.6 - 0.7), (side + 0.16, -0.1)) for side in (-0.25, 0, 0.25)
        ],
        Kind.HOPPER: [((side, -0.2), (1.5 * side, -0.75), (2 * side, -0.1)) for side in (-0.15, 0.15)],
        Kind.FLYER: [((0, 0.15), (side, -0.35), (0.7 * side, 0.15)) for side in (-0.8, 0.8)],
    }
    parts = [Polygon(tuple((x + dx, y + dy) for dx, dy in points), coat) for points in extras[kind]]
    return [*parts, Circle(x, y, 0.38, coat), *(Circle(x + side, y - 0.05, 0.09, WHITE) for side in (-0.15, 0.15))]


def _hero(state: State, x: float, feet: float) -> list[Shape]:
    height, half = (motion.LOW if state.hero.is_low else motion.TALL) / TILE, motion.HALF_WIDTH / TILE
    head = feet - height + 0.28
    return [
        Rect(x - half, head + 0.2, 2 * half, height - 0.48, SUITS[state.lives]),
        Circle(x, head, 0.3, SKIN),
        Circle(x + 0.14 * int(state.facing), head - 0.04, 0.06, INK),
    ]
