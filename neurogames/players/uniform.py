"""The player that acts at random."""

from dataclasses import dataclass

from jax import Array

from neurogames.keys import quick_uniform
from neurogames.players.contract import Agent, Player, PlayerContext, PlayerSpec
from neurogames.players.genes import action_of, gene_shape
from neurogames.sims.boards import BoardGame
from neurogames.types import Memory, Params, Rules, State


@dataclass(frozen=True)
class UniformPlayer(Player):
    @property
    def lockstep(self) -> bool:
        return isinstance(self.sim, BoardGame)

    def act(self, params: Params, memory: Memory, rules: Rules, state: State, key: Array) -> tuple[Array, Memory]:
        genes = quick_uniform(key, gene_shape(self.sim, self.seat))
        return action_of(self.sim, self.seat, rules, state, genes), memory


@dataclass(frozen=True)
class Random(PlayerSpec):
    """Any seat of any game: every legal action is equally likely."""

    def build(self, context: PlayerContext) -> Agent:
        return Agent(UniformPlayer(context.sim, context.seat))
