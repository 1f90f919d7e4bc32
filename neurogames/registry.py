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
ADAPTERS = {"gymnax": "Acrobot-v1", "pgx": "connect_four", "gymnasium": "CartPole-v1"}
"""The libraries whose games are tasks, each with an example."""


class Registry:
    """Maps names, in any letter case, to frozen dataclasses of settings.

    A built-in target lies in the package of its kind, or after a dot in any of ours.
    """

    def __init__(self, what: str, built_in: dict[str, str]) -> None:
        self.what = what
        self._built_in = {
            name: f"neurogames{target}" if target[0] == "." else f"neurogames.{what}s.{target}"
            for name, target in built_in.items()
        }
        self._added: set[str] = set()

    @cached_property
    def _entries(self) -> dict[str, Any]:
        outside = {point.name.lower(): point.value for point in entry_points(group=f"neurogames.{self.what}s")}
        return self._built_in | {name: target for name, target in outside.items() if name not in self._built_in}

    def names(self) -> list[str]:
        return list(self._entries)

    def __contains__(self, name: str) -> bool:
        return name.strip().lower() in self._entries

    def check(self, name: object) -> str:
        """The name as it is registered."""
        if not isinstance(name, str):
            raise UserError(f"{self.what} must be a name, not {quote(name)}.")
        if name not in self:
            raise unknown(self.what, name, {known.partition("@")[0] for known in self._entries})
        return name.strip().lower()

    def load(self, name: str) -> Any:
        target = self._entries[self.check(name)]
        if not isinstance(target, str) or target in self._built_in.values():
            return pkgutil.resolve_name(target) if isinstance(target, str) else target
        with wrap_errors(f"importing {target} for the {self.what} {name}"):
            return pkgutil.resolve_name(target)

    def add(self, name: str, target: Any) -> None:
        if not re.fullmatch(r"\w[\w@.-]*", name.strip()):
            raise UserError(f"a {self.what}'s name is one word of letters, digits and underscores, not {quote(name)}.")
        if name in self:
            raise UserError(f"the {self.what} name {name!r} is taken.")
        self._entries[name.strip().lower()] = target
        self._added.add(name.strip().lower())

    def is_local(self, name: str) -> bool:
        """Whether only this process knows the name."""
        return name.strip().lower() in self._added


class TaskRegistry(Registry):
    """Also knows the user's own code, and `LIBRARY:ID`. A game or a function becomes a task as it is loaded."""

    def check(self, name: object) -> str:
        text = code_names.stripped(name) if isinstance(name, str) else ""
        library, colon, rest = text.partition(":")
        if library.lower() in ADAPTERS and not (colon and rest.strip()):
            example = f"{library.lower()}:{ADAPTERS[library.lower()]}"
            raise UserError(f"name one of the library's games, as in task={example}.")
        if library.lower() in ADAPTERS:
            return f"{library.lower()}:{rest.strip()}"
        if text.rstrip(":").lower().endswith(".py"):
            raise UserError(f"name the game or the function in the file too, as in task={text.rstrip(':')}:MyGame.")
        return text if code_names.is_code(text) else super().check(name)

    def load(self, name: str) -> Any:
        name = self.check(name)
        library, _, rest = name.partition(":")
        thing = code_names.load(name, "task") if code_names.is_code(name) else None
        if library in ADAPTERS:
            return pkgutil.resolve_name(f"neurogames.tasks.adapters:{library}")(rest)
        thing = super().load(name) if thing is None else thing
        is_task = isinstance(thing, type) and hasattr(thing, "presets") and hasattr(thing, "build")
        return thing if is_task else pkgutil.resolve_name("neurogames.tasks.own:task_of")(thing)

    def is_local(self, name: str) -> bool:
        return super().is_local(name) or getattr(self.load(name), "is_local", False)


SIMS = Registry(
    "sim",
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
    {
        "mlp": "dense:Mlp",
        "rnn": "dense:Rnn",
        "neat": "neat:Neat",
        "marker": "marker:Marker",
        "hyperneat": "substrate:HyperNeat",
        "hypergp": "substrate:HyperGp",
        "gp": "gp:Gp",
        "spatial": "spatial:Spatial",
        "pvt": "pvt:Pvt",
        "table": "matchboxes:Table",
        "fuzzy": "fuzzy:Fuzzy",
        "utility": "utility:Utility",
    },
)
OPTIMIZERS = Registry(
    "optimizer",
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
        "neat": "neat.settings:FastNeat",
        "neat_stock": "neat.settings:StockNeat",
        "rtneat": ".training.learners.rtneat:RtNeat",
        "hill_climb": ".training.learners.climbing:HillClimb",
        "td": ".training.learners.temporal:Td",
        "td_leaf": ".training.learners.temporal:TdLeaf",
        "menace": ".training.learners.menace:Menace",
        "alphazero": ".training.learners.alphazero:AlphaZero",
        **{name: f"strategies:{name}" for name in EVOSAX_NAMES},
    },
)
PLAYERS = Registry(
    "player",
    {
        "random": "uniform:Random",
        "cost_based": "scripted.pacman:CostBased",
        "rule_based": "scripted.pacman:RuleBased",
        "advanced": "scripted.pacman:Advanced",
        "followers": "scripted.pacman:Followers",
        "near_optimal": "scripted.pacman:NearOptimal",
        "rule_based@tictactoe": "scripted.tictactoe:RuleBased",
        "perfect": "scripted.tictactoe:Perfect",
        "wpc": "scripted.othello:Wpc",
        "run_and_jump": "scripted.platformer:RunAndJump",
        "scripted": "scripted.racing:Scripted",
        "idle": "scripted.space_battle:Idle",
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

    A task may also be a game or a fitness function.
    """
    if kind not in REGISTRIES:
        raise unknown("kind of thing", kind, REGISTRIES)
    REGISTRIES[kind].add(name, target)
