"""The platformer as a `Sim`."""

from dataclasses import dataclass
from typing import ClassVar

import jax
import jax.numpy as jnp
from jax import Array, lax

from neurogames.keys import nth_key
from neurogames.runtime.fusion import fusion_barrier
from neurogames.shapes import Scene
from neurogames.sims import contract
from neurogames.sims.geometry import Geometry, Place, grid, planes
from neurogames.sims.platformer import enemies, motion, scouting
from neurogames.sims.platformer.drawing import draw
from neurogames.sims.platformer.generator import generate
from neurogames.sims.platformer.level import TILE, Kind, holds, rows, tile_of, window
from neurogames.sims.platformer.state import FRESH, LIVES, Buttons, Fireball, Hero, Rules, State

GRIDS = (3, 5, 7)
SHIELD_STEPS = 32
FIREBALL_RADIUS = 40
CLEARED, FELL, KILLED, TIME_OUT = 1, 2, 3, 4
_BUTTON_PLACES = Place(-1, 0), Place(1, 0), Place(0, 1), Place(0, -1), Place(0, 0)


@dataclass(frozen=True)
class Platformer(contract.Sim):
    """`grid` is the side of the square of tiles that the hero sees. If he `scouts`, he gets further features."""

    grid: int = 7
    scouts: bool = False

    name: ClassVar[str] = "platformer"
    version: ClassVar[int] = 1
    endings: ClassVar[tuple[str, ...]] = ("running", "cleared", "fell", "killed", "time_out")
    steps_per_second: ClassVar[float] = 25

    @property
    def seats(self) -> tuple[contract.Seat, ...]:
        offsets = range(-(self.grid // 2), self.grid // 2 + 1)
        cells = [f"{right:+},{up:+}" for up in reversed(offsets) for right in offsets]
        features = (
            *(f"{what} {cell}" for what in ("tile", "enemy") for cell in cells),
            "bias",
            "on ground",
            "may jump",
            *(scouting.FEATURES if self.scouts else ()),
        )
        return (contract.Seat("hero", contract.Buttons(Buttons._fields), features),)

    def geometry(self, seat: int) -> Geometry:
        singles = len(self.seats[seat].features) - 2 * self.grid**2
        return Geometry(planes(*[grid(self.grid, self.grid)] * 2, singles=singles), _BUTTON_PLACES)

    def with_other_inputs(self) -> tuple["Platformer", ...]:
        return tuple(Platformer(size, scouts) for size in GRIDS for scouts in (False, True))

    def init(self, rules: Rules, key: Array) -> State:
        level = rules.level
        if level is None:
            numbered = nth_key(jax.random.key(0, impl="threefry2x32"), 2 * rules.number)
            level = generate(lax.select(rules.number == FRESH, key, numbered), rules.difficulty)
        zero, yes, no = jnp.int32(0), jnp.bool_(True), jnp.bool_(False)
        return State(
            level=level,
            hero=Hero(level.start_x, level.start_y, zero, zero, is_grounded=yes, may_jump=yes, is_low=no),
            fireball=Fireball(zero, zero, zero, zero, zero),
            facing=jnp.int32(1),
            was_running=no,
            lives=jnp.int32(LIVES),
            shield=zero,
            kills=zero,
            furthest=level.start_x,
            idle_steps=zero,
            steps=zero,
        )

    def advance(
        self, rules: Rules, state: State, actions: tuple[Array, ...], key: Array
    ) -> tuple[State, tuple[Array, ...]]:
        buttons = Buttons(*fusion_barrier(actions[0]))
        hero = fusion_barrier(motion.moved(state.level, state.hero, buttons, is_small=state.lives == 1))
        facing = jnp.where(buttons.left == buttons.right, state.facing, jnp.where(buttons.right, 1, -1))
        throws = buttons.run & ~state.was_running & (state.lives == LIVES) & (state.fireball.life == 0) & ~hero.is_low
        after = state._replace(
            hero=hero,
            fireball=jax.tree.map(
                lambda new, old: jnp.where(throws, new, old), motion.thrown(hero, facing), state.fireball
            ),
            facing=facing,
            was_running=buttons.run,
            furthest=jnp.maximum(state.furthest, hero.x),
            idle_steps=jnp.where(hero.x > state.furthest, 0, state.idle_steps + 1),
            steps=state.steps + 1,
        )
        after = _meet_enemies(_burn_enemies(after), state.hero.y)
        return after, (_covered(after) - _covered(state),)

    def ending(self, rules: Rules, state: State) -> Array:
        is_late = (state.steps >= rules.max_steps) | (state.idle_steps >= rules.patience)
        ending = jnp.where(state.hero.y < -TILE, FELL, jnp.where(is_late, TIME_OUT, contract.RUNNING))
        return jnp.where(state.furthest >= state.level.goal_x, CLEARED, jnp.where(state.lives == 0, KILLED, ending))

    def observe(self, rules: Rules, state: State, seat: int) -> Array:
        hero, level, radius = state.hero, state.level, self.grid // 2
        first = tile_of(hero.x) - radius
        tiles = window(level.solid, first, self.grid) | window(level.ledges, first, self.grid)

        nearby = enemies.near(level, hero.x, state.steps)
        row = tile_of(nearby.y + enemies.HEIGHT // 2)
        column, bit = fusion_barrier(
            (tile_of(nearby.x) - first, jnp.where(nearby.kind == Kind.NONE, 0, rows(row, row)))
        )
        marks = jnp.where(column == jnp.arange(self.grid)[:, None], bit, 0)
        taken = lax.reduce(marks, jnp.uint32(0), lax.bitwise_or, (1,))

        from_the_top = tile_of(hero.y) + radius - jnp.arange(self.grid)
        cells = holds(fusion_barrier(jnp.stack([tiles, taken]))[:, None, :], from_the_top[:, None]).astype(jnp.float32)
        flags = jnp.stack([jnp.bool_(True), hero.is_grounded, hero.may_jump]).astype(jnp.float32)
        parts = [cells.ravel(), flags]
        if self.scouts:
            parts.append(scouting.features(state))
        return fusion_barrier(jnp.concatenate(fusion_barrier(parts)))

    def facts(self, rules: Rules, state: State) -> dict[str, Array]:
        return {"covered": _covered(state), "kills": state.kills, "hits": LIVES - state.lives}

    def briefing(self, rules: Rules, seat: int) -> str:
        limit = self.time_in_words(rules.max_steps)
        return f"Run to the right and reach the goal within {limit}. An enemy takes a life, and a fall ends the game."

    def scene(self, rules: Rules, state: State) -> Scene:
        return draw(state)


def _covered(state: State) -> Array:
    level = state.level
    return (jnp.minimum(state.furthest, level.goal_x) - level.start_x) / (level.goal_x - level.start_x)


def _burn_enemies(state: State) -> State:
    def fly(ball: Fireball) -> tuple[Fireball, Array]:
        ball = fusion_barrier(motion.flown(state.level, ball))
        nearby = enemies.near(state.level, ball.x, state.steps)
        is_hit = enemies.touching(nearby, ball.x, ball.y - FIREBALL_RADIUS, FIREBALL_RADIUS, 2 * FIREBALL_RADIUS)
        burns = fusion_barrier(is_hit & (nearby.kind != Kind.FLYER) & (ball.life > 0))
        return ball._replace(life=jnp.where(burns.any(), 0, ball.life)), burns

    nobody = jnp.zeros(enemies.NEARBY, bool)
    ball, burns = lax.cond(state.fireball.life > 0, fly, lambda ball: (ball, nobody), state.fireball)
    return state._replace(
        level=enemies.without(state.level, ball.x, burns), fireball=ball, kills=state.kills + burns.sum()
    )


def _meet_enemies(state: State, last_y: Array) -> State:
    hero = state.hero
    nearby = enemies.near(state.level, hero.x, state.steps)
    touches = enemies.touching(nearby, hero.x, hero.y, motion.HALF_WIDTH, motion.height(hero))
    from_above = (hero.y < last_y) & (last_y >= nearby.y + enemies.HEIGHT // 2) & (nearby.kind != Kind.SPIKY)
    stomps, harms = fusion_barrier((touches & from_above, touches & ~from_above))
    bounces, is_hurt = stomps.any(), harms.any() & (state.shield == 0)
    return state._replace(
        level=enemies.without(state.level, hero.x, stomps),
        hero=hero._replace(
            vy=jnp.where(bounces, motion.BOUNCE_SPEED, hero.vy),
            is_grounded=hero.is_grounded & ~bounces,
            may_jump=hero.may_jump & ~bounces,
        ),
        lives=state.lives - is_hurt,
        shield=jnp.where(is_hurt, SHIELD_STEPS, jnp.maximum(state.shield - 1, 0)),
        kills=state.kills + stomps.sum(),
    )
