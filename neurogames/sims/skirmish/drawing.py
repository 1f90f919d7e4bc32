"""A picture of the fight: melee units are squares, and ranged ones discs."""

import numpy as np

from neurogames.shapes import Circle, Line, Rect, Scene, Shape, Text
from neurogames.sims.skirmish.state import HEIGHT, MELEE, NOBODY, RANGED, WIDTH, Rules, State

SIDES = ("blue", "orange")
_COLOURS, _FALLEN = ("#5aa9ff", "#ffb347"), ("#273650", "#473b2e")
_GROUND, _BORDER, _HEALTH, _LOST, _INK = "#1a2030", "#11151f", "#7be06a", "#7a3340", "#e8ebf4"
_RADIUS, _MARGIN, _TOP = 13, 26, 76


def draw(rules: Rules, state: State, person: int | None = None) -> Scene:
    """Draws the battle. A person's unit has a white rim."""
    width, full = WIDTH + 2 * _MARGIN, np.where(rules.is_ranged, RANGED.health, MELEE.health)
    ground: list[Shape] = [
        Rect(_MARGIN, _TOP, WIDTH, HEIGHT, _GROUND),
        Text(width / 2, 30, f"round {state.round}", 30, _INK, "middle"),
    ]
    shots: list[Shape] = []
    bodies: list[Shape] = []
    places = [list(zip((one.x + _MARGIN).tolist(), (one.y + _TOP).tolist(), strict=True)) for one in state.squads]
    for seat, (squad, colour) in enumerate(zip(state.squads, _COLOURS, strict=True)):
        label = f"{SIDES[seat]} {squad.stands.sum()}"
        is_right = seat != rules.swapped
        ground.append(
            Text(width - _MARGIN if is_right else _MARGIN, 30, label, 30, colour, "end" if is_right else "start")
        )
        for unit, (x, y) in enumerate(places[seat]):
            if squad.target[unit] != NOBODY:
                shots.append(Line(((x, y), places[1 - seat][squad.target[unit]]), 3, colour))
            if not squad.stands[unit]:
                ground.append(_body(x, y, _RADIUS - 4, rules.is_ranged[unit], _FALLEN[seat]))
                continue
            is_yours = (seat, unit) == (person, 0)
            bodies += [
                _body(x, y, _RADIUS + (5 if is_yours else 2), rules.is_ranged[unit], _INK if is_yours else _BORDER),
                _body(x, y, _RADIUS, rules.is_ranged[unit], colour),
                Rect(x - _RADIUS, y - _RADIUS - 10, 2 * _RADIUS, 5, _LOST),
                Rect(x - _RADIUS, y - _RADIUS - 10, float(2 * _RADIUS * squad.health[unit] / full[unit]), 5, _HEALTH),
            ]
    return Scene(width, HEIGHT + _TOP + _MARGIN, _BORDER, (*ground, *shots, *bodies))


def _body(x: float, y: float, radius: float, is_ranged: bool, colour: str) -> Shape:
    return Circle(x, y, radius, colour) if is_ranged else Rect(x - radius, y - radius, 2 * radius, 2 * radius, colour)
