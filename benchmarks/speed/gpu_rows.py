"""The rows of the GPU's table: our games, which are also checked against the CPU, and the peers'."""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np

import neurogames
from benchmarks.learning.running import train
from benchmarks.speed import crowds
from benchmarks.speed.crowds import Games, Work
from neurogames.arena import CpuExecutor, using
from neurogames.players.rollout import EpisodeResults

_TASKS = "pacman_ghosts", "cartpole", "platformer", "racing", "space_battle"
_BOARDS = "tictactoe", "checkers", "chess", "othello"
_PGX_STEPS = {"chess": 20, "othello": 120, "tictactoe": 200}
_LARGEST_PEER_BATCH = 100_000
"""More of pgx's chess positions would not fit in memory. Our own tiles are about as large."""


class Row(NamedTuple):
    """Both functions take the number of games."""

    title: str
    work: Callable[[int], Work]
    games: Callable[[int], Games] | None = None


def _ours(title: str, games: Callable[[int], Games]) -> Row:
    return Row(title, lambda count: crowds.counted(games(count)), games)


def _peer(title: str, batch: Callable[[int], Work]) -> Row:
    batch = cache(batch)

    def work(games: int) -> Work:
        one_batch = batch(min(games, _LARGEST_PEER_BATCH))
        return lambda: sum(one_batch() for _ in range(max(games // _LARGEST_PEER_BATCH, 1)))

    return Row(title, work)


def _quick_run(task: str, encoding: str) -> neurogames.Run:
    brief_test = {"task.test_episodes": 2}
    with using(CpuExecutor()):
        return train(f"task={task} encoding={encoding} preset=quick", **brief_test)


def _variations(task: str, encoding: str, games: int) -> Games:
    return crowds.variations(_quick_run(task, encoding), games)


def against_the_cpu(games: Games) -> tuple[dict[str, float], Work]:
    """Returns how the games here compare with the CPU's, and the work of playing them there."""

    def on_the_cpu() -> EpisodeResults:
        with using(CpuExecutor()):
            return games()

    here, there = games(), on_the_cpu()
    is_alike = (here.steps == there.steps) & (here.ending == there.ending)
    for ours, theirs in zip(here.returns, there.returns, strict=True):
        is_alike &= np.isclose(ours, theirs, rtol=1e-3, atol=1e-3).reshape(*is_alike.shape, -1).all(axis=-1)
    drift = abs(here.steps.mean() / there.steps.mean() - 1)
    return {"alike": float(is_alike.mean()), "drift": float(drift)}, crowds.counted(on_the_cpu)


ROWS = {
    **{
        f"{task}_{encoding}": _ours(f"`{task}`, `{encoding}`", partial(_variations, task, encoding))
        for task in _TASKS
        for encoding in ("mlp", "neat")
    },
    "evosax_cartpole": _peer("gymnax's CartPole, a generation of evosax", crowds.evosax_generation),
    **{game: _ours(f"`{game}`, random play", partial(crowds.random_games, game)) for game in _BOARDS},
    **{
        f"pgx_{game}": _peer(f"pgx's `{game}`, random play", partial(crowds.pgx_random_play, game, steps=steps))
        for game, steps in _PGX_STEPS.items()
    },
}
