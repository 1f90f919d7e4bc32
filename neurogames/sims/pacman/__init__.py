"""Pac-Man: the rules, the mazes and what each side can see."""

from neurogames.sims.pacman.game import Pacman
from neurogames.sims.pacman.maze import MAZES, Maze, load_maze
from neurogames.sims.pacman.state import GHOST_SEAT, PACMAN_SEAT, Rules, State, make_rules

__all__ = [
    "GHOST_SEAT",
    "MAZES",
    "PACMAN_SEAT",
    "Maze",
    "Pacman",
    "Rules",
    "State",
    "load_maze",
    "make_rules",
]
