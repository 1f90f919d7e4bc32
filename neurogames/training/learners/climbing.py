"""Pollack and Blair's hill-climber (1998): a champion moves a little towards each mutant that beats it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from neurogames.arena.match import level_of
from neurogames.encodings import Encoding, Genomes
from neurogames.keys import Stream, stream_key
from neurogames.players.rollout import Rollout
from neurogames.settings import probability, setting
from neurogames.training.learner import GenerationResult, timed
from neurogames.training.learners.contract import LearnerContext, LearnerSpec, PointLearner, params_at
from neurogames.types import Numeric, Rules

FIRST_BAR = 4
"""The games of a challenge, of which the challenger must win all but one. Each rise adds a pair."""


class _Bout(NamedTuple):
    games: Array
    slips: Array  # games that the challenger has not won
    steps: Array
    calls: Array


@partial(jax.jit, static_argnums=(0, 1, 2, 3))
def _challenges(
    sigma_and_blend: tuple[float, float],
    rollout: Rollout,
    encoding: Encoding,
    count: int,
    levels: Rules,
    point: Array,
    bar: Array,
    keys: Numeric,
) -> tuple[Array, _Bout]:
    """Returns the champion's point after so many challengers, one after another, and how each of them did."""
    sigma, blend = sigma_and_blend

    def challenge(champion: Array, number: Array) -> tuple[Array, _Bout]:
        noise_key, games_key = (jax.random.fold_in(key, number) for key in keys)
        change = sigma * jax.random.normal(noise_key, champion.shape)
        rivals = params_at(encoding, champion + change), params_at(encoding, champion)

        def play(bout: _Bout) -> _Bout:
            pair, seat = jnp.divmod(bout.games, 2)
            params = jax.tree.map(partial(jnp.where, seat == 0), rivals, rivals[::-1])
            game = rollout.play(level_of(levels, pair), params, rollout.episode_keys(games_key, pair))
            lead = (1 - 2 * seat) * (game.returns[0].sum() - game.returns[1].sum())
            calls = bout.calls + (0 if game.model_calls is None else game.model_calls)
            return _Bout(bout.games + 1, bout.slips + (lead <= 0), bout.steps + game.steps, calls)

        zero = jnp.int32(0)
        bout = lax.while_loop(
            lambda bout: (bout.games < bar) & (bout.slips < 2), play, _Bout(zero, zero, zero, jnp.float32(0))
        )
        return champion + (bout.slips < 2) * blend * change, bout

    return lax.scan(challenge, point, jnp.arange(count))


class _State(NamedTuple):
    point: Numeric
    bar: np.int32
    tried: np.int32  # challengers, since the adaptive bar was last looked at
    passed: np.int32


class HillClimber(PointLearner):
    def __init__(self, context: LearnerContext, settings: "HillClimb") -> None:
        super().__init__(context)
        stage = context.self_play()
        self._settings, self._rollout, self._levels = settings, context.mirror(stage), stage.match.levels

    def init(self, start: Genomes | None) -> _State:
        return _State(self.context.first_point(start, spread=0), np.int32(FIRST_BAR), np.int32(0), np.int32(0))

    def advance(self, state: _State, generation: int) -> tuple[_State, GenerationResult]:
        settings, context, count = self._settings, self.context, self.context.population
        seconds: dict[str, float] = {}
        keys = [stream_key(context.seed, stream, generation) for stream in (Stream.ASK, Stream.TRAINING)]
        with timed(seconds, "rollout"):
            played = _challenges(
                (settings.sigma, settings.blend),
                self._rollout,
                context.encoding,
                count,
                self._levels,
                state.point,
                state.bar,
                keys,
            )
            point, bouts = jax.device_get(played)
        passed = int((bouts.slips < 2).sum())
        metrics = {"passed": passed / count, "bar": int(state.bar)}
        state = self._with_next_bar(
            _State(point, state.bar, state.tried + count, state.passed + passed), generation + 1
        )
        effort = int(bouts.steps.sum(dtype=np.int64)), int(bouts.calls.sum(dtype=float))
        return state, GenerationResult(count, *effort, self.candidates(state), False, metrics, seconds)

    def _with_next_bar(self, state: _State, generations: int) -> _State:
        settings, zero = self._settings, np.int32(0)
        if settings.bar == "fixed":
            rises = sum(generations * self.context.population >= after for after in settings.rises)
            return _State(state.point, np.int32(FIRST_BAR + 2 * rises), zero, zero)
        if state.tried < settings.window:
            return state
        is_too_easy = state.passed > settings.most_passed * state.tried
        return _State(state.point, np.int32(state.bar + 2 * is_too_easy), zero, zero)


@dataclass(frozen=True)
class HillClimb(LearnerSpec):
    """Pollack and Blair's champion and challenger; the population is the challengers of a generation."""

    implied_settings: ClassVar[Mapping[str, Any]] = {"population": 100}

    sigma: float = setting(0.7, "a challenger's mutation, in typical weights", low=1e-9, high=1000)
    blend: float = probability(0.05, "how far the champion moves towards a challenger that passes")
    bar: str = setting("adaptive", "how the bar rises from 3 wins of 4 to 5 of 6 and on", choices=("adaptive", "fixed"))
    rises: list[int] = setting([10_000, 70_000], "the challengers after which a fixed bar rises", low=1)
    most_passed: float = probability(0.15, "an adaptive bar rises when more than this share pass...")
    window: int = setting(1000, "...of so many challengers", low=1, high=10**9)

    def build(self, context: LearnerContext) -> PointLearner:
        return HillClimber(context, self)
