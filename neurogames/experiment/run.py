"""A run folder, opened: its settings, its records and its champion."""

import os
import warnings
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from neurogames.config.overrides import FlatConfig, of_parts, overlay, read_settings
from neurogames.config.resolve import Config, part_of, resolve_stored
from neurogames.errors import Notice, UserError
from neurogames.experiment import pretrained
from neurogames.experiment.identity import Fingerprints, GameIdentity
from neurogames.records import archive
from neurogames.records.champion import load_champion
from neurogames.records.folder import RunFolder
from neurogames.records.picks import CHAMPION, Pick
from neurogames.registry import ENCODINGS
from neurogames.settings import NONE_WORDS, make_settings
from neurogames.user_code.fingerprints import differences, in_words

if TYPE_CHECKING:
    from neurogames.encodings import Diagram, Encoding, EncodingSpec, Genomes, SeatIO
    from neurogames.experiment.policy import Policy
    from neurogames.optimizers import Archive
    from neurogames.players.search.negamax import Search
    from neurogames.records.interface import Interface
    from neurogames.sims import Sim
    from neurogames.tasks import Task


class Run:
    """A finished run, an interrupted one, or one in progress. Opening it runs no code.

    Called with an observation, it gives its champion's action.
    """

    def __init__(self, folder: RunFolder, pick: Pick = CHAMPION) -> None:
        self.folder, self.pick = folder, pick

    def picked(self, **pick: int) -> "Run":
        """Returns the run with another of its players as the champion: a `generation`, a `cell` or a `member`."""
        return Run(self.folder, make_settings(Pick, pick))

    def __repr__(self) -> str:
        return f"Run({str(self.path)!r})"

    def _repr_html_(self) -> str:
        """Returns the result, the curve and the champion, for a notebook."""
        from neurogames.viz.genomes import draw_figure
        from neurogames.viz.notebook import run_html

        has_champion = self.folder.champion.exists()
        drawn = draw_figure(self.encoding.figure(self.champion, self.io), "Champion").scene if has_champion else None
        return run_html(self.path, self.summary, self.metrics, drawn)

    def __fspath__(self) -> str:
        return str(self.path)

    @property
    def path(self) -> Path:
        return self.folder.path

    @property
    def summary(self) -> dict[str, Any] | None:
        """The content of `summary.json`, or None if the run has not ended."""
        return self.folder.read_summary()

    @property
    def metrics(self) -> list[dict[str, Any]]:
        """The content of `metrics.jsonl`: a dict for each generation."""
        return self.folder.read_metrics()

    @cached_property
    def settings(self) -> FlatConfig:
        """The settings in `config.yaml` by dotted names, as text."""
        return read_settings(self.folder.config)[0]

    @cached_property
    def config(self) -> Config:
        return resolve_stored(self.settings)

    @cached_property
    def stored_champion(self) -> dict[str, Any]:
        if not self.folder.champion.exists():
            raise UserError(f"{self.path} has no champion: the run has not finished a generation.")
        return load_champion(self.folder.champion)

    @property
    def fingerprints(self) -> Fingerprints:
        """The fingerprints of the user's own code that the run played, by setting.

        A run from before there were any has none.
        """
        return (self.stored_champion.get("fingerprints") or {}) if self.folder.champion.exists() else {}

    @property
    def steps_behind_champion(self) -> int | None:
        """The game steps that this run and those it started from have spent; None if it keeps no metrics."""
        steps = self.folder.steps_so_far()
        return steps + (self.stored_champion.get("head_start") or 0) if steps else None

    def notice_other_game(self, config: Config, task: "Task") -> None:
        """Says so if the task, built with this run's own settings, is no longer the game that it played."""
        played, now = self.fingerprints.get("task"), GameIdentity(config, task).at_start["task"]
        if played and (changed := differences([played, now])):
            message = f"the game is not the one that {self.path} was trained on. What differs: {in_words(changed)}."
            warnings.warn(message, Notice, stacklevel=3)

    @cached_property
    def _encoding_spec(self) -> "EncodingSpec | None":
        """The encoding's spec, or None if the stored graph must stand in.

        It needs no task, so a champion works without its game.
        """
        if not ENCODINGS.is_available(str(self.settings.get("encoding"))) and self._has_stored_network:
            return None
        return part_of("encoding", self.settings).settings

    @property
    def _has_stored_network(self) -> bool:
        return self.folder.champion.exists() and "network" in self.stored_champion

    @property
    def has_its_encoding(self) -> bool:
        """Whether `encoding` is the run's own, and not the champion's graph standing in for a missing plug-in."""
        return self._encoding_spec is not None

    @cached_property
    def io(self) -> "SeatIO":
        """What the champion takes and gives, as it was when the champion was trained."""
        from neurogames.encodings import SeatIO
        from neurogames.sims.agenda import Agenda
        from neurogames.sims.geometry import Geometry, Place

        stored = self.stored_champion
        agenda = Agenda.of(*stored["agenda"]) if stored.get("agenda") else None
        places = [tuple(Place(*place) for place in sheet) for sheet in stored.get("geometry") or ()]
        geometry = Geometry(*places) if places else None
        return SeatIO(stored["sim"], tuple(stored["features"]), tuple(stored["actions"]), agenda, geometry)

    @cached_property
    def encoding(self) -> "Encoding":
        from neurogames.experiment.stored_network import StoredNetwork

        if self._encoding_spec is not None:
            return self._as_trained(self._encoding_spec.build(self.io))
        with archive.unpacking(self.folder.champion):
            return StoredNetwork.unpack(self.stored_champion["network"])

    def _as_trained(self, encoding: "Encoding") -> "Encoding":
        """Returns the encoding with the normalization of its inputs, if the champion carries one."""
        from neurogames.encodings.normalized import Normalized, is_normalized

        return Normalized.of(encoding) if is_normalized(self.stored_champion["genome"]) else encoding

    @property
    def _follows_geometry(self) -> bool:
        return self._encoding_spec is not None and self._encoding_spec.uses_geometry

    def io_for(self, sim: "Sim", seat: int) -> "SeatIO":
        """Returns what `encoding_for` takes and gives. The champion may see the game by other features than `sim`."""
        from neurogames.encodings import SeatIO

        return SeatIO.of(sim, seat, self.io.outputs if self._searches else None) if self._follows_geometry else self.io

    def encoding_for(self, sim: "Sim", seat: int) -> "Encoding":
        """Returns the champion's encoding in a seat that `check_seat` accepts. One of places takes the seat's."""
        if self._encoding_spec is None or not self._follows_geometry:
            return self.encoding
        return self._as_trained(self._encoding_spec.build(self.io_for(sim, seat)))

    @cached_property
    def champion(self) -> "Genomes":
        """The champion's genome, as a population of one."""
        if self.pick != CHAMPION:
            self._need_its_encoding(self.pick.file(self.folder))
            return self.pick.genome(self.folder, self.encoding.space)
        if not self.has_its_encoding:
            return self.encoding.space.load({"unused": np.zeros((1, 1))})
        genome = self.champion_for(self.encoding.space.load, f"{self.folder.champion} does not match config.yaml")
        assert genome is not None
        return genome

    @property
    def archive(self) -> "Archive | None":
        """The optimizer's archive: its `genomes`, `fitness` and `measures`. None if the optimizer keeps none."""
        from neurogames.optimizers import Archive

        if not self.folder.archive.exists():
            return None
        self._need_its_encoding(self.folder.archive)
        with archive.unpacking(self.folder.archive):
            return Archive.unpack(archive.load(self.folder.archive), self.encoding.space)

    def _need_its_encoding(self, file: Path) -> None:
        if not self.has_its_encoding:
            advice = "Take the run from evolve(resume=RUN, encoding=...), which names that code."
            raise UserError(f"the genomes in {file} need the run's own encoding. {advice}")

    def champion_for(self, load: Callable[[Any], "Genomes | None"], complaint: str) -> "Genomes | None":
        """Returns what `load` makes of the champion's arrays. If they do not fit, the error begins with `complaint`."""
        try:
            genomes = load(self.stored_champion["genome"])
            if genomes is not None and len(genomes) != 1:
                raise ValueError(f"it holds {len(genomes)} genomes")
        except UserError:
            raise
        except (ValueError, TypeError, LookupError) as error:
            raise UserError(f"{complaint}: {error}.") from error
        return genomes

    def champion_in(self, encoding: "Encoding") -> "Genomes | None":
        """Returns the genome from which a run of this encoding starts, when it has this run as its `init`."""
        from neurogames.encodings.normalized import Normalized

        if isinstance(self.encoding, Normalized) and not isinstance(encoding, Normalized):
            raise UserError(
                f"init={self.path} normalizes its observations, so it needs task.normalize and an optimizer."
            )
        own_format = self.encoding.text_format
        text = {own_format: self.encoding.text(self.champion)} if own_format else {}
        return self.champion_for(partial(encoding.inherited, text=text), f"init={self.path} does not fit this encoding")

    def settings_to_start_from(self) -> FlatConfig:
        """Returns the encoding's settings by which a new run starts from this champion, if it starts that way."""
        if not self.folder.champion.exists() or self._encoding_spec is None or (text := self.rules) is None:
            return {}
        return {f"encoding.{name}": value for name, value in self._encoding_spec.starting_from(text).items()}

    @property
    def rules(self) -> str | None:
        """The champion as text, if its encoding has such a form, as a fuzzy controller and a utility AI do."""
        return self.encoding.text(self.champion) if self.encoding.text_format else None

    @property
    def network(self) -> "Diagram":
        """The champion's nodes and edges."""
        return self.encoding.graph(self.champion)

    @property
    def interface(self) -> "Interface":
        """The champion's features and actions, and their scales."""
        from neurogames.records.interface import Interface

        return Interface.of(self.stored_champion, self.encoding)

    def policy(self, genome: "Genomes | None" = None) -> "Policy":
        """Returns the champion as a function, with a memory of its own.

        Args:
            genome: Another of the run's genomes in its place, as a population of one: `run.archive.genomes.take([3])`.
        """
        from neurogames.experiment.policy import Policy

        if genome is not None and len(genome) != 1:
            raise UserError(f"a policy is of one genome, not {len(genome)}. Pick one with take([index]).")
        return Policy(self.encoding, self.champion if genome is None else genome, self.interface)

    @cached_property
    def _policy(self) -> "Policy":
        return self.policy()

    def __call__(self, observation: ArrayLike, legal: ArrayLike | None = None) -> Any:
        return self._policy(observation, legal)

    def outputs(self, observation: ArrayLike) -> Any:
        """Returns the network's own outputs, from which a call makes the action."""
        return self._policy.outputs(observation)

    def activate(self, observation: Sequence[float]) -> list[float]:
        """Returns the network's own outputs as a list, so that the run can stand in for a network of neat-python's."""
        return self._policy.activate(observation)

    def reset(self) -> None:
        """Clears a recurrent champion's memory, for a new game."""
        self._policy.reset()

    def check_seat(self, sim: "Sim", seat: int) -> None:
        """Refuses a seat whose inputs or actions are not those that the champion learned."""
        stored, chair = self.stored_champion, sim.seats[seat]
        if (stored["sim"], stored["seat"]) != (sim.name, chair.name):
            raise UserError(
                f"the champion of {self.path} plays the {stored['seat']} seat of {stored['sim']}, "
                f"not the {chair.name} seat of {sim.name}."
            )
        if self._follows_geometry and sim.resizable:
            return
        actions = stored["actions"] if self._searches else list(chair.actions.names)
        for what, wanted in {"features": list(chair.features), "actions": actions}.items():
            if stored[what] != wanted:
                raise UserError(
                    f"the champion of {self.path} has the {what} {_some(stored[what])}, but these task settings give "
                    f"{_some(wanted)}. Use the settings in its config.yaml."
                )

    def check_role(self, task: "Task") -> None:
        search = task.test.search
        if self.guides_search != bool(search and search.simulations):
            role, simulations = (
                ("guides a tree search", "at least 1") if self.guides_search else ("guides no tree search", "0")
            )
            raise UserError(f"the champion of {self.path} {role}, so task.simulations must be {simulations}.")
        if self._searches != (search is not None):
            role, depth = ("judges positions", "at least 1") if self.judges_positions else ("names its moves", "0")
            raise UserError(f"the champion of {self.path} {role}, so task.depth must be {depth}.")

    @property
    def judges_positions(self) -> bool:
        """Whether the champion is the evaluation function of a search, rather than choosing its actions."""
        return bool(self.stored_champion.get("judge"))

    @property
    def guides_search(self) -> bool:
        """Whether the champion gives a tree search its priors and values."""
        return bool(self.stored_champion.get("guide"))

    @property
    def _searches(self) -> bool:
        return self.judges_positions or self.guides_search

    @property
    def trained_search(self) -> "Search":
        """How far the champion looked ahead in its own test, if it searches at all."""
        from neurogames.players.search.negamax import Search

        depth, extension = (int(self.settings.get(f"task.{limit}", 0)) for limit in ("depth", "extension"))
        return Search(depth or 1, extension)

    def search_like(self, usual: "Search") -> "Search | None":
        """Returns how far the champion looks among players who look as far as `usual`."""
        if self.guides_search:
            return usual._replace(simulations=usual.simulations or int(self.settings["task.simulations"]))
        return usual._replace(simulations=0) if self.judges_positions else None


def _some(names: list[str]) -> str:
    return str(names) if len(names) <= 16 else f"{names[0]!r} to {names[-1]!r} ({len(names):,} in all)"


def describe_seat(task: "Task") -> dict[str, Any]:
    """Returns what champions and checkpoints say about the game that they are for."""
    from neurogames.sims import Continuous

    search, actions = task.test.search, task.seat.actions
    is_guide = bool(search and search.simulations)
    return {
        "sim": task.sim.name,
        "rules_version": task.sim.version,
        "seat": task.seat.name,
        "seats": len(task.sim.seats),
        "features": list(task.seat.features),
        "actions": list(task.outputs),
        "kind": task.seat.actions.kind,
        "scales": task.seat.scales,
        "ranges": actions.ranges if isinstance(actions, Continuous) else (),
        "dtype": actions.dtype if isinstance(actions, Continuous) else None,
        "geometry": task.sim.geometry(task.seat_index),
        "agenda": task.sim.agenda(task.seat_index),
        "judge": search is not None and not is_guide,
        "guide": is_guide,
    }


def with_inheritance(given: FlatConfig) -> FlatConfig:
    """Adds the settings that a run inherits.

    With `init=`, the game and the network are that run's unless `given` says otherwise.
    """
    if not given.get("init") or str(given["init"]).strip().lower() in NONE_WORDS:
        return given
    run = load(pretrained.located(given["init"], given.get("task")))
    source = run.settings | run.settings_to_start_from()
    budgets = {"task.validation_episodes", "task.test_episodes", "task.teacher"}
    if all(source.get(f"task.{rounds}", "0") == "0" for rounds in ("peers", "hall", "knockout", "challenges")):
        budgets.add("task.episodes")  # In co-evolution it is more than that: it says whom the candidates meet.
    inherited = of_parts(source, "task", "encoding")
    if "task.solved_at" in inherited and "task.solved_at" not in given:
        inherited["until_solved"] = False  # The champion may have reached that score already.
    return overlay({key: value for key, value in inherited.items() if key not in budgets}, given)


def load(path: str | os.PathLike[str], task: str | None = None) -> Run:
    """Opens a run folder, or with "champion" the one that comes with `task`."""
    return Run(RunFolder.open(pretrained.located(path, task) if isinstance(path, str) else Path(path)))
