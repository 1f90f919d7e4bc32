"""The platformer's rules and state."""

from typing import Any, NamedTuple

import numpy as np

from neurogames.sims.platformer.level import Level

FRESH = -1
LIVES = 3


class Rules(NamedTuple):
    difficulty: Any = np.int32(0)
    number: Any = np.int32(FRESH)  # of the one generated level to play; FRESH for another in every game
    max_steps: Any = np.int32(2000)
    patience: Any = np.int32(2000)  # the game ends after so many steps without progress
    level: Level | None = None  # in place of a generated one


class Buttons(NamedTuple):
    left: Any
    right: Any
    down: Any
    jump: Any
    run: Any  # a fresh press also throws a fireball


class Hero(NamedTuple):
    x: Any  # of his middle
    y: Any  # of his feet
    vx: Any
    vy: Any
    is_grounded: Any
    may_jump: Any
    is_low: Any  # ducking, or on his last life


class Fireball(NamedTuple):
    x: Any
    y: Any
    vx: Any
    vy: Any
    life: Any  # steps; 0 when there is none


class State(NamedTuple):
    level: Level  # without the enemies that have died
    hero: Hero
    fireball: Fireball
    facing: Any  # 1 or -1
    was_running: Any
    lives: Any
    shield: Any  # steps for which he cannot be hurt
    kills: Any
    furthest: Any
    idle_steps: Any  # since `furthest` grew
    steps: Any
