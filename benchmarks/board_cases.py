"""One side of a speed comparison on a board game. See `benchmarks.cases`, which runs these."""

import os
import random
from typing import Any

from benchmarks.timing import Figures, timed

_GAMES = {"chess": 1024, "checkers": 65_536, "tictactoe": 262_144, "othello": 65_536}
_PEER_NAMES = {"tictactoe": "tic_tac_toe"}
_PGX_LANES = {"chess": (16, 64, 256), "tictactoe": (256, 1024, 4096, 16_384), "othello": (64, 256, 1024)}
_PGX_STEPS = {"chess": 20, "tictactoe": 500, "othello": 600}
_OPENSPIEL_GAMES = {"chess": 100, "checkers": 1000}


def random_ours(name: str) -> Figures:
    """Whole games through the arena, with results fetched to the host."""
    import jax

    from neurogames.arena import Match, play
    from neurogames.players.uniform import Random
    from neurogames.registry import SIMS
    from neurogames.sims.boards import Rules
    from neurogames.tasks.contract import levels

    sim = SIMS.load(name)()
    match = Match(sim, levels(Rules()), (None, Random().build(sim, 1)))

    def games() -> int:
        return int(play(match, Random().build(sim, 0).player, (), jax.random.key(0), _GAMES[name]).steps.sum())

    return timed(games, 3) | {"steps": games()}


def random_pgx(name: str) -> Figures:
    """Games side by side in one compiled scan, at the best of several batch sizes.

    Finished games start again, so that every step counts, and observations are left for XLA to drop.
    """
    import jax
    import jax.numpy as jnp
    import pgx
    from pgx.experimental import auto_reset

    env = pgx.make(_PEER_NAMES.get(name, name))
    step = jax.vmap(auto_reset(env.step, env.init))

    def move(state: Any, key: Any) -> tuple[Any, None]:
        legal = state.legal_action_mask
        totals = jnp.cumsum(legal, axis=1)
        action = (totals <= jax.random.uniform(key, (len(legal), 1)) * totals[:, -1:]).sum(axis=1)
        return step(state, action, jax.random.split(key, len(legal))), None

    @jax.jit
    def moves(state: Any) -> Any:
        return jax.lax.scan(move, state, jax.random.split(jax.random.key(0), _PGX_STEPS[name]))[0].rewards

    def with_lanes(lanes: int) -> Figures:
        state = jax.jit(jax.vmap(env.init))(jax.random.split(jax.random.key(1), lanes))
        return timed(lambda: jax.block_until_ready(moves(state)), 3) | {"steps": lanes * _PGX_STEPS[name]}

    return max(map(with_lanes, _PGX_LANES[name]), key=lambda figures: figures["steps"] / figures["seconds"])


def random_openspiel(name: str) -> Figures:
    """In checkers each hop of a chain is one of its steps, and all count."""
    import pyspiel

    game = pyspiel.load_game(_PEER_NAMES.get(name, name))

    def games() -> int:
        steps, choice = 0, random.Random(0).choice
        for _ in range(_OPENSPIEL_GAMES[name]):
            state = game.new_initial_state()
            while not state.is_terminal():
                state.apply_action(choice(state.legal_actions()))
                steps += 1
        return steps

    return timed(games, 3) | {"steps": games(), "compile": 0}


def paper_generations(name: str, generations: str, *changes: str) -> Figures:
    """The mean of the first generations of `preset=paper`, on every core. A tiny one compiles them."""
    from neurogames.api.config import resolve
    from neurogames.api.experiment import Experiment

    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, os.sched_getaffinity(os.getppid()))
    settings = {"task": name, "preset": "paper"} | dict(word.split("=") for word in changes)
    tiny = Experiment(resolve(settings | {"population": 2, "task.training_plies": 2})).learner
    tiny.advance(tiny.init(None), 0)
    learner = Experiment(resolve(settings)).learner
    state, advances = learner.init(None), []
    for generation in range(int(generations)):
        state, advance = learner.advance(state, generation)
        advances.append(advance)
    seconds = sum(sum(advance.seconds.values()) for advance in advances)
    return {
        "seconds": seconds / len(advances),
        "nodes": sum(advance.model_calls for advance in advances) / len(advances),
    }
