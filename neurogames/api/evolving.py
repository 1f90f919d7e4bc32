"""`evolve`: starts or resumes a run, and sees it through to its summary and pictures."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from neurogames.api.config import check_keys, resolve
from neurogames.api.layers import BUDGET, Layer, as_given, overlay, with_file, without_repeated_code
from neurogames.api.observer import Observer, goes_on
from neurogames.api.opponents import copy_into
from neurogames.api.runs import Run, load, with_inheritance
from neurogames.errors import UserError
from neurogames.records import archive
from neurogames.records.files import exclusively, write_atomically
from neurogames.records.folder import RunFolder, check_vacant, is_run, make_folder
from neurogames.records.json_text import write_json
from neurogames.textfiles import local_path
from neurogames.yaml_files import to_yaml

if TYPE_CHECKING:
    from neurogames.api.experiment import Experiment
    from neurogames.training.loop import Progress

MAY_CHANGE_ON_RESUME = (*BUDGET, "plots", "checkpoint_seconds")


def evolve(*, observer: Observer | None = None, **settings: Any) -> Run:
    """Evolves a player and returns its run. The settings are those of `neurogames train`.

    A part is a name, or a dict with its settings: `evolve(task={"name": "pacman_ghosts", "maze": "hard"})`.
    """
    given = with_file(as_given(settings))
    check_keys(given, also=("out", "resume", "config"))
    observer = observer or Observer()
    if (resume := given.pop("resume", None)) is not None:
        return _resume(load(resume), given, observer)
    return _start(given.pop("out", None), given, partial(_see_through, observer=observer))


def prepare(**settings: Any) -> Run:
    """A run before its first generation. Its folder has all that another machine needs to resume it."""
    given = with_file(as_given(settings))
    check_keys(given, also=("out", "config"))

    def set_down(experiment: "Experiment", folder: RunFolder) -> Run:
        _write_config(experiment, folder)
        experiment.loop.save(folder)
        return Run(folder)

    return _start(given.pop("out", None), given, set_down)


def evolve_from(learner: dict[str, Any], progress: "Progress", out: str | None, given: Layer) -> Run:
    """A run whose learner, given in its packed form, has come so far elsewhere."""

    def taken_over(experiment: "Experiment", folder: RunFolder) -> Run:
        experiment.loop.take_over(learner, progress)
        return _see_through(experiment, folder, Observer())

    return _start(out, given, taken_over)


def checked_out(out: Any) -> str | None:
    if out is not None:
        if not isinstance(out, str) or not out.strip():
            raise UserError("out= needs the name of a folder.")
        check_vacant(local_path(out))
    return out


def _start(out: Any, given: Layer, then: Callable[["Experiment", RunFolder], Run]) -> Run:
    checked_out(out)
    config = resolve(with_inheritance(given))

    from neurogames.api.experiment import Experiment

    experiment = Experiment(config)
    experiment.start()
    folder = RunFolder(make_folder(out, config.task.name, f"{config.encoding.name}-s{config.run.seed}"))
    with exclusively(folder.path):
        check_vacant(folder.path)
        copy_into(folder.path, experiment.task_settings, experiment.stored_settings["task"])
        return then(experiment, folder)


def _resume(run: Run, given: Layer, observer: Observer) -> Run:
    folder, given = run.folder, without_repeated_code(given, run.settings)
    if fixed := [key for key in given if key not in MAY_CHANGE_ON_RESUME]:
        raise UserError(
            f"resume= keeps the run's settings, so it takes no {fixed[0]}=, only {', '.join(MAY_CHANGE_ON_RESUME)}. "
            f"For other settings, start a new run with init={run.path}."
        )
    if is_run(parent := folder.path.resolve().parent) and RunFolder(parent).rival.path == folder.path.resolve():
        raise UserError(f"{run.path} holds only a second population's champion. Resume {parent}.")
    with exclusively(folder.path):
        # A run that was killed in its first moments has nothing but its settings.
        has_begun = folder.checkpoint.exists() or folder.metrics.exists() or folder.champion.exists()
        checkpoint = archive.load(folder.checkpoint) if has_begun else None
        config = resolve(overlay(run.settings, given))

        from neurogames.api.experiment import Experiment

        experiment = Experiment(config)
        if checkpoint is None:
            experiment.start()
        else:
            experiment.restore(folder, checkpoint)
            _prepare_to_extend(experiment, run)
        return _see_through(experiment, folder, observer)


def _prepare_to_extend(experiment: "Experiment", run: Run) -> None:
    progress, budget = experiment.loop.progress, experiment.budget
    if budget != tuple(getattr(run.config.run, key) for key in BUDGET) and budget.spent(progress) > 1:
        raise UserError(
            f"{run.path} is past that budget, which counts from the run's start: it has had {progress.generation:,} "
            f"generations, {progress.steps:,} steps and {progress.seconds / 60:.2g} minutes."
        )
    if run.folder.summary.exists() and not experiment.loop.is_over(budget):
        run.folder.shelve_result(progress.generation)


def _write_config(experiment: "Experiment", folder: RunFolder) -> None:
    write_atomically(folder.config, to_yaml({"format": archive.FORMAT_VERSION} | experiment.stored_settings))


def _see_through(experiment: "Experiment", folder: RunFolder, observer: Observer) -> Run:
    config = experiment.config
    _write_config(experiment, folder)
    observer.started(folder.path)
    observer.evolving(config, experiment.loop.progress.generation)

    def go_on(metrics: dict[str, Any], spent: float) -> bool:
        observer.generation(metrics)
        return goes_on(observer, spent)

    champion = experiment.loop.run(
        folder, experiment.budget, config.run.validate_every, config.run.checkpoint_seconds, go_on
    )
    if champion is not None:
        observer.testing()
        write_json(folder.summary, experiment.summarize(champion, folder))
        if config.run.plots:
            from neurogames import hosts
            from neurogames.api.pictures import visualize

            with hosts.sharing(False):
                visualize(folder.path)
    return Run(folder)
