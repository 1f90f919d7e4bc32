"""`evolve`: starts or resumes a run, and sees it through to its summary and pictures."""

import warnings
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import TYPE_CHECKING, Any

from neurogames.config.given_code import with_code_as_given, without_repeated_code
from neurogames.config.overrides import BUDGET, FlatConfig, as_given, flatten, overlay, with_file
from neurogames.config.resolve import TIMEOUT, RunSettings, check_keys, resolve
from neurogames.config.snapshots import write_copies
from neurogames.errors import Notice, UserError
from neurogames.experiment.observer import Observer, goes_on
from neurogames.experiment.run import Run, load, with_inheritance
from neurogames.files.text import local_path
from neurogames.files.yaml import check_storable, to_stored_yaml
from neurogames.records import archive
from neurogames.records.files import exclusively, write_atomically
from neurogames.records.folder import RunFolder, check_vacant, is_run, make_folder
from neurogames.records.json_text import write_json
from neurogames.settings import make_settings
from neurogames.types import Json
from neurogames.user_code import names as code_names

if TYPE_CHECKING:
    from neurogames.experiment.build import Experiment
    from neurogames.training.loop import Progress
    from neurogames.types import Packed

MAY_CHANGE_ON_RESUME = (*BUDGET, "plots", "checkpoint_seconds", "tensorboard", TIMEOUT)


def evolve(*, observer: Observer | None = None, **settings: Any) -> Run:
    """Evolves a player.

    Args:
        observer: Follows the run, and may stop it.
        settings: Those of `neurogames train`. A task, an encoding or an optimizer is a name, a class, an object, or a
            dict with its settings: `task={"name": "pacman_ghosts", "maze": "hard"}`.

    Returns:
        The run. It has no `summary` if the observer stopped it.
    """
    given = with_file(as_given(settings))
    check_keys(given, also=("out", "resume", "config"))
    observer = observer or Observer()
    if (resume := given.pop("resume", None)) is not None:
        return _resume(load(resume), given, observer)
    return _start(given.pop("out", None), given, partial(_run_to_the_end, observer=observer))


def prepare(learned: "tuple[Packed, Progress] | None" = None, /, **settings: Any) -> Run:
    """Returns a run before its first generation. Its folder has all that another machine needs to resume it.

    `learned` is a learner's packed state to begin from, and what it has cost.
    """
    given = with_file(as_given(settings))
    check_keys(given, also=("out", "config"))

    def set_down(experiment: "Experiment", folder: RunFolder) -> Run:
        if learned:
            experiment.loop.take_over(*learned)
        _write_config(experiment, folder)
        experiment.loop.save(folder)
        return Run(folder)

    return _start(given.pop("out", None), given, set_down)


def validated_out(out: Any) -> str | None:
    if out is not None:
        if not isinstance(out, str) or not out.strip():
            raise UserError("out= needs the name of a folder.")
        if not RunFolder(local_path(out)).is_unplayed():
            check_vacant(local_path(out))
    return out


def _start(out: Any, given: FlatConfig, then: Callable[["Experiment", RunFolder], Run]) -> Run:
    validated_out(out)
    config = resolve(with_inheritance(given))

    from neurogames.experiment.build import Experiment

    experiment = Experiment(config)
    experiment.start()
    check_storable(experiment.stored_settings)
    if out is not None and (failed := RunFolder(local_path(out))).is_unplayed():
        failed.clear_unplayed()
    folder = RunFolder(
        make_folder(out, config.task.name, f"{code_names.short(config.encoding.name)}-s{config.run.seed}")
    )
    with exclusively(folder.path):
        check_vacant(folder.path)
        write_copies(folder.path, experiment.copies)
        return then(experiment, folder)


def _resume(run: Run, given: FlatConfig, observer: Observer) -> Run:
    folder, stored = run.folder, with_code_as_given(run.settings, given)
    given = without_repeated_code(given, stored)
    if fixed := [key for key in given if key not in MAY_CHANGE_ON_RESUME]:
        raise UserError(
            f"resume= keeps the run's settings, so it takes no {fixed[0]}=, only {', '.join(MAY_CHANGE_ON_RESUME)}. "
            f"For other settings, start a new run with init={run.path}."
        )
    if is_run(parent := folder.path.resolve().parent) and RunFolder(parent).rival.path == folder.path.resolve():
        raise UserError(f"{run.path} holds only a second population's champion. Resume {parent}.")
    with exclusively(folder.path):
        checkpoint = folder.read_checkpoint()
        config = resolve(overlay(stored, given))

        from neurogames.experiment.build import Experiment

        experiment = Experiment(config)
        if TIMEOUT in given and not experiment.is_in_python:
            raise UserError(f"resume= keeps the game's own settings, so it takes no {TIMEOUT}=.")
        if checkpoint is None:
            experiment.start()
        else:
            experiment.restore(folder, checkpoint)
            _check_budget(experiment, run)
            if folder.summary.exists():
                if experiment.loop.is_over(experiment.budget):
                    return _as_it_ended(experiment, run, observer)
                folder.shelve_result(experiment.loop.progress.generation)
        return _run_to_the_end(experiment, folder, observer)


def _has_new_budget(experiment: "Experiment", run: Run) -> bool:
    stored = make_settings(RunSettings, {key: run.settings.get(key) for key in BUDGET})
    return experiment.budget != tuple(getattr(stored, key) for key in BUDGET)


def _check_budget(experiment: "Experiment", run: Run) -> None:
    progress = experiment.loop.progress
    if _has_new_budget(experiment, run) and experiment.budget.spent(progress) > 1:
        raise UserError(
            f"{run.path} is past that budget, which counts from the run's start: it has had {progress.generation:,} "
            f"generations, {progress.steps:,} steps and {progress.seconds / 60:.2g} minutes."
        )


def _as_it_ended(experiment: "Experiment", run: Run, observer: Observer) -> Run:
    """Returns a finished run. A run with nothing left to do keeps its result. Only its pictures may be missing."""
    if experiment.loop.progress.solved and _has_new_budget(experiment, run):
        message = f"{run.path} ended by solving its task, so it takes no more budget. To go on, use init={run.path}."
        warnings.warn(message, Notice, stacklevel=4)
    observer.started(run.path)
    observer.evolving(experiment.config, experiment.loop.progress.generation)
    observer.testing()
    _remember_code(experiment, run.folder)
    with _logging(experiment, run.folder):
        return _with_pictures(experiment, run.folder)


def _config_text(experiment: "Experiment") -> str:
    return to_stored_yaml(experiment.stored_settings, archive.FORMAT_VERSION)


def _remember_code(experiment: "Experiment", folder: RunFolder) -> None:
    code_names.remember(folder.config, flatten(experiment.config.to_dict()))


def _write_config(experiment: "Experiment", folder: RunFolder) -> None:
    write_atomically(folder.config, _config_text(experiment))
    _remember_code(experiment, folder)


def _run_to_the_end(experiment: "Experiment", folder: RunFolder, observer: Observer) -> Run:
    from neurogames.arena.environments import environments_kept_open
    from neurogames.training.loop import Schedule

    config = experiment.config
    _write_config(experiment, folder)
    observer.started(folder.path)
    observer.evolving(config, experiment.loop.progress.generation)

    def go_on(metrics: Json, spent: float) -> bool:
        log(metrics)
        observer.generation(metrics)
        return goes_on(observer, spent)

    with environments_kept_open(), _logging(experiment, folder) as log:
        schedule = Schedule(config.run.validate_every, config.run.checkpoint_seconds, experiment.is_in_python)
        champion = experiment.loop.run(folder, experiment.budget, schedule, go_on)
        if champion is None:
            return Run(folder)
        observer.testing()
        write_json(folder.summary, experiment.summarize(champion, folder))
    return _with_pictures(experiment, folder)


def _logging(experiment: "Experiment", folder: RunFolder) -> AbstractContextManager[Callable[[Json], None]]:
    """Returns the context of a function that hands each generation's metrics to TensorBoard, if that is wanted."""
    if not experiment.config.run.tensorboard:
        return nullcontext(lambda metrics: None)
    from neurogames.records.tensorboard import event_log

    return event_log(folder.path / "tensorboard", folder.read_metrics()[: experiment.loop.progress.generation])


def _with_pictures(experiment: "Experiment", folder: RunFolder) -> Run:
    if experiment.config.run.plots:
        from neurogames.api.visualize import draw
        from neurogames.runtime import distributed

        with distributed.sharing(False):
            draw(Run(folder), experiment.config, experiment.task)
    return Run(folder)
