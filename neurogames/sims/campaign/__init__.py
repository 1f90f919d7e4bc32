"""An election campaign for two, on a map of ten districts."""

from neurogames.sims.campaign.game import Campaign
from neurogames.sims.campaign.state import Rules, State

__all__ = ["Campaign", "Rules", "State"]
