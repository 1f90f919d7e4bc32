"""`search`: finds the settings of a method that give the best validation score."""

import json
import math
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from neurogames.api.compare.grid import conditions_of_test, method_settings, with_seed
from neurogames.api.compare.plan import PlannedRun
from neurogames.api.compare.schedule import carry_out
from neurogames.config.given_code import with_code_as_given, without_repeated_code
from neurogames.config.overrides import FlatConfig, as_given, flatten, overlay, section, with_file
from neurogames.config.resolve import Config, check_keys, resolve
from neurogames.errors import UserError, quote
from neurogames.experiment.identity import GameIdentity, build_task
from neurogames.experiment.observer import Observer, goes_on
from neurogames.experiment.players import make_player
from neurogames.experiment.run import Run, with_inheritance
from neurogames.files.text import is_file, local_path
from neurogames.files.yaml import to_stored_yaml
from neurogames.records import archive
from neurogames.records.files import exclusively, write_atomically
from neurogames.records.folder import make_folder
from neurogames.records.json_text import with_nulls, write_json
from neurogames.records.spreadsheet import csv_text
from neurogames.settings import make_settings, setting
from neurogames.types import Json
from neurogames.user_code.fingerprints import differences, in_words

STATE_FILE, BEST_FILE = "search.json", "best.yaml"
_TRIALS_AT_ONCE = 4
"""They are proposed together, so that their runs can share the cores. The results depend on it, and so it is fixed."""
_SAME_FOR_ALL = ("task", "seed", "steps", "generations", "minutes", "preset", "task.validation_episodes")


@dataclass(frozen=True)
class SearchSettings:
    trials: int = setting(24, "how many points to try; a resumed search may be given more", low=1, high=100_000)
    seeds: int = setting(2, "runs of each trial, with seeds counting up from seed=, which is 1000", low=1, high=100)
    workers: int | None = setting(None, "runs at a time; one a GPU, or else one a core, if unset", low=1, high=1024)
    out: str | None = setting(None, "the folder for the runs and the results")
    resume: str | None = setting(None, "the folder of an earlier search")


@dataclass
class _State:
    """The contents of `search.json`."""

    settings: FlatConfig  # as they were given
    space: dict[str, str]
    seeds: int
    wanted: int
    trials: list[Json]  # each has its `point`, and once its runs have ended their `scores`
    format: int = archive.FORMAT_VERSION

    def config(self, point: dict[str, Any]) -> Config:
        """Seeds start far from 0, which leaves the usual ones fresh for judging the result."""
        return resolve({"plots": False, "seed": 1000} | with_inheritance(overlay(self.settings, point)))


def search(*, observer: Observer | None = None, **settings: Any) -> dict[str, Any] | None:
    """Trains with many settings, which Optuna proposes, and ranks them by their champions' validation scores.

    Args:
        observer: Follows the search, and may stop it.
        settings: Those of `neurogames search`, with `space={"optimizer.sigma": "0.1..2.0:log"}`.

    Returns:
        A dict with the `trials`, the best first, its settings as `best`, and the `folder`; None if it was stopped.
    """
    given = with_file(as_given(settings))
    own = {field.name: given.pop(field.name) for field in fields(SearchSettings) if field.name in given}
    options = make_settings(SearchSettings, own)
    if options.resume:
        folder = local_path(options.resume)
        state = _stored(folder, given, own)
    else:
        state = _planned(given, options)
        folder = make_folder(options.out, str(state.settings["task"]), "search")
    if "trials" in own:
        state.wanted = options.trials
    with exclusively(folder):
        return _concluded(folder, state) if _try_points(folder, state, options, observer or Observer()) else None


def _planned(given: FlatConfig, options: SearchSettings) -> _State:
    from neurogames.api.search import space as spaces
    from neurogames.experiment.build import Experiment

    listed = {key: spaces.as_text(value) for key, value in section(given, "space").items()}
    fixed = {key: value for key, value in given.items() if not key.startswith("space.")}
    check_keys(fixed | dict.fromkeys(listed))
    if not listed:
        raise UserError("name the settings to vary, as in space.optimizer.sigma=0.1..2.0:log space.population=[32,64].")
    if refused := [key for key in listed if key in _SAME_FOR_ALL]:
        raise UserError(f"{refused[0]} is the same in all trials, so it takes no space.{refused[0]}.")
    state = _State(fixed, listed, options.seeds, options.trials, [])
    configs = [state.config(point) for point in spaces.corners(_space_of(state))]
    if any(conditions_of_test(config) != conditions_of_test(configs[0]) for config in configs):
        raise UserError("this space changes the game or its opponent, so its scores could not be ranked.")
    if any(config.run.steps is None for config in configs):
        raise UserError("search gives every trial the same number of game steps: use steps=.")
    Experiment(configs[0]).start()
    return state


def _space_of(state: _State) -> Any:
    from neurogames.api.search.space import distribution

    return {key: distribution(key, text) for key, text in state.space.items()}


def _stored(folder: Path, given: FlatConfig, own: FlatConfig) -> _State:
    file = folder / STATE_FILE
    if not is_file(file):
        raise UserError(f"{quote(str(folder))} is not a folder of search: it has no {STATE_FILE}.")
    if unused := [key for key in (*without_repeated_code(given), *own) if key not in ("resume", "trials", "workers")]:
        raise UserError(f"resume= keeps the settings, so it takes no {unused[0]}=, only trials and workers.")
    with archive.unpacking(file):
        stored = json.loads(file.read_bytes())
        archive.check_version(file, int(stored["format"]))
        state = _State(**stored)
    state = replace(state, settings=with_code_as_given(state.settings, given))
    _check_unchanged(folder, state)
    return state


def _check_unchanged(folder: Path, state: _State) -> None:
    """Refuses to rank new trials with old ones if the user's code, or a file of settings, is no longer the same."""
    if (trial := next((one for one in state.trials if one.get("scores")), None)) is None:
        return
    planned = _runs_of(state, trial)[0]
    run, config = Run(planned.place(folder)), state.config(trial["point"])
    now = GameIdentity(config, build_task(config.task.settings, make_player)).at_start
    changed = [part for key, played in run.fingerprints.items() for part in differences([played, now.get(key, {})])]
    settings, earlier = method_settings(config), method_settings(run.config)
    changed += [key for key in settings if key.startswith("optimizer.") and settings[key] != earlier.get(key)]
    if changed:
        raise UserError(f"{in_words(changed)} changed since {folder} began, so it cannot go on. Undo the change.")


class _Relay(Observer):
    """Tells an observer of one round of trials as a part of the whole search."""

    def __init__(self, observer: Observer, state: _State, done: int, count: int) -> None:
        self._observer, self._state, self._done, self._count = observer, state, done, count

    def runs(self, ended: int, planned: int, workers: int) -> None:
        seeds = self._state.seeds
        self._observer.runs(
            self._done * seeds + ended, max(self._state.wanted, len(self._state.trials)) * seeds, workers
        )

    def progress(self, spent: float) -> bool:
        return goes_on(self._observer, (self._done + spent * self._count) / self._state.wanted)


def _try_points(folder: Path, state: _State, options: SearchSettings, observer: Observer) -> bool:
    """Runs trials until there are as many as are wanted. Returns False if the observer stopped that."""
    from neurogames.api.search.space import corners, next_points

    space = _space_of(state)
    seed = state.config(corners(space)[0]).run.seed
    observer.started(folder)
    while (done := sum("scores" in trial for trial in state.trials)) < max(state.wanted, len(state.trials)):
        if done == len(state.trials):
            tried = [(trial["point"], _value(trial)) for trial in state.trials]
            points = next_points(space, tried, min(_TRIALS_AT_ONCE, state.wanted - done), seed)
            state.trials += [{"number": done + place + 1, "point": point} for place, point in enumerate(points)]
        write_json(folder / STATE_FILE, asdict(state))
        plans, refusals = _plans(state, state.trials[done:])
        plan = [run for runs in plans.values() for run in runs]
        relay = _Relay(observer, state, done, len(plans))
        causes = carry_out(folder, plan, options.workers, None, relay) if plan else {}
        if causes is None:
            return False
        for trial in state.trials[done:]:
            refusal = refusals.get(trial["number"])
            trial |= {"scores": [], "failure": refusal} if refusal else _result(folder, plans[trial["number"]], causes)
        if plan and all("failure" in trial for trial in state.trials):  # They are tried again on resuming.
            raise UserError(f"none of the first trials has a result: {state.trials[0]['failure']}")
        write_json(folder / STATE_FILE, asdict(state))
    return True


def _plans(state: _State, trials: list[Json]) -> tuple[dict[int, list[PlannedRun]], dict[int, str]]:
    """Returns each trial's runs by its number, and why some have none: settings may be valid only apart."""
    plans, refusals = {}, {}
    for trial in trials:
        try:
            plans[trial["number"]] = _runs_of(state, trial)
        except UserError as error:
            plans[trial["number"]], refusals[trial["number"]] = [], str(error)
    return plans, refusals


def _runs_of(state: _State, trial: Json) -> list[PlannedRun]:
    configs = (with_seed(state.config(trial["point"]), offset) for offset in range(state.seeds))
    return [PlannedRun(str(trial["number"]), one.to_dict(), f"{trial['number']}-s{one.run.seed}") for one in configs]


def _result(folder: Path, plan: list[PlannedRun], causes: dict[str, str]) -> Json:
    """Returns a trial's validation `scores`, by seed, and its `failure` if it has not all of them."""
    runs = [Run(planned.place(folder)) for planned in plan]
    for planned, run in zip(plan, runs, strict=True):
        if run.summary is None or run.stored_champion["validation"] is None:
            cause = causes.get(planned.name) if run.summary is None else "its validation score is not finite"
            return {"scores": [], "failure": cause or "it has not ended"}
    minimize = bool((runs[0].summary or {}).get("minimize"))
    return {"scores": [run.stored_champion["validation"] for run in runs], "minimize": minimize}


def _validation(trial: Json) -> float | None:
    return float(np.mean(trial["scores"])) if trial["scores"] else None


def _value(trial: Json) -> float | None:
    """Returns the trial's result with the sign that makes more better."""
    score = _validation(trial)
    return -score if score is not None and trial["minimize"] else score


def _concluded(folder: Path, state: _State) -> dict[str, Any]:
    ranked = sorted(state.trials, key=lambda trial: math.inf if (value := _value(trial)) is None else -value)
    if _value(ranked[0]) is None:
        raise UserError(f"no trial has a result: {ranked[0]['failure']}")
    trials: list[Json] = [trial | {"validation": _validation(trial)} for trial in ranked]
    best = state.config(ranked[0]["point"])
    best = replace(best, run=replace(best.run, seed=0, plots=True))
    write_atomically(folder / BEST_FILE, to_stored_yaml(best.to_dict(), archive.FORMAT_VERSION))
    rows = [
        [one["number"], *map(one["point"].get, state.space), one["validation"], one.get("failure")] for one in trials
    ]
    write_atomically(folder / "trials.csv", csv_text([["trial", *state.space, "validation", "failure"], *rows]))
    settings = flatten(best.to_dict())
    found = {key: settings.get(key, ranked[0]["point"][key]) for key in state.space}
    return with_nulls({"task": best.task.name, "best": found, "trials": trials, "folder": str(folder)})
