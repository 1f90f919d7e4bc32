"""The rules of games: one game at a time, in pure JAX."""

from neurogames.sims.contract import RUNNING, Buttons, Continuous, Discrete, MoveList, Seat, Sim

__all__ = ["RUNNING", "Buttons", "Continuous", "Discrete", "MoveList", "Seat", "Sim"]
