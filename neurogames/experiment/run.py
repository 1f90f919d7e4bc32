"""A run folder, opened: its settings, its records and its champion."""

import os
import warnings
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from neurogames.config.overrides import FlatConfig, of_parts, overlay, read_settings
from neurogames.config.resolve import (
    Config,
    encoding_of_shape,
    is_rulebook,
    part_of,
    resolve,
    rulebook_of,
    uses_geometry,
)
from neurogames.errors import Notice, UserError
from neurogames.experiment import pretrained
from neurogames.experiment.identity import Fingerprints, GameIdentity
from neurogames.records.champion import load_champion
from neurogames.records.folder import RunFolder
from neurogames.settings import NONE_WORDS
from neurogames.user_code.fingerprints import differences, in_words

if TYPE_CHECKING:
    from neurogames.encodings import Diagram, Encoding, Genomes, Space
    from neurogames.experiment.policy import Policy
    from neurogames.players.search.negamax import Search
    from neurogames.records.interface import Interface
    from neurogames.sims import Sim
    from neurogames.tasks import Task


class Run:
    """A finished run, an interrupted one, or one in progress. Opening it runs no code.

    Called with an observation, it gives its champion's action.
    """

    def __init__(self, folder: RunFolder) -> None:
        self.folder = folder

    def __repr__(self) -> str:
        return f"Run({str(self.path)!r})"

    def __fspath__(self) -> str:
        return str(self.path)

    @property
    def path(self) -> Path:
        return self.folder.path

    @property
    def summary(self) -> dict[str, Any] | None:
        """`summary.json`, or None if the run has not ended."""
        return self.folder.read_summary()

    @property
    def metrics(self) -> list[dict[str, Any]]:
        """`metrics.jsonl`: a dict a generation."""
        return self.folder.read_metrics()

    @cached_property
    def settings(self) -> FlatConfig:
        """`config.yaml` by dotted names, as text."""
        return read_settings(self.folder.config)[0]

    @cached_property
    def config(self) -> Config:
        return resolve(self.settings)

    @cached_property
    def stored_champion(self) -> dict[str, Any]:
        if not self.folder.champion.exists():
            raise UserError(f"{self.path} has no champion: the run has not finished a generation.")
        return load_champion(self.folder.champion)

    @property
    def fingerprints(self) -> Fingerprints:
        """Of the user's own code that the run played, by setting. A run from before there were any has none."""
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
    def _encoding_settings(self) -> Any:
        """They need no task, so a champion can be used without its game."""
        return part_of("encoding", self.settings).settings

    @cached_property
    def encoding(self) -> "Encoding":
        from neurogames.sims.agenda import Agenda
        from neurogames.sims.geometry import Geometry, Place

        stored = self.stored_champion
        if is_rulebook(self._encoding_settings):
            names = (
                tuple(stored["features"]),
                tuple(stored["actions"]),
                stored.get("agenda") and Agenda.of(*stored["agenda"]),
            )
            return rulebook_of(self._encoding_settings, stored["sim"], *names)
        places = [tuple(Place(*place) for place in sheet) for sheet in stored.get("geometry") or ()]
        geometry = Geometry(*places) if places else None
        return encoding_of_shape(self._encoding_settings, len(stored["features"]), len(stored["actions"]), geometry)

    def encoding_for(self, sim: "Sim", seat: int) -> "Encoding":
        """The champion's encoding in a seat that `check_seat` accepts. One that works from places takes the seat's."""
        if not uses_geometry(self._encoding_settings):
            return self.encoding
        outputs = self.encoding.outputs if self._searches else len(sim.seats[seat].actions.names)
        return encoding_of_shape(self._encoding_settings, len(sim.seats[seat].features), outputs, sim.geometry(seat))

    @cached_property
    def champion(self) -> "Genomes":
        """The champion's genome, as a population of one."""
        return self.champion_in(self.encoding.space, f"{self.folder.champion} does not match config.yaml")

    def champion_in(self, space: "Space", complaint: str) -> "Genomes":
        arrays = self.stored_champion["genome"]
        try:
            genomes = space.load(arrays)
            if len(genomes) != 1:
                raise ValueError(f"it holds {len(genomes)} genomes")
        except (ValueError, TypeError, LookupError) as error:
            raise UserError(f"{complaint}: {error}.") from error
        return genomes

    @property
    def rules(self) -> str | None:
        """The champion's file, if it is a fuzzy controller or a utility AI."""
        from neurogames.encodings.rulebooks import Rulebook

        return self.encoding.text(self.champion) if isinstance(self.encoding, Rulebook) else None

    @property
    def network(self) -> "Diagram":
        """The champion's nodes and edges."""
        return self.encoding.graph(self.champion)

    @property
    def interface(self) -> "Interface":
        """The champion's features and actions, and their scales."""
        from neurogames.records.interface import Interface

        return Interface.of(self.stored_champion, self.encoding)

    def policy(self) -> "Policy":
        """The champion as a function, with a memory of its own."""
        from neurogames.experiment.policy import Policy

        return Policy(self.encoding, self.champion, self.interface)

    @cached_property
    def _policy(self) -> "Policy":
        return self.policy()

    def __call__(self, observation: Any, legal: Any = None) -> Any:
        return self._policy(observation, legal)

    def outputs(self, observation: Any) -> Any:
        """The network's own outputs, from which a call makes the action."""
        return self._policy.outputs(observation)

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
        if uses_geometry(self._encoding_settings) and sim.resizable:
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
        """Whether the champion is the judge of a search, rather than naming its actions."""
        return bool(self.stored_champion.get("judge"))

    @property
    def guides_search(self) -> bool:
        """Whether the champion gives a tree search its priors and values."""
        return bool(self.stored_champion.get("guide"))

    @property
    def _searches(self) -> bool:
        return self.judges_positions or self.guides_search

    def search_like(self, usual: "Search") -> "Search | None":
        """How far the champion looks among players who look as far as `usual`."""
        if self.guides_search:
            return usual._replace(simulations=usual.simulations or self.config.task.settings.simulations)
        return usual._replace(simulations=0) if self.judges_positions else None


def _some(names: list[str]) -> str:
    return str(names) if len(names) <= 16 else f"{names[0]!r} to {names[-1]!r} ({len(names):,} in all)"


def describe_seat(task: "Task") -> dict[str, Any]:
    """What champions and checkpoints say about the game that they are for."""
    search = task.test.search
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
        "ranges": getattr(task.seat.actions, "ranges", ()),
        "dtype": getattr(task.seat.actions, "dtype", None),
        "geometry": task.sim.geometry(task.seat_index),
        "agenda": task.sim.agenda(task.seat_index),
        "judge": search is not None and not is_guide,
        "guide": is_guide,
    }


def with_inheritance(given: FlatConfig) -> FlatConfig:
    """With `init=`, the game and the network are that run's unless `given` says otherwise.

    Rules are handed on as text, which keeps its meaning when the game gains considerations.
    """
    if not given.get("init") or str(given["init"]).strip().lower() in NONE_WORDS:
        return given
    run = load(pretrained.located(given["init"], given.get("task")))
    source = run.settings | ({"encoding.file": run.rules} if "encoding.file" in run.settings else {})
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
