"""Players of your own: neurogames league task=tictactoe player.py:centre_first player.py:Sloppy:slips=0.3 random"""

from dataclasses import dataclass

import jax
import jax.numpy as jnp
from jax import Array

from neurogames.players import Agent, Player, PlayerContext, PlayerSpec
from neurogames.settings import setting
from neurogames.types import Memory, Params, Rules, State


def centre_first(observation: Array, legal: Array) -> Array:
    """Tic-tac-toe: takes the centre, else a corner, else an edge."""
    worth = jnp.array([2, 1, 2, 1, 3, 1, 2, 1, 2])
    return jnp.argmax(worth * legal)


@dataclass(frozen=True)
class SloppyPlayer(Player):
    careful: Player
    careless: Player

    def start(self, params: Params, key: Array) -> Memory:
        return self.careful.start(params["careful"], key)

    def act(self, params: Params, memory: Memory, rules: Rules, state: State, key: Array) -> tuple[Array, Memory]:
        careful_key, careless_key, slip_key = jax.random.split(key, 3)
        action, memory = self.careful.act(params["careful"], memory, rules, state, careful_key)
        at_random, _ = self.careless.act((), (), rules, state, careless_key)
        return jnp.where(jax.random.bernoulli(slip_key, params["slips"]), at_random, action), memory


@dataclass(frozen=True)
class Sloppy(PlayerSpec):
    """Any other player, who now and then moves at random."""

    player_fields = ("player",)

    player: str = setting("perfect", "the PLAYER whose moves it mostly makes")
    slips: float = setting(0.1, "the chance of a random move", low=0, high=1)

    def build(self, context: PlayerContext) -> Agent:
        careful = context.make_player(self.player, context.sim, context.seat, context.search)
        careless = context.make_player("random", context.sim, context.seat)
        player = SloppyPlayer(context.sim, context.seat, careful.player, careless.player)
        return Agent(player, {"careful": careful.params, "slips": jnp.float32(self.slips)})
