"""One side of a speed comparison on a board game. See `benchmarks.speed.cases`, which runs these."""

import os
import random

from benchmarks.speed.timing import Figures, rated, timed

_GAMES = {"chess": 1024, "checkers": 65_536, "tictactoe": 262_144, "othello": 65_536}
_PGX_LANES = {"chess": (16, 64, 256), "tictactoe": (256, 1024, 4096, 16_384), "othello": (64, 256, 1024)}
_PGX_STEPS = {"chess": 20, "tictactoe": 500, "othello": 600}
_OPENSPIEL_GAMES = {"chess": 100, "checkers": 1000}


def random_ours(name: str) -> Figures:
    from benchmarks.speed import crowds

    return rated(crowds.random_play(name, _GAMES[name]))


def random_pgx(name: str) -> Figures:
    """At the best of several batch sizes."""
    from benchmarks.speed import crowds

    tries = (rated(crowds.pgx_random_play(name, lanes, _PGX_STEPS[name])) for lanes in _PGX_LANES[name])
    return max(tries, key=lambda figures: figures["steps"] / figures["seconds"])


def random_openspiel(name: str) -> Figures:
    """In checkers each hop of a chain is one of its steps, and all count."""
    import pyspiel

    game = pyspiel.load_game(name)

    def games() -> int:
        steps, choice = 0, random.Random(0).choice
        for _ in range(_OPENSPIEL_GAMES[name]):
            state = game.new_initial_state()
            while not state.is_terminal():
                state.apply_action(choice(state.legal_actions()))
                steps += 1
        return steps

    return timed(games, 3) | {"steps": games(), "compile": 0}


def pubeval_ours() -> Figures:
    """Self-play. A step is a turn."""
    from benchmarks.speed import crowds

    return rated(crowds.self_play("backgammon", "pubeval", 2048))


def pubeval_openspiel() -> Figures:
    from benchmarks.speed.pubeval_peer import self_play

    return rated(lambda: self_play(20)) | {"compile": 0}


def paper_generations(name: str, generations: str, *changes: str) -> Figures:
    """The mean of the first generations of `preset=paper`, on every core. A tiny one compiles them."""
    from neurogames.config.resolve import resolve
    from neurogames.experiment.build import Experiment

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
