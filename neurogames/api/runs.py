"""A run folder, opened: its settings, its records and its champion."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from neurogames.api.config import Config, Layer, overlay, read_settings, resolve
from neurogames.errors import UserError
from neurogames.records import archive
from neurogames.records.folder import RunFolder

if TYPE_CHECKING:
    from neurogames.encodings import Diagram, Encoding, Genomes, Space
    from neurogames.sims import Sim
    from neurogames.tasks import Task


class Run:
    """A finished run, an interrupted one, or one in progress. Opening it runs no code."""

    def __init__(self, folder: RunFolder) -> None:
        self.folder = folder

    def __repr__(self) -> str:
        return f"Run({str(self.path)!r})"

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
    def settings(self) -> Layer:
        """`config.yaml` by dotted names, as text."""
        return read_settings(self.folder.config)[0]

    @cached_property
    def config(self) -> Config:
        return resolve(self.settings)

    @cached_property
    def stored_champion(self) -> dict[str, Any]:
        if not self.folder.champion.exists():
            raise UserError(f"{self.path} has no champion: the run has not finished a generation.")
        stored = archive.load(self.folder.champion)
        if missing := {"genome", "sim", "rules_version", "seat", "features", "actions", "generation"} - stored.keys():
            raise archive.damaged(self.folder.champion, f"it lacks {min(missing)}")
        return stored

    @cached_property
    def encoding(self) -> "Encoding":
        stored = self.stored_champion
        return self.config.encoding.settings.build(len(stored["features"]), len(stored["actions"]))

    @cached_property
    def champion(self) -> "Genomes":
        """The champion's genome, as a population of one."""
        return self.champion_in(self.encoding.space, f"{self.folder.champion} does not match config.yaml")

    def champion_in(self, space: "Space", complaint: str) -> "Genomes":
        try:
            return space.load(self.stored_champion["genome"])
        except (ValueError, TypeError, AttributeError) as error:
            raise UserError(f"{complaint}: {error}.") from error

    @property
    def network(self) -> "Diagram":
        """The champion's nodes and edges."""
        return self.encoding.graph(self.champion)

    def check_seat(self, sim: "Sim", seat: int) -> None:
        """Refuses a seat whose inputs or actions are not those that the champion learned."""
        stored, chair = self.stored_champion, sim.seats[seat]
        if (stored["sim"], stored["seat"]) != (sim.name, chair.name):
            raise UserError(
                f"the champion of {self.path} plays the {stored['seat']} seat of {stored['sim']}, "
                f"not the {chair.name} seat of {sim.name}."
            )
        actions = stored["actions"] if self.judges_positions else list(chair.actions.names)
        for what, wanted in {"features": list(chair.features), "actions": actions}.items():
            if stored[what] != wanted:
                raise UserError(
                    f"the champion of {self.path} has the {what} {stored[what]}, but these task settings give "
                    f"{wanted}. Use the settings in its config.yaml."
                )

    @property
    def judges_positions(self) -> bool:
        """Whether the champion is the judge of a search, rather than naming its actions."""
        return bool(self.stored_champion.get("judge"))


def describe_seat(task: "Task") -> dict[str, Any]:
    """What champions and checkpoints say about the game that they are for."""
    return {
        "sim": task.sim.name,
        "rules_version": task.sim.version,
        "seat": task.seat.name,
        "features": list(task.seat.features),
        "actions": list(task.outputs),
        "judge": task.test.search is not None,
    }


def with_inheritance(given: Layer) -> Layer:
    """With `init=`, the game and the network are that run's unless `given` says otherwise."""
    if not given.get("init"):
        return given
    source = load(given["init"]).settings.items()
    inherited = {key: value for key, value in source if key.startswith(("task", "encoding"))}
    return overlay({key: value for key, value in inherited.items() if not key.endswith("episodes")}, given)


def load(path: str | Path) -> Run:
    """Opens a run folder."""
    return Run(RunFolder.open(path))
