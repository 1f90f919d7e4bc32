"""What the settings of such a learner provide, and what the learners share."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, NamedTuple, cast

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.arena.streams import Source
from neurogames.encodings import Encoding, Genomes
from neurogames.encodings.reals import RealSpace
from neurogames.errors import UserError
from neurogames.keys import Stream, host_seed, stream_key
from neurogames.optimizers.contract import MethodSpec
from neurogames.players.rollout import Rollout
from neurogames.tasks import Stage, Task
from neurogames.training.learner import Learner
from neurogames.training.self_play import mirror
from neurogames.types import OwnGenomes, Packed, Params, PyTree

MAX_STEPS_AT_ONCE = 2**20


class LearnerContext(NamedTuple):
    """What a learner is set to do."""

    name: str  # the learner's own
    task: Task
    encoding: Encoding
    seed: int
    population: int

    @property
    def space(self) -> RealSpace:
        return cast(RealSpace, self.encoding.space)

    def refusal(self, need: str) -> UserError:
        return UserError(f"optimizer {self.name} needs {need}.")

    def self_play(self) -> Stage:
        """Returns the task's games between two learners, if the network can be adjusted inside compiled code."""
        if self.task.pairings is None:
            raise self.refusal("a board game or another game for two alike, such as backgammon, othello or pgx:go_9x9")
        if not self.encoding.is_differentiable:
            raise self.refusal("encoding=mlp of a fixed width, conv, ntuple, or pvt or tapered in chess")
        return self.task.pairings

    def mirror(self, stage: Stage, **changes: Any) -> Rollout:
        return mirror(stage, self.encoding, **changes)

    def source(self, stage: Stage) -> Source:
        return Source(stage.match.levels, stream_key(self.seed, Stream.TRAINING), np.int32(self.population))

    def first_point(self, start: OwnGenomes, spread: float) -> Array:
        """Returns the point of the genome `start`, [size], or else a random one within `spread`."""
        rng = np.random.default_rng(host_seed(stream_key(self.seed, Stream.START)))
        points = self.space.scattered(1, spread, rng) if start is None else self.space.points(start)
        return jnp.asarray(points[0], jnp.float32)

    def check_steps_at_once(self, steps: int, setting: str) -> None:
        if self.population * steps > MAX_STEPS_AT_ONCE:
            raise UserError(f"population times {setting} is past the limit of {MAX_STEPS_AT_ONCE:,} steps.")


def params_at(encoding: Encoding, point: Array) -> Params:
    """Returns one network's params from its point, [size]. It can be called inside compiled code."""
    space = cast(RealSpace, encoding.space)
    return jax.tree.map(lambda leaf: leaf[0], encoding.decode(space.traced_genomes(point[None])))


class PointLearner(Learner):
    """A learner of one genome of reals. Its state is a pytree of arrays whose shapes never change."""

    def __init__(self, context: LearnerContext) -> None:
        self.context, self.space = context, context.space

    def candidates(self, state: PyTree) -> Genomes:
        return self.space.genomes(np.asarray(state.point)[None])

    def pack(self, state: PyTree) -> Packed:
        return packed_tree(state)

    def unpack(self, packed: Packed) -> PyTree:
        return unpacked_tree(packed, self.init(None))


def packed_tree(tree: PyTree) -> Packed:
    """Returns the leaves by their paths, so a stored tree's fields must keep their names."""
    return {name: np.asarray(leaf) for name, leaf in _named(tree).items()}


def unpacked_tree(packed: Packed, like: PyTree) -> PyTree:
    for name, leaf in _named(like).items():
        if (packed[name].shape, packed[name].dtype) != (leaf.shape, leaf.dtype):
            raise ValueError(f"{name} has another shape or type than this learner's")
    return jax.tree.unflatten(jax.tree.structure(like), [packed[name] for name in _named(like)])


def _named(state: PyTree) -> dict[str, Any]:
    return {jax.tree_util.keystr(path): leaf for path, leaf in jax.tree.leaves_with_path(state)}


@dataclass(frozen=True)
class LearnerSpec(MethodSpec, ABC):
    """The settings of a learner: a method that plays its own games, such as TD learning or AlphaZero."""

    @abstractmethod
    def build(self, context: LearnerContext) -> Learner:
        """Returns the learner. Raises UserError if it cannot learn this task with this encoding."""
