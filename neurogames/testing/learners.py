"""The contract of learners."""

from typing import Any

from neurogames.config.overrides import as_given
from neurogames.config.resolve import resolve
from neurogames.experiment.build import Experiment
from neurogames.records.folder import TRAINING_MEASURES
from neurogames.records.json_text import to_json
from neurogames.testing.trees import same, through_a_file
from neurogames.training.learners import LearnerSpec

_GENERATIONS = 3


def check_learner(learner: Any, task: Any = "tictactoe", **settings: Any) -> None:
    """Checks a learner on a task: what it reports of each generation, its candidates, and exact resuming.

    `learner` and `task` are anything that `optimizer=` and `task=` take, and `settings` are further ones of a run.
    """
    config = resolve(as_given({"task": task, "optimizer": learner, **settings}))
    assert isinstance(config.optimizer.settings, LearnerSpec), "this is an optimizer: use check_optimizer"
    experiment = Experiment(config)
    method, space = experiment.learner, experiment.encoding.space
    unbroken, resumed = method.init(None), method.init(None)
    for generation in range(_GENERATIONS):
        resumed = method.unpack(through_a_file(method.pack(resumed)))
        unbroken, result = method.advance(unbroken, generation)
        resumed, again = method.advance(resumed, generation)
        assert result.steps > 0, "a generation must count its game steps, or a budget in steps would never end"
        assert result.metrics.keys() & TRAINING_MEASURES.keys(), f"`metrics` needs one of {list(TRAINING_MEASURES)}"
        assert len(result.best) == 1, "`best` must be a population of one"
        is_alike = to_json(result.metrics) == to_json(again.metrics) and same(result.best.arrays(), again.best.arrays())
        assert is_alike, "a stored state does not go on as the live one does"
    candidates = method.candidates(unbroken)
    assert len(space.load(candidates.arrays())) > 0, "there must be a candidate for the title"
    method.advance(method.init(candidates.take([0])), 0)
