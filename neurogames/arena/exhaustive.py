"""Plays one player against every sequence of replies, in a game that is small enough."""

from dataclasses import dataclass

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.arena.batch import play
from neurogames.arena.match import Match
from neurogames.players import Agent, Player
from neurogames.sims.boards import BoardGame, Rules
from neurogames.types import State


@dataclass(frozen=True)
class _Numbered(Player):
    """Reads its moves off the digits of its params, each digit in the base of the moves that there are."""

    sim: BoardGame

    def start(self, params: Array, key: Array) -> Array:
        return params

    def act(self, params: Array, memory: Array, rules: Rules, state: State, key: Array) -> tuple[Array, Array]:
        rest, index = jnp.divmod(memory, self.sim.count(state.board))
        return self.sim.action(state.board, index), rest


def every_reply(agent: Agent, choices: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    """Returns the first seat's result in each distinct game when it starts, and when it does not.

    `choices` is the number of legal moves at each ply, which must be the same in every game. The player must use
    no luck.
    """
    sim = agent.player.sim
    assert isinstance(sim, BoardGame)
    both_colours = Rules(np.array([0, 1], np.int32), np.full(2, len(choices), np.int32))
    numbers = np.arange(np.prod(choices[::2]), dtype=np.int32)
    games = play(Match(sim, both_colours, (agent, None)), _Numbered(sim, 1), numbers, jax.random.key(0), 2)

    def distinct(colour: int) -> np.ndarray:
        """Returns the result of each distinct game.

        A game that ends early is played by many numbers, and the least of them stands for it.
        """
        sequences = np.cumprod([count if ply % 2 != colour else 1 for ply, count in enumerate(choices)])
        return games.returns[0][numbers < sequences[games.steps[:, colour] - 1], colour]

    return distinct(0), distinct(1)
