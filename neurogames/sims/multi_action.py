"""Games for two whose turns are several actions long, each one of too many to look through."""

from abc import abstractmethod
from typing import ClassVar, Protocol, Self

from jax import Array

from neurogames.sims.contract import Sim
from neurogames.types import Rules, State


class Options(Protocol):
    """A set of actions, as a pytree."""

    def size(self) -> Array: ...

    def nth(self, n: Array) -> Array:
        """Returns the action that has `n` others before it."""

    def has(self, action: Array) -> Array:
        """Returns whether the action is among the options, which a negative number never is."""

    def without(self, others: Self) -> Self: ...


class MultiActionGame(Sim):
    """A step is one action. A network plays by judging the state that each action leads to."""

    has_turns: ClassVar[bool] = True
    longest_turn: ClassVar[int]
    end_turn: ClassVar[int]
    """The action that gives up the rest of a turn. It is always legal."""

    @abstractmethod
    def options(self, rules: Rules, state: State) -> Options:
        """Returns the legal actions of the seat that is to move."""

    @abstractmethod
    def turn(self, rules: Rules, state: State) -> Array:
        """Returns a number that changes whenever the other seat gets to move."""
