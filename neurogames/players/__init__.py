"""Whatever picks actions, and one game between such players."""

from neurogames.players.contract import Entrant, Player

__all__ = ["Entrant", "Player"]
