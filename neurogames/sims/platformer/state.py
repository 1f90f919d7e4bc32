"""The platformer's rules and state."""

from typing import NamedTuple

import numpy as np

from neurogames.sims.platformer.level import Level
from neurogames.types import Numeric

FRESH = -1
LIVES = 3


class Rules(NamedTuple):
    difficulty: Numeric = np.int32(0)
    number: Numeric = np.int32(FRESH)  # of the one generated level to play; FRESH for another in every game
    max_steps: Numeric = np.int32(2000)
    patience: Numeric = np.int32(2000)  # the game ends after so many steps without progress
    level: Level | None = None  # in place of a generated one


class Buttons(NamedTuple):
    left: Numeric
    right: Numeric
    down: Numeric
    jump: Numeric
    run: Numeric  # a fresh press also throws a fireball


class Hero(NamedTuple):
    x: Numeric  # of his middle
    y: Numeric  # of his feet
    vx: Numeric
    vy: Numeric
    is_grounded: Numeric
    may_jump: Numeric
    is_low: Numeric  # ducking, or on his last life


class Fireball(NamedTuple):
    x: Numeric
    y: Numeric
    vx: Numeric
    vy: Numeric
    life: Numeric  # steps; 0 when there is none


class State(NamedTuple):
    level: Level  # without the enemies that have died
    hero: Hero
    fireball: Fireball
    facing: Numeric  # 1 or -1
    was_running: Numeric
    lives: Numeric
    shield: Numeric  # steps for which he cannot be hurt
    kills: Numeric
    furthest: Numeric
    idle_steps: Numeric  # since `furthest` grew
    steps: Numeric
