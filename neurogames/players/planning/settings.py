"""The planners as PLAYERs: their settings, and the games that each can play."""

from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from neurogames.errors import UserError
from neurogames.players.contract import Agent, PlayerContext, PlayerSpec
from neurogames.players.genes import gene_shape, most_options
from neurogames.players.planning.continuous import CmaPlanner
from neurogames.players.planning.evolution import Evolver
from neurogames.players.planning.holop import BoxPlanner
from neurogames.players.planning.model import Model
from neurogames.players.planning.online_evolution import TurnEvolver
from neurogames.players.planning.tree import MOST_OPTIONS, TreeSearch
from neurogames.players.planning.turns import DepthFirst
from neurogames.players.search.alphabeta import Searcher
from neurogames.players.search.greedy import Greedy
from neurogames.settings import probability, setting
from neurogames.sims import Continuous, Sim
from neurogames.sims.boards import BoardGame
from neurogames.sims.multi_action import MultiActionGame
from neurogames.sims.python_env import PythonEnv

MAX_CALLS, MAX_SIMULATIONS, MAX_STEPS, MAX_CMA_GENES = 10**9, 1_000_000, 10_000, 500
_POLICY_STEPS, _TACTICS_ROLLOUT = 20, 4
_TRACED = ("discount", "mutation", "crossover", "follow_up", "exploration", "sigma", "decay")


def _calls(default: int) -> Any:
    return setting(default, "the most steps of the game that it may imagine for a decision", low=1, high=MAX_CALLS)


def _horizon(default: int) -> Any:
    return setting(default, "actions in a plan", low=1, high=1000)


def _macro(default: int) -> Any:
    return setting(default, "turns for which an action is held, in a plan and in the game", low=1, high=100)


def _discount(default: float) -> Any:
    return setting(default, "the worth of a reward one step later", low=0, high=1)


def _population(default: int) -> Any:
    return setting(default, "plans in a generation", low=4, high=1000)


@dataclass(frozen=True)
class _Planning(PlayerSpec):
    player_fields = ("evaluator",)
    budget_field = "calls"

    calls: int = _calls(2000)
    discount: float = _discount(0.99)
    evaluator: str = setting("random", "the PLAYER that judges the end of a line if it can, and plays any roll-out")
    rollout: int | None = setting(None, "steps that the evaluator adds to each line", low=0, high=MAX_STEPS)

    def fits(self, sim: Sim, seat: int) -> bool:
        return not isinstance(sim, PythonEnv)

    def build(self, context: PlayerContext) -> Agent:
        sim, seat = context.sim, context.seat
        players, params = zip(*context.in_every_seat(self.evaluator), strict=True)
        usual = 0 if isinstance(players[seat], Searcher | Greedy) else self.usual_rollout(sim)
        planner = self.planner(Model(sim, seat, players, usual if self.rollout is None else self.rollout))
        numbers = {field.name: np.float32(getattr(self, field.name)) for field in fields(self) if field.name in _TRACED}
        return Agent(planner, numbers | {"calls": np.int32(self.calls), "evaluators": params})

    def usual_rollout(self, sim: Sim) -> int:
        return 0 if self.evaluator.strip().lower() == "random" else _POLICY_STEPS

    def planner(self, model: Model) -> Any:
        raise NotImplementedError

    def _afford(self, calls: int, what: str) -> None:
        if calls > self.calls:
            raise UserError(f"{what} takes up to {calls:,} calls, but calls={self.calls}. Give more, or plan less far.")


@dataclass(frozen=True)
class Rhea(_Planning):
    """Any game: evolves a sequence of actions before each decision, against others who act at random."""

    horizon: int = _horizon(10)
    macro: int = _macro(1)
    population: int = _population(10)
    elites: int = setting(2, "the best plans, which stay and are the parents", low=1, high=999)
    mutation: float = probability(0.2, "the chance for each gene")
    crossover: float = probability(0.5, "the chance that a gene comes from the second parent")
    shift: bool = setting(True, "start from the last decision's plans, moved on by one action")

    def planner(self, model: Model, meetings: int = 0) -> Evolver:
        if self.elites >= self.population:
            raise UserError(f"elites={self.elites} leaves no room for children in a population of {self.population}.")
        sizes = self.horizon, self.population, self.elites, meetings
        planner = Evolver(model.sim, model.seat, model, self.macro, *sizes, self.shift)
        self._afford(planner.generation_calls, "a generation of plans")
        return planner


@dataclass(frozen=True)
class Rhga(Rhea):
    """Games for two: evolves its own plans against one random plan a generation, as in Liu and others (2016)."""

    discount: float = _discount(1.0)
    mutation: float = probability(0.3, "the chance for each gene")

    def fits(self, sim: Sim, seat: int) -> bool:
        return len(sim.seats) == 2 and super().fits(sim, seat)


@dataclass(frozen=True)
class Rhca(Rhga):
    """Games for two: evolves its own plans and its opponent's against each other."""

    meetings: int = setting(3, "the opponent's plans that each of its own meets", low=1, high=100)

    def planner(self, model: Model, meetings: int = 0) -> Evolver:
        return super().planner(model, self.meetings)


@dataclass(frozen=True)
class Hughes(Rhca):
    """Board games: two populations of move lists play each other to the end, with no evaluation of positions."""

    calls: int = _calls(100_000)
    discount: float = _discount(0.98)
    horizon: int = _horizon(100)
    population: int = _population(20)
    elites: int = setting(5, "the best plans, which stay and are the parents", low=1, high=999)
    mutation: float = probability(0.1, "the chance for each gene")

    def fits(self, sim: Sim, seat: int) -> bool:
        return isinstance(sim, BoardGame)

    def planner(self, model: Model, meetings: int = 0) -> Evolver:
        return super().planner(replace(model, guesses=False))


@dataclass(frozen=True)
class OpenLoop(_Planning):
    """Any game: tree search over its own actions, against others who act at random."""

    discount: float = _discount(1.0)
    horizon: int = setting(10, "the most steps in a line", low=1, high=MAX_STEPS)
    exploration: float = setting(2**0.5, "UCB1's constant, for values scaled to [0, 1]", low=0, high=100)

    def fits(self, sim: Sim, seat: int) -> bool:
        return super().fits(sim, seat) and most_options(sim, seat) <= MOST_OPTIONS

    def usual_rollout(self, sim: Sim) -> int:
        return self.horizon

    def planner(self, model: Model) -> TreeSearch:
        simulations = min(max(self.calls // self.horizon, 1), MAX_SIMULATIONS)
        return TreeSearch(model.sim, model.seat, model, 1, "ours", self.horizon, simulations)


@dataclass(frozen=True)
class MonteCarlo(OpenLoop):
    """Any game: tries each action in turn, plays on at random, and takes the one with the best mean."""

    def planner(self, model: Model) -> TreeSearch:
        return TreeSearch(model.sim, model.seat, model, 1, "first", self.horizon, self.calls)


@dataclass(frozen=True)
class Uct(OpenLoop):
    """Tree search over both sides' moves, with roll-outs to the end; best at board games."""

    calls: int = _calls(MAX_CALLS)
    horizon: int = setting(MAX_STEPS, "the most steps in a line", low=1, high=MAX_STEPS)
    exploration: float = setting(1.0, "UCB1's constant, for values scaled to [0, 1]", low=0, high=100)
    simulations: int = setting(2000, "lines for a decision, unless its calls run out", low=1, high=MAX_SIMULATIONS)

    def fits(self, sim: Sim, seat: int) -> bool:
        return sim.has_turns and len(sim.seats) == 2 and super().fits(sim, seat)

    def planner(self, model: Model) -> TreeSearch:
        return TreeSearch(model.sim, model.seat, model, 1, "both", self.horizon, self.simulations)


@dataclass(frozen=True)
class TacticsUct(Uct):
    """Tactics: tree search before each of a turn's five actions, with the game's heuristic where a line ends."""

    calls: int = _calls(1000)
    exploration: float = setting(0.3, "UCB1's constant, for values scaled to [0, 1]", low=0, high=100)

    def usual_rollout(self, sim: Sim) -> int:
        return _TACTICS_ROLLOUT


@dataclass(frozen=True)
class GreedyTurn(_Planning):
    """Tactics: searches whole turns depth first, the most promising actions first, and takes the best."""

    calls: int = setting(5000, "the most actions that it may imagine for a turn", low=1, high=MAX_CALLS)
    rollout: int | None = setting(0, "none, since a plan is judged where its turn ends", low=0, high=0)
    discount: float = _discount(1.0)

    def fits(self, sim: Sim, seat: int) -> bool:
        return isinstance(sim, MultiActionGame)

    def usual_rollout(self, sim: Sim) -> int:
        return 0

    def planner(self, model: Model) -> Any:
        assert isinstance(model.sim, MultiActionGame)
        return DepthFirst(model.sim, model.seat, model)


@dataclass(frozen=True)
class OnlineEvolution(GreedyTurn):
    """Tactics: evolves the actions of a whole turn, with a crossover and a mutation that keep them legal."""

    population: int = _population(10)
    mutation: float = probability(1.0, "that a child has one action drawn anew")
    follow_up: float = probability(0.9, "that the action after a mutation is one which the mutation made legal")

    def planner(self, model: Model) -> TurnEvolver:
        assert isinstance(model.sim, MultiActionGame)
        self._afford(self.population * model.sim.longest_turn, "the first generation")
        return TurnEvolver(model.sim, model.seat, model, self.population)


@dataclass(frozen=True)
class _Steering(_Planning):
    calls: int = _calls(5000)
    discount: float = _discount(1.0)
    horizon: int = _horizon(6)
    macro: int = _macro(1)
    guidance: float = setting(0.1, "the share of the game's heuristic that is added at every step", low=0, high=10)

    def fits(self, sim: Sim, seat: int) -> bool:
        return isinstance(sim.seats[seat].actions, Continuous) and super().fits(sim, seat)


@dataclass(frozen=True)
class EvoP(_Steering):
    """Continuous actions: plans with CMA-ES before each decision."""

    population: int = _population(16)
    sigma: float = setting(0.1, "the first step size, as a share of an action's range", low=1e-6, high=1)

    def planner(self, model: Model) -> CmaPlanner:
        if (genes := self.horizon * int(np.prod(gene_shape(model.sim, model.seat)))) > MAX_CMA_GENES:
            raise UserError(f"a plan of {genes:,} numbers is past the limit of {MAX_CMA_GENES}. Shorten the horizon.")
        model = replace(model, guidance=self.guidance)
        planner = CmaPlanner(model.sim, model.seat, model, self.macro, self.horizon, self.population)
        self._afford(self.population * planner.line_calls, "a generation of plans")
        return planner


@dataclass(frozen=True)
class LanderEvoP(EvoP):
    """Lunar lander: plans four actions of seven steps each with CMA-ES."""

    calls: int = _calls(8000)
    horizon: int = _horizon(4)
    macro: int = _macro(7)
    sigma: float = setting(0.2, "the first step size, as a share of an action's range", low=1e-6, high=1)


@dataclass(frozen=True)
class Holop(_Steering):
    """Continuous actions: halves the most promising box of plans, again and again."""

    horizon: int = _horizon(4)
    exploration: float = setting(0.3, "its optimism, as a share of the range of values", low=0, high=100)
    decay: float = setting(0.8, "how much less often each later action is halved", low=0.01, high=0.999)
    deepest: int = setting(30, "the most halvings of a box", low=1, high=1000)

    def planner(self, model: Model) -> BoxPlanner:
        self._afford(line := self.horizon * self.macro + model.rollout, "a plan")
        tries = min(self.calls // line, MAX_SIMULATIONS)
        model = replace(model, guidance=self.guidance)
        return BoxPlanner(model.sim, model.seat, model, self.macro, self.horizon, tries, self.deepest)
