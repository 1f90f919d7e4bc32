"""How MENACE learns: after each game, beads of the colours that it drew are added to its boxes or taken out."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import jax
import numpy as np
from jax import Array

from neurogames.arena.streams import GameStream
from neurogames.encodings import Genomes
from neurogames.encodings.matchboxes import MOVES, NO_COLOUR, BeadTable, code, matchboxes
from neurogames.players.network.roles import network_player
from neurogames.players.rollout import Rollout, RolloutState
from neurogames.settings import setting
from neurogames.training.learner import GenerationResult, timed
from neurogames.training.learners.contract import LearnerContext, LearnerSpec, PointLearner
from neurogames.types import Rules

REWARDS = {"michie": (-1, 1, 3), "simple": (-1, 0, 1)}
"""Beads for a loss, a draw and a win."""


def _note(rollout: Rollout, rules: Rules, before: RolloutState, after: RolloutState) -> tuple[Array, Array, Array]:
    """Returns whether the move was the learner's own, the position, and the square."""
    is_own = rollout.sim.to_move(rules, before.state)[0] & (after.steps > rollout.opening_steps)
    return is_own, code(rollout.sim.observe(rules, before.state, 0)), after.actions[0]


class _State(NamedTuple):
    point: np.ndarray  # each colour's beads, less those that it started with


class Reinforcement(PointLearner):
    def __init__(self, context: LearnerContext, settings: "Menace") -> None:
        if not isinstance(context.encoding, BeadTable):
            raise context.refusal("task=tictactoe and encoding=table")
        super().__init__(context)
        self._rewards, self._match = REWARDS[settings.rewards], context.task.training.match
        self._stream = GameStream(self._match.rollout(network_player(context.task.sim, 0, context.encoding)), _note)
        self._source, self._first_beads = context.source(context.task.training), -self.space.bounds[0]

    def init(self, start: Genomes | None) -> _State:
        return _State(np.asarray(self.context.first_point(start, spread=0)))

    def advance(self, state: _State, generation: int) -> tuple[_State, GenerationResult]:
        beads, count = self._first_beads + state.point, self.context.population
        seconds: dict[str, float] = {}
        with timed(seconds, "rollout"):
            tallies = [self._learn_from(generation * count + game, beads) for game in range(count)]
        results, steps, calls, refills = np.array(tallies).T
        metrics = {
            "mean": float(results.mean() + 1) / 2,
            "lost": float((results < 0).mean()),
            "refills": int(refills.sum()),
        }
        state = _State(beads - self._first_beads)
        return state, GenerationResult(
            count, int(steps.sum()), int(calls.sum()), self.candidates(state), False, metrics, seconds
        )

    def _learn_from(self, episode: int, beads: np.ndarray) -> tuple[int, int, int, int]:
        """Plays a game and changes the beads. Gives its result, steps, model calls and emptied boxes."""
        params = self._match.params(beads.copy())
        lane = self._stream.begin(self._source, params, np.array([episode], np.int32))
        steps = jax.tree.map(
            lambda leaf: np.asarray(leaf)[0], self._stream.run_steps(self._source, params, lane, MOVES + 1)[1]
        )
        length, refills = int(steps.is_last.argmax()) + 1, 0
        result = int(steps.reward[length - 1])
        for is_own, position, square in zip(*(column[:length] for column in steps.note), strict=True):
            box = matchboxes().colours[position]
            if is_own and box[square] != NO_COLOUR:
                beads[box[square]] = max(beads[box[square]] + self._rewards[result + 1], 0)
                if not beads[colours := box[box != NO_COLOUR]].any():
                    beads[colours], refills = self._first_beads[colours], refills + 1
        return result, length, int(steps.model_calls[:length].sum()), refills


@dataclass(frozen=True)
class Menace(LearnerSpec):
    """Michie's matchboxes learn from games against the opponent; the population is the games of a generation."""

    implied_settings: ClassVar[Mapping[str, Any]] = {"encoding": "table", "population": 100, "validate_every": 10}
    implied_by_preset: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "quick": {"steps": 5000},
        "default": {"steps": 200_000},
        "best": {"steps": 2_000_000},
        "paper": {"population": 20, "generations": 11, "validate_every": 1, "optimizer.rewards": "michie"},
    }

    rewards: str = setting(
        "simple", "beads for a win, draw, loss: 1, 0, -1; or michie: 3, 1, -1", choices=tuple(REWARDS)
    )

    def build(self, context: LearnerContext) -> PointLearner:
        return Reinforcement(context, self)
