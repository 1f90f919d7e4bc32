"""Skirmish in plain Python, from its page."""

import math
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

FIGURES = {False: (160, 16, 3, 40, 30), True: (180, 20, 4, 160, 38)}


@dataclass(eq=False)
class Unit:
    is_ranged: bool
    x: int
    y: int
    reload: int = 0
    target: int = -1

    def __post_init__(self):
        self.full, self.damage, self.cooldown, self.reach, self.speed = FIGURES[self.is_ranged]
        self.health, self.rate = self.full, Fraction(self.damage, self.cooldown)

    def to(self, other):
        return math.sqrt((self.x - other.x) ** 2 + (self.y - other.y) ** 2)


def standing(squad):
    return [unit for unit in squad if unit.health]


def centre(squad):
    units = standing(squad)
    return sum(unit.x for unit in units) // len(units), sum(unit.y for unit in units) // len(units)


def strength(squad):
    return sum(unit.rate * unit.health**0.5 for unit in squad) / sum(unit.rate * unit.full**0.5 for unit in squad)


class Game:
    def __init__(self, squads, max_rounds):
        self.squads, self.rounds_left, self.events = squads, max_rounds, Counter()

    @property
    def ending(self):
        if not all(map(standing, self.squads)):
            return "wiped_out"
        return "running" if self.rounds_left else "time_out"

    def lead(self, side):
        return strength(self.squads[side]) - strength(self.squads[1 - side])

    def nearest(self, side, unit):
        return min(standing(self.squads[1 - side]), key=unit.to)

    def can_attack(self, side, unit):
        return bool(unit.health) and not unit.reload and unit.to(self.nearest(side, unit)) <= unit.reach

    def play(self, orders):
        dealt, places = Counter(), {}
        for side, squad in enumerate(self.squads):
            for unit, order in zip(squad, orders[side], strict=True):
                unit.target = -1
                if order.startswith("attack") and self.can_attack(side, unit):
                    self.attack(self.squads[1 - side], unit, order, dealt)
                elif order in ("advance", "retreat", "regroup") and unit.health:
                    places[unit] = self.walk(side, unit, order)
        for unit in self.squads[0] + self.squads[1]:
            self.events["overkill"] += dealt[unit] >= unit.health + 20
            unit.x, unit.y = places.get(unit, (unit.x, unit.y))
            unit.health, unit.reload = max(unit.health - dealt[unit], 0), max(unit.reload - 1, 0)
        self.rounds_left -= 1

    def attack(self, enemies, unit, order, dealt):
        in_reach = [enemy for enemy in standing(enemies) if unit.to(enemy) <= unit.reach]
        if order == "attack_value":
            undoomed = [enemy for enemy in in_reach if enemy.health > dealt[enemy]]
            target = max(undoomed, key=lambda enemy: enemy.rate / (enemy.health - dealt[enemy]), default=None)
        else:
            target = min(in_reach, key=unit.to if order == "attack_closest" else lambda enemy: enemy.health)
        self.events[order if target else "spared"] += 1
        if target:
            dealt[target] += unit.damage
            unit.target, unit.reload = enemies.index(target), unit.cooldown

    def walk(self, side, unit, order):
        enemy = self.nearest(side, unit)
        goal = centre(self.squads[side]) if order == "regroup" else (enemy.x, enemy.y)
        offsets = goal[0] - unit.x, goal[1] - unit.y
        dx, dy = (one if 5 * abs(one) > 2 * abs(other) else 0 for one, other in (offsets, offsets[::-1]))
        stride = round(unit.speed / math.sqrt(2)) if dx and dy else unit.speed
        if order == "retreat":
            dx, dy = (-stride * ((one > 0) - (one < 0)) for one in (dx, dy))
        x, y = (place + max(-stride, min(one, stride)) for place, one in ((unit.x, dx), (unit.y, dy)))
        self.events["edge"] += not (0 <= x <= 1280 and 0 <= y <= 720)
        return max(0, min(x, 1280)), max(0, min(y, 720))

    def features(self, side, unit):
        enemy, own = self.nearest(side, unit), standing(self.squads[side])
        usual = sum(one.to(self.nearest(side, one)) for one in own) / len(own)
        threats = sum(unit.to(one) <= one.reach + one.speed for one in standing(self.squads[1 - side]))
        return [
            *(unit.is_ranged, unit.health / unit.full, unit.reload / unit.cooldown),
            *(math.tanh((unit.to(enemy) - one.reach) / 100) for one in (unit, enemy)),
            *(enemy.is_ranged, enemy.health / enemy.full, enemy.reload / enemy.cooldown),
            math.tanh(threats / 4),
            math.tanh(math.dist((unit.x, unit.y), centre(own)) / 200),
            math.tanh((usual - unit.to(enemy)) / 100),
            math.tanh(min(unit.x, 1280 - unit.x, unit.y, 720 - unit.y) / 100),
            self.lead(side),
        ]

    def scripted(self, script, side, unit):
        distance = unit.to(self.nearest(side, unit))
        if not unit.health:
            return "wait"
        if self.can_attack(side, unit):
            return script if script.startswith("attack") else "attack_value"
        if script == "withdrawer" or (script == "kiter" and unit.reload and distance < (34, 79)[unit.is_ranged]):
            return "retreat"
        if script == "gatherer" and not unit.reload:
            return "regroup"
        return "advance" if distance > unit.reach or script == "charger" else "wait"
