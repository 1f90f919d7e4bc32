"""Whatever picks actions, and one game between such players."""

from neurogames.players.contract import Agent, Player, PlayerContext, PlayerFactory, PlayerSpec

__all__ = ["Agent", "Player", "PlayerContext", "PlayerFactory", "PlayerSpec"]
