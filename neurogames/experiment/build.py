"""A run's settings turned into objects. Building them checks the settings and writes nothing."""

import platform
import warnings
from importlib import metadata
from typing import Any

from neurogames.arena.trial import check_observations
from neurogames.config.objective import with_fitness
from neurogames.config.resolve import Config, is_rulebook
from neurogames.config.snapshots import KEYS, mention, pinned
from neurogames.encodings import Genomes
from neurogames.encodings.rulebooks import Rulebook
from neurogames.encodings.utility import UtilityAi
from neurogames.errors import Notice, UserError
from neurogames.experiment import pretrained
from neurogames.experiment.formulas import formulas
from neurogames.experiment.identity import GameIdentity, build_task
from neurogames.experiment.players import make_player
from neurogames.experiment.run import Run, describe_seat, load
from neurogames.experiment.second_population import SecondPopulation
from neurogames.players import Agent
from neurogames.players.search.negamax import Search
from neurogames.records import archive
from neurogames.records.folder import RunFolder, is_run
from neurogames.registry import ADAPTERS
from neurogames.runtime.xla import device_name
from neurogames.sims import Sim
from neurogames.sims.agenda import Agenda
from neurogames.sims.python_env import PythonEnv
from neurogames.tasks import Task
from neurogames.tasks.contract import Origin
from neurogames.training.champion import Champion
from neurogames.training.coevolution import CoevolutionEvaluator, Population
from neurogames.training.evaluator import ArenaEvaluator, Evaluator
from neurogames.training.learner import Evolution, Learner
from neurogames.training.learners.contract import LearnerContext
from neurogames.training.loop import Budget, Loop
from neurogames.training.scoring import score_champion
from neurogames.user_code.fingerprints import differences, in_words
from neurogames.version import __version__

MAX_GAMES_PER_GENERATION = 50_000_000
MAX_POPULATION_NUMBERS = 500_000_000


class Experiment:
    def __init__(self, config: Config) -> None:
        self.config = config
        run = config.run
        self.task_settings = config.to_dict()["task"]
        self.task: Task = build_task(config.task.settings, self._make_player)
        self._identity = GameIdentity(config, self.task)
        self.stored_settings = pinned(config.to_dict() | {"task": self.task_settings})
        if is_rulebook(config.encoding.settings):  # The game's own file may change in a later release.
            self.stored_settings["encoding"]["file"] = config.encoding.settings.source(self.task.sim.name)[0]
        if config.fitness:
            self.task = with_fitness(self.task, config.fitness)
        self.encoding = config.build_encoding(self.task)
        evolved = getattr(self.encoding, "painter", self.encoding)
        config.notice_file_shape(evolved.inputs, evolved.outputs)
        self._check_scale()
        self.budget = Budget(run.generations, run.steps, run.minutes)
        has_unequal_rivals = self.task.coevolution and hasattr(config.task.settings, "rival")
        self._second = SecondPopulation(config) if has_unequal_rivals else None
        evaluator = self._evaluator()
        self.learner = self._learner(evaluator)
        self._seat = describe_seat(self.task)
        self._head_start: int | None = None
        self.loop = Loop(self.learner, evaluator, self.encoding.space, self._size, self._header, self._texts)

    def _header(self) -> dict[str, Any]:
        own = {"config": self.stored_settings, "fingerprints": self._identity.now(), "head_start": self._head_start}
        return self._seat | own

    @property
    def _is_built_in(self) -> bool:
        """Whether the game's rules come with the package, whose version of them then says all."""
        return not self._identity.at_start["task"] and not self.config.task.name.startswith(tuple(ADAPTERS))

    def _learner(self, evaluator: Evaluator) -> Learner:
        (name, settings), run, space = self.config.optimizer, self.config.run, self.encoding.space
        if self.task.teachers and not hasattr(settings, "imitation"):
            raise UserError("task.teacher is for optimizer=alphazero.")
        if not hasattr(settings, "learner"):
            return Evolution(settings.build(space, run.population), evaluator, space, run.seed)
        if self.task.coevolution or self.config.fitness or self.task.curriculum:
            refused = "task.fitness, peers, hall, challenges, rising or warm_up"
            raise UserError(f"optimizer {name} learns from results alone: it takes no {refused}.")
        return settings.learner(LearnerContext(name, self.task, self.encoding, run.seed, run.population))

    def _size(self, genome: Genomes) -> dict[str, Any]:
        return dict(zip(("hidden", "links"), self.encoding.size(genome), strict=True))

    def _texts(self, genome: Any) -> dict[str, str]:
        return {f".{self.encoding.format}": self.encoding.text(genome)} if isinstance(self.encoding, Rulebook) else {}

    def _make_player(self, player: str, sim: Sim, seat: int, search: Search | None = None) -> Agent:
        """Notes which shipped champion is meant, so that the run keeps a copy as of any other run."""
        if pretrained.is_meant((named := mention(player)).path):
            keys = (key for key in KEYS if self.task_settings.get(key) == player)
            self.task_settings |= dict.fromkeys(keys, named.of(pretrained.for_seat(sim, seat)))
        return make_player(player, sim, seat, search)

    def _evaluator(self) -> Evaluator:
        fixed = ArenaEvaluator(self.task, self.encoding, self.config.run.seed, self.config.run.until_solved)
        return (
            CoevolutionEvaluator(Population(fixed), self._second.rivals if self._second else None)
            if self.task.coevolution
            else fixed
        )

    def _check_scale(self) -> None:
        run, coevolution = self.config.run, self.task.coevolution
        if coevolution and coevolution.schedule.peers and run.population < 2:
            raise UserError("with task.peers, population must be at least 2.")
        if coevolution and (size := coevolution.schedule.knockout):
            if self.config.optimizer.name != "ga" or self.encoding.space.kind == "reals":
                raise UserError("task.knockout picks parents for optimizer=ga with the encoding marker, gp or hypergp.")
            if size > run.population:
                raise UserError(f"task.knockout={size} needs a population of at least {size}.")
        if run.until_solved and self.task.solver is None:
            way = " or task.solved_at set" if hasattr(self.config.task.settings, "solved_at") else ""
            raise UserError(f"{self.config.task.name} has no success test, so until_solved must be false{way}.")
        paired = (
            coevolution.stage.episodes * (coevolution.schedule.peers + coevolution.schedule.hall) if coevolution else 0
        )
        paired += coevolution.schedule.challenges if coevolution else 0
        if run.population * (self.task.training.episodes + paired) > MAX_GAMES_PER_GENERATION:
            raise UserError(
                f"population times the games of each is past the limit of {MAX_GAMES_PER_GENERATION:,} games."
            )
        if (
            run.population * getattr(getattr(self.encoding, "dense", self.encoding).space, "size", 1)
            > MAX_POPULATION_NUMBERS
        ):
            raise UserError(f"population times the network's weights is past the limit of {MAX_POPULATION_NUMBERS:,}.")

    def start(self) -> None:
        if self._identity.at_start["task"] or isinstance(self.task.sim, PythonEnv):
            check_observations(self.task.training.match)
        self.loop.start(self.first_genome(), self.encoding.first if isinstance(self.encoding, Rulebook) else None)

    def first_genome(self) -> Any:
        """That of `init=`, if any. A second population starts from its rival."""
        genome, rulebook = None, self.encoding if isinstance(self.encoding, Rulebook) else None
        if self.config.run.init is not None:
            source = load(pretrained.located(self.config.run.init, self.config.task.name))
            source.check_seat(self.task.sim, self.task.seat_index)
            source.check_role(self.task)
            self._head_start = source.steps_behind_champion
            if self._second and is_run(source.folder.rival.path):
                self._second.start_from(Run(source.folder.rival))
            complaint = f"init={source.path} does not fit this encoding"
            if rulebook is None and source.rules is None:
                genome = source.champion_in(self.encoding.space, complaint)
            elif rulebook is None or source.rules is None or type(rulebook) is not type(source.encoding):
                raise UserError(f"{complaint}.")
            elif rulebook.changes(source.rules, rulebook.text(rulebook.first)):
                raise UserError("init= and encoding.file= name different rules to start from. Leave out one of them.")
        return genome

    def restore(self, folder: RunFolder, checkpoint: dict[str, Any]) -> None:
        with archive.unpacking(folder.checkpoint):
            self._check_same_run(folder, checkpoint)
            self.loop.restore(folder, checkpoint)
            self._head_start = checkpoint.get("head_start")
            if self.loop.progress.generation:
                self._identity.continue_from(checkpoint.get("fingerprints", {}))
        if not self._is_built_in:
            self.loop.validate_champion_again()

    def _check_same_run(self, folder: RunFolder, checkpoint: dict[str, Any]) -> None:
        if checkpoint["rules_version"] != self.task.sim.version:
            raise UserError(
                f"{folder.path} ran on version {checkpoint['rules_version']} of the rules and these are "
                f"{self.task.sim.version}, so it cannot go on exactly. Start a new run with init={folder.path}."
            )
        if any(checkpoint[names] != self._seat[names] for names in ("features", "actions")):
            raise UserError(f"the game has other features or actions than when {folder.path} ran, so it cannot go on.")
        agenda = checkpoint.get("agenda") and Agenda.of(*checkpoint["agenda"])
        if isinstance(self.encoding, UtilityAi) and agenda != self._seat["agenda"]:
            raise UserError(f"the game's considerations have changed. Start a new run with init={folder.path}.")
        stored, current = checkpoint["config"], self.stored_settings
        for key in ("seed", "population", "task", "encoding", "optimizer"):
            was, now = stored[key], current[key]
            if any(now.get(name) != value for name, value in was.items()) if isinstance(was, dict) else was != now:
                raise UserError(f"{key} in {folder.config} is not what the checkpoint was made with. Undo the edit.")
        if checkpoint["progress"]["generation"]:
            for key, played in checkpoint.get("fingerprints", {}).items():
                if changed := differences([played, self._identity.at_start.get(key, {})]):
                    raise UserError(
                        f"the {'game' if key == 'task' else 'objective'} has changed since {folder.path} ran (in "
                        f"{in_words(changed)}), so the run cannot go on. Undo the change, or start a new run from "
                        f"its champion with init={folder.path}."
                    )

    def summarize(self, champion: Champion, folder: RunFolder) -> dict[str, Any]:
        """Plays the test episodes, for the champion and the baselines."""
        task, config, progress = self.task, self.config, self.loop.progress
        seat = task.sim, task.seat_index, task.test.search
        others = {name: make_player(name, *seat) for name in task.baselines}
        if isinstance(self.encoding, Rulebook) and not config.encoding.settings.is_the_games_own(task.sim.name):
            others["first rules"] = task.seated(self.encoding, self.encoding.first)
        seated = task.seated(self.encoding, champion.genome)
        result = score_champion(task, seated, Origin(config.run.seed, champion.generation), others)
        if self.encoding.is_network and not self._size(champion.genome)["links"]:
            message = "the champion has no links, so what it does cannot depend on what it sees."
            warnings.warn(message, Notice, stacklevel=2)
        packages = ("jax", "numpy", "evosax", "neat-python")
        met_before = {*task.training.opponents, *task.validation.opponents}
        return {
            "task": config.task.name,
            "encoding": config.encoding.name,
            "optimizer": config.optimizer.name,
            "preset": config.run.preset,
            "seed": config.run.seed,
            "score_name": task.score_name,
            "evolved_for_score": task.evolved_for_score,
            **result,
            "test_opponents": list(task.test.opponents),
            "test_opponent_met_before": not met_before.isdisjoint(task.test.opponents),
            **({"rival": self._second.conclude(folder.rival, progress.generation)} if self._second else {}),
            **({"solved": progress.solved} if config.run.until_solved else {}),
            "generations": progress.generation,
            "evaluations": progress.evaluations,
            "steps": progress.steps,
            "model_calls": progress.model_calls,
            **({"head_start_steps": self._head_start} if self._head_start else {}),
            "seconds": progress.seconds,
            "champion": {"generation": champion.generation, **self._size(champion.genome)},
            **({"formulas": found} if (found := formulas(self.encoding, champion.genome, task)) else {}),
            **({"changes": self.encoding.changes_in(champion.genome)} if isinstance(self.encoding, Rulebook) else {}),
            "rules_version": task.sim.version,
            "versions": {
                "neurogames": __version__,
                "python": platform.python_version(),
                **{package: metadata.version(package) for package in packages},
            },
            "device": device_name(),
        }
