"""A picture of the field. A robot is an arrowhead that fades as it is hit."""

import math

from neurogames.shapes import Circle, Line, Point, Polygon, Rect, Scene, Shape, Text
from neurogames.sims.nero import state as game
from neurogames.sims.nero.state import CENTRE, NOBODY, RADIUS, SIDE, Rules, State, Team
from neurogames.types import Numeric

SIDES = ("blue", "red")
_SHADES = (("#2b4670", "#4179b8", "#5aa9ff"), ("#6e3040", "#b84c60", "#ff6b81"))
_GROUND, _BORDER, _MARKING, _WALL, _FLAG, _INK = "#1a2030", "#11151f", "#262f47", "#9aa3ba", "#ffd23b", "#e8ebf4"
_MARGIN, _TOP = 14, 46
_SHOWN_TICKS = 3
"""A gun's flash lasts this long."""


def draw(rules: Rules, state: State, is_exercise: bool, person: int | None = None) -> Scene:
    """Draws the field. A person's robot has a white disc behind it."""
    minutes, seconds = divmod(int(state.tick) // game.TICKS_PER_SECOND, 60)
    shapes: list[Shape] = [
        Rect(*_at(0, 0), SIDE, SIDE, _GROUND),
        Text(_MARGIN + CENTRE, 24, f"{minutes}:{seconds:02}", 22, _INK, "middle"),
    ]
    if is_exercise:
        angles = (step * math.pi / 32 for step in range(65))
        shapes.append(Line(tuple(_towards(CENTRE, CENTRE, angle, game.TRACK_RADIUS) for angle in angles), 3, _MARKING))
        corner = CENTRE - game.FACTORY_SIDE / 2
        shapes.append(Rect(*_at(corner, corner), game.FACTORY_SIDE, game.FACTORY_SIDE, _MARKING))
    else:
        for seat, team in enumerate(state.teams):
            x, anchor = (_MARGIN + SIDE, "end") if seat != rules.swapped else (_MARGIN, "start")
            count = f"{SIDES[seat]} {team.stands.sum()}"
            shapes.append(Text(x, 24, count, 22, _SHADES[seat][-1], anchor))  # type: ignore[arg-type]
    shapes += [Line((_at(x, y), _at(x + dx, y + dy)), 5, _WALL) for x, y, dx, dy in zip(*rules.walls, strict=True)]
    x, y = _at(*rules.flag)
    shapes += [Line(((x, y), (x, y - 30)), 3, _INK), Polygon(((x, y - 30), (x + 22, y - 22), (x, y - 14)), _FLAG)]
    for seat in (0, 1):
        shapes += _shots(*state.facing(seat), _SHADES[seat][1])
    for seat, team in enumerate(state.teams):
        shapes += _turrets(team) if seat and is_exercise else _robots(team, _SHADES[seat], seat == person)
    return Scene(SIDE + 2 * _MARGIN, SIDE + _TOP + _MARGIN, _BORDER, tuple(shapes))


def _at(x: Numeric, y: Numeric) -> Point:
    return round(float(x) + _MARGIN, 1), round(float(y) + _TOP, 1)


def _towards(x: float, y: float, heading: float, distance: float) -> Point:
    return _at(x + distance * math.cos(heading), y + distance * math.sin(heading))


def _shots(own: Team, enemy: Team, colour: str) -> list[Shape]:
    shots: list[Shape] = []
    for x, y, heading, reload, hit in zip(own.x, own.y, own.heading, own.reload, own.hit, strict=True):
        if hit != NOBODY:
            shots.append(Line((_at(x, y), _at(enemy.x[hit], enemy.y[hit])), 2, colour))
        elif reload >= game.RELOAD_TICKS - _SHOWN_TICKS:
            shots.append(Circle(*_towards(x, y, heading, 2 * RADIUS), 2.5, _FLAG))
    return shots


def _robots(team: Team, shades: tuple[str, ...], has_person: bool) -> list[Shape]:
    shapes: list[Shape] = [Circle(*_at(team.x[0], team.y[0]), 14, _INK)] if has_person and team.stands[0] else []
    for x, y, heading, health in zip(team.x, team.y, team.heading, team.health, strict=True):
        if health > 0:
            corners = (0, 1.4), (2.4, 1.2), (math.pi, 0.4), (-2.4, 1.2)
            points = tuple(_towards(x, y, heading + angle, size * RADIUS) for angle, size in corners)
            shapes.append(Polygon(points, shades[(health - 1) * len(shades) // game.HEALTH]))
    return shapes


def _turrets(team: Team) -> list[Shape]:
    shapes: list[Shape] = []
    for x, y, heading in zip(team.x, team.y, team.heading, strict=True):
        shapes += [Line((_at(x, y), _towards(x, y, heading, 22)), 5, _INK), Circle(*_at(x, y), 12, _SHADES[1][-1])]
    return shapes
