"""Test episodes of a board game, written down move by move."""

import itertools
from pathlib import Path

from neurogames.arena import replay
from neurogames.errors import UserError, quote
from neurogames.files.text import local_path
from neurogames.keys import Stream, stream_key
from neurogames.players import Agent
from neurogames.records.files import writing
from neurogames.records.folder import PICTURES, is_run
from neurogames.records.games import game_text
from neurogames.sims.boards import BoardGame
from neurogames.tasks import Task
from neurogames.tasks.boards import MAX_PLIES

MAX_SAVED_GAMES = 10_000


def record_suffix(task: Task) -> str | None:
    return task.sim.record_suffix if isinstance(task.sim, BoardGame) else None


def checked_target(task: Task, save: str) -> Path:
    """Returns where the games will go. Refuses before any is played."""
    path, suffix = local_path(save), record_suffix(task)
    if suffix is None:
        raise UserError(f"{task.sim.name} has no notation to save games in. Chess has PGN, and checkers PDN.")
    if path.suffix.lower() != suffix:
        raise UserError(f"games of {task.sim.name} are saved in a {suffix} file, not in {quote(save)}.")
    if task.test.episodes > MAX_SAVED_GAMES:
        raise UserError(f"save= takes at most {MAX_SAVED_GAMES:,} episodes.")
    with writing(path):
        if path.exists():
            raise UserError(f"{path} already exists. Choose another save=.")
        if path.name in PICTURES and is_run(path.parent):
            raise UserError(f"{path} is one of the run's own files. Choose another save=.")
        if not path.parent.is_dir():
            raise UserError(f"there is no folder {path.parent} to save {path.name} in.")
    return path


def transcript(task: Task, agent: Agent, name: str, episode: int, seed: int = 0) -> str:
    sim, match = task.sim, task.test.match
    assert isinstance(sim, BoardGame)
    rules, positions = replay(match, agent, stream_key(seed, Stream.TEST), episode, MAX_PLIES)
    first = int(rules.first_seat)
    moves = [
        sim.record_name(before.state.board, int(after.actions[first ^ ply % 2]), after.state.board)
        for ply, (before, after) in enumerate(itertools.pairwise(positions))
    ]
    by_seat = name, *task.test.opponents
    tags = {
        "Event": "neurogames test",
        "Round": str(episode + 1),
        **sim.record_tags([by_seat[first], by_seat[1 - first]]),
    }
    ending = sim.endings[int(sim.ending(rules, positions[-1].state))]
    return game_text(tags, moves, int(positions[-1].returns[first]), ending)
