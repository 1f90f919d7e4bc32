"""AlphaZero (Silver and others, 2018): a network learns to predict the moves and the results of its own tree search."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from neurogames.arena.match import level_of
from neurogames.arena.streams import GameStream, Lane, Source, Step
from neurogames.encodings import Genomes
from neurogames.errors import UserError
from neurogames.keys import Stream, stream_key
from neurogames.players.rollout import Rollout, RolloutState
from neurogames.players.scripted.constant import ConstantPlayer
from neurogames.settings import probability, setting
from neurogames.training.learner import GenerationResult, timed
from neurogames.training.learners.contract import LearnerContext, LearnerSpec, PointLearner, params_at
from neurogames.training.learners.descent import TrainState
from neurogames.training.predictions import lambda_returns
from neurogames.types import Numeric, Rules

if TYPE_CHECKING:
    from neurogames.players.network.mcts import MctsPlayer

MAX_REMEMBERED_NUMBERS = 200_000_000


class Examples(NamedTuple):
    """Positions from the mover's side, and what the network should say about them."""

    features: Numeric
    legal: Numeric
    policy: Numeric
    value: Numeric
    value_counts: Numeric  # False where the result is unknown, or was left to an opening's random moves


def _note(rollout: Rollout, rules: Rules, before: RolloutState, after: RolloutState) -> tuple[Any, Array, Array]:
    """Returns the mover's view, its action, and whether the action was its own."""
    from neurogames.players.network.mcts import view

    seen = view(rollout.sim, rules, before.state)
    return seen, jnp.where(seen.sign > 0, after.actions[0], after.actions[1]), after.steps > rollout.opening_steps


def _examples(steps: Step, policy: Array, values: Array, trace: float, is_known: Array | bool = True) -> Examples:
    seen, _, is_own = steps.note
    targets = seen.sign * lambda_returns(seen.sign * values, steps.reward, steps.is_last, trace)
    features, policy, targets = (part.astype(jnp.float16) for part in (seen.features, policy, targets))
    examples = Examples(features, seen.legal, policy, targets, is_own & is_known)
    return jax.tree.map(lambda leaf: leaf.reshape(-1, *leaf.shape[2:]), examples)


@partial(jax.jit, static_argnums=(0, 1, 2))
def _self_play(
    settings: "AlphaZero",
    guide: "MctsPlayer",
    stream: GameStream,
    source: Source,
    point: Array,
    lanes: Lane,
    key: Array,
) -> tuple[Lane, Examples, Array]:
    """Plays a stretch of self-play.

    One search serves all lanes, whichever seat is to move in each, and the stream's seats take its advice.
    """
    params = params_at(guide.encoding, point)

    def move(lanes: Lane, key: Array) -> tuple[Lane, Any]:
        rules = jax.vmap(partial(level_of, source.levels))(lanes.episode)
        advice = guide.advise(params, rules, lanes.position.state, key, daring=1.0)
        lanes, step = jax.vmap(partial(stream.step, source))((advice.action, advice.action), lanes)
        return lanes, (step, advice)

    lanes, by_step = lax.scan(move, lanes, jax.random.split(key, settings.stretch))
    steps, advice = jax.tree.map(lambda leaf: leaf.swapaxes(0, 1), by_step)
    return lanes, _examples(steps, advice.policy, advice.value, settings.trace), steps.is_last.sum()


@jax.jit
def _imitated(steps: Step) -> Examples:
    """Turns a teacher's moves into examples.

    A teacher says nothing of values, so only the games that end within these steps teach them.
    """
    seen, action, is_own = steps.note
    policy = jax.nn.one_hot(action, seen.legal.shape[-1]) * is_own[..., None]
    has_end = lax.cummax(steps.is_last.astype(jnp.int32), axis=1, reverse=True) > 0
    return _examples(steps, policy, jnp.zeros_like(steps.reward), 1.0, has_end)


@partial(jax.jit, static_argnums=(0, 1, 2))
def _learn(
    settings: "AlphaZero",
    guide: "MctsPlayer",
    updates: int,
    descent: TrainState,
    memory: Examples,
    filled: Array,
    key: Array,
) -> tuple[TrainState, Array]:
    def update(descent: TrainState, rows: Array) -> tuple[TrainState, Array]:
        batch = jax.tree.map(lambda leaf: leaf[rows], memory)

        def loss(point: Array) -> Array:
            params = params_at(guide.encoding, point)
            priors, values = guide.opinion(params, batch.features.astype(jnp.float32), batch.legal)
            surprise = -jnp.where(batch.legal, batch.policy * jax.nn.log_softmax(priors), 0).sum(axis=1)
            size = sum(jnp.sum(leaf**2) for leaf in jax.tree.leaves(params))
            return jnp.mean(surprise + batch.value_counts * (values - batch.value) ** 2) + settings.decay * size

        return descent.step(loss, settings.rate)

    descent, losses = lax.scan(update, descent, jax.random.randint(key, (updates, settings.batch), 0, filled))
    return descent, losses.mean()


class _State(NamedTuple):
    descent: TrainState
    lanes: Lane
    memory: Examples  # a ring of the last generations' examples
    watched: Any  # the lanes of the teacher's games, if there is one


class SelfPlay(PointLearner):
    def __init__(self, context: LearnerContext, settings: "AlphaZero") -> None:
        super().__init__(context)
        stage, task = context.self_play(), context.task
        if stage.search is None or not stage.search.simulations:
            raise context.refusal("a game of turns with task.simulations of at least 1, also in any init= run")
        context.check_steps_at_once(settings.stretch, "optimizer.stretch")
        self._fresh = context.population * settings.stretch
        if (
            self._fresh * settings.memory * (context.encoding.inputs + context.encoding.outputs)
            > MAX_REMEMBERED_NUMBERS
        ):
            raise UserError(
                f"so many positions are past the limit of {MAX_REMEMBERED_NUMBERS:,} numbers. Lower optimizer.memory."
            )
        rollout = context.mirror(stage, simulations=settings.simulations)
        self._settings, self._guide, self._source = settings, rollout.players[0], context.source(stage)
        self._stream = GameStream(
            replace(rollout, players=(ConstantPlayer(task.sim, 0), ConstantPlayer(task.sim, 1))), _note
        )
        self._teaching = GameStream(replace(rollout, players=tuple(one.player for one in task.teachers)), _note)
        teachers_source = self._source._replace(key=stream_key(context.seed, Stream.TRAINING, 1))
        self._teachers = teachers_source, tuple(one.params for one in task.teachers)
        self._imitating = settings.imitation if task.teachers else 0

    def init(self, start: Genomes | None) -> _State:
        (inputs, actions), rows = (
            (len(self.context.task.seat.features), len(self.context.task.seat.actions.names)),
            self._fresh * self._settings.memory,
        )
        kinds = ((inputs,), np.float16), ((actions,), bool), ((actions,), np.float16), ((), np.float16), ((), bool)
        memory = Examples(*(np.zeros((rows, *shape), kind) for shape, kind in kinds))
        lanes = self._stream.begin(self._source, (np.int32(0),) * 2, np.arange(self.context.population))
        watched = self._teaching.begin(*self._teachers, np.arange(self.context.population)) if self._imitating else ()
        return _State(TrainState.at(self.context.first_point(start, spread=1.0)), lanes, memory, watched)

    def advance(self, state: _State, generation: int) -> tuple[_State, GenerationResult]:
        (descent, lanes, memory, watched), settings, seed = state, self._settings, self.context.seed
        seconds: dict[str, float] = {}
        with timed(seconds, "rollout"):
            if generation < self._imitating:
                watched, steps = self._teaching.run_steps(*self._teachers, watched, settings.stretch)
                examples, games, calls = _imitated(steps), steps.is_last.sum(), int(steps.model_calls.sum())
            else:
                calls = self._fresh * settings.simulations
                key = stream_key(seed, Stream.ASK, generation)
                lanes, examples, games = _self_play(
                    settings, self._guide, self._stream, self._source, descent.point, lanes, key
                )
            for ring, fresh in zip(memory, examples, strict=True):
                ring[generation % settings.memory * self._fresh :][: self._fresh] = fresh
        with timed(seconds, "learning"):
            filled, key = self._fresh * min(generation + 1, settings.memory), stream_key(seed, Stream.TELL, generation)
            updates = max(round(settings.reuse * self._fresh / settings.batch), 1)
            descent, loss = _learn(settings, self._guide, updates, descent, memory, np.int32(filled), key)
            metrics = {"loss": float(loss)}
        state = _State(descent, lanes, memory, watched)
        return state, GenerationResult(int(games), self._fresh, calls, self.candidates(state), False, metrics, seconds)

    def candidates(self, state: _State) -> Genomes:
        return self.space.genomes(np.asarray(state.descent.average)[None])


@dataclass(frozen=True)
class AlphaZero(LearnerSpec):
    """A network that guides a tree search learns from games against itself; the population is the games under way."""

    imitates_teacher: ClassVar[bool] = True
    implied_settings: ClassVar[Mapping[str, Any]] = {
        "encoding": "mlp",
        "encoding.hidden": [128, 128],
        "encoding.activation": "relu",
        "population": 64,
        "validate_every": 50,
        "task.simulations": 100,
        "task.validation_episodes": 50,
        "task.test_episodes": 200,
    }
    implied_by_preset: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "quick": {"steps": 20_000, "task.simulations": 8, "task.validation_episodes": 10, "task.test_episodes": 50},
        "default": {"steps": 500_000},
        "best": {"steps": 1_500_000, "validate_every": 125, "task.validation_episodes": 100},
    }

    simulations: int = setting(
        16, "for each move of self-play; task.simulations is for all other games", low=2, high=10_000
    )
    stretch: int = setting(64, "moves of each game in a generation", low=2, high=10_000)
    memory: int = setting(10, "generations whose positions are learned from", low=1, high=10_000)
    reuse: float = setting(6.0, "how often a position is learned from, on average", low=1e-3, high=1000)
    batch: int = setting(256, "positions in an update", low=1, high=65_536)
    rate: float = setting(0.02, "Adam's step, in typical weights", low=1e-9, high=10)
    decay: float = setting(1e-4, "the loss for each squared weight", low=0, high=1)
    trace: float = probability(0.9, "1 teaches values the game's result, and 0 the search's value a move later")
    imitation: int = setting(10, "first generations that learn from task.teacher's games, if there is one", low=0)

    def build(self, context: LearnerContext) -> PointLearner:
        return SelfPlay(context, self)
