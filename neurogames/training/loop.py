"""The generation loop. It alone counts the budget, validates, logs and checkpoints."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from copy import copy, deepcopy
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from neurogames.encodings import Genomes, Space
from neurogames.errors import UserError
from neurogames.records import archive
from neurogames.records.folder import RunFolder
from neurogames.runtime import distributed
from neurogames.training.champion import Champion, ChampionTracker, save_archive
from neurogames.training.evaluator import Evaluator
from neurogames.training.learner import Learner, LearnerState, timed
from neurogames.types import Packed


@dataclass
class Progress:
    """What a run has spent so far, and whether it has solved its task."""

    generation: int = 0
    evaluations: int = 0
    steps: int = 0
    model_calls: int = 0
    seconds: float = 0.0
    solved: bool = False
    steered: bool = False  # whether a person trained it at the play page before its first generation


class Budget(NamedTuple):
    """A run ends at whichever limit it reaches first."""

    generations: int | None = None
    steps: int | None = None
    minutes: float | None = None

    def spent(self, progress: Progress) -> float:
        """Returns the share of the budget that is used up."""
        used = progress.generation, progress.steps, progress.seconds / 60
        return max(amount / limit for amount, limit in zip(used, self, strict=True) if limit is not None)


class Schedule(NamedTuple):
    validate_every: int  # generations
    checkpoint_seconds: float
    may_fail: bool = False  # then the state is copied after each generation, to be saved if the next one fails


class Loop:
    """Drives a learner, and keeps its run folder up to date.

    What `header` returns goes into every champion and checkpoint, to say what they are of.
    `describe` gives the metrics of a generation's best genome, and `texts` a genome's files for people, by suffix.
    `extras` gives further entries for a champion's file, and `simplifications` smaller versions of the last champion.
    """

    def __init__(
        self,
        learner: Learner,
        evaluator: Evaluator,
        space: Space,
        describe: Callable[[Genomes], dict[str, Any]],
        header: Callable[[], Packed],
        texts: Callable[[Genomes], dict[str, str]] = lambda genome: {},
        extras: Callable[[Genomes], dict[str, Any]] = lambda genome: {},
        simplifications: Callable[[Genomes], Genomes | None] = lambda genome: None,
    ) -> None:
        self._learner, self._evaluator, self._header = learner, evaluator, header
        self._describe, self._texts, self._extras = describe, texts, extras
        self._simplifications = simplifications
        self._state: LearnerState = None
        self._tracker = ChampionTracker(evaluator, space)
        self.progress = Progress()

    def start(self, genome: Genomes | None, holder: Genomes | None = None) -> None:
        """Starts the search around `genome`. That, or else `holder`, is the first champion."""
        self._state = self._learner.init(genome)
        if first := genome or holder:
            self._tracker.replace(first, self.progress.generation)
            self._evaluator.remember(first, self.progress.generation)

    def take_over(self, learner: Packed, progress: Progress) -> None:
        """Goes on from a learner's packed state, with no champion yet."""
        self._state, self.progress = self._learner.unpack(learner), progress
        self._tracker.unpack(None)

    def restore(self, folder: RunFolder, checkpoint: Packed) -> None:
        """Goes on from the folder's checkpoint. Raises UserError if that is damaged."""
        with archive.unpacking(folder.checkpoint):
            self.take_over(checkpoint["learner"], Progress(**checkpoint["progress"]))
            self._evaluator.unpack(checkpoint["evaluator"])
            self._tracker.unpack(checkpoint["champion"])

    def validate_champion_again(self) -> None:
        """Scores a restored champion afresh, for a game whose rules may have changed unseen."""
        self._tracker.validate_again()

    def is_over(self, budget: Budget) -> bool:
        return self.progress.solved or (self.progress.generation > 0 and budget.spent(self.progress) >= 1)

    def run(
        self, folder: RunFolder, budget: Budget, schedule: Schedule, go_on: Callable[[dict[str, Any], float], bool]
    ) -> Champion | None:
        """Evolves until the budget is spent, and returns the champion; or None, if told not to go on.

        `go_on` gets each generation's metrics and the share of the budget that is spent.
        """
        if self.is_over(budget):
            folder.rewind(self.progress.generation)
            return self._finalize(folder)
        self.save(folder)
        folder.rewind(self.progress.generation)
        origin, last_saved = time.monotonic() - self.progress.seconds, time.monotonic()
        wanted = True
        while wanted and not self.is_over(budget):
            with self._saved_on_failure(folder) if schedule.may_fail else nullcontext():
                row = self._generation(folder, schedule.validate_every)
            self.progress.seconds = row["seconds"]["elapsed"] = round(distributed.first(time.monotonic() - origin), 3)
            folder.append_metrics(row)
            if time.monotonic() - last_saved >= schedule.checkpoint_seconds:
                self.save(folder)
                last_saved = time.monotonic()
            wanted = distributed.all_say(go_on(row, budget.spent(self.progress)))
        self.save(folder)
        return self._finalize(folder) if self.is_over(budget) else None

    @contextmanager
    def _saved_on_failure(self, folder: RunFolder) -> Iterator[None]:
        """Saves the run as it was before the block, if the user's code fails in it."""
        before = deepcopy(self._checkpoint())
        try:
            yield
        except UserError:
            self.restore(folder, before)
            self.save(folder)
            raise

    def _generation(self, folder: RunFolder, validate_every: int) -> dict[str, Any]:
        progress = self.progress
        self._state, result = self._learner.advance(self._state, progress.generation)
        progress.generation += 1
        progress.evaluations += result.evaluations
        progress.steps += result.steps
        progress.model_calls += result.model_calls
        progress.solved = result.solved
        best = None
        with timed(result.seconds, "validation"):
            if result.solved:
                best = self._tracker.replace(result.best, progress.generation)
            elif progress.generation == 1 or progress.generation % validate_every == 0:
                best = self._tracker.consider(self._learner.candidates(self._state), progress.generation)
                self._evaluator.remember(best.genome, progress.generation)
        folder.add_history(progress.generation, result.best.arrays())
        if result.new_best:
            folder.add_best(progress.generation, result.new_best.arrays(), self._texts(result.new_best))
        return {
            "generation": progress.generation,
            "evaluations": progress.evaluations,
            "steps": progress.steps,
            **({"model_calls": progress.model_calls} if progress.model_calls else {}),
            **result.metrics,
            **self._evaluator.report(),
            "validation": best.validation.score if best else None,
            "champion": champion.validation.score if (champion := self._tracker.champion) else None,
            **self._describe(result.best),
            "seconds": result.seconds,
        }

    def _finalize(self, folder: RunFolder) -> Champion:
        """Gives the last generation its chance, outside the checkpoint: a longer run would not have."""
        tracker = copy(self._tracker)
        if tracker.champion is None or not self.progress.solved:
            tracker.consider(self._learner.candidates(self._state), self.progress.generation)
        if not self.progress.solved:  # A smaller one might fail the success test.
            tracker.simplify(self._simplifications)
        assert tracker.champion is not None
        self._save_results(folder, tracker.champion)
        return tracker.champion

    def _checkpoint(self) -> Packed:
        return {
            "progress": asdict(self.progress),
            "learner": self._learner.pack(self._state),
            "evaluator": self._evaluator.pack(),
            "champion": self._tracker.pack(),
        }

    def save(self, folder: RunFolder) -> None:
        """Writes the checkpoint, and the champion and the archive so far."""
        archive.save(folder.checkpoint, self._header() | self._checkpoint())
        self._save_results(folder, self._tracker.champion)

    def _save_results(self, folder: RunFolder, champion: Champion | None) -> None:
        if champion:
            champion.save(folder, self._header() | self._extras(champion.genome), self._texts(champion.genome))
        if self.progress.generation > 0:
            save_archive(folder, self._header(), self.progress.generation, self._learner.archive(self._state))
