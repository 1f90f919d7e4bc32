"""Whatever picks actions, and one game between such players."""

from neurogames.players.contract import Agent, Player

__all__ = ["Agent", "Player"]
