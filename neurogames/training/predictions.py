"""How well a judge of positions predicts the course of games that it plays against itself.

TD learning descends this error's gradient. An optimizer can take the error as fitness instead.
"""

from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax import Array, lax

from neurogames.arena.streams import Step
from neurogames.encodings import Encoding
from neurogames.players.rollout import Rollout, RolloutState
from neurogames.sims import RUNNING
from neurogames.sims.boards import BoardGame
from neurogames.types import Board, Params, Rules


class Judged(NamedTuple):
    """The board whose value stands for a move, from the mover's side."""

    board: Board
    colour: Array
    sign: Array  # 1 if the mover has the first seat, else -1
    is_chosen: Array  # and not one of the opening's random moves


def note_judged(rollout: Rollout, rules: Rules, before: RolloutState, after: RolloutState) -> Judged:
    """Notes the end of the search's best line if the players keep that, and else the board after the move."""
    sim = rollout.sim
    assert isinstance(sim, BoardGame)
    is_first, board = sim.to_move(rules, before.state)[0], after.state.board
    if jax.tree.leaves(after.memories[0].leaf):
        board = jax.tree.map(partial(jnp.where, is_first), *(memory.leaf for memory in after.memories))
    return Judged(board, sim.colour(before.state.board), 2.0 * is_first - 1, after.steps > rollout.opening_steps)


class Positions(NamedTuple):
    """The judged boards of some steps. All but the features are [lanes, steps], and from the first seat's side."""

    features: Array  # [lanes * steps, features], from the mover's side
    sign: Array
    is_chosen: Array
    is_over: Array
    result: Array  # where the game `is_over`
    reward: Array
    is_last: Array

    @classmethod
    def of(cls, sim: BoardGame, steps: Step, with_stakes: bool = True) -> "Positions":
        """Reads steps that were noted by `note_judged`. `with_stakes`, a gammon counts for more than a win."""
        note: Judged = steps.note
        boards = jax.tree.map(lambda leaf: leaf.reshape(-1, *leaf.shape[2:]), note.board)
        features = jax.vmap(sim.features)(boards, note.colour.ravel())
        verdict, result, colour = (
            jax.vmap(rule)(boards).reshape(note.sign.shape) for rule in (sim.verdict, sim.result, sim.colour)
        )
        result *= jnp.where(colour == note.colour, note.sign, -note.sign)
        stake = jax.vmap(sim.stake)(boards).reshape(note.sign.shape) if with_stakes else 1.0
        return cls(
            features, note.sign, note.is_chosen, verdict != RUNNING, stake * result, stake * steps.reward, steps.is_last
        )

    def values(self, encoding: Encoding, params: Params) -> Array:
        """Returns the result that one network predicts from each position, from -1 to 1."""
        guesses = encoding.as_result(encoding.centred(encoding.apply_to_rows(params, self.features)[:, 0]))
        return jnp.where(self.is_over, self.result, self.sign * guesses.reshape(self.sign.shape))

    def targets(self, values: Array, trace: float, stride: int) -> Array:
        return lambda_returns(values, self.reward, self.is_last, trace, stride)

    def error(self, values: Array, targets: Array) -> Array:
        return jnp.mean(self.is_chosen * (values - targets) ** 2)


def lambda_returns(values: Array, rewards: Array, is_last: Array, trace: float, stride: int = 1) -> Array:
    """Returns the targets of TD(lambda) for the values of steps [lanes, steps], all from one seat's side.

    A value is moved towards the one `stride` steps later, 1 or 2, and by `trace` towards that one's own target. Where
    the steps at hand run out, it is its own target.
    """

    def back(ahead: tuple[Array, ...], step: tuple[Array, ...]) -> tuple[tuple[Array, ...], Array]:
        value, reward, is_last = step
        target, *earlier = (reward + jnp.where(is_last, 0, one) for one in ahead)
        return (*earlier, (1 - trace) * value + trace * target), target

    last = tuple(values[:, -1 - back] for back in range(stride))
    return lax.scan(back, last, (values.T, rewards.T, is_last.T), reverse=True)[1].T
