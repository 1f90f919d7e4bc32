"""Lends the environments and workers of games that run in Python, and closes them when a command is done."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from neurogames.arena.cores import core_count
from neurogames.arena.workers import Workers
from neurogames.errors import UserError
from neurogames.sims.python_env import Episodes, FitnessFunctionEnv, PythonEnv, SteppedEnv
from neurogames.user_code.errors import wrap_errors


class Pool:
    """The open environments of one game."""

    def __init__(self, game: SteppedEnv) -> None:
        self._game = game
        self._made: list[Episodes] = []
        self._is_full = False
        self.draws_in_steps = False
        """Whether the game has been seen to use the global generators in its `step`."""

    def take(self, wanted: int) -> list[Episodes]:
        """Returns `wanted` environments, or fewer if the game allows no more in one process, as emulators do."""
        while len(self._made) < wanted and not self._is_full:
            try:
                self._made.append(self._game.episodes())
            except UserError:
                if not self._made:
                    raise
                self._is_full = True
        return self._made[:wanted]

    def close(self) -> None:
        with wrap_errors(f"closing {self._game.name}"), ExitStack() as each:
            for episodes in self._made:
                each.callback(episodes.close)
            self._made, self._is_full = [], False


class _Kept(NamedTuple):
    pools: dict[SteppedEnv, Pool]
    workers: dict[PythonEnv, Workers]
    to_close: ExitStack


_kept: ContextVar[_Kept | None] = ContextVar("kept", default=None)


@contextmanager
def environments_kept_open() -> Iterator[None]:
    """Makes each game's environments and workers only once inside the block. They are all closed at its end."""
    with ExitStack() as to_close:
        to_close.callback(_kept.reset, _kept.set(_Kept({}, {}, to_close)))
        yield


@contextmanager
def pool_of(game: SteppedEnv) -> Iterator[Pool]:
    """Yields the pool that is being kept open, or else one for this block alone."""
    if (kept := _kept.get()) is None:
        with closing(Pool(game)) as pool:
            yield pool
        return
    if game not in kept.pools:
        kept.pools[game] = kept.to_close.enter_context(closing(Pool(game)))
    yield kept.pools[game]


def make_room_for_an_environment() -> None:
    """Closes those that this process keeps open, since a game may allow only one. They are made again when needed."""
    if kept := _kept.get():
        for pool in kept.pools.values():
            pool.close()


def workers_for(game: PythonEnv) -> Workers:
    """Returns the workers that are being kept. Where none are, starting them would not pay, and this process works."""
    kept = _kept.get()
    if kept is None or (isinstance(game, FitnessFunctionEnv) and game.stays_in_this_process):
        return Workers(game, 1, environments_kept_open)
    if game not in kept.workers:
        kept.workers[game] = kept.to_close.enter_context(closing(Workers(game, core_count(), environments_kept_open)))
    return kept.workers[game]
