"""NERO in plain Python, from its page. It works with bearings where the sim has vectors."""

import math
from collections import Counter
from dataclasses import dataclass

SECTORS = (-90, -12), (-18, 3), (-3, 18), (12, 90), (90, 270)
EDGES = (0, 0, 800, 0), (800, 0, 800, 800), (800, 800, 0, 800), (0, 800, 0, 0)


@dataclass(eq=False)
class Robot:
    x: float
    y: float
    heading: float
    health: int
    reload: int
    age: int
    speed: float
    hit: int
    hurt: int

    def sees(self, x, y):
        """Distance, and bearing clockwise from straight ahead."""
        bearing = math.remainder(math.atan2(y - self.y, x - self.x) - self.heading, math.tau)
        return math.hypot(x - self.x, y - self.y), bearing


def standing(team):
    return [robot for robot in team if robot.health]


def centre(team):
    robots = standing(team)
    return [sum(getattr(robot, axis) for robot in robots) / max(len(robots), 1) for axis in "xy"]


class Tick:
    """`was_close` tells that some choice hung on less than the sim's rounding."""

    def __init__(self, teams, walls, flag):
        self.teams, self.walls, self.flag, self.events, self.was_close = teams, walls, flag, Counter(), False

    def is_below(self, one, other):
        self.was_close |= abs(one - other) < 1e-3
        return one < other

    def to_wall(self, robot, turn=0.0):
        distances = []
        for x1, y1, x2, y2 in (*self.walls, *EDGES):
            ends = (robot.sees(x1, y1), robot.sees(x2, y2))
            (a1, r1), (a2, r2) = ((far * math.cos(way - turn), far * math.sin(way - turn)) for far, way in ends)
            if self.is_below(r1, 0) != self.is_below(r2, 0):
                distances.append(a1 + (a2 - a1) * r1 / (r1 - r2))
        return min(distance for distance in distances if distance >= 0)

    def target(self, robot, enemies):
        in_line = []
        for enemy in standing(enemies):
            far, way = robot.sees(enemy.x, enemy.y)
            ahead = far * math.cos(way)
            if self.is_below(abs(far * math.sin(way)), 8) and self.is_below(0, ahead) and self.is_below(ahead, 200):
                is_clear = self.is_below(ahead, self.to_wall(robot))
                self.events["shielded"] += not is_clear
                in_line += [(round(ahead) - self.is_below(ahead, round(ahead)), enemies.index(enemy))] * is_clear
        return min(in_line, default=(0, -1))[1]

    def radars(self, robot, places):
        readings = [0.0] * len(SECTORS)
        for far, way in (robot.sees(*place) for place in places):
            degrees = (math.degrees(way) + 90) % 360 - 90
            for sector, (low, high) in enumerate(SECTORS):
                if self.is_below(low, degrees) and self.is_below(degrees, high):
                    readings[sector] = max(readings[sector], 1 - far / 1200)
        return readings

    def features(self, side, robot):
        enemies, (far, way) = self.teams[1 - side], robot.sees(*centre(self.teams[side]))
        return [
            *self.radars(robot, [(enemy.x, enemy.y) for enemy in standing(enemies)]),
            *self.radars(robot, [self.flag]),
            *(max(1 - self.to_wall(robot, math.radians(ray)) / 100, 0) for ray in (-90, -45, 0, 45, 90)),
            *(max(-1, min(far * part(way) / 300, 1)) for part in (math.cos, math.sin)),
            self.target(robot, enemies) >= 0,
        ]

    def shoot(self, side, triggers):
        for robot, trigger in zip(self.teams[side], triggers, strict=True):
            fires = trigger and robot.health and not robot.reload
            robot.hit = self.target(robot, self.teams[1 - side]) if fires else -1
            robot.reload = 9 if fires else max(robot.reload - 1, 0)

    def suffer_and_drive(self, side, controls):
        for number, (robot, (speed, turn, _)) in enumerate(zip(self.teams[side], controls, strict=True)):
            robot.hurt = sum(enemy.hit == number for enemy in self.teams[1 - side])
            robot.health, robot.age, robot.speed = max(robot.health - robot.hurt, 0), robot.age + 1, 0
            self.events["hurt" if robot.health else "killed"] += robot.hurt
            if robot.health:
                speed, turn = (max(-1, min(control, 1)) for control in (speed, turn))
                robot.heading += 0.2 * turn
                is_blocked = self.is_below(self.to_wall(robot, math.pi * (speed < 0)), 2 * abs(speed) + 1)
                self.events["blocked"] += is_blocked
                robot.speed = 0 if is_blocked else speed
                robot.x += 2 * robot.speed * math.cos(robot.heading)
                robot.y += 2 * robot.speed * math.sin(robot.heading)

    def battle(self, controls):
        for side in (0, 1):
            self.shoot(side, [fire > 0 for _, _, fire in controls[side]])
        for side in (0, 1):
            self.suffer_and_drive(side, controls[side])

    def exercise(self, controls, turret_speed):
        robots, turrets = self.teams
        turns = [min(one.sees(robot.x, robot.y) for robot in standing(robots))[1] for one in turrets]
        self.shoot(0, [fire > 0 for _, _, fire in controls])
        self.shoot(1, [self.target(turret, robots) >= 0 for turret in turrets])
        self.suffer_and_drive(0, controls)
        for turret, turn in zip(turrets, turns, strict=True):
            angle = math.atan2(turret.y - 400, turret.x - 400) + turret_speed / 280
            turret.x, turret.y = 400 + 280 * math.cos(angle), 400 + 280 * math.sin(angle)
            turret.heading += max(-0.04, min(turn, 0.04))

    def measures(self, robot):
        robots, turrets = self.teams
        nearest = min(robot.sees(turret.x, turret.y)[0] for turret in turrets)
        distances = robot.sees(*centre(robots))[0], nearest, robot.sees(*self.flag)[0]
        return [-abs(robot.speed), *(-far / 400 for far in distances), 10 * (robot.hit >= 0), -10 * robot.hurt]
