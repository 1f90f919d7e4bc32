"""Space Battle in plain Python. `settings` are a task's, and points and velocities are complex numbers."""

import cmath
import math
from dataclasses import dataclass, field


def way(start, end):
    gap = end - start
    return complex((gap.real + 320) % 640 - 320, (gap.imag + 240) % 480 - 240)


def wrapped(place):
    return complex(place.real % 640, place.imag % 480)


def dot(a, b):
    return a.real * b.real + a.imag * b.imag


def closest(start, motion):
    return abs(start + motion * min(max(-dot(start, motion) / abs(motion) ** 2, 0), 1)) if motion else abs(start)


def is_on_tail(ship, enemy):
    gap = way(ship.place + ship.motion, enemy.place + enemy.motion)
    angles = (cmath.phase(gap * cmath.rect(1, -one.heading)) for one in (ship, enemy))
    return abs(gap) < 100 and all(abs(angle) < math.acos(0.95) for angle in angles)


@dataclass
class Missile:
    place: complex
    velocity: complex
    life: int


@dataclass
class Ship:
    place: complex
    heading: float
    lives: int
    stock: int
    velocity: complex = 0j
    tenths: int = 0
    cooldown: int = 0
    missiles: list = field(default_factory=list)
    motion: complex = 0j


class Game:
    def __init__(self, settings, ships):
        self.rules, self.ships, self.tick = settings, ships, 0
        self.is_evolved, self.holes, self.pack = hasattr(settings, "holes"), [], None
        if self.is_evolved:
            cells = [divmod(cell, settings.grid) for cell, is_on in enumerate(settings.holes) if is_on]
            self.holes = [complex(640 * (column + 0.5), 480 * (row + 0.5)) / settings.grid for row, column in cells]
            self.pack_timer = settings.pack_cooldown

    @property
    def ending(self):
        if not all(ship.lives for ship in self.ships):
            return "destroyed"
        return "time_out" if self.tick >= self.rules.max_ticks else "running"

    def step(self, controls, next_pack):
        for ship, buttons in zip(self.ships, controls, strict=True):
            self.pilot(ship, *buttons)
        self.collide(*self.ships)
        hits = [hit for owner, target in (self.ships, self.ships[::-1]) for hit in self.fly(owner, target)]
        if not self.rules.weapons:
            hits = [target for owner, target in (self.ships, self.ships[::-1]) if is_on_tail(owner, target)]
        if self.is_evolved:
            self.supply(next_pack)
        for ship, other in (self.ships, self.ships[::-1]):
            taken = sum(hit is ship for hit in hits)
            ship.place, ship.lives = wrapped(ship.place + ship.motion), max(ship.lives - taken, 0)
            other.tenths += 1000 * taken
        self.tick += 1

    def pilot(self, ship, left, right, thrust, fire):
        rules = self.rules
        ship.heading += math.radians(rules.turn) * (right - left)
        velocity = 0.99 * (ship.velocity + cmath.rect(rules.thrust * thrust, ship.heading))
        ship.velocity = complex(
            *(max(-rules.top_speed, min(rules.top_speed, v)) for v in (velocity.real, velocity.imag))
        )
        if fire and ship.stock and not ship.cooldown:
            for degrees in (-45, 45) if rules.missile == "twin" else (0,):
                launch = cmath.rect(rules.missile_speed, ship.heading + math.radians(degrees))
                ship.missiles.append(Missile(ship.place, ship.velocity + launch, rules.missile_lifetime))
            ship.stock, ship.cooldown = ship.stock - 1, rules.missile_cooldown
            ship.tenths -= 10 * rules.shot_cost
        ship.cooldown = max(ship.cooldown - 1, 0)
        ways = [way(ship.place, hole) for hole in self.holes]
        pulls = (cmath.rect(min(rules.hole_force, abs(w)), cmath.phase(w)) for w in ways if abs(w) < rules.hole_radius)
        ship.motion = ship.velocity + sum(pulls)
        if any(abs(w) < rules.hole_radius - rules.safe_zone for w in ways):
            ship.tenths -= rules.hole_penalty

    def collide(self, first, second):
        gap, motion = way(first.place, second.place), second.motion - first.motion
        if dot(gap, motion) < 0 and closest(gap, motion) < 40:
            early, late = 0.0, min(-dot(gap, motion) / abs(motion) ** 2, 1)
            for _ in range(30):
                middle = (early + late) / 2
                early, late = (middle, late) if abs(gap + middle * motion) > 40 else (early, middle)
            normal = (gap + early * motion) / 40
            kick = normal * min(dot(second.velocity - first.velocity, normal), 0)
            first.velocity, second.velocity = first.velocity + kick, second.velocity - kick
            first.motion, second.motion = early * first.motion, early * second.motion

    def fly(self, owner, target):
        rules = self.rules
        for missile in list(owner.missiles):
            strikes = (
                closest(way(target.place, missile.place), missile.velocity - target.motion) < 20 + rules.missile_radius
            )
            missile.place, missile.life = wrapped(missile.place + missile.velocity), missile.life - 1
            if strikes or not missile.life:
                owner.missiles.remove(missile)
                for ship in (owner, target):
                    is_near = abs(way(ship.place + ship.motion, missile.place)) < 20 + rules.bomb_radius
                    if (strikes and ship is target) or (rules.missile == "bomb" and is_near):
                        yield ship

    def supply(self, next_pack):
        takers = [s for s in self.ships if self.pack is not None and closest(way(self.pack, s.place), s.motion) < 30]
        for ship in takers:
            ship.stock, ship.tenths = ship.stock + 20, ship.tenths + 100
        self.pack_timer -= 1
        if self.pack is None and not self.pack_timer:
            self.pack, self.pack_timer = next_pack, self.rules.pack_lifetime
        elif takers or not self.pack_timer:
            self.pack, self.pack_timer = None, self.rules.pack_cooldown

    def features(self, seat):
        ship, enemy = self.ships[seat], self.ships[1 - seat]
        frame, gap = cmath.rect(1, -ship.heading), way(ship.place, enemy.place)

        def parts(vector):
            return [vector.real, vector.imag]

        def sensed(vector, reach):
            return parts(frame * vector / max(abs(vector), 1e-3) * reach / (reach + abs(vector)))

        values = [
            *parts(frame * gap / abs(gap)),
            abs(gap) / 200 - 1,
            *parts(frame * (enemy.velocity - ship.velocity) / 5),
        ]
        values += [*parts(frame * ship.velocity / 5), *parts(-gap / abs(gap) * cmath.rect(1, -enemy.heading))]
        seen = [(way(ship.place, missile.place), missile.velocity - ship.velocity) for missile in enemy.missiles]
        place, velocity = min((one for one in seen if dot(*one) < 0), key=lambda one: abs(one[0]), default=(0j, 0j))
        values += [*sensed(place, 100), *parts(frame * velocity / 10), ship.stock > 0 and not ship.cooldown]
        values += [
            min(ship.stock / 50, 1),
            min(enemy.stock / 50, 1),
            max(-1, min(1, (ship.tenths - enemy.tenths) / 3000)),
        ]
        if self.is_evolved:
            hole = min((way(ship.place, hole) for hole in self.holes), key=abs, default=None)
            values += [0, 0, 0] if hole is None else [*sensed(hole, 100), abs(hole) < self.rules.hole_radius]
            values += [0, 0] if self.pack is None else sensed(way(ship.place, self.pack), 200)
        return values
