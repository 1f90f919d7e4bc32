"""The generation loop. It alone counts the budget, validates, logs and checkpoints."""

import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from neurogames.encodings import Genomes, Space
from neurogames.records import archive
from neurogames.records.files import write_atomically
from neurogames.records.folder import RunFolder
from neurogames.runtime import distributed
from neurogames.training.evaluator import Champion, Evaluator, update_champion
from neurogames.training.learner import Learner, timed


@dataclass
class Progress:
    generation: int = 0
    evaluations: int = 0
    steps: int = 0
    model_calls: int = 0
    seconds: float = 0.0
    solved: bool = False


class Budget(NamedTuple):
    """A run ends at whichever limit it reaches first."""

    generations: int | None = None
    steps: int | None = None
    minutes: float | None = None

    def spent(self, progress: Progress) -> float:
        """The share that is used up."""
        used = progress.generation, progress.steps, progress.seconds / 60
        return max(amount / limit for amount, limit in zip(used, self, strict=True) if limit is not None)


class Loop:
    """What `header` returns goes into every champion and checkpoint, to say what they are of.

    `describe` gives the metrics of a generation's best genome, and `texts` a genome's files for people, by suffix.
    """

    def __init__(
        self,
        learner: Learner,
        evaluator: Evaluator,
        space: Space,
        describe: Callable[[Genomes], dict[str, Any]],
        header: Callable[[], dict[str, Any]],
        texts: Callable[[Genomes], dict[str, str]] = lambda genome: {},
    ) -> None:
        self._learner, self._evaluator, self._header = learner, evaluator, header
        self._space, self._describe, self._texts = space, describe, texts
        self._state: Any = None
        self._champion: Champion | None = None
        self.progress = Progress()

    def start(self, genome: Genomes | None, holder: Genomes | None = None) -> None:
        """The search starts around `genome`. That, or else `holder`, is the first champion."""
        self._state = self._learner.init(genome)
        if first := genome or holder:
            self._champion = self._validate(first, None)[0]

    def take_over(self, learner: dict[str, Any], progress: Progress) -> None:
        self._state, self.progress, self._champion = self._learner.unpack(learner), progress, None

    def restore(self, checkpoint: dict[str, Any]) -> None:
        self.take_over(checkpoint["learner"], Progress(**checkpoint["progress"]))
        self._evaluator.unpack(checkpoint["evaluator"])
        if stored := checkpoint["champion"]:
            self._champion = Champion.unpack(stored, self._space)

    def validate_champion_again(self) -> None:
        """After `restore`, so that a champion holds no title on a score that today's game would not give it."""
        if self._champion:
            validation = self._evaluator.validate(self._champion.genome)[0]
            if not validation.is_close_to(self._champion.validation):
                self._champion = self._champion._replace(validation=validation)

    def is_over(self, budget: Budget) -> bool:
        return self.progress.solved or (self.progress.generation > 0 and budget.spent(self.progress) >= 1)

    def run(
        self,
        folder: RunFolder,
        budget: Budget,
        validate_every: int,
        checkpoint_seconds: float,
        go_on: Callable[[dict[str, Any], float], bool],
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
            row = self._generation(folder, validate_every)
            self.progress.seconds = row["seconds"]["elapsed"] = round(distributed.first(time.monotonic() - origin), 3)
            folder.append_metrics(row)
            if time.monotonic() - last_saved >= checkpoint_seconds:
                self.save(folder)
                last_saved = time.monotonic()
            wanted = distributed.all_say(go_on(row, budget.spent(self.progress)))
        self.save(folder)
        return self._finalize(folder) if self.is_over(budget) else None

    def _generation(self, folder: RunFolder, validate_every: int) -> dict[str, Any]:
        progress = self.progress
        self._state, result = self._learner.advance(self._state, progress.generation)
        progress.generation += 1
        progress.evaluations += result.evaluations
        progress.steps += result.steps
        progress.model_calls += result.model_calls
        progress.solved = result.solved
        validation = None
        with timed(result.seconds, "validation"):
            if result.solved:
                self._champion, validation = self._validate(result.best, None)
            elif progress.generation == 1 or progress.generation % validate_every == 0:
                self._champion, validation = self._validate(self._learner.candidates(self._state), self._champion)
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
            "validation": validation,
            "champion": self._champion.validation.score if self._champion else None,
            **self._describe(result.best),
            "seconds": result.seconds,
        }

    def _validate(self, candidates: Genomes, holder: Champion | None) -> tuple[Champion, float | None]:
        return update_champion(holder, candidates, self._evaluator.validate(candidates), self.progress.generation)

    def _finalize(self, folder: RunFolder) -> Champion:
        """Gives the last generation its chance, outside the checkpoint: a longer run would not have."""
        champion = self._champion
        if champion is None or not self.progress.solved:
            champion = self._validate(self._learner.candidates(self._state), champion)[0]
        self._save_champion(folder, champion)
        return champion

    def _save_champion(self, folder: RunFolder, champion: Champion) -> None:
        archive.save(folder.champion, self._header() | champion.pack())
        for suffix, text in self._texts(champion.genome).items():
            write_atomically(folder.champion.with_suffix(suffix), text)

    def save(self, folder: RunFolder) -> None:
        checkpoint = {
            "progress": asdict(self.progress),
            "learner": self._learner.pack(self._state),
            "evaluator": self._evaluator.pack(),
            "champion": self._champion and self._champion.pack(),
        }
        archive.save(folder.checkpoint, self._header() | checkpoint)
        if self._champion:
            self._save_champion(folder, self._champion)
