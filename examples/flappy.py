"""Flappy Bird in plain Python, written for neat-python. It imports nothing of neurogames."""

import random
from typing import Any

import neat

FRAMES, HEIGHT, GAP = 1000, 700, 170
PIPE_WIDTH, PIPE_SPEED, FIRST_DISTANCE = 120, 5, 300


class Course:
    """The next pipe, which comes towards the birds."""

    def __init__(self) -> None:
        self.distance, self.top = FIRST_DISTANCE, random.randrange(80, 450)

    def advance(self) -> bool:
        """Moves the pipe, and returns whether the birds have passed it."""
        self.distance -= PIPE_SPEED
        if self.distance > -PIPE_WIDTH:
            return False
        self.distance, self.top = FIRST_DISTANCE, random.randrange(80, 450)
        return True

    def is_clear(self, y: float) -> bool:
        return 0 < y < HEIGHT and (self.distance > 0 or self.top < y < self.top + GAP)


class Bird:
    def __init__(self, network: Any) -> None:
        self.network, self.y, self.speed, self.score = network, HEIGHT / 2, 0.0, 0.0

    def fly(self, course: Course) -> None:
        flap = self.network.activate((self.y, abs(self.y - course.top), abs(self.y - course.top - GAP)))[0]
        self.speed = -10.0 if flap > 0.5 else min(self.speed + 1.5, 16.0)
        self.y += self.speed


def race(birds: list[Bird]) -> None:
    """Flies all the birds through one course. A frame is worth 0.1 and a pipe 5."""
    course = Course()
    for _ in range(FRAMES):
        reward = 5.1 if course.advance() else 0.1
        for bird in birds:
            bird.fly(course)
            bird.score += reward
        birds = [bird for bird in birds if course.is_clear(bird.y)]
        if not birds:
            return


def eval_genomes(genomes: list[tuple[int, Any]], config: Any) -> None:
    birds = [Bird(neat.nn.FeedForwardNetwork.create(genome, config)) for _, genome in genomes]
    race(birds)
    for (_, genome), bird in zip(genomes, birds, strict=True):
        genome.fitness = bird.score


def fitness(network: Any) -> float:
    """The same game for one bird at a time, so that the cores can share a generation."""
    bird = Bird(network)
    race([bird])
    return bird.score
