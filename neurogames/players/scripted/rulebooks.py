"""Players that follow a hand-written or evolved file of rules."""

from dataclasses import dataclass
from typing import ClassVar

from neurogames.encodings.contract import SeatIO
from neurogames.encodings.fuzzy import Fuzzy
from neurogames.encodings.rulebooks import SHIPPED, RulebookSettings
from neurogames.encodings.utility import Utility
from neurogames.players.contract import Agent, PlayerContext, PlayerSpec
from neurogames.players.network.roles import network_agent
from neurogames.settings import setting
from neurogames.sims import MoveList, Sim


@dataclass(frozen=True)
class _FromFile(PlayerSpec):
    encoding: ClassVar[type[RulebookSettings]]
    file_fields = ("file",)

    file: str | None = setting(None, "its rules; if unset, those that come with the game")

    def fits(self, sim: Sim, seat: int) -> bool:
        has_rules = self.file is not None or (SHIPPED / f"{sim.name}.{self.encoding.format}").exists()
        return has_rules and not isinstance(sim.seats[seat].actions, MoveList)

    def build(self, context: PlayerContext) -> Agent:
        sim, seat = context.sim, context.seat
        rulebook = self.encoding(self.file).build(SeatIO.of(sim, seat))
        return network_agent(sim, seat, rulebook, rulebook.initial_genome)


@dataclass(frozen=True)
class FuzzyPlayer(_FromFile):
    """A fuzzy controller. Space Invaders has one whose selector picks among five behaviours."""

    encoding = Fuzzy


@dataclass(frozen=True)
class UtilityPlayer(_FromFile):
    """A utility AI. The campaign has one, its individual zero."""

    encoding = Utility
