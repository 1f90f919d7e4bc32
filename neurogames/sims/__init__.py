"""The rules of games: one game at a time, in pure JAX."""

from neurogames.sims.contract import RUNNING, Continuous, Discrete, MoveList, Seat, Sim

__all__ = ["RUNNING", "Continuous", "Discrete", "MoveList", "Seat", "Sim"]
