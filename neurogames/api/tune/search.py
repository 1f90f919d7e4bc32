"""The settings of `tune` turned into objects for the loop. Building them checks the settings and writes nothing."""

from collections.abc import Callable
from typing import Any

from neurogames.api.tune.settings import TuneSettings
from neurogames.api.tune.space import GameSpace
from neurogames.config.overrides import FlatConfig
from neurogames.encodings import Genomes
from neurogames.keys import Stream, stream_key
from neurogames.optimizers.tuners import TUNERS
from neurogames.records.folder import RunFolder
from neurogames.records.statistics import mean_interval
from neurogames.training.game_tuning import DepthEvaluator, depth, skills
from neurogames.training.learner import Evolution
from neurogames.training.loop import Budget, Loop, Schedule

_CHECKPOINT_SECONDS = 10


class GameSearch:
    def __init__(self, flat: FlatConfig, listed: dict[str, Any], options: TuneSettings) -> None:
        self._options = options
        self.space = space = GameSpace(flat, listed, options.players, options.calls)
        space.check()
        self._tuner = TUNERS[options.tuner](space.choices)
        evaluator = DepthEvaluator(space.game, options.matches, options.seed)
        learner = Evolution(self._tuner, evaluator, space.choices, options.seed)
        self._loop = Loop(learner, evaluator, space.choices, lambda genome: {"game": space.point(genome)}, dict)

    def run(self, folder: RunFolder, go_on: Callable[[float], bool]) -> dict[str, Any] | None:
        """Starts or resumes the search in `folder`, and returns its summary, or None if told not to go on."""
        if (checkpoint := folder.read_checkpoint()) is None:
            self._loop.start(None)
        else:
            self._loop.restore(folder, checkpoint)
        last = self._tuner.generations(self._options.evaluations)
        schedule = Schedule(last, _CHECKPOINT_SECONDS)
        champion = self._loop.run(folder, Budget(last), schedule, lambda _, spent: go_on(spent))
        return self._summary(champion.genome) if champion else None

    def _summary(self, genome: Genomes) -> dict[str, Any]:
        options, progress = self._options, self._loop.progress
        results, _ = skills(self.space.game(genome), stream_key(0, Stream.TEST), options.test_matches)
        means = zip(self.space.players, results.mean(axis=1).tolist(), strict=True)
        return {
            "task": self.space.name,
            "tuner": options.tuner,
            "seed": options.seed,
            "evaluations": progress.evaluations,
            "seconds": progress.seconds,
            "matches": options.test_matches,
            "depth": float(depth(results).mean()),
            "ci95": list(mean_interval(depth(results), may_be_shares=False)),
            "players": [{"name": name, "skill": skill} for name, skill in means],
            "game": self.space.section(genome),
        }
