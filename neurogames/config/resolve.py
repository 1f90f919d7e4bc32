"""Resolves a run's settings: defaults, then the preset, then files, then what was given directly."""

import warnings
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from neurogames.config import objective, pools
from neurogames.config.given_code import fields_of_objects
from neurogames.config.overrides import (
    BUDGET,
    FlatConfig,
    flatten,
    overlay,
    section,
)
from neurogames.config.pools import OPPONENT, Pools
from neurogames.config.snapshots import Copies, with_copies
from neurogames.errors import Notice, UserError, unknown
from neurogames.registry import ENCODINGS, OPTIMIZERS, PARTS, REGISTRIES, TASKS, is_plug_in
from neurogames.settings import NONE_WORDS, Spec, make_settings, setting
from neurogames.user_code.errors import wrap_errors

if TYPE_CHECKING:
    from neurogames.encodings import Encoding, EncodingSpec, Space
    from neurogames.optimizers.contract import MethodSpec, Optimizer
    from neurogames.tasks import Preset, Task, TaskSpec

TIMEOUT = "task.timeout"
"""Of a game that runs in Python. It changes no result, so a run may be resumed with another."""
NEAT_FILE = "optimizer.config"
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
    tensorboard: bool = setting(False, "also log each generation for TensorBoard, in the run's folder")


SpecT = TypeVar("SpecT", covariant=True)


class Part(NamedTuple, Generic[SpecT]):
    name: str
    settings: SpecT


@dataclass(frozen=True)
class UnavailableSpec(Spec):
    """The stored settings of a plug-in that this process does not have."""

    values: dict[str, Any]

    def as_dict(self) -> dict[str, Any]:
        return dict(self.values)


@dataclass(frozen=True)
class Config:
    run: RunSettings
    task: "Part[TaskSpec]"
    encoding: "Part[EncodingSpec]"
    optimizer: "Part[MethodSpec]"
    file_shape: tuple[int | None, int | None] = (None, None)  # inputs and outputs that optimizer.config expects
    fitness: str | None = None  # task.fitness, which every task takes
    pools: Pools = field(default_factory=dict)  # the task's own settings hold the first of each

    def to_dict(self) -> dict[str, Any]:
        parts = zip(PARTS, (self.task, self.encoding, self.optimizer), strict=True)
        sections = {kind: {"name": part.name, **part.settings.as_dict()} for kind, part in parts}
        sections["task"] |= {name: list(values) for name, values in self.pools.items()}
        if self.fitness:
            sections["task"]["fitness"] = self.fitness
        return asdict(self.run) | sections

    def with_players(self, changed: Callable[[str], str]) -> "Config":
        """Returns it with each PLAYER in the task's settings and in its pool replaced by `changed(player)`."""

        def each(players: str | list[str]) -> str | list[str]:
            if isinstance(players, str):
                return changed(players)
            return [player if pools.is_self_play(player) else changed(player) for player in players]

        name, task = self.task
        values = task.as_dict()
        task = replace(task, **{key: each(values[key]) for key in task.player_fields if values[key]})
        pooled = {key: list(each(some)) if key == OPPONENT else some for key, some in self.pools.items()}
        return replace(self, task=Part(name, task), pools=pooled)

    def as_stored(self) -> "tuple[Config, Copies]":
        """Returns it as a run stores it, with the name of a copy in place of each path; and those copies."""
        copies: Copies = {}
        return self.with_players(lambda player: with_copies(player, copies)), copies

    def build_encoding(self, task: "Task") -> "Encoding":
        from neurogames.encodings.normalized import Normalized
        from neurogames.optimizers import OptimizerSpec

        name, spec = self.encoding
        if spec.only_for not in (None, task.sim.name):
            raise UserError(f"encoding {name} is for {spec.only_for} alone. For {self.task.name}, try mlp or neat.")
        with wrap_errors(f"building {name}", only_if=is_plug_in(type(spec))):
            encoding = spec.build(task.io)
        can_normalize = encoding.is_network and isinstance(self.optimizer.settings, OptimizerSpec)
        return Normalized.of(encoding) if task.normalizes and can_normalize else encoding

    def build_optimizer(self, space: "Space", population: int) -> "Optimizer":
        from neurogames.encodings.normalized import NormalizedSpace
        from neurogames.optimizers import OptimizerSpec
        from neurogames.optimizers.normalizing import Normalizing

        if isinstance(space, NormalizedSpace):
            return Normalizing(self.build_optimizer(space.inner, population), space.inputs)
        name, method = self.optimizer
        if not isinstance(method, OptimizerSpec):
            raise UserError(f"optimizer {name} is a learner, which has no population to ask for.")
        with wrap_errors(f"building {name}", only_if=is_plug_in(type(method))):
            return method.build(space, population)

    def notice_file_shape(self, inputs: int, outputs: int) -> None:
        for what, theirs, ours in zip(("inputs", "outputs"), self.file_shape, (inputs, outputs), strict=True):
            if theirs not in (None, ours):
                message = f"optimizer.config has num_{what} = {theirs}, but {self.task.name} has {ours}; using {ours}."
                warnings.warn(message, Notice, stacklevel=2)


def check_keys(flat: FlatConfig, also: tuple[str, ...] = ()) -> None:
    """Checks all that needs no import: the top-level keys, and the names of the parts."""
    known = (*PARTS, *(field.name for field in fields(RunSettings)), *also)
    for key, value in flat.items():
        if key not in known and key.partition(".")[0] not in PARTS:
            raise UserError(f"{unknown('setting', key, known)} A part's own settings are written like task.{key[:40]}.")
        if key in PARTS and value is not None:
            REGISTRIES[key].check(value)


def resolve(given: FlatConfig) -> Config:
    """Returns every setting of a run, checked, given those that the user or a file has set."""
    check_keys(given)
    given = fields_of_objects(given) | given
    if given.get("task") is None:
        raise UserError(f"name a task, as in task=pacman_ghosts. Choices: {', '.join(TASKS.names())}.")
    preset_name = make_settings(RunSettings, _top_level(given)).preset.lower()
    presets = part_of("task", given).settings.presets
    if preset_name not in presets:
        raise unknown(f"preset of {TASKS.check(given['task'])}", preset_name, presets)
    preset = presets[preset_name]

    encoding = ENCODINGS.check(given.get("encoding") or _usual_encoding(preset, given.get("optimizer")))
    flat = _from_preset(preset, encoding, given.get("optimizer") or _meant_by_its_settings(preset, encoding, given))
    flat = _with_implied(flat, preset, preset_name, TASKS.load(given["task"]))
    optimizer = flat["optimizer"]
    flat = _task_defaults(TASKS.load(given["task"]), optimizer) | flat

    file_shape: tuple[int | None, int | None] = None, None
    if given.get(NEAT_FILE) and OPTIMIZERS.load(optimizer).settings_file_field is None and takes_neat_file(given):
        given = dict(given)
        flat = flat | _for_another_method(given.pop(NEAT_FILE), encoding, given)
    method: MethodSpec = part_of("optimizer", flat | given | {"optimizer": optimizer}).settings
    if path := method.as_dict().get(method.settings_file_field or ""):
        from_file, file_shape = method.read_settings_file(path)
        flat = flat | _fitted_to_task(from_file, given) | _sizes(file_shape, given)
        given = given | {f"optimizer.{method.settings_file_field}": None}
    if str(given.get("task.solved_at")).strip().lower() not in NONE_WORDS:
        flat = flat | {"until_solved": True}
    flat = overlay(flat, given | {"encoding": encoding, "optimizer": optimizer})

    run = replace(make_settings(RunSettings, _top_level(flat)), preset=preset_name)
    if all(getattr(run, key) is None for key in BUDGET):
        raise UserError("a run needs a budget: generations=, steps= or minutes=.")
    task, network, search = (self_contained(part_of(part, flat)) for part in PARTS)
    fitness, pooled = objective.checked(flat.get(objective.KEY)), pools.pools_of(task.settings, section(flat, "task"))
    return Config(run, task, network, search, file_shape, fitness, pooled)


def resolve_stored(stored: FlatConfig) -> Config:
    """Returns a run's own settings. An encoding or an optimizer that cannot be loaded gets an `UnavailableSpec`."""
    missing = [part for part in ("encoding", "optimizer") if not REGISTRIES[part].is_available(str(stored.get(part)))]
    if not missing:
        return resolve(stored)
    task, encoding, optimizer = (
        Part(str(stored.get(part)), UnavailableSpec(section(stored, part)))
        if part in missing
        else part_of(part, stored)
        for part in PARTS
    )
    run = make_settings(RunSettings, _top_level(stored))
    fitness = objective.checked(stored.get(objective.KEY))
    pooled = pools.pools_of(task.settings, section(stored, "task"))  # type: ignore[arg-type]
    return Config(run, task, encoding, optimizer, fitness=fitness, pools=pooled)  # type: ignore[arg-type]


def takes_neat_file(given: FlatConfig) -> bool:
    """Returns whether the task is a function, which neat-python's file describes whatever evolves its networks."""
    from neurogames.tasks.functions import FunctionTask

    return issubclass(TASKS.load(given["task"]), FunctionTask)


def _sizes(file_shape: tuple[int | None, int | None], given: FlatConfig) -> FlatConfig:
    return dict(zip(("task.inputs", "task.outputs"), file_shape, strict=True)) if takes_neat_file(given) else {}


def _for_another_method(path: str, encoding: str, given: FlatConfig) -> FlatConfig:
    """Returns what a NEAT file says that holds for any method: the sizes, the goal, the population and the seed.

    A program reads its outputs in the range of the file's activation, so a layered network's outputs get that too.
    """
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "species_elitism", Notice)
        from_file, file_shape = OPTIMIZERS.load("neat").read_settings_file(path)
    settings = {key: value for key, value in from_file.items() if not key.startswith(("encoding.", "optimizer."))}
    activation = from_file.get("encoding.activations", [None])[0]
    for declared in fields(ENCODINGS.load(encoding)):
        if declared.name == "output_activation" and activation in declared.metadata.get("choices", ()):
            settings["encoding.output_activation"] = activation
    return settings | _sizes(file_shape, given)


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


def self_contained(part: Part[Any]) -> Part[Any]:
    """Returns the part with the text of any file that its settings name."""
    return Part(part.name, part.settings.self_contained())


def _from_preset(preset: "Preset", encoding: str, chosen_optimizer: str | None) -> FlatConfig:
    """Returns the settings that the preset contributes.

    A preset tunes optimizers for networks of weights. An encoding with `optimizer_settings` brings its own.
    """
    flat = {**preset.settings, **preset.encodings.get(encoding, {}), "encoding": encoding}
    declared = ENCODINGS.load(encoding)
    usual = (
        flat["optimizer"] if "optimizer" in flat and _fits(flat["optimizer"], encoding) else declared.default_optimizer
    )
    optimizer = OPTIMIZERS.check(chosen_optimizer or usual)
    if not _fits(optimizer, encoding):
        raise UserError(f"optimizer {optimizer} cannot evolve encoding {encoding}. Try optimizer={usual}.")
    if declared.optimizer_settings is None:
        return {**flat, **preset.optimizers.get(optimizer, {}), "optimizer": optimizer}
    flat = flatten({"optimizer": declared.optimizer_settings}) | flat | {"optimizer": optimizer}
    known = {f"optimizer.{field.name}" for field in fields(OPTIMIZERS.load(optimizer))}
    return {key: value for key, value in flat.items() if key in known or not key.startswith("optimizer.")}


def _meant_by_its_settings(preset: "Preset", encoding: str, given: FlatConfig) -> str | None:
    """Returns another of the encoding's optimizers, if it has the given settings and the usual one does not."""
    declared = ENCODINGS.load(encoding)
    if not declared.other_optimizers:
        return None
    wanted = section(given, "optimizer").keys()
    names = _from_preset(preset, encoding, None)["optimizer"], *declared.other_optimizers
    return max(names, key=lambda name: len(wanted & {field.name for field in fields(OPTIMIZERS.load(name))}))


def _usual_encoding(preset: "Preset", optimizer: str | None) -> str:
    """Returns the preset's encoding, unless a learner needs another."""
    usual: str = preset.settings["encoding"]
    if not optimizer or not (implied := OPTIMIZERS.load(optimizer).implied_settings):
        return usual
    return implied.get("encoding", usual if _fits(optimizer, usual) else "mlp")


def _with_implied(flat: FlatConfig, preset: "Preset", preset_name: str, task: type) -> FlatConfig:
    """Adds the settings that a learner implies.

    A learner brings settings of the other parts, for those that have them. The preset's own for it come last.
    """
    learner = OPTIMIZERS.load(flat["optimizer"])
    if not (learner.implied_settings or learner.implied_by_preset):
        return flat
    for above in (
        learner.implied_settings,
        learner.implied_by_preset.get(preset_name, {}),
        preset.optimizers.get(flat["optimizer"], {}),
    ):
        flat = overlay(flat, {key: value for key, value in above.items() if key != "encoding"})
    parts = {"task": task, "encoding": ENCODINGS.load(flat["encoding"])}
    known = {f"{part}.{field.name}" for part, declared in parts.items() for field in fields(declared)}
    return {key: value for key, value in flat.items() if key in known or not key.startswith(("task.", "encoding."))}


def _task_defaults(task: type["TaskSpec"], optimizer: str) -> FlatConfig:
    known = {field.name for field in fields(OPTIMIZERS.load(optimizer))}
    return {f"optimizer.{name}": value for name, value in task.optimizer_defaults.items() if name in known}


def _fits(optimizer: str, encoding: str) -> bool:
    return ENCODINGS.load(encoding).genome_kind in OPTIMIZERS.load(optimizer).genome_kinds


def _top_level(flat: FlatConfig) -> FlatConfig:
    return {key: value for key, value in flat.items() if key.partition(".")[0] not in PARTS}


def part_of(part: str, flat: FlatConfig) -> Part[Any]:
    name = REGISTRIES[part].check(flat.get(part))
    declared = REGISTRIES[part].load(name)
    values = section({key: value for key, value in flat.items() if key != objective.KEY}, part)
    if part == "task":
        name, values = declared.canonical_name or name, pools.with_one_of_each(declared, values)
    return Part(name, make_settings(declared, values, prefix=f"{part}."))
