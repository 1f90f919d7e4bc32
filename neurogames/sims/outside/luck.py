"""Finds random numbers that a game draws in Python. Compiled code would repeat that one draw for ever."""

import os
import random
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

import numpy as np

from neurogames.errors import UserError
from neurogames.user_code.errors import is_users_file

_BETWEEN_A_GAME_AND_ENTROPY = ("random", "secrets", "uuid", "numpy", "scipy")


def frozen_luck(game: str) -> UserError:
    return UserError(
        f"{game} draws from Python's or NumPy's random numbers. Its functions are compiled after one call, so "
        "every game would get that same draw. Use jax.random with the key that they are given."
    )


@contextmanager
def refusing_draws(game: str, held: Iterable[Any]) -> Iterator[None]:
    """Refuses random draws during the tracing of a game that holds these objects.

    It watches the global generators, the game's own, and the system's entropy, which seeds any new one. A generator
    that the game makes anew from a fixed seed is a constant in plain Python too, so that is allowed.
    """
    held = list(held)
    before, drawn = _states(held), []

    def watch(frame: FrameType, event: str, function: Any) -> None:
        is_entropy = event == "c_call" and function is os.urandom
        if event == "call" and frame.f_code is random.Random.seed.__code__:
            is_entropy = frame.f_locals["a"] is None
        if is_entropy and _is_called_by_the_user(frame):
            drawn.append(frame.f_code.co_name)

    profiler = sys.getprofile()
    if profiler is None:  # Another could not be put back, if it is written in C.
        sys.setprofile(watch)
    try:
        yield
    finally:
        if profiler is None:
            sys.setprofile(None)
    if drawn or _states(held) != before:
        raise frozen_luck(game)


def _is_called_by_the_user(frame: FrameType | None) -> bool:
    while frame and str(frame.f_globals.get("__name__")).partition(".")[0] in _BETWEEN_A_GAME_AND_ENTROPY:
        frame = frame.f_back
    return frame is not None and frame.f_code.co_name != "<module>" and is_users_file(frame.f_code.co_filename)


def _states(held: list[Any]) -> list[Any]:
    states: list[Any] = [random.getstate(), np.random.get_state(legacy=False)]
    for thing in held:
        if isinstance(thing, np.random.Generator):
            thing = thing.bit_generator
        if isinstance(thing, np.random.BitGenerator):
            states += [thing.state, getattr(thing.seed_seq, "n_children_spawned", 0)]
        elif isinstance(thing, np.random.SeedSequence):
            states.append(thing.n_children_spawned)
        elif isinstance(thing, np.random.RandomState):
            states.append(thing.get_state(legacy=False))
        elif isinstance(thing, random.Random) and not isinstance(thing, random.SystemRandom):
            states.append(thing.getstate())
    return [_comparable(state) for state in states]


def _comparable(state: Any) -> Any:
    if isinstance(state, dict):
        return {name: _comparable(part) for name, part in state.items()}
    return state.tobytes() if isinstance(state, np.ndarray) else state
