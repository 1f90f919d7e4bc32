"""Resolves a run's settings: defaults, then the preset, then files, then what was given directly."""

import warnings
from dataclasses import asdict, dataclass, fields, replace
from typing import TYPE_CHECKING, Any, NamedTuple

from neurogames.config import objective
from neurogames.config.overrides import (
    BUDGET,
    PARTS,
    FlatConfig,
    flatten,
    genome_kind,
    overlay,
    section,
)
from neurogames.errors import Notice, UserError, unknown
from neurogames.registry import ENCODINGS, OPTIMIZERS, REGISTRIES, TASKS
from neurogames.settings import NONE_WORDS, make_settings, setting

if TYPE_CHECKING:
    from neurogames.encodings import Encoding
    from neurogames.sims.geometry import Geometry
    from neurogames.tasks import Preset, Task

_FITNESS_KEYS = {"task.minimize": "fitness_criterion = min", "task.solved_at": "fitness_threshold"}
"""The task's settings that a NEAT file can give, as the file writes them."""


@dataclass(frozen=True)
class RunSettings:
    preset: str = setting("default", "quick, default, best, or paper where there is one")
    seed: int = setting(0, "decides everything random but the test episodes", low=0, high=2**32 - 1)
    population: int = setting(128, "candidates in a generation", low=1, high=1_000_000)
    generations: int | None = setting(None, "stop after this many", low=1, high=10**9)
    steps: int | None = setting(None, "stop after this many game steps", low=1, high=10**18)
    minutes: float | None = setting(None, "stop after this long", low=1e-6, high=1e7)
    until_solved: bool = setting(False, "stop when the task's success test is passed")
    init: str | None = setting(None, "a run folder whose champion the search starts from")
    validate_every: int = setting(5, "generations between validations", low=1)
    checkpoint_seconds: float = setting(10.0, "time between checkpoints", low=0)
    plots: bool = setting(True, "draw the pictures and the report at the end")


class Part(NamedTuple):
    name: str
    settings: Any


@dataclass(frozen=True)
class Config:
    run: RunSettings
    task: Part
    encoding: Part
    optimizer: Part
    file_shape: tuple[int | None, int | None] = (None, None)  # inputs and outputs that optimizer.config expects
    fitness: str | None = None  # task.fitness, which every task takes

    def to_dict(self) -> dict[str, Any]:
        parts = {part: getattr(self, part) for part in PARTS}
        sections = {part: {"name": name, **asdict(values)} for part, (name, values) in parts.items()}
        sections["task"] |= {"fitness": self.fitness} if self.fitness else {}
        return asdict(self.run) | sections

    def build_encoding(self, task: "Task") -> "Encoding":
        if (game := getattr(self.encoding.settings, "only_for", task.sim.name)) != task.sim.name:
            raise UserError(
                f"encoding {self.encoding.name} is for {game} alone. For {self.task.name}, try mlp or neat."
            )
        if is_rulebook(self.encoding.settings):
            names = task.sim.name, task.seat.features, task.outputs, task.sim.agenda(task.seat_index)
            return rulebook_of(self.encoding.settings, *names)
        shape = len(task.seat.features), len(task.outputs)
        return encoding_of_shape(self.encoding.settings, *shape, task.sim.geometry(task.seat_index))

    def notice_file_shape(self, inputs: int, outputs: int) -> None:
        for what, theirs, ours in zip(("inputs", "outputs"), self.file_shape, (inputs, outputs), strict=True):
            if theirs not in (None, ours):
                message = f"optimizer.config has num_{what} = {theirs}, but {self.task.name} has {ours}; using {ours}."
                warnings.warn(message, Notice, stacklevel=2)


def uses_geometry(encoding_settings: Any) -> bool:
    return getattr(encoding_settings, "uses_geometry", False)


def encoding_of_shape(settings: Any, inputs: int, outputs: int, geometry: "Geometry | None") -> "Encoding":
    return settings.build(inputs, outputs, *[geometry] * uses_geometry(settings))


def is_rulebook(encoding_settings: Any) -> bool:
    """Whether the encoding is made from a file that names features and outputs."""
    return hasattr(encoding_settings, "source")


def rulebook_of(settings: Any, *names: Any) -> "Encoding":
    from neurogames.encodings.rulebooks import Vocabulary

    return settings.build(Vocabulary(*names))


def check_keys(flat: FlatConfig, also: tuple[str, ...] = ()) -> None:
    """Checks all that needs no import: the top-level keys, and the names of the parts."""
    known = (*PARTS, *(field.name for field in fields(RunSettings)), *also)
    for key, value in flat.items():
        if key not in known and key.partition(".")[0] not in PARTS:
            raise UserError(f"{unknown('setting', key, known)} A part's own settings are written like task.{key[:40]}.")
        if key in PARTS and value is not None:
            REGISTRIES[key].check(value)


def resolve(given: FlatConfig) -> Config:
    check_keys(given)
    if given.get("task") is None:
        raise UserError(f"name a task, as in task=pacman_ghosts. Choices: {', '.join(TASKS.names())}.")
    preset_name = make_settings(RunSettings, _top_level(given)).preset.lower()
    presets = part_of("task", given).settings.presets
    if preset_name not in presets:
        raise unknown(f"preset of {TASKS.check(given['task'])}", preset_name, presets)
    preset = presets[preset_name]

    encoding = ENCODINGS.check(given.get("encoding") or _usual_encoding(preset, given.get("optimizer")))
    flat = _from_preset(preset, encoding, given.get("optimizer"))
    flat = _with_implied(flat, preset, preset_name, TASKS.load(given["task"]))
    optimizer = flat["optimizer"]

    file_shape = None, None
    if part_of("optimizer", flat | given | {"optimizer": optimizer}).settings.__dict__.get("config"):
        from_file, file_shape = OPTIMIZERS.load(optimizer).from_file(given["optimizer.config"])
        flat, given = flat | _fitted_to_task(from_file, given), given | {"optimizer.config": None}
    if str(given.get("task.solved_at")).strip().lower() not in NONE_WORDS:
        flat = flat | {"until_solved": True}
    flat = overlay(flat, given | {"encoding": encoding, "optimizer": optimizer})

    run = replace(make_settings(RunSettings, _top_level(flat)), preset=preset_name)
    if all(getattr(run, key) is None for key in BUDGET):
        raise UserError("a run needs a budget: generations=, steps= or minutes=.")
    task, network, search = (self_contained(part_of(part, flat)) for part in PARTS)
    return Config(run, task, network, search, file_shape, objective.checked(flat.get(objective.KEY)))


def _fitted_to_task(from_file: FlatConfig, given: FlatConfig) -> FlatConfig:
    """Drops what a NEAT file says about fitness where the task has a fitness of its own, which the file cannot mean."""
    if not from_file.keys() & _FITNESS_KEYS.keys():
        return from_file

    from neurogames.tasks.general import OutsideSoloTask

    name, task = part_of("task", given)
    if isinstance(task, OutsideSoloTask):
        is_cleared = "task.solved_at" in given and task.solved_at is None
        return from_file | ({"until_solved": False} if is_cleared else {})
    unused = " or ".join(written for key, written in _FITNESS_KEYS.items() if key in from_file)
    warnings.warn(f"{name} has a fitness of its own, so the file's {unused} is not used.", Notice, stacklevel=2)
    dropped = {*_FITNESS_KEYS, "until_solved"} if "task.solved_at" in from_file else set(_FITNESS_KEYS)
    return {key: value for key, value in from_file.items() if key not in dropped}


def self_contained(part: Part) -> Part:
    """With the text of any file that its settings name."""
    return part._replace(settings=part.settings.self_contained()) if hasattr(part.settings, "self_contained") else part


def _from_preset(preset: "Preset", encoding: str, chosen_optimizer: str | None) -> FlatConfig:
    """A preset tunes optimizers for networks of weights. An encoding with `optimizer_settings` brings its own."""
    flat = {**preset.settings, **preset.encodings.get(encoding, {}), "encoding": encoding}
    declared = ENCODINGS.load(encoding)
    usual = (
        flat["optimizer"] if "optimizer" in flat and _fits(flat["optimizer"], encoding) else declared.default_optimizer
    )
    optimizer = OPTIMIZERS.check(chosen_optimizer or usual)
    if not _fits(optimizer, encoding):
        raise UserError(f"optimizer {optimizer} cannot evolve encoding {encoding}. Try optimizer={usual}.")
    if not hasattr(declared, "optimizer_settings"):
        return {**flat, **preset.optimizers.get(optimizer, {}), "optimizer": optimizer}
    flat = flatten({"optimizer": declared.optimizer_settings}) | flat | {"optimizer": optimizer}
    known = {f"optimizer.{field.name}" for field in fields(OPTIMIZERS.load(optimizer))}
    return {key: value for key, value in flat.items() if key in known or not key.startswith("optimizer.")}


def _usual_encoding(preset: "Preset", optimizer: str | None) -> str:
    """The preset's, unless a learner needs another."""
    usual: str = preset.settings["encoding"]
    if not optimizer or not hasattr(learner := OPTIMIZERS.load(optimizer), "implies"):
        return usual
    return learner.implies.get("encoding", usual if _fits(optimizer, usual) else "mlp")


def _with_implied(flat: FlatConfig, preset: "Preset", preset_name: str, task: type) -> FlatConfig:
    """A learner brings settings of the other parts, for those that have them. The preset's own for it come last."""
    if not hasattr(learner := OPTIMIZERS.load(flat["optimizer"]), "implies"):
        return flat
    for above in (
        learner.implies,
        learner.by_preset.get(preset_name, {}),
        preset.optimizers.get(flat["optimizer"], {}),
    ):
        flat = overlay(flat, {key: value for key, value in above.items() if key != "encoding"})
    parts = {"task": task, "encoding": ENCODINGS.load(flat["encoding"])}
    known = {f"{part}.{field.name}" for part, declared in parts.items() for field in fields(declared)}
    return {key: value for key, value in flat.items() if key in known or not key.startswith(("task.", "encoding."))}


def _fits(optimizer: str, encoding: str) -> bool:
    declared = OPTIMIZERS.load(optimizer)
    return genome_kind(encoding) in (declared.kind, *getattr(declared, "other_kinds", ()))


def _top_level(flat: FlatConfig) -> FlatConfig:
    return {key: value for key, value in flat.items() if key.partition(".")[0] not in PARTS}


def part_of(part: str, flat: FlatConfig) -> Part:
    name = REGISTRIES[part].check(flat.get(part))
    declared = REGISTRIES[part].load(name)
    values = section({key: value for key, value in flat.items() if key != objective.KEY}, part)
    return Part(getattr(declared, "spelling", name), make_settings(declared, values, prefix=f"{part}."))
