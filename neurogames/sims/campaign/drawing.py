"""The campaign's picture. A district is a little over two units wide, and what can be clicked is one."""

import math

import numpy as np

from neurogames.shapes import Circle, Point, Polygon, Rect, Scene, Shape, Text
from neurogames.sims.campaign import state as game
from neurogames.sims.campaign.state import State

TABLE, TROUGH, LABEL, FAINT = "#141826", "#3a415c", "#f1eee4", "#aab2c8"
COLOURS, TINTS = ("#ffd23b", "#3fb6f0"), {1: "#4a4328", 0: "#262c42", -1: "#1d405c"}
_PITCH, _WIDTH, _MAP_BOTTOM = 2.3, 9.6, 7.9
DISTRICT_PLACES = tuple((1.35 + _PITCH * x, 2.45 + _PITCH * math.sqrt(0.75) * y) for x, y in game.CENTRES.tolist())
TASK_PLACES = tuple((1.3 + 1.4 * task, _MAP_BOTTOM + 1.05) for task in range(len(game.TASKS)))


def draw(state: State, with_orders: bool = False) -> Scene:
    leads, (turn, member) = (
        np.sign(np.asarray(game.vote_lead(state))).tolist(),
        divmod(int(state.step), len(game.STAFF)),
    )
    is_over = turn == game.TURNS
    shapes: list[Shape] = [
        Text(_WIDTH / 2, 0.35, "Election" if is_over else f"Turn {turn + 1} of {game.TURNS}", 0.26, LABEL, "middle"),
        Text(_WIDTH / 2, 0.72, "" if is_over else f"Next: the {game.STAFF[member]}", 0.22, FAINT, "middle"),
    ]
    for side, (x, anchor) in enumerate(((0.2, "start"), (_WIDTH - 0.2, "end"))):
        seats = state.seats[np.array(leads) == 1 - 2 * side].sum()
        scandals = int(state.scandals[side])
        status = f"{seats} seats   ${state.funds[side]}   {scandals} scandal{'' if scandals == 1 else 's'}"
        shapes.append(Text(x, 0.35, status, 0.24, COLOURS[side], anchor))  # type: ignore[arg-type]
        shapes.append(Text(x, 0.72, _order(state, side), 0.22, COLOURS[side], anchor))  # type: ignore[arg-type]
    for district, place in enumerate(DISTRICT_PLACES):
        shapes += _district(state, district, place, leads[district])
    if with_orders:
        shapes.append(Text(_WIDTH / 2, _MAP_BOTTOM + 0.2, "Click an order, then a district.", 0.22, FAINT, "middle"))
        for task, cost, (x, y) in zip(game.TASKS, game.COSTS.tolist(), TASK_PLACES, strict=True):
            shapes.append(Rect(x - 0.5, y - 0.5, 1, 1, TROUGH))
            for line, text in enumerate(words := [*task.capitalize().split("_"), f"${cost}" if cost else "free"]):
                colour = FAINT if text == words[-1] else LABEL
                shapes.append(Text(x, y + 0.27 * (line - (len(words) - 1) / 2), text, 0.22, colour, "middle"))
    return Scene(_WIDTH, _MAP_BOTTOM + 1.75 * with_orders, TABLE, tuple(shapes))


def _order(state: State, side: int) -> str:
    if state.last[side] == game.REST:
        return "Rested" if state.step else ""
    task, district = divmod(int(state.last[side]) - 1, len(game.DISTRICTS))
    return f"{game.TASKS[task].replace('_', ' ').capitalize()} in {game.DISTRICTS[district].title()}"


def _district(state: State, district: int, place: Point, lead: int) -> list[Shape]:
    (x, y), radius, voters = place, 0.97 * _PITCH / math.sqrt(3), int(state.seats[district]) * game.VOTERS_A_SEAT
    corners = tuple((x + radius * math.sin(k * math.pi / 3), y + radius * math.cos(k * math.pi / 3)) for k in range(6))
    shapes: list[Shape] = [
        Polygon(corners, TINTS[lead]),
        Text(x, y - 0.72, game.DISTRICTS[district].title(), 0.26, LABEL, "middle"),
        Text(x, y - 0.42, f"{state.seats[district]} seats   ${state.purse[district]}", 0.21, FAINT, "middle"),
        Rect(x - 0.9, y - 0.24, 1.8, 0.18, TROUGH),
    ]
    if bloc := int(state.patron[district]):
        shapes.append(Text(x, y + 0.14, f"patron {bloc / voters:.0%}", 0.19, FAINT, "middle"))
    for side, way in enumerate((-1, 1)):
        width, colour = 1.8 * int(state.supporters[side, district]) / voters, COLOURS[side]
        if width > 0:
            shapes.append(Rect(x + way * 0.9 - width * side, y - 0.24, width, 0.18, colour))
        if favour := state.favour[side, district]:
            shapes.append(Text(x + way * 0.8, y + 0.14, str(favour), 0.22, colour, "middle"))
        if dirt := state.dirt[side, district]:
            shapes += [Text(x + way * 0.55, y + 0.39, f"dirt {dirt}", 0.19, colour, "middle")]
        for place_in_row, member in enumerate(np.flatnonzero(state.staff[side] == district).tolist()):
            at = x + way * (0.15 + 0.26 * place_in_row), y + 0.7
            if member == game.on_duty(state):
                shapes.append(Circle(*at, 0.17, LABEL))
            shapes += [Circle(*at, 0.13, colour), Text(*at, game.STAFF[member][0].upper(), 0.18, TABLE, "middle")]
    return shapes
