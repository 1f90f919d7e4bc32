"""Games in which one network has both seats."""

from dataclasses import replace
from typing import Any

from neurogames.encodings import Encoding
from neurogames.players import Agent
from neurogames.players.network.roles import network_player
from neurogames.players.rollout import Rollout
from neurogames.tasks import Stage


def mirror(stage: Stage, encoding: Encoding, **changes: Any) -> Rollout:
    """Returns the stage's rollout with the network in both seats, and new random numbers in every episode.

    `changes` are made to each player.
    """
    first, second = (network_player(stage.match.sim, seat, encoding, stage.search) for seat in (0, 1))
    match = replace(stage.match, paired=False).with_seat(1, Agent(replace(second, **changes)))
    return match.rollout(replace(first, **changes))
