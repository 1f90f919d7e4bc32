"""What the Gymnasium and the PettingZoo environments share: one compiled game, driven from Python."""

from functools import cached_property
from typing import Any, NamedTuple

import jax
import numpy as np
from jax import Array

from neurogames.api.envs.jax_env import terminated_and_truncated
from neurogames.arena import Match
from neurogames.arena.stepping import Game, Stepper, legal_actions
from neurogames.errors import UserError, needs_extra
from neurogames.keys import Stream, stream_key
from neurogames.players.rollout import EpisodeResults
from neurogames.runtime.devices import on_cpu
from neurogames.sims import RUNNING, Buttons, Continuous, Sim
from neurogames.sims.boards import BoardGame
from neurogames.viz.render import to_image

with needs_extra("envs"):
    from gymnasium import spaces

_PICTURE_SIDE = 480
_LARGEST_FEATURE = float(np.finfo(np.float32).max)


class Report(NamedTuple):
    """A game after a step. The first three have an entry for each open seat."""

    features: dict[int, np.ndarray]
    legal: dict[int, np.ndarray | None]
    rewards: dict[int, np.ndarray]
    to_move: np.ndarray  # bool [seats]
    ending: np.ndarray


def observation_space(sim: Sim, seat: int) -> spaces.Box:
    own = sim.seats[seat]
    return spaces.Box(-_LARGEST_FEATURE, _LARGEST_FEATURE, (*own.unit_shape, len(own.features)), np.float32)


def action_space(sim: Sim, seat: int) -> spaces.Space[Any]:
    """A seat with several units has their buttons or numbers in one row, since that is what trainers take."""
    own = sim.seats[seat]
    count, units = len(own.actions.names), own.units or 1
    if isinstance(own.actions, Continuous):
        return spaces.Box(-1, 1, (units * count,), np.float32)
    if isinstance(own.actions, Buttons):
        return spaces.MultiBinary(units * count)
    if isinstance(sim, BoardGame) and not count:
        return spaces.Discrete(sim.most_moves)
    return spaces.Discrete(count) if own.units is None else spaces.MultiDiscrete([count] * units)


class HostedGame:
    def __init__(self, match: Match) -> None:
        self.sim, self._stepper = match.sim, Stepper(match)
        self._begin, self._step = on_cpu()(jax.jit(self._begun)), on_cpu()(jax.jit(self._stepped))
        self._results = on_cpu()(jax.jit(self._stepper.results))
        self._game: Game | None = None

    def _report(self, game: Game, rewards: Any) -> Report:
        sim, rules, state = self.sim, self._stepper.rules(game), game.position.state
        seats = self._stepper.open_seats
        return Report(
            {seat: sim.observe(rules, state, seat) for seat in seats},  # type: ignore[misc]
            {seat: legal_actions(sim, seat, rules, state) for seat in seats},  # type: ignore[misc]
            {seat: rewards[seat] for seat in seats},
            sim.to_move(rules, state),  # type: ignore[arg-type]
            sim.ending(rules, state),  # type: ignore[arg-type]
        )

    def _begun(self, key: Array) -> tuple[Game, Report]:
        game = self._stepper.begin(key)
        return game, self._report(game, np.zeros(len(self.sim.seats)))

    def _stepped(self, game: Game, actions: dict[int, Array]) -> tuple[Game, Report]:
        game, rewards = self._stepper.step(game, actions)
        return game, self._report(game, rewards)

    def begin(self, rng: np.random.Generator) -> None:
        """Starts a game. Its key is of the stream for training, so no game of a test is ever met."""
        seed, generation = rng.integers(2**32, size=2).tolist()
        self._arrive(*self._begin(stream_key(seed, Stream.TRAINING, generation)))

    def step(self, actions: dict[int, Any]) -> None:
        """Plays the actions of the open seats that are to move."""
        given = {seat: self._checked(seat, actions.get(seat)) for seat in self._stepper.open_seats}
        self._arrive(*self._step(self._begun_game(), given))

    def _checked(self, seat: int, action: Any) -> np.ndarray:
        idle = self._idle[seat]
        if action is not None and np.size(action) != idle.size:
            raise UserError(f"an action of {self.sim.name} has {idle.size} numbers, not {np.size(action)}.")
        return idle if action is None else np.asarray(action, idle.dtype).reshape(idle.shape)

    @cached_property
    def _idle(self) -> list[np.ndarray]:
        return [np.asarray(seat.idle_action()) for seat in self.sim.seats]

    def _arrive(self, game: Game, report: Report) -> None:
        self._game, self.now = game, jax.tree.map(np.array, report)

    def _begun_game(self) -> Game:
        if self._game is None:
            raise UserError("call reset() first.")
        return self._game

    @property
    def is_running(self) -> bool:
        return bool(self.now.ending == RUNNING)

    @property
    def flags(self) -> tuple[bool, bool]:
        """Whether the game is terminated, and whether it is truncated."""
        terminated, truncated = terminated_and_truncated(self.sim, self.now.ending)
        return bool(terminated), bool(truncated)

    def action_mask(self, seat: int) -> Any:
        """Returns the mask as Gymnasium's spaces sample with it, or None if the actions are not discrete."""
        legal = self.now.legal[seat]
        if legal is None:
            return None
        return legal.astype(np.int8) if legal.ndim == 1 else tuple(legal.astype(np.int8))

    def results(self) -> EpisodeResults:
        """Returns the result as that of one candidate's one game."""
        return jax.tree.map(lambda leaf: np.asarray(leaf)[None, None], self._results(self._begun_game()))

    def move_names(self, seat: int) -> list[str]:
        return [choice.name for choice in self.sim.choices(*self._on_host(), seat)]

    def picture(self) -> np.ndarray:
        """Returns pixels, uint8 [rows, columns, 3]."""
        scene = self.sim.scene(*self._on_host())
        return np.array(to_image(scene, _PICTURE_SIDE / max(scene.width, scene.height)))

    def _on_host(self) -> tuple[Any, Any]:
        game = self._begun_game()
        return jax.device_get((self._stepper.rules(game), game.position.state))
