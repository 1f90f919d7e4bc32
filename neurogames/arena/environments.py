"""Lends the environments of games that run in Python, and closes them when a command is done with them."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar

from neurogames.errors import UserError
from neurogames.sims.python_env import Episodes, SteppedEnv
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
        with wrap_errors(f"closing {self._game.name}"), ExitStack() as closing:
            for episodes in self._made:
                closing.callback(episodes.close)
            self._made, self._is_full = [], False


_pools: ContextVar[dict[SteppedEnv, Pool] | None] = ContextVar("pools", default=None)


@contextmanager
def environments_kept_open() -> Iterator[None]:
    """Makes each game's environments only once inside the block. They are all closed at its end."""
    pools: dict[SteppedEnv, Pool] = {}
    token = _pools.set(pools)
    try:
        yield
    finally:
        _pools.reset(token)
        for pool in pools.values():
            pool.close()


@contextmanager
def pool_of(game: SteppedEnv) -> Iterator[Pool]:
    """Yields the pool that is being kept open, or else one for this block alone."""
    if (pools := _pools.get()) is not None:
        yield pools.setdefault(game, Pool(game))
        return
    pool = Pool(game)
    try:
        yield pool
    finally:
        pool.close()
