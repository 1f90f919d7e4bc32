"""The portfolio planners as PLAYERs."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from neurogames.errors import UserError
from neurogames.players.contract import Agent, PlayerContext, PlayerSpec
from neurogames.players.planning.portfolio import PortfolioPlanner
from neurogames.players.planning.portfolio_evolution import PlanEvolver
from neurogames.players.planning.portfolio_greedy import GreedySearch
from neurogames.players.planning.portfolio_tree import ScriptTree, tree_nodes
from neurogames.players.scripted.skirmish import SCRIPTS, Script
from neurogames.settings import probability, setting
from neurogames.sims import Sim
from neurogames.sims.skirmish import Skirmish

MAX_NODES = 1_000_000
_Shared = tuple[Skirmish, int, int, int, bool]
"""The fields that all the planners have."""


@dataclass(frozen=True)
class _Portfolio(PlayerSpec):
    budget_field = "calls"

    portfolio: list[str] = setting(
        ["kiter", "nokav", "charger", "withdrawer", "gatherer"],
        "the scripts to choose from; the first is the default",
        choices=tuple(SCRIPTS),
    )
    rounds: int = setting(25, "of a playout", low=1, high=10_000)
    calls: int = setting(5000, "the most rounds that it may imagine for a decision", low=1, high=10**9)
    watch: bool = setting(True, "take the enemy for the script that has best predicted it, and not for the default")

    def fits(self, sim: Sim, seat: int) -> bool:
        return isinstance(sim, Skirmish)

    def build(self, context: PlayerContext) -> Agent:
        sim, seat = context.sim, context.seat
        assert isinstance(sim, Skirmish)
        if not self.portfolio:
            raise UserError(f"a portfolio needs at least one script. Choices: {', '.join(SCRIPTS)}.")
        names = [*self.portfolio, *(name for name in SCRIPTS if self.watch and name not in self.portfolio)]
        if (least := self.rounds * self.fewest_playouts() + self.watch * len(names)) > self.calls:
            raise UserError(f"the least search takes up to {least:,} calls, but calls={self.calls}. Give more.")
        scripts = Script(*np.array([SCRIPTS[name].script() for name in names], np.int32).T)
        planner, numbers = self.planner((sim, seat, self.rounds, len(self.portfolio), self.watch))
        return Agent(planner, numbers | {"scripts": scripts, "calls": np.int32(self.calls)})

    def fewest_playouts(self) -> int:
        return len(self.portfolio)

    def planner(self, shared: _Shared) -> tuple[PortfolioPlanner, dict[str, Any]]:
        """Returns the planner, with the params that are its own."""
        raise NotImplementedError


@dataclass(frozen=True)
class Pgs(_Portfolio):
    """Skirmish: Portfolio Greedy Search, which finds the best script for one unit after another."""

    passes: int = setting(1, "over the units", low=1, high=10)
    responses: int = setting(0, "times that it improves the enemy's scripts, and then its own again", low=0, high=10)

    def planner(self, shared: _Shared) -> tuple[PortfolioPlanner, dict[str, Any]]:
        return GreedySearch(*shared, self.passes, self.responses), {}


@dataclass(frozen=True)
class Poe(_Portfolio):
    """Skirmish: Portfolio Online Evolution, which evolves every unit's scripts for the next few rounds."""

    horizon: int = setting(3, "steps in a plan", low=1, high=100)
    macro: int = setting(5, "rounds in a step", low=1, high=100)
    elites: int = setting(4, "the best plans, which stay and are the parents", low=1, high=100)
    mutants: int = setting(3, "of each of them in a generation", low=1, high=100)
    mutation: float = probability(0.04, "the chance for each gene in the other mutations")
    groups: float = probability(1.0, "the share of mutations that give one script to some neighbours of a kind")
    generations: int = setting(1000, "for a decision, unless its calls run out", low=1, high=100_000)

    def fewest_playouts(self) -> int:
        return self.elites * self.mutants

    def planner(self, shared: _Shared) -> tuple[PortfolioPlanner, dict[str, Any]]:
        numbers = {
            "mutation": np.float32(self.mutation),
            "generations": np.int32(self.generations),
            "macro": np.int32(self.macro),
            "groups": np.float32(self.groups),
        }
        return PlanEvolver(*shared, self.horizon, self.elites, self.mutants), numbers


@dataclass(frozen=True)
class ScriptUct(_Portfolio):
    """Skirmish: tree search over both sides' assignments of scripts to units."""

    levels: int = setting(2, "rounds in the tree", low=1, high=5)
    width: int = setting(10, "assignments that a side may choose from in a round", low=2, high=1000)
    exploration: float = setting(0.03, "UCB1's constant, for leads from -1 to 1", low=0, high=100)

    def planner(self, shared: _Shared) -> tuple[PortfolioPlanner, dict[str, Any]]:
        if (nodes := tree_nodes(self.levels, self.width)) > MAX_NODES:
            raise UserError(f"that width and those levels make {nodes:,} nodes; the limit is {MAX_NODES:,}.")
        return ScriptTree(*shared, self.levels, self.width), {"exploration": np.float32(self.exploration)}
