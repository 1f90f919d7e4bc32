"""Space Battle's picture, one unit to a pixel."""

import cmath
import itertools

from neurogames.shapes import Circle, Polygon, Rect, Scene, Shape, Text
from neurogames.sims.space_battle.state import BOMB, HEIGHT, PACK_RADIUS, POINT, SHIP_RADIUS, WIDTH, Rules, Ship, State

SPACE, RIM, HOLE, PACK, BAR, BLAST = "#10142b", "#2a2350", "#000000", "#6fe08a", "#262c4d", "#5a3a2a"
COLOURS, HALOS = ("#ffd23b", "#3fb6f0"), ("#38362e", "#17334c")
CAPTION_HEIGHT = 34
_HULL = 1, -0.7 + 0.7j, -0.35, -0.7 - 0.7j


def draw(rules: Rules, state: State) -> Scene:
    shapes: list[Shape] = []
    if (holes := rules.hazards) is not None:
        places = [(float(x), float(y)) for x, y, is_on in zip(*holes[:3], strict=True) if is_on]
        for radius, colour in ((holes.hole_radius, RIM), (max(holes.hole_radius - holes.safe_zone, 0), HOLE)):
            shapes += [Circle(*copy, float(radius), colour) for place in places for copy in _copies(*place, radius)]
    if state.pack is not None and state.pack.is_there:
        shapes.append(Circle(float(state.pack.x), float(state.pack.y), PACK_RADIUS, PACK))
    for ring, colour in zip(state.missiles, COLOURS, strict=True):
        for x, y, life in zip(ring.x.tolist(), ring.y.tolist(), ring.life.tolist(), strict=True):
            if rules.missile_kind == BOMB and life == 1:
                shapes.append(Circle(x, y, float(rules.bomb_radius), BLAST))
            if life > 0:
                shapes.append(Circle(x, y, float(rules.missile_radius), colour))
    for ship, colour, halo in zip(state.ships, COLOURS, HALOS, strict=True):
        for x, y in _copies(float(ship.x), float(ship.y), SHIP_RADIUS):
            hull = (complex(x, y) + point * cmath.rect(SHIP_RADIUS, ship.heading) for point in _HULL)
            shapes += [Circle(x, y, SHIP_RADIUS, halo), Polygon(tuple((p.real, p.imag) for p in hull), colour)]
    middle = HEIGHT + CAPTION_HEIGHT / 2
    shapes += [
        Rect(0, HEIGHT, WIDTH, CAPTION_HEIGHT, BAR),
        Text(10, middle, _status(state.ships[0]), 15, COLOURS[0]),
        Text(WIDTH - 10, middle, _status(state.ships[1]), 15, COLOURS[1], "end"),
    ]
    return Scene(WIDTH, HEIGHT + CAPTION_HEIGHT, SPACE, tuple(shapes))


def _copies(x: float, y: float, radius: float) -> list[tuple[float, float]]:
    """Returns the places at which a thing is drawn. What crosses one side shows at the other too."""
    places = itertools.product((x - WIDTH, x, x + WIDTH), (y - HEIGHT, y, y + HEIGHT))
    return [(x, y) for x, y in places if -radius < x < WIDTH + radius and -radius < y < HEIGHT + radius]


def _status(ship: Ship) -> str:
    return f"{ship.points / POINT:.0f} points   {ship.lives} lives   {ship.stock} missiles"
