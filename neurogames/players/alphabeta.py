"""The player that searches, and the judges that it can search with."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.encodings import Encoding
from neurogames.encodings.sums import weighted_sum
from neurogames.errors import UserError
from neurogames.keys import nth_key, quick_uniform
from neurogames.players.contract import Entrant, Player
from neurogames.players.search import MAX_DEPTH, MAX_EXTENSION, ONE_PLY, Found, Search, search
from neurogames.settings import setting
from neurogames.sims import Sim
from neurogames.sims.boards import BoardGame

_BITS_FOR_STEPS = 20
"""A step's key is the last one's plus one, so the keys of its moves must lie far apart."""


class Judge(Protocol):
    """Values positions. Hashable, like a player; its numbers are the player's params."""

    @property
    def tie_margin(self) -> float:
        """If above zero, moves whose values are equal are chosen among at random. Less than any real difference."""

    def start(self, params: Any) -> Any: ...

    def value(self, params: Any, memory: Any, sim: BoardGame, board: Any, colour: Array) -> tuple[Array, Any]:
        """How good the position is for this colour, a draw being 0; and the new memory."""


@dataclass(frozen=True)
class NetworkJudge:
    encoding: Encoding
    tie_margin: float = 0.0

    def start(self, params: Any) -> Any:
        return self.encoding.start(params)

    def value(self, params: Any, memory: Any, sim: BoardGame, board: Any, colour: Array) -> tuple[Array, Any]:
        outputs, memory = self.encoding.apply(params, memory, sim.features(board, colour))
        return outputs[0] - sum(self.encoding.output_range) / 2, memory


@dataclass(frozen=True)
class MaterialJudge:
    """Its params are the pieces' values."""

    tie_margin: float = 2**-8

    def start(self, params: Any) -> Any:
        return ()

    def value(self, params: Any, memory: Any, sim: BoardGame, board: Any, colour: Array) -> tuple[Array, Any]:
        return weighted_sum(params, sim.balances(board, colour)) if len(params) else jnp.float32(0), memory


class Thoughts(NamedTuple):
    judge: Any  # the judge's memory
    nodes: Array  # searched so far in this game; float32, since a deep search can pass 32 bits


@dataclass(frozen=True)
class Searcher(Player):
    """At depth 1 it takes the move whose position the judge likes best.

    Every position is judged from the same memory, and the memory after the chosen move is kept.
    """

    sim: BoardGame
    judge: Judge
    limits: Search

    @property
    def is_slow(self) -> bool:
        return sum(self.limits) > 1

    def uses_luck(self, params: Any) -> bool:
        return self.judge.tie_margin > 0

    def start(self, params: Any, key: Array) -> Thoughts:
        return Thoughts(self.judge.start(params), jnp.float32(0))

    def model_calls(self, memory: Thoughts) -> Array:
        return memory.nodes

    def think(
        self, params: Any, memory: Thoughts, board: Any, key: Array, depth: Array | None = None
    ) -> tuple[Found, Thoughts]:
        sim, colour = self.sim, self.sim.colour(board)

        def judged(position: Any) -> tuple[Array, Any]:
            return self.judge.value(params, memory.judge, sim, position, colour)

        def bonus(move: Array) -> Array:
            return self.judge.tie_margin * quick_uniform(nth_key(key, move << _BITS_FOR_STEPS))

        tie_breaker = bonus if self.uses_luck(params) else None
        found = search(sim, board, lambda position: judged(position)[0], self.limits, tie_breaker, depth)
        kept = memory.judge
        if any(leaf.size for leaf in jax.tree.leaves(kept)):
            _, kept = judged(sim.after(board, sim.action(board, found.move)))
        return found, Thoughts(kept, memory.nodes + found.nodes)

    def act(self, params: Any, memory: Thoughts, rules: Any, state: Any, key: Array) -> tuple[Array, Thoughts]:
        found, memory = self.think(params, memory, state.board, key)
        return self.sim.action(state.board, found.move), memory


@dataclass(frozen=True)
class _Searching:
    depth: int | None = setting(None, "plies of search; the task's if unset", low=1, high=MAX_DEPTH)
    extension: int | None = setting(None, "further plies of captures; the task's if unset", low=0, high=MAX_EXTENSION)

    def fits(self, sim: Sim, seat: int) -> bool:
        return isinstance(sim, BoardGame)

    def limits(self, usual: Search) -> Search:
        return Search(self.depth or usual.depth, usual.extension if self.extension is None else self.extension)


@dataclass(frozen=True)
class Material(_Searching):
    """Board games: alpha-beta that counts pieces, and breaks ties at random."""

    values: list[float] = setting([], "of each kind of piece, to two decimals; the game's if unset", low=0, high=100)

    def build(self, sim: BoardGame, seat: int, usual: Search = ONE_PLY) -> Entrant:
        values = self.values or list(sim.piece_values.values())
        if len(values) != len(sim.piece_values):
            kinds = ", ".join(sim.piece_values) or "none"
            raise UserError(f"material:values needs a number for each kind of piece in {sim.name}: {kinds}.")
        return Entrant(Searcher(sim, seat, MaterialJudge(), self.limits(usual)), np.round(values, 2).astype(np.float32))


@dataclass(frozen=True)
class AlphaBeta(_Searching):
    """Board games: alpha-beta with a champion, or the count of pieces, as its judge."""

    evaluator: str = setting("material", "a run folder, or material")

    def build(self, sim: BoardGame, seat: int, usual: Search = ONE_PLY, evaluators: Sequence[Entrant] = ()) -> Entrant:
        """`evaluators` has the evaluator in each seat."""
        player, params = evaluators[seat] if evaluators else Material().build(sim, seat)
        if not isinstance(player, Searcher):
            raise UserError(f"alphabeta:evaluator={self.evaluator} names moves, and cannot judge positions.")
        return Entrant(Searcher(sim, seat, player.judge, self.limits(usual)), params)
