"""How the hero and his fireball move among the tiles. No speed reaches a tile a step, so none is skipped."""

import jax.numpy as jnp
from jax import Array, lax

from neurogames.sims.platformer.level import MARGIN, TILE, Level, column_at, holds, rows, tile_of
from neurogames.sims.platformer.state import Buttons, Fireball, Hero

HALF_WIDTH, TALL, LOW = 88, 416, 208
WALK_PUSH, RUN_PUSH = 10, 20
JUMP_SPEED, BOUNCE_SPEED, FASTEST_FALL = 176, 144, 200
HELD_GRAVITY, RELEASED_GRAVITY, FALLING_GRAVITY = 16, 48, 32
FIREBALL_SPEED, FIREBALL_BOUNCE, FIREBALL_GRAVITY, FIREBALL_STEPS = 192, 96, 24, 20


def height(hero: Hero) -> Array:
    return jnp.where(hero.is_low, LOW, TALL)


def _under(columns: Array, x: Array) -> Array:
    """Returns the tiles of the one or two columns that the hero is in."""
    return column_at(columns, tile_of(x - HALF_WIDTH)) | column_at(columns, tile_of(x + HALF_WIDTH - 1))


def _rows_of(y: Array, size: Array | int) -> Array:
    return rows(tile_of(y), tile_of(y + size - 1))


def moved(level: Level, hero: Hero, buttons: Buttons, is_small: Array) -> Hero:
    ducks = buttons.down & hero.is_grounded
    has_headroom = _under(level.solid, hero.x) & _rows_of(hero.y, TALL) == 0
    hero = hero._replace(is_low=is_small | ducks | ~has_headroom)

    push = (jnp.int32(buttons.right) - jnp.int32(buttons.left)) * jnp.where(buttons.run, RUN_PUSH, WALK_PUSH)
    vx = lax.div(7 * (hero.vx + jnp.where(ducks, 0, push)), jnp.int32(8))
    gravity = jnp.where(hero.vy <= 0, FALLING_GRAVITY, jnp.where(buttons.jump, HELD_GRAVITY, RELEASED_GRAVITY))
    vy = jnp.where(buttons.jump & hero.may_jump, JUMP_SPEED, jnp.maximum(hero.vy - gravity, -FASTEST_FALL))

    hero = _up_or_down(level, _sideways(level, hero._replace(vx=vx, vy=vy)))
    return hero._replace(may_jump=hero.is_grounded & ~buttons.jump)


def _sideways(level: Level, hero: Hero) -> Hero:
    x, goes_right = hero.x + hero.vx, hero.vx > 0
    column = tile_of(jnp.where(goes_right, x + HALF_WIDTH - 1, x - HALF_WIDTH))
    is_outside = (column < 0) | (column >= len(level.solid) - 2 * MARGIN)
    is_blocked = is_outside | (column_at(level.solid, column) & _rows_of(hero.y, height(hero)) != 0)
    at_the_wall = jnp.where(goes_right, column * TILE - HALF_WIDTH, (column + 1) * TILE + HALF_WIDTH)
    return hero._replace(x=jnp.where(is_blocked, at_the_wall, x), vx=jnp.where(is_blocked, 0, hero.vx))


def _up_or_down(level: Level, hero: Hero) -> Hero:
    y, solid = hero.y + hero.vy, _under(level.solid, hero.x)
    feet, head = tile_of(y), tile_of(y + height(hero) - 1)
    lands = (feet < tile_of(hero.y)) & holds(solid | _under(level.ledges, hero.x), feet)
    bumps = (hero.vy > 0) & holds(solid, head)
    y = jnp.where(lands, (feet + 1) * TILE, jnp.where(bumps, head * TILE - height(hero), y))
    return hero._replace(y=y, vy=jnp.where(lands | bumps, 0, hero.vy), is_grounded=lands)


def thrown(hero: Hero, facing: Array) -> Fireball:
    return Fireball(hero.x, hero.y + TILE // 2, facing * FIREBALL_SPEED, jnp.int32(0), jnp.int32(FIREBALL_STEPS))


def flown(level: Level, ball: Fireball) -> Fireball:
    """Moves the fireball. It bounces on floors, and goes out against a wall or a ceiling, or outside the level."""
    x, vy = ball.x + ball.vx, jnp.maximum(ball.vy - FIREBALL_GRAVITY, -FASTEST_FALL)
    column, row, next_row = tile_of(x), tile_of(ball.y), tile_of(ball.y + vy)
    solid = column_at(level.solid, column)
    bounces = (next_row < row) & holds(solid | column_at(level.ledges, column), next_row)
    y = jnp.where(bounces, row * TILE, ball.y + vy)
    is_outside = (column < 0) | (column >= len(level.solid) - 2 * MARGIN) | (y < 0)
    goes_out = is_outside | holds(solid, row) | holds(solid, tile_of(y))
    return Fireball(x, y, ball.vx, jnp.where(bounces, FIREBALL_BOUNCE, vy), jnp.where(goes_out, 0, ball.life - 1))
