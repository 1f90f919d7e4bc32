"""What a game must provide."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.shapes import Point, Scene
from neurogames.sims.action_ranges import ActionScale
from neurogames.sims.agenda import Agenda
from neurogames.sims.geometry import Geometry
from neurogames.sims.input_keys import Area, Choice, Key, MoveInProgress, MoveReport, usual_axes, usual_keys
from neurogames.types import Numeric, Rules, State

RUNNING = 0


@dataclass(frozen=True)
class Discrete:
    """One of several named actions, given by its index."""

    kind: ClassVar[str] = "discrete"
    names: tuple[str, ...]


@dataclass(frozen=True)
class Buttons:
    """For each name, whether it is pressed."""

    kind: ClassVar[str] = "buttons"
    names: tuple[str, ...]


@dataclass(frozen=True)
class Continuous:
    """One number in [-1, 1] for each name. `ranges` are what those ends mean, if the game has units of its own.

    An end of a range is None where it is open. `dtype` is the type of the numbers in the game's own units.
    """

    kind: ClassVar[str] = "continuous"
    names: tuple[str, ...]
    ranges: tuple[tuple[float | None, float | None], ...] = ()
    dtype: str = "float32"

    @cached_property
    def scale(self) -> ActionScale:
        return ActionScale.of(self.ranges, self.dtype)


@dataclass(frozen=True)
class MoveList:
    """An index into the position's own list of legal moves. They have no fixed names."""

    kind: ClassVar[str] = "moves"
    names: ClassVar[tuple[str, ...]] = ()


@dataclass(frozen=True)
class Seat:
    """A decision maker. With `units`, its actions, features and rewards have a leading unit axis."""

    name: str
    actions: Discrete | Buttons | Continuous | MoveList
    features: tuple[str, ...]
    units: int | None = None
    scales: tuple[float, ...] = ()  # the features are an outside game's observation times these

    @property
    def unit_shape(self) -> tuple[int, ...]:
        return () if self.units is None else (self.units,)

    def idle_action(self) -> Array:
        """Returns a placeholder of the right shape and type, for when the seat is not to move."""
        if isinstance(self.actions, Continuous):
            return jnp.zeros((*self.unit_shape, len(self.actions.names)), jnp.float32)
        if isinstance(self.actions, Buttons):
            return jnp.zeros((*self.unit_shape, len(self.actions.names)), bool)
        return jnp.zeros(self.unit_shape, jnp.int32)


class Sim(ABC):
    """The rules of one unbatched game.

    A sim is a frozen dataclass of whatever changes array shapes or code paths. Everything else is in
    `rules`, a pytree of arrays that can be swapped without compiling again. A state holds no key and no
    observation. Every game must end.
    """

    name: ClassVar[str]
    version: ClassVar[int]
    """Raised by any change to the rules, the features or the game's scripted players that no setting can undo."""
    endings: ClassVar[tuple[str, ...]]
    """The name of each value of `ending`; the first is "running"."""
    lockstep: ClassVar[bool] = False
    """Whether a step is a little plain arithmetic, so that even a CPU is faster with games side by side."""
    resizable: ClassVar[bool] = False
    """Whether its settings change only the resolution of its geometry, so that a HyperNEAT network carries over."""
    steps_per_second: ClassVar[float] = 12.5
    """The pace of replays, and of a person's game."""
    clicks_a_hop: ClassVar[int] = 1
    """2 if each hop of a move picks up a piece of its own, as in backgammon. A person undoes a hop at a time."""
    has_turns: ClassVar[bool] = False
    """Whether it waits for a person to pick one of its `choices`, rather than running on by the `keys` held."""
    ignores_illegal: ClassVar[bool] = False
    """Whether an action that is not legal just does nothing."""
    hides_state: ClassVar[bool] = False
    """Whether its state holds what a seat may not see, and `determinize` leaves that in. No search may play it then."""
    winners: ClassVar[Mapping[str, int]] = {}
    """Where the seats are unlike, the one that has won at each ending."""

    @property
    @abstractmethod
    def seats(self) -> tuple[Seat, ...]: ...

    @property
    def is_symmetric(self) -> bool:
        """Whether it is a game for two seats alike."""
        return len(self.seats) == 2 and self.seats[0] == self.seats[1]

    @abstractmethod
    def init(self, rules: Rules, key: Array) -> State:
        """Returns the state at the start."""

    @abstractmethod
    def advance(
        self, rules: Rules, state: State, actions: tuple[Array, ...], key: Array
    ) -> tuple[State, tuple[Array, ...]]:
        """Plays one step of a running game.

        Args:
            rules: The level that is being played.
            state: The state before the step.
            actions: One for each seat: int32 [units?] if discrete, bool [units?, actions] for buttons, or float32
                [units?, actions] in [-1, 1] if continuous. Those of seats that are not to move must be ignored.
            key: The source of all the step's randomness.

        Returns:
            The next state, and each seat's reward, float32 [units?].
        """

    @abstractmethod
    def ending(self, rules: Rules, state: State) -> Array:
        """Returns how the game has ended, as an index into `endings`; 0 while it runs."""

    @abstractmethod
    def observe(self, rules: Rules, state: State, seat: int) -> Array:
        """Returns the seat's features, float32 [units?, features]."""

    @abstractmethod
    def scene(self, rules: Rules, state: State) -> Scene:
        """Returns a picture of the state. It runs on the host, with NumPy arrays."""

    def to_move(self, rules: Rules, state: State) -> Array:
        """Returns which seats act now, bool [seats]."""
        return jnp.ones(len(self.seats), bool)

    def legal(self, rules: Rules, state: State, seat: int) -> Array:
        """Returns which discrete actions the seat may take, bool [units?, actions]."""
        chair = self.seats[seat]
        return jnp.ones((*chair.unit_shape, len(chair.actions.names)), bool)

    def heuristic(self, rules: Rules, state: State, seat: int) -> Array:
        """Returns what a planner adds to the seat's rewards for reaching this state, which may be the game's last."""
        return jnp.float32(0)

    def determinize(self, rules: Rules, state: State, seat: int, key: Array) -> State:
        """Returns a state that the seat cannot tell from this one, with whatever is hidden from it drawn anew."""
        return state

    def with_other_inputs(self) -> tuple["Sim", ...]:
        """Returns the same game with each other choice of features, so that champions which see it differently meet."""
        return ()

    def geometry(self, seat: int) -> Geometry | None:
        """Returns the places of the seat's features and actions, if they have any."""
        return None

    def agenda(self, seat: int) -> Agenda | None:
        """Returns the seat's tasks and considerations, if a utility AI can play it."""
        return None

    def side(self, seat: int) -> str:
        """Returns what a person would call the seat, on the first level."""
        name = self.seats[seat].name
        return f"{name} {seat + 1}" if self.is_symmetric else name

    def scene_for(self, rules: Rules, state: State, seat: int) -> Scene:
        """Returns the picture for a person in the seat."""
        return self.scene(rules, state)

    def keys(self, seat: int) -> tuple[Key, ...]:
        """Returns a person's controls in a real-time game."""
        actions = self.seats[seat].actions
        return usual_axes(actions.names) if isinstance(actions, Continuous) else usual_keys(actions.names)

    def choices(self, rules: Rules, state: State, seat: int) -> list[Choice]:
        """Returns a person's moves in a game with turns. It runs on the host, with NumPy arrays."""
        legal = np.flatnonzero(self.legal(rules, jax.tree.map(jnp.asarray, state), seat))
        return [Choice(action, self.seats[seat].actions.names[action]) for action in legal.tolist()]

    def click_areas(self, rules: Rules, state: State, seat: int) -> Mapping[Point, Area]:
        """Returns what takes a click, for the places of `choices` at which that is not a square of one unit."""
        return {}

    def during_move(self, rules: Rules, state: State, seat: int, path: tuple[Point, ...]) -> MoveInProgress:
        """Returns what a person sees who has clicked this start of some of the `choices`, which may be nothing yet."""
        return MoveInProgress()

    def move_report(
        self, rules: Rules, before: State, after: State, seat: int, action: Numeric, viewer: int | None
    ) -> MoveReport:
        """Names a move of a game with turns, and marks it in the picture for the seat `viewer`, or for a watcher."""
        for choice in self.choices(rules, before, seat):
            if np.array_equal(choice.action, action):
                return MoveReport.along(choice.path, choice.name)
        return MoveReport(", ".join(f"{number:.2g}" for number in np.ravel(action).tolist()))

    def briefing(self, rules: Rules, seat: int) -> str:
        """Returns who a person in this seat is, their goal and its limit, and how to move if that is not plain."""
        return f"You are {self.side(seat)}." if len(self.seats) > 1 else ""

    def time_in_words(self, steps: Numeric) -> str:
        """Returns how long so many steps last at the game's own pace."""
        return f"{int(steps):,} turns" if self.has_turns else f"{int(steps) / self.steps_per_second:,.0f} seconds"

    def facts(self, rules: Rules, state: State) -> dict[str, Array]:
        """Returns named scalars about a finished game, from which tasks compute fitness and metrics."""
        return {}

    def step(
        self, rules: Rules, state: State, actions: tuple[Array, ...], key: Array
    ) -> tuple[State, tuple[Array, ...]]:
        """Calls `advance` on any state: a finished game is frozen and pays nothing."""
        running = self.ending(rules, state) == RUNNING
        after, rewards = self.advance(rules, state, actions, key)
        after = jax.tree.map(lambda new, old: jnp.where(running, new, old), after, state)
        return after, tuple(jnp.where(running, reward, 0.0) for reward in rewards)
