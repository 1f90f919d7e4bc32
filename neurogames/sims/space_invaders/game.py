"""Space Invaders as a `Sim`."""

from dataclasses import dataclass
from typing import ClassVar

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.keys import quick_uniform
from neurogames.runtime.fusion import fusion_barrier
from neurogames.shapes import Scene
from neurogames.sims.contract import RUNNING, Continuous, Seat, Sim
from neurogames.sims.input_keys import Key
from neurogames.sims.space_invaders import state as field
from neurogames.sims.space_invaders.drawing import draw
from neurogames.sims.space_invaders.senses import Sensors, sense
from neurogames.sims.space_invaders.state import NOWHERE, Missiles, Rules, State

WON, SHOT_DOWN, INVADED = 1, 2, 3
MOVES_FROM, HURRIES_FROM = 0.2, 0.6
"""The sizes of `move` from which the ship goes slowly, and fast."""


@dataclass(frozen=True)
class SpaceInvaders(Sim):
    """The reward is points. The formation never stops descending, so every game ends."""

    name: ClassVar[str] = "space_invaders"
    version: ClassVar[int] = 1
    endings: ClassVar[tuple[str, ...]] = ("running", "won", "shot_down", "invaded")
    steps_per_second: ClassVar[float] = 25

    @property
    def seats(self) -> tuple[Seat, ...]:
        return (Seat("ship", Continuous(("move", "fire")), Sensors._fields),)

    def keys(self, seat: int) -> tuple[Key, ...]:
        return Key("left", "move", -1), Key("right", "move", 1), Key("space", "fire", 1)

    def init(self, rules: Rules, key: Array) -> State:
        formation, way, ship = quick_uniform(key, (3,))
        room, zero = field.WIDTH - 2 * field.MARGIN, jnp.int32(0)
        shots, bombs = (
            Missiles(jnp.zeros(slots, jnp.int32), jnp.full(slots, NOWHERE, jnp.int32))
            for slots in (field.SHOT_SLOTS, field.BOMB_SLOTS)
        )
        return State(
            columns=jnp.full(field.COLUMNS, 2**field.ROWS - 1, jnp.int32),
            x=field.MARGIN + (formation * (room - field.COLUMN_PITCH * (field.COLUMNS - 1))).astype(jnp.int32),
            y=jnp.int32(field.TOP_ROW_Y),
            march=jnp.where(way < 0.5, jnp.int32(1), -1),
            ship=field.MARGIN + (ship * room).astype(jnp.int32),
            shots=shots,
            bombs=bombs,
            blocks=jnp.full(len(field.BLOCK_LEFT), field.BLOCK_STRENGTH, jnp.int32),
            is_hit=jnp.bool_(False),
            **dict.fromkeys(("reload", "fired", "bonus", "bonus_way", "bonus_hits", "points", "tick"), zero),
        )

    def advance(
        self, rules: Rules, state: State, actions: tuple[Array, ...], key: Array
    ) -> tuple[State, tuple[Array, ...]]:
        drop, aim, column, bonus, way = fusion_barrier(quick_uniform(key, (5,)))
        after = _marched(_steered(state, *fusion_barrier(actions[0])))
        after = _shots_flown(fusion_barrier(_bonus_moved(after, bonus < rules.bonus_chance, way < 0.5)))
        after = _bombs_flown(
            fusion_barrier(_bombed(fusion_barrier(after), drop < rules.bomb_chance, aim < rules.aimed_share, column))
        )
        return after._replace(tick=state.tick + 1), ((after.points - state.points).astype(jnp.float32),)

    def ending(self, rules: Rules, state: State) -> Array:
        rows = field.living_rows(state)
        has_landed = field.lowest_y(state, rows) + field.ALIEN_HALF_HEIGHT >= field.BUNKER_TOP
        return jnp.where(state.is_hit, SHOT_DOWN, jnp.where(rows == 0, WON, jnp.where(has_landed, INVADED, RUNNING)))

    def observe(self, rules: Rules, state: State, seat: int) -> Array:
        return fusion_barrier(jnp.stack(sense(state)))

    def heuristic(self, rules: Rules, state: State, seat: int) -> Array:
        """Points alone would not keep a planner alive."""
        return jnp.where(self.ending(rules, state) > WON, jnp.float32(-1000), 0)

    def facts(self, rules: Rules, state: State) -> dict[str, Array]:
        kills = field.ROWS * field.COLUMNS - field.aliens_left(state)
        return {"kills": kills, "bonus_hits": state.bonus_hits, "points": state.points}

    def briefing(self, rules: Rules, seat: int) -> str:
        return "Shoot all the aliens before they come down to the shelters. One hit on your ship ends the game."

    def scene(self, rules: Rules, state: State) -> Scene:
        return draw(state)


def _launched(missiles: Missiles, slot: Array, is_launched: Array, x: Array, y: Array | int) -> Missiles:
    is_new = is_launched & (np.arange(len(missiles.x)) == slot % len(missiles.x))
    return Missiles(jnp.where(is_new, x, missiles.x), jnp.where(is_new, y, missiles.y))


def _steered(state: State, move: Array, fire: Array) -> State:
    speed = jnp.where(abs(move) >= HURRIES_FROM, field.FAST, jnp.where(abs(move) >= MOVES_FROM, field.SLOW, 0))
    ship = jnp.clip(state.ship + jnp.where(move < 0, -speed, speed), field.MARGIN, field.WIDTH - field.MARGIN)
    fires = (fire > 0) & (state.reload == 0)
    return state._replace(
        ship=ship,
        shots=_launched(state.shots, state.fired, fires, ship, field.SHIP_Y),
        fired=state.fired + fires,
        reload=jnp.maximum(jnp.where(fires, field.RELOAD, state.reload) - 1, 0),
    )


def _marched(state: State) -> State:
    """Moves the formation.

    Where a step would take an alien past the margin, the formation descends and turns round instead.
    """
    step = fusion_barrier(field.pace(state))
    is_outside = abs(field.column_x(state) + step - field.WIDTH // 2) > field.WIDTH // 2 - field.MARGIN
    turns = fusion_barrier((is_outside & (state.columns != 0)).any())
    return state._replace(
        x=state.x + step * ~turns, y=state.y + field.DESCENT * turns, march=jnp.where(turns, -state.march, state.march)
    )


def _bonus_moved(state: State, appears: Array, from_left: Array) -> State:
    is_absent, x = state.bonus_way == 0, state.bonus + field.BONUS_SPEED * state.bonus_way
    way = jnp.where(is_absent, appears * jnp.where(from_left, 1, -1), state.bonus_way * (x >= 0) * (x <= field.WIDTH))
    return state._replace(bonus=jnp.where(is_absent, field.WIDTH * ~from_left, x), bonus_way=way)


def _through_bunkers(blocks: Array, missiles: Missiles) -> tuple[Array, Array]:
    """Returns the blocks afterwards, and which missiles they stopped. Two that strike a block together cost it one."""
    is_level = (missiles.y >= field.BUNKER_TOP) & (missiles.y < field.BUNKER_BOTTOM)
    block = fusion_barrier(jnp.asarray(field.BLOCK_AT)[missiles.x])
    is_stopped = fusion_barrier(is_level & (block >= 0) & (blocks[block] > 0))
    struck = fusion_barrier(jnp.bitwise_or.reduce(jnp.where(is_stopped, 1 << block, 0)))
    return blocks - (struck >> np.arange(len(blocks), dtype=np.int32) & 1), is_stopped


def _shots_flown(state: State) -> State:
    x, y = shots = state.shots._replace(y=state.shots.y - field.SHOT_SPEED)
    blocks, is_stopped = _through_bunkers(state.blocks, shots)

    column, across = jnp.divmod(x - state.x + field.ALIEN_HALF_WIDTH, field.COLUMN_PITCH)
    row, down = jnp.divmod(y - state.y + field.ALIEN_HALF_HEIGHT, field.ROW_PITCH)
    is_in_a_place = (across <= 2 * field.ALIEN_HALF_WIDTH) & (down <= 2 * field.ALIEN_HALF_HEIGHT) & ~is_stopped
    is_in_a_place &= (column >= 0) & (column < field.COLUMNS) & (row >= 0) & (row < field.ROWS)
    column, row = fusion_barrier((jnp.where(is_in_a_place, column, 0), jnp.where(is_in_a_place, row, 0)))
    victims = fusion_barrier(jnp.where(is_in_a_place, state.columns[column] & (1 << row), 0))
    columns = state.columns - (victims * (column == np.arange(field.COLUMNS)[:, None])).sum(axis=1)

    is_at_bonus = (abs(x - state.bonus) <= field.BONUS_HALF_WIDTH) & (abs(y - field.BONUS_Y) <= field.ALIEN_HALF_HEIGHT)
    is_at_bonus &= state.bonus_way != 0
    scores_bonus = fusion_barrier(is_at_bonus.any())
    points = (jnp.asarray(field.ROW_POINTS)[row] * (victims != 0)).sum() + field.BONUS_POINTS * scores_bonus
    return state._replace(
        shots=shots._replace(y=jnp.where(is_stopped | (victims != 0) | is_at_bonus | (y < 0), NOWHERE, y)),
        columns=columns,
        blocks=blocks,
        bonus_way=state.bonus_way * ~scores_bonus,
        bonus_hits=state.bonus_hits + scores_bonus,
        points=state.points + points,
    )


def _bombed(state: State, drops: Array, is_aimed: Array, luck: Array) -> State:
    """Drops a bomb from the lowest alien of the column nearest to the ship, or to a random point."""
    target = jnp.where(is_aimed, state.ship, (luck * field.WIDTH).astype(jnp.int32))
    column = fusion_barrier(
        field.least(jnp.where(state.columns != 0, abs(field.column_x(state) - target), 2 * field.WIDTH))
    )
    drops &= (state.tick % field.BOMB_EVERY == 0) & (state.columns[column] != 0)
    origin = state.x + field.COLUMN_PITCH * column, field.lowest_y(state, state.columns[column])
    return state._replace(bombs=_launched(state.bombs, state.tick // field.BOMB_EVERY, drops, *origin))


def _bombs_flown(state: State) -> State:
    x, y = bombs = state.bombs._replace(y=state.bombs.y + field.BOMB_SPEED)
    blocks, is_stopped = _through_bunkers(state.blocks, bombs)
    hits = (abs(x - state.ship) <= field.SHIP_HALF_WIDTH) & (abs(y - field.SHIP_Y) <= field.SHIP_HALF_HEIGHT)
    is_gone = is_stopped | (y < 0) | (y > field.SHIP_Y + field.SHIP_HALF_HEIGHT)
    return state._replace(bombs=bombs._replace(y=jnp.where(is_gone, NOWHERE, y)), blocks=blocks, is_hit=hits.any())
