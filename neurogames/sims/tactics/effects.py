"""What a legal action does to the pieces and the cards. `unit` and `card` are the mover's."""

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from neurogames.sims.tactics import board
from neurogames.sims.tactics import state as game
from neurogames.sims.tactics.board import NOWHERE, SQUARES
from neurogames.sims.tactics.options import PUT_BACK
from neurogames.sims.tactics.state import IS_OWN, IS_UNIT, KIND, OWN, PIECE, RIVAL, UNITS, State

POWER_SQUARE_BONUS, ASSAULT_BONUS, RESISTANCE = 100, 300, 20
SWORD_SHARE, SCROLL_SHARE, CHAIN_SHARES = 150, 300, (75, 56)
HEALING, REVIVAL = 3, 2
"""Times the cleric's power."""
POTION_HEALING, POTION_REVIVAL, INFERNO_POWER = 1000, 100, 350
_PIECES = np.arange(len(KIND), dtype=np.int32)


def _only(unit: Array) -> Array:
    return IS_OWN & (unit == _PIECES)


def removed(state: State, are_gone: Array) -> State:
    return state._replace(square=jnp.where(are_gone, NOWHERE, state.square))


def _moved(state: State, unit: Array, target: Array) -> State:
    """Moves a unit. A friend who stands there takes the unit's place. One who lies there, friend or enemy, is gone."""
    displaced = jnp.where(state.health > 0, state.square[OWN, unit], NOWHERE)
    square = jnp.where(state.square == target, displaced, state.square)
    return state._replace(square=jnp.where(_only(unit), target, square))


def _exerted(state: State, unit: Array) -> tuple[State, Array]:
    """Returns the unit's power, which uses up its scroll."""
    power = PIECE.power + POWER_SQUARE_BONUS * board.is_among(state.square, board.POWER)
    power = jnp.where(game.carries(state, game.SWORD), power * SWORD_SHARE // 100, power)
    power = jnp.where(game.carries(state, game.SCROLL), power * SCROLL_SHARE // 100, power)
    return state._replace(gear=jnp.where(_only(unit), state.gear & ~(1 << game.SCROLL), state.gear)), power[OWN, unit]


def _struck(state: State, blows: Array, is_magic: Array | bool) -> State:
    """Deals damage. `blows` has the power that hits each enemy piece."""
    physical = PIECE.physical_resistance + RESISTANCE * game.carries(state, game.ARMOUR)
    physical += RESISTANCE * (state.square == board.DEFENCE)
    magic = PIECE.magic_resistance + RESISTANCE * game.carries(state, game.HELM)
    damage = blows * (100 - jnp.where(is_magic, magic, physical)) // 100
    health = jnp.where(IS_OWN, state.health, jnp.maximum(state.health - damage, 0))
    return removed(state._replace(health=health), ~IS_UNIT & (health == 0))


def _chained(state: State, blows: Array, target: Array, power: Array) -> Array:
    """Returns a wizard's bolt jumps on, each time to the first enemy beside the last that it has not yet hit."""
    for share in CHAIN_SHARES:
        is_near = board.is_around(state.square[RIVAL], target) & (state.health[RIVAL] > 0) & (blows == 0)
        is_next = jnp.where(is_near, _PIECES, len(_PIECES)).min() == _PIECES
        blows = jnp.where(is_next, power * share // 100, blows)
        target = jnp.where(is_next, state.square[RIVAL], -SQUARES).max()
    return blows


def _attacked(state: State, unit: Array, target: Array) -> State:
    kind, origin, is_target = board.looked_up(KIND, unit), state.square[OWN, unit], state.square == target
    state, power = _exerted(state, unit)
    power *= jnp.where(board.steps_between(origin, target) == 1, board.looked_up(PIECE.power_up_close, unit), 100)
    blows = is_target[RIVAL] * (power // 100)
    blows = lax.cond(kind == game.WIZARD, lambda: _chained(state, blows, target, power // 100), lambda: blows)
    holds_assault = ((state.square == board.ASSAULT) & (state.health > 0))[OWN].any()
    blows += ASSAULT_BONUS * (holds_assault & is_target[RIVAL] & ~IS_UNIT)
    state = _struck(state, blows, board.looked_up(PIECE.is_magic, unit))
    behind = board.behind(target, origin)
    can_push = (kind == game.KNIGHT) & (behind != NOWHERE) & (state.square != behind).all()
    return state._replace(square=jnp.where(can_push & is_target & IS_UNIT & (state.health > 0), behind, state.square))


def _cured(state: State, target: Array, healing: Array | int, revival: Array | int) -> State:
    health = jnp.minimum(jnp.where(state.health > 0, state.health + healing, revival), game.full_health(state))
    return state._replace(health=jnp.where(state.square == target, health, state.health))


def _healed(state: State, unit: Array, target: Array) -> State:
    state, power = _exerted(state, unit)
    return _cured(state, target, HEALING * power, REVIVAL * power)


def _deployed(state: State, card: Array, target: Array) -> State:
    """Deploys a card that has left the hand."""
    last_of_its_kind = board.looked_up(np.cumsum(game.COPIES, dtype=np.int32) - 1, card)
    unit = last_of_its_kind - game.reserves(state)[OWN, card]
    state = _moved(state, unit, target)
    return state._replace(health=jnp.where(_only(unit), PIECE.health, state.health))


def _equipped(state: State, card: Array, target: Array) -> State:
    after = state._replace(gear=state.gear | (state.square == target).astype(jnp.int32) << card)
    return after._replace(health=state.health + game.full_health(after) - game.full_health(state))


def _dosed(state: State, card: Array, target: Array) -> State:
    return _cured(state, target, POTION_HEALING, POTION_REVIVAL)


def _burnt(state: State, card: Array, target: Array) -> State:
    is_hit = board.is_around(state.square, target) & ~IS_OWN
    return _struck(removed(state, is_hit & (state.health == 0)), INFERNO_POWER * is_hit[RIVAL], True)


def _unit_acts(state: State, unit: Array, target: Array) -> State:
    is_there = state.square == target
    attacks = (is_there & (state.health > 0))[RIVAL].any()
    heals = (board.looked_up(KIND, unit) == game.CLERIC) & is_there[OWN].any()
    return lax.switch(attacks + 2 * heals, (_moved, _attacked, _healed), state, unit, target)


def _one_card(card: Array) -> Array:
    return IS_OWN & (np.arange(len(game.CARDS)) == card)


def _card_is_played(state: State, source: Array, target: Array) -> State:
    card = source - UNITS
    effect = sum((card >= first).astype(jnp.int32) for first in (game.SWORD, game.POTION, game.INFERNO))
    state = state._replace(hand=state.hand - _one_card(card))
    return lax.switch(effect, (_deployed, _equipped, _dosed, _burnt), state, card, target)


def _card_is_put_back(state: State, source: Array, card: Array) -> State:
    """Puts a card back into the deck. Ending the turn is one past the last card, and changes nothing."""
    return state._replace(hand=state.hand - _one_card(card), deck=state.deck + _one_card(card))


def after(state: State, action: Array) -> State:
    source, target = jnp.divmod(action, SQUARES)
    group = (source >= UNITS).astype(jnp.int32) + (action >= PUT_BACK)
    return lax.switch(group, (_unit_acts, _card_is_played, _card_is_put_back), state, source, target)
