"""What robots and turrets do in a tick."""

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.keys import quick_uniform
from neurogames.sims.nero import senses
from neurogames.sims.nero import state as game
from neurogames.sims.nero.senses import Pose
from neurogames.sims.nero.state import CENTRE, NOBODY, Rules, Team

CLEARANCE = 1.0
"""A robot stops this far short of a wall."""


def new_team(x: Array, y: Array, heading: Array) -> Team:
    zeros = jnp.zeros(len(x), jnp.int32)
    return Team(x, y, heading, zeros + game.HEALTH, zeros, zeros, 0 * x, zeros + NOBODY, zeros)


def from_factory(robots: int, key: Array) -> Team:
    across, down, heading = quick_uniform(key, (3, robots)) - 0.5
    return new_team(CENTRE + game.FACTORY_SIDE * across, CENTRE + game.FACTORY_SIDE * down, 2 * np.pi * heading)


def renewed(team: Team, which: Array, key: Array) -> Team:
    """Puts those robots back at the factory."""
    return jax.tree.map(lambda new, old: jnp.where(which, new, old), from_factory(len(team.x), key), team)


def turrets_on_track(count: int, key: Array) -> Team:
    """Places the turrets evenly from a random place, facing the centre."""
    angle = 2 * np.pi * (quick_uniform(key) + np.arange(count, dtype=np.float32) / count)
    x, y = CENTRE + game.TRACK_RADIUS * jnp.cos(angle), CENTRE + game.TRACK_RADIUS * jnp.sin(angle)
    return new_team(x, y, _wrapped(angle + np.pi))


def _wrapped(angle: Array) -> Array:
    return angle - 2 * np.pi * jnp.round(angle / (2 * np.pi))


def fired(rules: Rules, own: Team, enemy: Team, triggers: Array) -> Team:
    """Fires the team's guns. A shot lands at once. A miss must be reloaded too."""
    fires = triggers & own.stands & (own.reload == 0)
    hit = jnp.where(fires, senses.target(rules, Pose.of(own), enemy), NOBODY)
    return own._replace(hit=hit, reload=jnp.maximum(jnp.where(fires, game.RELOAD_TICKS, own.reload) - 1, 0))


def hits_on(own: Team, enemy: Team) -> Array:
    return (enemy.hit[:, None] == np.arange(len(own.x))).sum(axis=0, dtype=jnp.int32)


def driven(rules: Rules, team: Team, speed: Array, turn: Array) -> Team:
    """Turns each robot, and then moves it forwards or backwards unless a wall is in the way."""
    team = team._replace(heading=_wrapped(team.heading + team.stands * game.TOP_TURN * turn))
    pose, way = Pose.of(team), jnp.where(speed < 0, -1.0, 1.0)
    room = senses.to_wall(rules.walls, pose._replace(cos=way * pose.cos, sin=way * pose.sin))
    speed = jnp.where(team.stands & (game.TOP_SPEED * abs(speed) + CLEARANCE <= room), speed, 0)
    step = game.TOP_SPEED * speed
    return team._replace(x=team.x + step * pose.cos, y=team.y + step * pose.sin, speed=speed, age=team.age + 1)


def patrolled(rules: Rules, turrets: Team, robots: Team) -> Team:
    """Turns each turret towards the nearest robot, and moves it on clockwise along the track."""
    ahead, right = Pose.of(turrets).sees(robots.x, robots.y)
    nearest = jnp.argmin(jnp.where(robots.stands[:, None], ahead**2 + right**2, jnp.inf), axis=0)
    turn = jnp.arctan2(*(offsets[nearest, np.arange(len(nearest))] for offsets in (right, ahead)))
    angle = jnp.arctan2(turrets.y - CENTRE, turrets.x - CENTRE) + rules.turret_speed / game.TRACK_RADIUS
    return turrets._replace(
        x=CENTRE + game.TRACK_RADIUS * jnp.cos(angle),
        y=CENTRE + game.TRACK_RADIUS * jnp.sin(angle),
        heading=_wrapped(turrets.heading + turn.clip(-game.TURRET_TURN, game.TURRET_TURN)),
    )
