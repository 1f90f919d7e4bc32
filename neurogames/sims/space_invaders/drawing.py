"""Space Invaders' picture, one unit to a pixel."""

from neurogames.shapes import Circle, Polygon, Rect, Scene, Shape, Text
from neurogames.sims.space_invaders import state as field
from neurogames.sims.space_invaders.state import State

SPACE, SHIP, BUNKER, BOMB, BONUS, LABEL = "#10142b", "#ffd23b", "#4fbf7a", "#ff6b81", "#ff9f43", "#c9cfe0"
_ROW_COLOURS = ("#b98cff", "#5aa9ff", "#5aa9ff", "#3fe0e6", "#3fe0e6")
_ALIEN = ((-0.5, -1), (0.5, -1), (1, -0.2), (1, 1), (0.55, 0.4), (0.3, 1), (0, 0.4), (-0.3, 1), (-0.55, 0.4), (-1, 1))
_SHIP = ((-1, 1), (-1, 0), (-0.3, -0.2), (0, -1), (0.3, -0.2), (1, 0), (1, 1))
_SAUCER = ((-1, 0.3), (-0.4, -0.3), (-0.25, -1), (0.25, -1), (0.4, -0.3), (1, 0.3), (0.5, 0.9), (-0.5, 0.9))


def draw(state: State) -> Scene:
    shapes: list[Shape] = [Text(12, 16, f"{state.points} points", 16, LABEL)]
    for column, rows in enumerate(state.columns.tolist()):
        for row in (row for row in range(field.ROWS) if rows >> row & 1):
            x, y = int(state.x) + field.COLUMN_PITCH * column, int(state.y) + field.ROW_PITCH * row
            shapes.append(_figure((*_ALIEN, (-1, -0.2)), x, y, field.ALIEN_HALF_WIDTH, _ROW_COLOURS[row]))
            shapes += [Circle(x + side, y - 3, 2.5, SPACE) for side in (-5, 5)]
    if state.bonus_way:
        shapes.append(_figure(_SAUCER, int(state.bonus), field.BONUS_Y, field.BONUS_HALF_WIDTH, BONUS))
    for left, strength in zip(field.BLOCK_LEFT.tolist(), state.blocks.tolist(), strict=True):
        height = (field.BUNKER_BOTTOM - field.BUNKER_TOP) * strength / field.BLOCK_STRENGTH
        if strength > 0:
            shapes.append(Rect(left, field.BUNKER_BOTTOM - height, field.BLOCK_WIDTH - 1, height, BUNKER))
    shapes.append(_figure(_SHIP, int(state.ship), field.SHIP_Y, field.SHIP_HALF_WIDTH, BOMB if state.is_hit else SHIP))
    for missiles, colour in ((state.shots, SHIP), (state.bombs, BOMB)):
        places = zip(missiles.x.tolist(), missiles.y.tolist(), strict=True)
        shapes += [Rect(x - 2, y - 6, 4, 12, colour) for x, y in places if y >= 0]
    return Scene(field.WIDTH, field.HEIGHT, SPACE, tuple(shapes))


def _figure(outline: tuple[tuple[float, float], ...], x: int, y: int, half_width: int, colour: str) -> Polygon:
    return Polygon(tuple((x + half_width * a, y + field.ALIEN_HALF_HEIGHT * b) for a, b in outline), colour)
