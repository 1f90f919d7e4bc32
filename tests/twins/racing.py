"""Racing in plain Python. Points and velocities are complex numbers in the map's frame."""

import cmath
import math
from dataclasses import dataclass

DT = 0.04


def cross(a, b):
    return a.real * b.imag - a.imag * b.real


def clip(value, limit):
    return max(-limit, min(limit, value))


def left_of(point, start, end):
    return cross(end - start, point - start) / abs(end - start)


@dataclass
class Car:
    place: complex
    heading: float
    velocity: complex
    spin: float
    gate: int

    @property
    def own_velocity(self):
        return self.velocity * cmath.rect(1, -self.heading)

    def drive(self, steering, pedal):
        speed, sideways = self.own_velocity.real, self.own_velocity.imag
        push = pedal * min(6, 180 / max(speed, 1)) if pedal >= 0 else -clip(speed / DT, -11.4 * pedal)
        spare, wheels = math.sqrt(144 - push**2), steering * 0.45 / (1 + speed**2 / 400)
        front = clip(100 * (wheels * speed - sideways - 1.3 * self.spin) / max(abs(speed), 5), spare) / 2
        rear = clip(130 * (1.3 * self.spin - sideways) / max(abs(speed), 5), 1.15 * spare) / 2
        force = complex(push - front * wheels - speed * abs(speed) / 1000, front + rear)
        self.velocity += DT * force * cmath.rect(1, self.heading)
        self.spin += DT * (front - rear) / 1.3
        self.place += DT * self.velocity
        self.heading += DT * self.spin

    def discs(self):
        return [self.place + cmath.rect(along, self.heading) for along in (-1.2, 1.2)]


class Road:
    def __init__(self, track):
        self.gates = list(zip(track.left.tolist(), track.right.tolist(), track.centre.tolist(), strict=True))
        self.spacing = track.length / len(self.gates)

    def gate(self, number):
        return self.gates[number % len(self.gates)]

    def past(self, car, number):
        return left_of(car.place, *self.gate(number)[:2])

    def follow(self, car):
        while self.past(car, car.gate + 1) >= 0:
            car.gate += 1
        while self.past(car, car.gate) < 0:
            car.gate -= 1

    def along(self, car):
        past, short = self.past(car, car.gate), -self.past(car, car.gate + 1)
        return (car.gate + past / (past + short)) * self.spacing

    def margins(self, car):
        here, there = self.gate(car.gate), self.gate(car.gate + 1)
        return -left_of(car.place, here[0], there[0]), left_of(car.place, here[1], there[1])

    def position(self, car):
        left, right = self.margins(car)
        return (right - left) / (right + left)

    def beam(self, car, degrees, gates=None):
        """By default it looks at the gates within 120 m of road."""
        direction, nearest = cmath.rect(1, car.heading + math.radians(degrees)), 100.0
        for number in gates or range(car.gate - 24, car.gate + 24):
            for start, end in zip(self.gate(number)[:2], self.gate(number + 1)[:2], strict=True):
                if slant := cross(direction, end - start):
                    distance = cross(start - car.place, end - start) / slant
                    if 0 < distance < nearest and 0 <= cross(start - car.place, direction) / slant <= 1:
                        nearest = distance
        return nearest

    def features(self, car, angles):
        road = self.gate(car.gate + 1)[2] - self.gate(car.gate)[2]
        motion = car.own_velocity.real / 30, car.own_velocity.imag / 2, car.spin, self.position(car)
        return [
            *(self.beam(car, angle) / 50 for angle in angles),
            *motion,
            3 * math.sin(car.heading - cmath.phase(road)),
        ]

    def paper_features(self, car):
        sides = [self.beam(car, angle) / 50 for angle in (90, 60, 30, -30, -60, -90)]
        return [*sides, max(self.beam(car, angle) for angle in (10, 0, -10)) / 50, car.own_velocity.real / 30]

    def rival_features(self, car, rival):
        distance, bearing = cmath.polar((rival.place - car.place) * cmath.rect(1, -car.heading))
        edges = 135, 60, 20, 10, 0, -10, -20, -60, -135
        sectors = [max(1 - distance / 50, 0) * (edges[n + 1] < math.degrees(bearing) <= edges[n]) for n in range(8)]
        gap, closing = self.along(rival) - self.along(car), car.own_velocity.real - rival.own_velocity.real
        return [*sectors, gap / 20, self.position(rival) - self.position(car), self.position(rival), closing / 10]


def least_gap(before, after, samples=50):
    """Between the discs of two cars, at many moments of a step. Each argument is both cars' discs."""
    return min(
        abs((1 - moment / samples) * (ours - theirs) + moment / samples * (ours_then - theirs_then)) - 2
        for ours, ours_then in zip(before[0], after[0], strict=True)
        for theirs, theirs_then in zip(before[1], after[1], strict=True)
        for moment in range(samples + 1)
    )


def lap(road, network, angles, gate=0, laps=1.0):
    """The steps of one game from a standing start."""
    here, there = road.gate(gate)[2], road.gate(gate + 1)[2]
    car, steps = Car((here + there) / 2, cmath.phase(there - here), 0j, 0.0, gate), 0
    start, distance = road.along(car), 0
    while min(road.margins(car)) >= 1 and 8 * DT * steps - 40 <= distance < laps * road.spacing * len(road.gates):
        car.drive(*(clip(output, 1) for output in network(road.features(car, angles))))
        road.follow(car)
        steps, distance = steps + 1, road.along(car) - start
    return steps
