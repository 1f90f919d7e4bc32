"""The evaluator that scores judges by their predictions, as Texel tuning does, and plays no games between them.

The last generation's fittest plays itself. Every candidate then values the same positions, which costs far less than a
game and tells far more. Its fitness is minus the mean squared error of those values.
"""

import math
from collections.abc import Sequence
from functools import partial

import jax
import numpy as np
from jax import Array, lax

from neurogames.arena.streams import GameStream, Source, Step
from neurogames.encodings import Encoding, Genomes
from neurogames.optimizers import Outcome
from neurogames.sims.boards import BoardGame
from neurogames.training.evaluator import ArenaEvaluator, Evaluation, Evaluator, Rank, ValidationResult
from neurogames.training.predictions import Positions, note_judged
from neurogames.training.self_play import mirror
from neurogames.types import Json, Packed, Params

_STEPS_IN_A_LANE = 256
_CANDIDATES_AT_ONCE = 64


class PredictionEvaluator(Evaluator):
    """`fixed` validates the candidates, by games against the task's opponents."""

    def __init__(self, fixed: ArenaEvaluator) -> None:
        task = fixed.task
        assert task.pairings is not None
        assert task.prediction is not None
        assert isinstance(task.sim, BoardGame)
        self._fixed, self._sim, self._prediction = fixed, task.sim, task.prediction
        self._levels = task.pairings.match.levels
        rollout = mirror(task.pairings, fixed.encoding, keeps_leaf=not task.sim.chances)
        self._stream = GameStream(rollout, note_judged)
        self._player: Genomes | None = None

    def evaluate(self, genomes: Genomes, key: Array, generation: int = 0, measures: Sequence[str] = ()) -> Evaluation:
        player = self._player or genomes.take([0])
        self._fixed.make_room(player)
        candidates = self._fixed.decode(genomes)
        params = jax.tree.map(lambda leaf: leaf[0], self._fixed.decode(player))
        steps = self._self_play(params, key)
        errors = _errors(self._sim, self._fixed.encoding, self._prediction.trace, steps, params, candidates)
        outcome = Outcome(-np.asarray(errors, float))
        self._player = genomes.take([int(outcome.fitness.argmax())])
        return Evaluation(outcome, steps.reward.size, int(np.sum(steps.model_calls, dtype=float)))

    def _self_play(self, params: Params, key: Array) -> Step:
        count = math.ceil(self._prediction.positions / _STEPS_IN_A_LANE)
        source = Source(self._levels, key, np.int32(count))
        lanes = self._stream.begin(source, (params, params), np.arange(count))
        return self._stream.run_steps(source, (params, params), lanes, _STEPS_IN_A_LANE)[1]

    def validate(self, genomes: Genomes) -> list[ValidationResult]:
        return self._fixed.validate(genomes)

    def standings(self, contenders: Sequence[Genomes], ranks: Sequence[Rank]) -> list[Rank]:
        return self._fixed.standings(contenders, ranks)

    def remember(self, genome: Genomes, generation: int) -> None:
        self._fixed.remember(genome, generation)

    def report(self) -> Json:
        return self._fixed.report()

    def pack(self) -> Packed:
        return self._fixed.pack() | {"player": self._player and self._player.arrays()}

    def unpack(self, packed: Packed) -> None:
        self._fixed.unpack(packed)
        self._player = packed["player"] and self._fixed.encoding.space.load(packed["player"])


@partial(jax.jit, static_argnums=(0, 1, 2))
def _errors(sim: BoardGame, encoding: Encoding, trace: float, steps: Step, player: Params, candidates: Params) -> Array:
    """Returns each candidate's error. The targets blend the games' results with the later values of their player."""
    positions = Positions.of(sim, steps)
    targets = positions.targets(positions.values(encoding, player), trace, stride=1 if sim.chances else 2)

    def error(params: Params) -> Array:
        return positions.error(positions.values(encoding, params), targets)

    return lax.map(error, candidates, batch_size=_CANDIDATES_AT_ONCE)
