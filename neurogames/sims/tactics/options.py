"""What the side to move may do.

An action is a source and a target square, numbered `source * SQUARES + target`. The sources are the side's units, then
its cards. After those come the actions that need no square: putting back each card, and ending the turn.
"""

from typing import NamedTuple, Self

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.runtime.fusion import fusion_barrier
from neurogames.sims.boards import bits, stack
from neurogames.sims.tactics import board
from neurogames.sims.tactics import state as game
from neurogames.sims.tactics.board import SQUARES, WORD
from neurogames.sims.tactics.state import CARDS, IS_UNIT, KIND, OWN, PIECE, RIVAL, UNITS, State

_UNIT_NAMES = tuple(f"{CARDS[kind]}{unit - (KIND < kind).sum() + 1}" for unit, kind in enumerate(KIND[IS_UNIT]))  # noqa: SIM300
SOURCES = (*_UNIT_NAMES, *CARDS)
PUT_BACK = len(SOURCES) * SQUARES
END_TURN = PUT_BACK + len(CARDS)
NAMES = (
    *(f"{source}_{square}" for source in SOURCES for square in board.NAMES),
    *(f"put_back_{card}" for card in CARDS),
    "end_turn",
)
_WHOLE_BOARD = board.packed(np.ones(SQUARES, bool))


class Targets(NamedTuple):
    """A set of squares for each source, and one more row for the last actions."""

    words: Array  # [2 * rows]
    before: Array  # how many actions the earlier words hold

    @classmethod
    def of(cls, words: Array) -> Self:
        sizes = fusion_barrier(bits.size(words))
        return cls(words, fusion_barrier((np.tri(len(sizes), k=-1, dtype=np.int32) * sizes).sum(axis=1)))

    def size(self) -> Array:
        return self.before[-1] + bits.size(self.words[-1])

    def nth(self, n: Array) -> Array:
        index = (self.before <= n).sum() - 1
        word, before = stack.read(self, index)
        return index // 2 * SQUARES + index % 2 * WORD + bits.number(bits.nth(word, n - before))

    def has(self, action: Array) -> Array:
        source, target = jnp.divmod(jnp.maximum(action, 0), SQUARES)
        word = stack.read(self.words, 2 * source + target // WORD)
        return (action >= 0) & ((word >> (target % WORD).astype(jnp.uint32)) & 1 == 1)

    def without(self, others: Self) -> Self:
        return self.of(self.words & ~others.words)

    def mask(self) -> Array:
        members = (self.words[:, None] >> np.arange(WORD, dtype=np.uint32)) & 1 == 1
        return members.reshape(-1, 2 * WORD)[:, :SQUARES].ravel()[: len(NAMES)]


def _union(sets: Array, are_wanted: Array) -> Array:
    """Returns the union over the pieces."""
    return jnp.bitwise_or.reduce(jnp.where(are_wanted[..., None], sets, 0), axis=-2)


def targets(state: State) -> Targets:
    places, stands = fusion_barrier(board.looked_up(board.ONLY, state.square)), state.health > 0
    is_hurt, is_fit = IS_UNIT & (state.health < game.full_health(state))[OWN], IS_UNIT & stands[OWN]
    lacks = [is_fit & (game.carries(state, card)[OWN] == 0) for card in game.GEAR]
    own, friends, patients, *wearers = fusion_barrier(
        _union(places[OWN], jnp.stack([stands[OWN], is_fit, is_hurt, *lacks]))
    )
    enemies = fusion_barrier(_union(places[RIVAL], stands[RIVAL]))
    free = _WHOLE_BOARD & ~own & ~enemies

    origin, kind = state.square[OWN, :UNITS], KIND[:UNITS, None]
    walks = board.looked_up(board.WITHIN, PIECE.speed[:UNITS], origin) & free
    in_reach = board.looked_up(board.WITHIN, PIECE.reach[:UNITS], origin)
    helps = jnp.where(kind == game.CLERIC, in_reach & patients, jnp.where(kind == game.NINJA, friends, 0))
    by_unit = jnp.where(stands[OWN, :UNITS, None], walks | in_reach & enemies | helps & ~places[OWN, :UNITS], 0)

    near_enemies = jnp.bitwise_or.reduce(board.looked_up(board.AROUND, state.square[RIVAL]), axis=0)
    by_card = jnp.stack([*[free & board.HOME_SET] * game.CRYSTAL, *wearers, patients, near_enemies])
    is_held = state.hand[OWN] > 0
    spare = (is_held.astype(jnp.uint32) << np.arange(len(CARDS), dtype=np.uint32)).sum() * state.deck[OWN].any()
    others = jnp.stack([spare | 1 << len(CARDS), jnp.uint32(0)])
    by_card = jnp.where(is_held[:, None], by_card, 0)
    return Targets.of(
        fusion_barrier(jnp.concatenate([fusion_barrier(by_unit).ravel(), fusion_barrier(by_card).ravel(), others]))
    )
