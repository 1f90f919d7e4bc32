"""The second population of a run whose seats are unequal. Its champion becomes a run folder inside the run's."""

from dataclasses import replace
from typing import Any

from neurogames.config.resolve import Config, Part
from neurogames.experiment.players import make_player
from neurogames.experiment.run import Run, describe_seat
from neurogames.files.yaml import to_yaml
from neurogames.records import archive
from neurogames.records.files import write_atomically, writing
from neurogames.records.folder import RunFolder
from neurogames.tasks import Task
from neurogames.training.champion import save_archive
from neurogames.training.coevolution import OpponentPopulation
from neurogames.training.evaluator import ArenaEvaluator
from neurogames.training.scoring import score_on_test


class SecondPopulation:
    """It has the run's encoding, optimizer and size, and the other seat's task."""

    def __init__(self, config: Config) -> None:
        rival_task = config.task.settings.rival_task()
        assert rival_task is not None
        self._config = config = replace(config, task=Part(*rival_task), pools={}, fitness=None)
        self._task: Task = config.task.settings.build(make_player)
        self._encoding = config.build_encoding(self._task)
        optimizer = config.build_optimizer(self._encoding.space, config.run.population)
        fixed = ArenaEvaluator(self._task, self._encoding, config.run.seed)
        self.rivals = OpponentPopulation(fixed, optimizer, config.run.seed)

    def start_from(self, source: Run) -> None:
        if genome := source.champion_in(self._encoding):
            self.rivals.start(genome)

    def conclude(self, folder: RunFolder, generation: int) -> dict[str, Any]:
        """Saves its champion and any archive after the run's last `generation`, and returns its part of the summary."""
        champion, settings = self.rivals.tracker.champion, self._config.to_dict()
        assert champion is not None
        with writing(folder.path):
            folder.path.mkdir(exist_ok=True)
        header = describe_seat(self._task) | {"config": settings}
        champion.save(folder, header)
        save_archive(folder, header, generation, self.rivals.archive())
        write_atomically(folder.config, to_yaml({"format": archive.FORMAT_VERSION} | settings))
        return {
            "task": self._config.task.name,
            "score_name": self._task.score_name,
            "test_opponents": list(self._task.test.opponents),
            **score_on_test(self._task, self._task.seated(self._encoding, champion.genome)),
        }
