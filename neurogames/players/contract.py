"""What picks actions."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Protocol

import numpy as np
from jax import Array

from neurogames.errors import UserError
from neurogames.players.search.negamax import ONE_PLY, Search
from neurogames.registry import PLAYERS
from neurogames.settings import Spec
from neurogames.sims import Sim
from neurogames.types import Memory, Params, Rules, State


@dataclass(frozen=True)
class Player(ABC):
    """A way to play one seat of one game.

    A player is a frozen dataclass of whatever changes the compiled code. Its numbers are in `params`, a
    pytree of arrays, so that one compiled program serves a whole population or a search over constants.
    """

    sim: Sim
    seat: int

    @property
    def lockstep(self) -> bool:
        """Whether every decision is the same arithmetic, with no branch or loop that depends on the params."""
        return False

    @property
    def runs_in_lanes(self) -> bool:
        """Whether it reads its params fastest with games side by side on their last axis; see `runtime.lanes`."""
        return False

    @property
    def is_slow(self) -> bool:
        """Whether a game takes it a millisecond or more, so that it pays to hand games out to the cores."""
        return False

    @property
    def learns(self) -> bool:
        """Whether it takes something from one game into the next, so that its games are played in a series."""
        return False

    def learned(self, params: Params, memory: Memory) -> Params:
        """Returns its params for the next game, from its memory at the end of one."""
        return params

    def uses_luck(self, params: Params) -> bool:
        """Returns whether its play is stochastic. Against a deterministic player, a task varies the opening."""
        return True

    def start(self, params: Params, key: Array) -> Memory:
        """Returns the memory at the start of a game."""
        return ()

    def model_calls(self, memory: Memory) -> Array | None:
        """Returns how many steps of the forward model it has used so far; None if it never looks ahead."""
        return None

    @abstractmethod
    def act(self, params: Params, memory: Memory, rules: Rules, state: State, key: Array) -> tuple[Array, Memory]:
        """Chooses a move in one game. It is traced by JAX, and called only when the seat is to move.

        Args:
            params: The player's numbers, such as a network's weights.
            memory: What `start` or the last call returned.
            rules: The level that is being played.
            state: The game's state. `self.sim.observe` gives the seat's features from it.
            key: The source of all the move's randomness.

        Returns:
            A legal action, shaped as `Sim.advance` takes it, and the new memory.
        """


class Agent(NamedTuple):
    """A player with its numbers."""

    player: Player
    params: Params = ()


class PlayerFactory(Protocol):
    def __call__(self, player: str, sim: Sim, seat: int, search: Search | None = None) -> Agent:
        """Seats a PLAYER, such as a name or a run folder. If it searches, it looks as far as `search` by default."""


class PlayerContext(NamedTuple):
    """Where a player is to sit, and what it may build on."""

    sim: Sim
    seat: int
    search: Search  # how far the task's other players look ahead
    make_player: PlayerFactory  # for a player that is made of other PLAYERs

    def in_every_seat(self, player: str) -> list[Agent]:
        """Returns the PLAYER in each seat. It must fit this one; any other that it does not fit goes to `random`."""

        def seated(seat: int) -> Agent:
            try:
                return self.make_player(player, self.sim, seat)
            except UserError:
                if seat == self.seat:
                    raise
                return self.make_player("random", self.sim, seat)

        return [seated(seat) for seat in range(len(self.sim.seats))]


@dataclass(frozen=True)
class PlayerSpec(Spec, ABC):
    """The settings of a PLAYER, which are written `name:key=value,key=value`."""

    player_fields: ClassVar[tuple[str, ...]] = ()
    """The settings that hold another PLAYER. A run keeps a copy of any run that they name."""
    file_fields: ClassVar[tuple[str, ...]] = ()
    """The settings that name a text file, of which a run keeps a copy too."""
    search_fields: ClassVar[tuple[str, ...]] = ()
    """The settings that stand for the task's settings of the same names, such as the depth of a search."""
    mixes: ClassVar[tuple[str, ...]] = ()
    """The registered players that it plays as by turns. A run that has met it has met them."""
    budget_field: ClassVar[str | None] = None
    """The setting that limits how many steps it may imagine for a decision, if it plans."""

    def fits(self, sim: Sim, seat: int) -> bool:
        """Returns whether it can play this seat of this game."""
        return True

    @abstractmethod
    def build(self, context: PlayerContext) -> Agent:
        """Returns the player with its params. It is called only for a seat that it `fits`."""

    def seated(self, sim: Sim, seat: int) -> Agent:
        """Builds it outside any task. PLAYERs that its settings name must be plain registered names."""
        return self.build(PlayerContext(sim, seat, ONE_PLY, _registered_player))


def _registered_player(player: str, sim: Sim, seat: int, search: Search | None = None) -> Agent:
    spec: PlayerSpec = PLAYERS.load(player)()
    if not spec.fits(sim, seat):
        raise UserError(f"{player} cannot play the {sim.seats[seat].name} seat of {sim.name}.")
    return spec.seated(sim, seat)


def as_params(settings: Spec, dtype: type = np.float32) -> dict[str, Any]:
    """Returns a script's settings as traced constants, so that other values compile nothing."""
    return {name: dtype(value) for name, value in settings.as_dict().items()}
