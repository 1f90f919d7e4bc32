"""pubeval, the usual yardstick of backgammon programs. Gerald Tesauro trained it, and put it in the public domain."""

from dataclasses import dataclass
from typing import Any, ClassVar

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.players.contract import Agent, PlayerContext, PlayerSpec
from neurogames.players.search.alphabeta import Searcher
from neurogames.players.search.negamax import ONE_PLY
from neurogames.players.search.value_functions import ValueFunction
from neurogames.runtime.fusion import fusion_barrier
from neurogames.sims import Sim
from neurogames.sims.boards.backgammon import Backgammon
from neurogames.sims.boards.backgammon.board import BAR, CHECKERS, OFF, Board, is_race, sides
from neurogames.sims.boards.backgammon.senses import OWN_POINTS, THEIR_POINTS
from neurogames.types import Memory, Params

# A row for each point from 1 to 24: for a blot of the opponent's, one checker, two or more, three, and two past three.
_CONTACT = np.array(
    [
        [1.23606, -1.59529, 0.10438, -1.30206, -4.11520],
        [0.86505, -1.11342, 1.24612, -0.82385, -2.77082],
        [0.63211, -0.87046, 2.47673, -0.48016, -1.27157],
        [0.10504, -0.61977, 3.54001, 0.04612, -0.18108],
        [-0.07276, -0.36214, 4.37655, 0.45481, 0.21746],
        [-0.58897, -1.18223, 3.35809, 0.62017, 0.57353],
        [-0.83711, -0.33248, 2.64983, 0.52698, 0.82132],
        [-0.90750, 0.05941, 1.83120, 0.58722, 1.28777],
        [-1.06161, 0.07851, 2.01451, 0.49786, 0.91936],
        [-0.80789, 0.08240, 1.78964, 0.54304, 0.41174],
        [-0.64073, 0.31061, 1.59554, 0.65718, 0.25429],
        [-0.69851, 0.13003, 1.23070, 0.40868, -0.21081],
        [-0.75882, -0.13658, 1.78389, 0.30416, 0.36797],
        [-0.94373, -0.22982, 1.22737, -0.13099, -0.06295],
        [-1.18435, -0.43363, 1.06169, -0.21329, 0.04798],
        [-0.73169, -0.56074, 1.09792, 0.15977, 0.13786],
        [-0.74816, -0.59244, 0.81116, -0.39511, 0.11424],
        [-1.36476, -1.05572, 1.15420, 0.11069, -0.38319],
        [-0.83425, -0.97741, -1.41371, 0.24500, 0.10970],
        [-1.50197, -0.60966, 1.56166, -0.47389, -1.80390],
        [-0.59220, -0.73667, 0.89032, -0.38933, -1.59847],
        [-1.10388, -0.80802, 0.09856, -0.62086, -1.27999],
        [-0.16092, -1.11725, -1.06654, -0.92830, -1.99558],
        [0.25696, -0.66937, -1.66135, -2.02487, -2.53398],
    ],
    np.float32,
)
_RACE = np.array(
    [
        [0.00000, -2.77982, -7.26713, -3.40177, -12.32252],
        [0.00000, -1.00316, -3.66465, -2.56906, -9.67677],
        [0.00000, -0.09795, -0.83050, -1.09167, -4.94251],
        [0.00000, 0.92321, 1.08744, -0.11696, -0.78560],
        [0.00000, 2.19605, 3.85390, 0.88296, 2.30052],
        [0.00000, 3.05454, 5.16874, 1.50680, 5.35000],
        [0.00000, -0.13597, -0.19412, -0.09308, -1.26062],
        [0.00000, -0.22082, 0.20178, -0.06285, -0.52728],
        [0.00000, 0.13681, 0.13978, 1.11245, -0.12707],
        [0.00000, 0.37183, -0.50352, -0.14818, 0.12039],
        [0.00000, 0.85631, 1.06349, 1.49549, 0.18966],
        [0.00000, 1.07274, 2.00366, 1.16242, 0.22520],
        [0.00000, 0.01418, -0.10839, -0.02781, -0.88035],
        [0.00000, 0.12392, 0.31202, -0.91035, -0.16270],
        [0.00000, 0.17405, 0.00430, 0.74427, 0.00576],
        [0.00000, 0.24855, -0.06844, -0.37646, 0.05685],
        [0.00000, 0.39521, 0.68178, 0.05281, 0.09266],
        [0.00000, 0.27448, 0.60015, 0.48302, 0.25236],
        [0.00000, -1.34640, -2.46556, -0.13022, -0.01591],
        [0.00000, -1.27266, -2.87401, -0.07456, -0.34240],
        [0.00000, -2.29847, -2.34631, 0.17253, 0.08302],
        [0.00000, -1.29506, -2.16183, 0.13246, -1.03508],
        [0.00000, -1.40375, -1.05121, 0.07217, -0.01351],
        [0.00000, -0.17160, 0.27010, 0.29906, -0.08471],
    ],
    np.float32,
)
WEIGHTS = {
    "points": np.stack([_CONTACT.T, _RACE.T]),
    "their_bar": np.array([5.62596, 0.0], np.float32),
    "own_off": np.array([-2.758, 3.4204], np.float32),
}
"""With contact, and in a race."""


@dataclass(frozen=True)
class PubevalJudge(ValueFunction):
    sees_one_ply: ClassVar[bool] = True

    def facing(self, params: Params, board: Board) -> Params:
        return fusion_barrier({name: jnp.where(is_race(board), both[1], both[0]) for name, both in params.items()})

    def value(self, params: Params, memory: Memory, sim: Any, board: Board, colour: Array) -> tuple[Array, Memory]:
        own, their = fusion_barrier(sides(board, colour))
        count = own.counts(OWN_POINTS)
        units = their.counts(THEIR_POINTS) == 1, count == 1, count >= 2, count == 3, jnp.maximum(count - 3, 0) / 2
        points = fusion_barrier(sum(weights * unit for weights, unit in zip(params["points"], units, strict=True)))
        rest = params["their_bar"] * their.counts(BAR) / 2 + params["own_off"] * own.counts(OFF) / CHECKERS
        return jnp.sum(points) + rest, memory


@dataclass(frozen=True)
class Pubeval(PlayerSpec):
    """Backgammon: Tesauro's linear evaluator, at one ply however far others look."""

    def fits(self, sim: Sim, seat: int) -> bool:
        return isinstance(sim, Backgammon)

    def build(self, context: PlayerContext) -> Agent:
        sim, seat = context.sim, context.seat
        assert isinstance(sim, Backgammon)
        return Agent(Searcher(sim, seat, PubevalJudge(), ONE_PLY), WEIGHTS)
