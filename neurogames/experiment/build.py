"""A run's settings turned into objects. Building them checks the settings and writes nothing."""

import importlib
from dataclasses import replace
from typing import Any

from neurogames.arena.trial import check_observations, check_picture
from neurogames.config.migrations import migrated
from neurogames.config.objective import with_fitness
from neurogames.config.overrides import flatten
from neurogames.config.player_names import parse_player, with_paths
from neurogames.config.resolve import TIMEOUT, Config, Part
from neurogames.encodings import Genomes
from neurogames.errors import UserError
from neurogames.experiment import pretrained
from neurogames.experiment.identity import GameIdentity, build_task
from neurogames.experiment.players import make_player
from neurogames.experiment.pools import build_pool, met_by, met_in, with_all_of
from neurogames.experiment.run import Run, describe_seat, load
from neurogames.experiment.second_population import SecondPopulation
from neurogames.experiment.stored_network import packed_network
from neurogames.experiment.summary import summarize
from neurogames.players import Agent
from neurogames.players.search.negamax import Search
from neurogames.records import archive
from neurogames.records.folder import RunFolder, is_run
from neurogames.registry import ADAPTERS, PARTS, is_plug_in
from neurogames.sims import Sim
from neurogames.sims.agenda import Agenda
from neurogames.sims.python_env import PythonEnv
from neurogames.training.champion import Champion
from neurogames.training.coevolution import CoevolutionEvaluator, Population
from neurogames.training.evaluator import ArenaEvaluator, Evaluator
from neurogames.training.learner import Evolution, Learner
from neurogames.training.learners import LearnerSpec
from neurogames.training.learners.contract import LearnerContext
from neurogames.training.loop import Budget, Loop
from neurogames.training.pool import PoolEvaluator
from neurogames.training.prediction_fitness import PredictionEvaluator
from neurogames.user_code.errors import wrap_errors
from neurogames.user_code.fingerprints import differences, in_words

MAX_GAMES_PER_GENERATION = 50_000_000
MAX_POPULATION_NUMBERS = 500_000_000


class Experiment:
    """`stored_settings` are those for `config.yaml`, and `copies` the files of the opponents that they name."""

    def __init__(self, config: Config) -> None:
        self.config = config
        run = config.run
        if run.tensorboard:  # Its library is an extra, whose absence must show before anything is written.
            importlib.import_module("neurogames.records.tensorboard")
        seating = _Seating()
        self.task = build_task(config.task.settings, seating)
        self._identity = GameIdentity(config, self.task)
        if config.fitness:
            self.task = with_fitness(self.task, config.fitness)
        self._pool = build_pool(config, self.task, seating)
        with_folders = config.with_players(seating.with_folders)
        self._met = met_in(with_folders, self.task)
        stored, self.copies = with_folders.as_stored()
        stored_encoding = Part(config.encoding.name, config.encoding.settings.for_game(self.task.sim.name))
        self.stored_settings = replace(stored, encoding=stored_encoding).to_dict()
        self.encoding = config.build_encoding(self.task)
        config.notice_file_shape(*self.encoding.evolved_shape)
        self._check_method()
        self._check_scale()
        self.budget = Budget(run.generations, run.steps, run.minutes)
        has_unequal_rivals = self.task.coevolution and config.task.settings.rival_task()
        self._second = SecondPopulation(config) if has_unequal_rivals else None
        evaluator = self._evaluator()
        self.learner = self._learner(evaluator)
        self._seat = describe_seat(self.task)
        self._head_start: int | None = None
        records = self._size, self._header, self._texts, self._stored_network
        self.loop = Loop(self.learner, evaluator, self.encoding.space, *records, self.encoding.simplifications)

    def _header(self) -> dict[str, Any]:
        own = {"config": self.stored_settings, "fingerprints": self._identity.now(), "head_start": self._head_start}
        return self._seat | own | {"met": self._met}

    @property
    def _is_built_in(self) -> bool:
        """Whether the game's rules come with the package, whose version of them then says all."""
        return not self._identity.at_start["task"] and not self.config.task.name.startswith(tuple(ADAPTERS))

    @property
    def is_in_python(self) -> bool:
        """Whether its game runs in Python, and so may fail at any time."""
        return isinstance(self.task.sim, PythonEnv)

    def _learner(self, evaluator: Evaluator) -> Learner:
        (name, method), run, space = self.config.optimizer, self.config.run, self.encoding.space
        if not isinstance(method, LearnerSpec):
            return Evolution(self.config.build_optimizer(space, run.population), evaluator, space, run.seed)
        with wrap_errors(f"building {name}", only_if=is_plug_in(type(method))):
            return method.build(LearnerContext(name, self.task, self.encoding, run.seed, run.population))

    def _size(self, genome: Genomes) -> dict[str, Any]:
        return dict(zip(("hidden", "links"), self.encoding.size(genome), strict=True))

    def _texts(self, genome: Genomes) -> dict[str, str]:
        return {f".{self.encoding.text_format}": self.encoding.text(genome)} if self.encoding.text_format else {}

    def _stored_network(self, genome: Genomes) -> dict[str, Any]:
        """A champion of the user's own encoding carries its graph, so that it plays without that code."""
        is_needed = self.encoding.is_network and is_plug_in(type(self.config.encoding.settings))
        return {"network": packed_network(self.encoding, genome)} if is_needed else {}

    def _evaluator(self) -> Evaluator:
        run = self.config.run
        if len(self._pool.members) > 1 or self._pool.past_champions:
            fixed: ArenaEvaluator = PoolEvaluator(self._pool, self.encoding, run.seed)
        else:
            fixed = ArenaEvaluator(self.task, self.encoding, run.seed, run.until_solved)
        if self.task.prediction:
            return PredictionEvaluator(fixed)
        return (
            CoevolutionEvaluator(Population(fixed), self._second.rivals if self._second else None)
            if self.task.coevolution
            else fixed
        )

    def _check_method(self) -> None:
        """Refuses what the task asks for and the optimizer or the learner cannot do."""
        (name, method), run, task = self.config.optimizer, self.config.run, self.task
        if task.teachers and not method.imitates_teacher:
            raise UserError("task.teacher is for optimizer=alphazero.")
        if isinstance(method, LearnerSpec) and (task.coevolution or self.config.fitness or task.curriculum):
            refused = "task.fitness, peers, duels, hall, challenges, rising or warm_up"
            raise UserError(f"optimizer {name} learns from results alone: it takes no {refused}.")
        if task.prediction and (isinstance(method, LearnerSpec) or self.config.fitness):
            raise UserError("task.predictions is a fitness, so it takes no task.fitness, and no learner like td.")
        if task.coevolution and task.coevolution.schedule.peers and run.population < 2:
            raise UserError("with task.peers, population must be at least 2.")
        if task.coevolution and task.coevolution.schedule.duels and not method.samples_in_mirrored_pairs:
            raise UserError("task.duels needs mirrored samples: use optimizer=open_es or optimizer=pgpe.")
        if task.coevolution and (size := task.coevolution.schedule.knockout):
            if self.encoding.space.kind not in method.knockout_kinds:
                raise UserError("task.knockout picks parents for optimizer=ga with the encoding marker, gp or hypergp.")
            if size > run.population:
                raise UserError(f"task.knockout={size} needs a population of at least {size}.")
        if any(member.is_peers for member in self._pool.members) and run.population < 2:
            raise UserError("with peers among the opponents, population must be at least 2.")
        if run.until_solved and task.solver and len(self._pool.members) > 1:
            raise UserError("a success test is for one level, so a pool of them needs until_solved=false.")
        if run.until_solved and task.solver is None:
            way = " or task.solved_at set" if "solved_at" in self.stored_settings["task"] else ""
            raise UserError(f"{self.config.task.name} has no success test, so until_solved must be false{way}.")

    def _check_scale(self) -> None:
        population, games = self.config.run.population, self.task.training.episodes
        if coevolution := self.task.coevolution:
            rounds = coevolution.schedule.peers + coevolution.schedule.duels + coevolution.schedule.hall
            games += coevolution.stage.episodes * rounds + coevolution.schedule.challenges
        if population * games > MAX_GAMES_PER_GENERATION:
            limit = f"{MAX_GAMES_PER_GENERATION:,} games"
            raise UserError(f"population times the games of each is past the limit of {limit}.")
        if population * self.encoding.parameter_count > MAX_POPULATION_NUMBERS:
            raise UserError(f"population times the network's weights is past the limit of {MAX_POPULATION_NUMBERS:,}.")

    def start(self) -> None:
        if self._identity.at_start["task"] or self.is_in_python:
            check_observations(self.task.training.match)
            if self.config.run.plots:
                check_picture(self.task.test.match)
        self.loop.start(self.first_genome(), self.encoding.initial_genome)

    def first_genome(self) -> Genomes | None:
        """Returns that of `init=`, or of the task's first guess. A second population starts from that run's own."""
        if self.config.run.init is None:
            return None if self.task.first_guess is None else self.encoding.linear_genome(self.task.first_guess)
        source = load(pretrained.located(self.config.run.init, self.config.task.name))
        if source.stored_champion["sim"] == self.task.sim.name:  # Other features may only follow from another role.
            source.check_role(self.task)
        source.check_seat(self.task.sim, self.task.seat_index)
        self._head_start = source.steps_behind_champion
        self._met = with_all_of(self._met, met_by(source, self.task))
        if self._second and is_run(source.folder.rival.path):
            self._second.start_from(Run(source.folder.rival))
        return source.champion_in(self.encoding)

    def restore(self, folder: RunFolder, checkpoint: dict[str, Any]) -> None:
        with archive.unpacking(folder.checkpoint):
            self._check_same_run(folder, checkpoint)
            self.loop.restore(folder, checkpoint)
            self._head_start = checkpoint.get("head_start")
            self._met = with_all_of(self._met, checkpoint.get("met", {}))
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
        if self.config.encoding.settings.uses_agenda and agenda != self._seat["agenda"]:
            raise UserError(f"the game's considerations have changed. Start a new run with init={folder.path}.")
        stored, current = flatten(checkpoint["config"]), flatten(self.stored_settings)
        for key, value in migrated(stored).items():
            part = key.partition(".")[0]
            is_fixed = part in ("seed", "population", *PARTS) and not (key == TIMEOUT and self.is_in_python)
            if key in stored and is_fixed and current.get(key) != value:
                raise UserError(f"{part} in {folder.config} is not what the checkpoint was made with. Undo the edit.")
        if checkpoint["progress"]["generation"]:
            for key, played in checkpoint.get("fingerprints", {}).items():
                if changed := differences([played, self._identity.at_start.get(key, {})]):
                    raise UserError(
                        f"the {'game' if key == 'task' else f'code of {key}'} has changed since {folder.path} ran (in "
                        f"{in_words(changed)}), so the run cannot go on. Undo the change, or start a new run from "
                        f"its champion with init={folder.path}."
                    )

    def summarize(self, champion: Champion, folder: RunFolder) -> dict[str, Any]:
        """Plays the test episodes, and returns the contents of `summary.json`."""
        summary = summarize(self.config, self.task, self.encoding, champion, self.loop.progress, self._met)
        if self._second:
            summary["rival"] = self._second.conclude(folder.rival, self.loop.progress.generation)
        if self._head_start:
            summary["head_start_steps"] = self._head_start
        return summary


class _Seating:
    """Seats PLAYERs, and notes which shipped champion the word `champion` has meant. Only a task knows the seat."""

    def __init__(self) -> None:
        self._with_folders: dict[str, str] = {}

    def __call__(self, player: str, sim: Sim, seat: int, search: Search | None = None) -> Agent:
        def located(path: str, is_a_file: bool) -> str:
            if is_a_file or not pretrained.is_meant((run := parse_player(path)).path):
                return path
            return run.with_path(pretrained.for_seat(sim, seat))

        self._with_folders.setdefault(player, with_paths(player, located))
        return make_player(player, sim, seat, search)

    def with_folders(self, player: str) -> str:
        """Returns a PLAYER that has been seated, with a shipped champion's folder in place of the word."""
        return self._with_folders.get(player, player)
