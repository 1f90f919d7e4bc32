"""What an order does. Both sides' orders are worked out from the same state, and happen together."""

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.runtime.fusion import fusion_barrier
from neurogames.sims.campaign import state as game
from neurogames.sims.campaign.state import State

_DISTRICTS = np.arange(len(game.DISTRICTS), dtype=np.int32)


def legal(state: State, side: int) -> Array:
    """Returns which orders are legal. An order needs a district in reach, its cost, and something to do there."""
    has_patron, has_purse, everywhere = state.patron > 0, state.purse > 0, jnp.ones(len(_DISTRICTS), bool)
    has_point = jnp.stack(
        [everywhere, everywhere, has_purse, has_patron, state.dirt[1 - side] > 0, state.dirt[side] > 0]
    )
    in_reach = jnp.asarray(game.IS_IN_REACH)[state.staff[side, game.on_duty(state)]]
    return jnp.append(True, has_point & in_reach & (state.funds[side] >= game.COSTS)[:, None])


def carried_out(state: State, actions: Array, turnouts: Array, leaks: Array) -> State:
    """Carries out both sides' orders.

    `actions` are legal. `turnouts` [sides] are for rallies, and `leaks` [sides, districts] say what comes out.
    """
    member, is_active = game.on_duty(state), actions != game.REST
    task, district = fusion_barrier(
        (jnp.where(is_active, (actions - 1) // len(_DISTRICTS), -1), (actions - 1) % len(_DISTRICTS))
    )
    done = fusion_barrier(jnp.where(district[:, None] == _DISTRICTS, task[:, None], -1))  # [sides, districts]
    rallies, bribes, raises = done == game.RALLY, done == game.BRIBE, done == game.RAISE_FUNDS

    def for_member(values: tuple[int, ...]) -> Array:
        return jnp.asarray(values)[member]

    undecided, rivals = state.seats * game.VOTERS_A_SEAT - state.supporters.sum(axis=0), state.supporters[::-1]
    rally_share = for_member(game.RALLY_UNDECIDED) * turnouts[:, None] // 100
    persuaded = undecided * (rallies * rally_share + bribes * game.BRIBE_UNDECIDED) // 100
    poached = rivals * (rallies * game.RALLY_RIVAL + bribes * for_member(game.BRIBE_RIVAL)) // 100
    supporters = state.supporters + persuaded + poached - poached[::-1]

    takings = raises * (
        state.purse // jnp.maximum(raises.sum(axis=0), 1) + game.TREASURERS_EXTRA * (member == game.TREASURER)
    )
    funds = state.funds + takings.sum(axis=1) - is_active * jnp.asarray(game.COSTS)[task]
    purse = state.purse * ~raises.any(axis=0)

    dirt = (state.dirt + bribes) * (done != game.COVER_UP)
    is_turn_over = member == len(game.STAFF) - 1
    revealed = fusion_barrier(dirt * ((done[::-1] == game.EXPOSE) | (leaks & is_turn_over)))
    pieces = fusion_barrier(revealed.sum(axis=1, keepdims=True))
    shame = game.SCANDAL_HERE * revealed + game.SCANDAL_ELSEWHERE * (pieces - revealed)
    favour = state.favour + (done == game.COURT) * for_member(game.FAVOUR)
    return state._replace(
        supporters=supporters - supporters * jnp.minimum(shame, game.MOST_SCANDAL) // 100,
        favour=favour * (revealed == 0),
        dirt=dirt - revealed,
        scandals=state.scandals + pieces[:, 0],
        funds=funds,
        purse=jnp.minimum(purse + is_turn_over, state.wealth),
        staff=jnp.where(is_active[:, None] & (np.arange(len(game.STAFF)) == member), district[:, None], state.staff),
        last=actions,
        step=state.step + 1,
    )
