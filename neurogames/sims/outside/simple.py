"""A user's game for one, which needs only `actions`, `init`, `step` and `observe`, as a `Sim`."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.errors import UserError, quote
from neurogames.shapes import Scene, check_scene
from neurogames.sims.agenda import Agenda
from neurogames.sims.contract import Buttons, Continuous, Discrete, Seat, Sim
from neurogames.sims.gauges import gauges
from neurogames.sims.outside.spaces import ENDINGS, Progress, StepLimit, feature_names, firm, numbered
from neurogames.types import Rules, State
from neurogames.user_code.errors import wrap_errors
from neurogames.user_code.fingerprints import Fingerprint


@dataclass(frozen=True, eq=False)
class SimpleGame(Sim):
    """Two of these share their compiled code if their `programs` and their seats are the same."""

    game: Any
    programs: Fingerprint | None = None  # as traced; None until the game has been inspected

    endings: ClassVar[tuple[str, ...]] = ENDINGS
    reward_shape: ClassVar[tuple[int, ...]] = ()

    @cached_property
    def _identity(self) -> object:
        return (
            (repr(self.programs), self.name, self.seats, self.has_turns, self.hides_state)
            if self.programs
            else id(self)
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SimpleGame) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(repr(self.programs))

    def inspected(self, programs: Fingerprint) -> Self:
        sim = type(self)(self.game, programs)
        _ = sim.seats  # Worked out now, since it cannot be while a game is traced.
        return sim

    @property
    def name(self) -> str:  # type: ignore[override]
        return type(self.game).__name__

    @property
    def version(self) -> int:  # type: ignore[override]
        return int(getattr(self.game, "version", 1))

    @property
    def steps_per_second(self) -> float:  # type: ignore[override]
        return float(getattr(self.game, "steps_per_second", Sim.steps_per_second))

    @property
    def has_turns(self) -> bool:  # type: ignore[override]
        return bool(getattr(self.game, "has_turns", False)) and isinstance(self.seats[0].actions, Discrete)

    def briefing(self, rules: StepLimit, seat: int) -> str:
        """The goal is the first paragraph of the game's docstring."""
        goal = " ".join((type(self.game).__doc__ or "").partition("\n\n")[0].split())
        goal = "" if goal.startswith(f"{self.name}(") else goal  # A dataclass without one is given its signature.
        limit = "" if self.has_turns else f"A game lasts at most {self.time_in_words(rules.max_steps)}."
        return " ".join(filter(None, [super().briefing(rules, seat), goal, limit]))

    def call(self, method: str, *arguments: Any) -> Any:
        with wrap_errors(f"{self.name}.{method}"):
            return getattr(self.game, method)(*arguments)

    def call_for(self, method: str, state: Any, seat: int) -> Any:
        """Calls a method that says what one player sees or may do."""
        return self.call(method, state.game)

    @cached_property
    def seats(self) -> tuple[Seat, ...]:
        return (self._seat(),)

    def _seat(self) -> Seat:
        names: list[str] = []

        def name_features(key: Array) -> None:
            for stem, part in self._parts(self.init((), key), 0).items():
                names.extend(feature_names(stem, part.shape))

        jax.eval_shape(name_features, jax.random.key(0))
        return Seat("player", self._actions(), tuple(names))

    def _actions(self) -> Discrete | Buttons | Continuous:
        actions = getattr(self.game, "actions", None)
        if isinstance(actions, int) and actions > 0:
            return numbered(actions)
        names = getattr(actions, "names", actions)
        if not (isinstance(names, list | tuple) and names and all(isinstance(name, str) for name in names)):
            raise UserError(
                f"{self.name}.actions is {quote(actions)}. It must be a number of actions, their names, "
                "or Buttons or Continuous of neurogames.sims."
            )
        if isinstance(actions, Continuous):
            return Continuous(tuple(names), self._ranges(actions))
        return Buttons(tuple(names)) if isinstance(actions, Buttons) else Discrete(tuple(names))

    def _ranges(self, actions: Continuous) -> tuple[tuple[float | None, float | None], ...]:
        with wrap_errors(f"reading the ranges of {self.name}.actions"):
            ranges = [(float(low), float(high)) for low, high in actions.ranges]  # type: ignore[arg-type]
        if ranges and (len(ranges) != len(actions.names) or not all(low <= high for low, high in ranges)):
            raise UserError(f"{self.name}.actions needs one range (low, high) for each of its names.")
        return tuple((None if low == -math.inf else low, None if high == math.inf else high) for low, high in ranges)

    def _parts(self, state: Progress, seat: int) -> dict[str, Array]:
        seen = self.call_for("observe", state, seat)
        parts = seen if isinstance(seen, Mapping) else {"input": seen}
        with wrap_errors(f"making numbers of what {self.name}.observe returns"):
            return {str(name): jnp.asarray(part, jnp.float32) for name, part in parts.items()}

    def init(self, rules: Rules, key: Array) -> Progress:
        state = self.call("init", key)
        with wrap_errors(f"making arrays of the state that {self.name}.init returns"):
            return Progress.at_start(state)

    def checked_step(self, state: State, action: Array, key: Array) -> tuple[State, Array, Array]:
        result = self.call("step", state, action, key)
        if not (type(result) in (tuple, list) and len(result) == 3):
            raise UserError(
                f"{self.name}.step must return three things: the state, the reward, and whether it is over."
            )
        with wrap_errors(f"making arrays of what {self.name}.step returns"):
            after, reward, has_ended = firm(result[0]), jnp.asarray(result[1], jnp.float32), jnp.asarray(result[2])
        if reward.size != math.prod(self.reward_shape) or has_ended.size != 1:
            wanted = "a reward for each of the two players" if self.reward_shape else "one number as the reward"
            hint = " In a game for two, observe takes the state and the player." if reward.size == 2 else ""
            raise UserError(f"{self.name}.step must return {wanted}, and one flag for the end.{hint}")
        _check_same_layout(self.name, state, after)
        return after, reward.reshape(self.reward_shape), has_ended

    def in_own_units(self, action: Array) -> Array:
        space = self.seats[0].actions
        return space.scale.in_own_units(action) if isinstance(space, Continuous) and space.ranges else action

    def advance(
        self, rules: StepLimit, state: Progress, actions: tuple[Array, ...], key: Array
    ) -> tuple[Progress, tuple[Array, ...]]:
        action = self.in_own_units(actions[0])
        # A copy, so that a step may change the dict or list that it is given.
        after, reward, has_ended = self.checked_step(firm(state.game), action, key)
        return state.after(after, has_ended), (reward,)

    def ending(self, rules: StepLimit, state: Progress) -> Array:
        return state.ending(rules.max_steps)

    def observe(self, rules: Rules, state: Progress, seat: int) -> Array:
        return jnp.concatenate([part.ravel() for part in self._parts(state, seat).values()])

    def legal(self, rules: StepLimit, state: Progress, seat: int) -> Array:
        everything = super().legal(rules, state, seat)
        legal = jnp.asarray(self.call_for("legal", state, seat), bool) if hasattr(self.game, "legal") else everything
        if legal.shape != everything.shape:
            raise UserError(f"{self.name}.legal must return a flag for each of the {len(everything)} actions.")
        return legal

    def agenda(self, seat: int) -> Agenda | None:
        """Returns the agenda for a utility AI. An action is a task of its own name, unless the game has `options`."""
        if not hasattr(self.game, "considerations") or not isinstance(actions := self.seats[0].actions, Discrete):
            return None
        with wrap_errors(f"reading {self.name}.options and considerations"):
            return Agenda.of(getattr(self.game, "options", actions.names), self.game.considerations)

    def facts(self, rules: StepLimit, state: Progress) -> dict[str, Array]:
        found = self.call("metrics", state.game) if hasattr(self.game, "metrics") else {}
        if not isinstance(found, Mapping) or any(jnp.ndim(value) for value in found.values()):
            raise UserError(f"{self.name}.metrics must return a dict of single numbers.")
        return {str(name): jnp.asarray(value, jnp.float32) for name, value in found.items()}

    def scene(self, rules: StepLimit, state: Progress) -> Scene:
        if not hasattr(self.game, "scene"):
            features = self.observe(rules, firm(state), 0)
            return gauges(self.seats[0].features, np.asarray(features), f"{self.name}, step {state.steps}")
        scene = self.call("scene", on_host(state.game))
        if not isinstance(scene, Scene):
            raise UserError(f"{self.name}.scene must return a neurogames.shapes.Scene.")
        try:
            check_scene(scene := _with_plain_numbers(scene))
        except (TypeError, ValueError) as error:
            raise UserError(f"{self.name}.scene cannot be drawn: {error}.") from None
        return scene


def on_host(state: State) -> State:
    """Returns the state with NumPy's arrays and numbers."""
    return jax.tree.map(lambda leaf: np.asarray(leaf)[()], state)


def _with_plain_numbers(value: Any) -> Any:
    """Pictures need shapes that can be hashed, which lists and arrays cannot."""
    if isinstance(value, str | bytes):
        return value
    if hasattr(value, "_fields"):
        return type(value)(*map(_with_plain_numbers, value))
    is_many = isinstance(value, list | tuple) or np.ndim(value) > 0
    return tuple(map(_with_plain_numbers, value)) if is_many else float(value)


def _check_same_layout(name: str, before: Any, after: Any) -> None:
    rule = "A state must keep its parts, shapes and types all through a game"
    if len({jax.tree.structure(before), jax.tree.structure(after)}) > 1:
        raise UserError(f"{name}.step returns a state with other parts than {name}.init does. {rule}.")
    for (path, old), new in zip(jax.tree.leaves_with_path(before), jax.tree.leaves(after), strict=True):
        part = f"state{jax.tree_util.keystr(path)}"
        if old.shape != new.shape:
            raise UserError(f"{name}.step changes the shape of {part} from {old.shape} to {new.shape}. {rule}.")
        if old.dtype != new.dtype and jnp.promote_types(old.dtype, new.dtype) != old.dtype:
            raise UserError(
                f"{name}.step changes {part} from {old.dtype} to {new.dtype}. {rule}: start with 0.0, say, not 0."
            )
