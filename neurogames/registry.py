"""Names for tasks, sims, encodings, optimizers and players.

Entries are import strings, so that a name is checked without importing JAX. Other packages add theirs through
the entry-point groups `neurogames.tasks`, `neurogames.encodings` and so on.
"""

import pkgutil
import re
from functools import cached_property
from importlib.metadata import entry_points
from typing import Any

from neurogames.errors import UserError, quote, unknown
from neurogames.settings import Spec, check_declaration
from neurogames.user_code import names as code_names
from neurogames.user_code.errors import wrap_errors

EVOSAX_NAMES = (
    *("ars", "asebo", "cmaanchoredles", "cr_fm_nes", "des", "differentialevolution", "diffusionevolution"),
    *("esmc", "evotf_es", "gesmr_ga", "gradientlessdescent", "guidedes", "hillclimbing", "iamalgam_full"),
    *("iamalgam_univariate", "les", "lga", "lm_ma_es", "ma_es", "mr15_ga", "noisereusees", "persistentes"),
    *("pso", "randomsearch", "rm_es", "samr_ga", "simplees", "simplega", "simulatedannealing", "sv_cma_es"),
    *("sv_open_es", "xnes"),
)
"""evosax's algorithms beyond the tuned ones."""
ADAPTERS = {
    "gymnax": "Acrobot-v1",
    "pgx": "connect_four",
    "gymnasium": "CartPole-v1",
    "pettingzoo": "classic/connect_four-v3",
}
"""The libraries whose games are tasks, each with an example."""


PARTS = ("task", "encoding", "optimizer")
"""The kinds of which a run has one each."""


def is_plug_in(declared: type) -> bool:
    """Returns whether the class comes from outside this package."""
    return not declared.__module__.startswith("neurogames.")


class Registry:
    """Maps names, in any letter case, to classes. It also loads the user's own, as `FILE.py:Name` or an object.

    `bases` are the classes of which each must subclass one, as `module:Class`. A built-in target lies in the package
    of its kind, or after a dot in any of ours.
    """

    def __init__(self, what: str, bases: tuple[str, ...], built_in: dict[str, str]) -> None:
        self.what, self._bases = what, bases
        self._built_in = {
            name: f"neurogames{target}" if target[0] == "." else f"neurogames.{what}s.{target}"
            for name, target in built_in.items()
        }
        self._added: set[str] = set()

    @cached_property
    def _entries(self) -> dict[str, Any]:
        outside = {point.name.lower(): point.value for point in entry_points(group=f"neurogames.{self.what}s")}
        return self._built_in | {name: target for name, target in outside.items() if name not in self._built_in}

    @property
    def _key(self) -> str:
        """The setting by which a user gives one of these."""
        return self.what if self.what in PARTS else "task.opponent"

    def names(self) -> list[str]:
        return list(self._entries)

    def __contains__(self, name: str) -> bool:
        return name.strip().lower() in self._entries

    def is_available(self, name: str) -> bool:
        """Returns whether the name is registered here, or is code that the user has allowed to run."""
        return name in self or (code_names.is_code(name) and code_names.is_allowed(name))

    def name_of(self, declared: object) -> str | None:
        """Returns the name under which the class is registered, if it is."""
        ending = f":{getattr(declared, '__name__', '')}"
        for name, target in self._entries.items():
            if target is declared or (
                isinstance(target, str) and target.endswith(ending) and self.load(name) is declared
            ):
                return name.partition("@")[0]
        return None

    def check(self, name: object) -> str:
        """Returns the name as it is registered, or as it is if it names code."""
        if not isinstance(name, str):
            raise UserError(f"{self.what} must be a name, not {quote(name)}.")
        if code_names.is_code(name):
            return code_names.stripped(name)
        if (file := name.strip().rstrip(":")).lower().endswith(".py"):
            raise UserError(f"name the class or the function in the file too, as in {self._key}={file}:Name.")
        if name not in self:
            raise unknown(self.what, name, {known.partition("@")[0] for known in self._entries})
        return name.strip().lower()

    def load(self, name: str) -> Any:
        """Returns the class."""
        name = self.check(name)
        if name in self._built_in:
            return pkgutil.resolve_name(self._built_in[name])
        thing = code_names.load(name, self._key) if code_names.is_code(name) else self._entries[name]
        if isinstance(thing, str) and name in self:
            with wrap_errors(f"importing {thing} for the {self.what} {name}"):
                thing = pkgutil.resolve_name(thing)
        return self._declared_by(type(thing) if isinstance(thing, Spec) else thing, name)

    def _declared_by(self, thing: Any, name: str) -> type:
        bases = tuple(pkgutil.resolve_name(base) for base in self._bases)
        if not (isinstance(thing, type) and issubclass(thing, bases)):
            wanted = " or ".join(base.replace(":", ".") for base in self._bases)
            raise UserError(f"the {self.what} {name} must be a subclass of {wanted}. See docs/extending.md.")
        if issubclass(thing, Spec):
            check_declaration(thing, next(base for base in bases if issubclass(thing, base)))
        return thing

    def add(self, name: str, target: Any) -> None:
        if not re.fullmatch(r"\w[\w@.-]*", name.strip()):
            raise UserError(f"a {self.what}'s name is one word of letters, digits and underscores, not {quote(name)}.")
        if name in self:
            raise UserError(f"the {self.what} name {name!r} is taken.")
        self._entries[name.strip().lower()] = target
        self._added.add(name.strip().lower())

    def is_local(self, name: str) -> bool:
        """Returns whether only this process knows the name."""
        return name.strip().lower() in self._added


class TaskRegistry(Registry):
    """Also knows `LIBRARY:ID`. A game or a fitness function becomes a task as it is loaded."""

    def check(self, name: object) -> str:
        library, _, rest = name.strip().partition(":") if isinstance(name, str) else ("", "", "")
        if library.lower() not in ADAPTERS:
            return super().check(name)
        if not rest.strip():
            example = f"{library.lower()}:{ADAPTERS[library.lower()]}"
            raise UserError(f"name one of the library's games, as in task={example}.")
        return f"{library.lower()}:{rest.strip()}"

    def load(self, name: str) -> Any:
        name = self.check(name)
        library, _, rest = name.partition(":")
        if library not in ADAPTERS:
            return super().load(name)
        if code_names.is_code(name):
            code_names.load(name, "task")  # It imports a module, which the user must have allowed.
        return pkgutil.resolve_name(f"neurogames.tasks.adapters:{library}")(rest)

    def _declared_by(self, thing: Any, name: str) -> type:
        if isinstance(thing, type) and hasattr(thing, "build") and not hasattr(thing, "step"):
            return super()._declared_by(thing, name)
        return pkgutil.resolve_name("neurogames.tasks.own:task_of")(thing)

    def is_local(self, name: str) -> bool:
        return super().is_local(name) or self.load(name).exists_only_here


class PlayerRegistry(Registry):
    """A function of the observation becomes a player as it is loaded."""

    def _declared_by(self, thing: Any, name: str) -> type:
        if callable(thing) and not isinstance(thing, type):
            return pkgutil.resolve_name("neurogames.players.function:spec_of")(thing)
        return super()._declared_by(thing, name)


SIMS = Registry(
    "sim",
    ("neurogames.sims:Sim",),
    {
        "pacman": "pacman:Pacman",
        "xor": "xor:Xor",
        "cartpole": "poles.cartpole:CartPole",
        "double_pole": "poles.double_pole:DoublePole",
        "tictactoe": "boards.tictactoe:TicTacToe",
        "checkers": "boards.checkers:Checkers",
        "chess": "boards.chess:Chess",
        "othello": "boards.othello:Othello",
        "backgammon": "boards.backgammon:Backgammon",
        "roshambo": "roshambo:Roshambo",
        "boxes": "boxes:Boxes",
        "platformer": "platformer:Platformer",
        "racing": "racing:Racing",
        "space_battle": "space_battle:SpaceBattle",
        "space_invaders": "space_invaders:SpaceInvaders",
        "campaign": "campaign:Campaign",
        "tactics": "tactics:Tactics",
        "skirmish": "skirmish:Skirmish",
        "nero": "nero:Nero",
        "pendulum": "control.pendulum:Pendulum",
        "double_integrator": "control.integrator:DoubleIntegrator",
        "lunar_lander": "control.lander:LunarLander",
    },
)
TASKS = TaskRegistry(
    "task",
    ("neurogames.tasks:TaskSpec",),
    {
        "pacman_ghosts": "pacman:PacmanGhosts",
        "pacman": "pacman:PacmanPlayer",
        "xor": "xor:XorTask",
        "cartpole": "cartpole:CartPoleTask",
        "double_pole": "double_pole:DoublePoleTask",
        "tictactoe": "tictactoe:TicTacToeTask",
        "checkers": "checkers:CheckersTask",
        "chess": "chess:ChessTask",
        "othello": "othello:OthelloTask",
        "backgammon": "backgammon:BackgammonTask",
        "roshambo": "roshambo:RoshamboTask",
        "boxes": "boxes:BoxesTask",
        "platformer": "platformer:PlatformerTask",
        "racing": "racing:RacingTask",
        "racing_overtake": "racing:OvertakeTask",
        "space_battle": "space_battle:SpaceBattleTask",
        "space_battle_evolved": "space_battle:EvolvedTask",
        "space_invaders": "space_invaders:SpaceInvadersTask",
        "campaign": "campaign:CampaignTask",
        "tactics": "tactics:TacticsTask",
        "skirmish": "skirmish:SkirmishTask",
        "nero": "nero:NeroTask",
        "nero_battle": "nero:BattleTask",
        "pendulum": "control:PendulumTask",
        "double_integrator": "control:IntegratorTask",
        "lunar_lander": "control:LanderTask",
    },
)
ENCODINGS = Registry(
    "encoding",
    ("neurogames.encodings:EncodingSpec",),
    {
        "mlp": "dense:Mlp",
        "rnn": "dense:Rnn",
        "conv": "convolution:Conv",
        "ntuple": "ntuple:NTuple",
        "neat": "neat:Neat",
        "marker": "marker:Marker",
        "hyperneat": "substrate:HyperNeat",
        "hypergp": "substrate:HyperGp",
        "gp": "gp:Gp",
        "spatial": "spatial:Spatial",
        "pvt": "pvt:Pvt",
        "tapered": "tapered:Tapered",
        "table": "matchboxes:Table",
        "fuzzy": "fuzzy:Fuzzy",
        "utility": "utility:Utility",
    },
)
OPTIMIZERS = Registry(
    "optimizer",
    ("neurogames.optimizers:OptimizerSpec", "neurogames.training.learners:LearnerSpec"),
    {
        "cma_es": "strategies:CmaEs",
        "sep_cma_es": "strategies:SepCmaEs",
        "open_es": "strategies:OpenEs",
        "pgpe": "strategies:Pgpe",
        "snes": "strategies:Snes",
        "ga": "genetic:Ga",
        "mu_plus_lambda": "genetic:MuPlusLambda",
        "ep": "ep:Ep",
        "random_search": "genetic:RandomSearch",
        "neat": "neat.specs:FastNeat",
        "cma_neat": "cma_neat:CmaNeat",
        "neat_stock": "neat.specs:StockNeat",
        "map_elites": "quality_diversity:MapElites",
        "cma_mae": "quality_diversity:CmaMae",
        "novelty": "quality_diversity:Novelty",
        "nsga2": "nsga2:Nsga2",
        "rtneat": ".training.learners.rtneat:RtNeat",
        "hill_climb": ".training.learners.climbing:HillClimb",
        "td": ".training.learners.temporal:Td",
        "td_leaf": ".training.learners.temporal:TdLeaf",
        "menace": ".training.learners.menace:Menace",
        "alphazero": ".training.learners.alphazero:AlphaZero",
        **{name: f"strategies:{name}" for name in EVOSAX_NAMES},
    },
)
PLAYERS = PlayerRegistry(
    "player",
    ("neurogames.players:PlayerSpec",),
    {
        "random": "uniform:Random",
        "idle": "idle:Idle",
        "cost_based": "scripted.pacman:CostBased",
        "rule_based": "scripted.pacman:RuleBased",
        "advanced": "scripted.pacman:Advanced",
        "followers": "scripted.pacman:Followers",
        "near_optimal": "scripted.pacman:NearOptimal",
        "rule_based@tictactoe": "scripted.tictactoe:RuleBased",
        "perfect": "scripted.tictactoe:Perfect",
        "wpc": "scripted.othello:Wpc",
        "ntuple": "scripted.ntuple:NTuplePlayer",
        "run_and_jump": "scripted.platformer:RunAndJump",
        "scripted": "scripted.racing:Scripted",
        "rotate_and_shoot": "scripted.space_battle:RotateAndShoot",
        "one_step": "scripted.space_battle:OneStep",
        "mixed": "scripted.space_battle:Mixed",
        "shoot_nearest": "scripted.space_invaders:ShootNearest",
        "fuzzy": "scripted.rulebooks:FuzzyPlayer",
        "utility": "scripted.rulebooks:UtilityPlayer",
        "populist": "scripted.campaign:Populist",
        "kingmaker": "scripted.campaign:Kingmaker",
        "material": "search.alphabeta:Material",
        "alphabeta": "search.alphabeta:AlphaBeta",
        "pubeval": "scripted.pubeval:Pubeval",
        "deepening": "search.selective.player:Deepening",
        "expectiminimax": "search.alphabeta:Expectiminimax",
        "rollouts": "planning.rollouts:Rollouts",
        "cycle": "scripted.roshambo:Cycle",
        "copycat": "scripted.roshambo:Copycat",
        "biased": "scripted.roshambo:Biased",
        "mixed@roshambo": "scripted.roshambo:Mixed",
        "opponent_model": "scripted.opponent_model:OpponentModel",
        "lqr": "scripted.control:Lqr",
        "rhea": "planning.settings:Rhea",
        "rhga": "planning.settings:Rhga",
        "rhca": "planning.settings:Rhca",
        "hughes": "planning.settings:Hughes",
        "olmcts": "planning.settings:OpenLoop",
        "monte_carlo": "planning.settings:MonteCarlo",
        "uct": "planning.settings:Uct",
        "uct@tactics": "planning.settings:TacticsUct",
        "greedy_action": "search.greedy:GreedyAction",
        "greedy_turn": "planning.settings:GreedyTurn",
        "online_evolution": "planning.settings:OnlineEvolution",
        "nokav": "scripted.skirmish:Nokav",
        "kiter": "scripted.skirmish:Kiter",
        "charger": "scripted.skirmish:Charger",
        "withdrawer": "scripted.skirmish:Withdrawer",
        "gatherer": "scripted.skirmish:Gatherer",
        "attack_closest": "scripted.skirmish:AttackClosest",
        "attack_weakest": "scripted.skirmish:AttackWeakest",
        "pgs": "planning.portfolio_settings:Pgs",
        "poe": "planning.portfolio_settings:Poe",
        "uct@skirmish": "planning.portfolio_settings:ScriptUct",
        "adaptive": "scripted.adaptive:Adaptive",
        "untrained": "scripted.nero:Untrained",
        "hunter": "scripted.nero:Hunter",
        "evo_p": "planning.settings:EvoP",
        "evo_p@lunar_lander": "planning.settings:LanderEvoP",
        "t_holop": "planning.settings:Holop",
    },
)
"""NAME@SIM is what NAME means in that game."""
REGISTRIES = {registry.what: registry for registry in (TASKS, SIMS, ENCODINGS, OPTIMIZERS, PLAYERS)}


def register(kind: str, name: str, target: Any) -> None:
    """Adds a task, sim, encoding, optimizer or player: its class, or "module:Class" to import when needed.

    A learner is registered as an optimizer. A task may also be a game or a fitness function, and a player a function.
    """
    if kind not in REGISTRIES:
        raise unknown("kind of thing", kind, REGISTRIES)
    REGISTRIES[kind].add(name, target)
