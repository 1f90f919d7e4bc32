"""A small MAP-Elites as a plug-in: it needs measures, its own candidates, an archive, and any space's operators."""

from dataclasses import dataclass

import jax
import numpy as np
import pytest

import neurogames
from neurogames.config.resolve import resolve
from neurogames.encodings.choices import Choices
from neurogames.errors import UserError
from neurogames.experiment.build import Experiment
from neurogames.keys import host_rng
from neurogames.optimizers import Archive, Optimizer, OptimizerSpec, Outcome
from neurogames.records import archive
from neurogames.records.folder import RunFolder
from neurogames.registry import OPTIMIZERS
from neurogames.settings import setting
from neurogames.tasks.measures import tracked
from neurogames.testing import check_optimizer
from neurogames.testing.trees import same
from neurogames.training.evaluator import Evaluation, Evaluator, ValidationResult
from neurogames.training.learner import Evolution
from neurogames.training.loop import Budget, Loop, Schedule
from tests.helpers import SMALL, assert_same_run


@dataclass(frozen=True)
class MapElites(Optimizer):
    """The state is the archive, with the fittest genome of each cell; before the first generation it is None."""

    space: object
    population: int
    descriptor: str
    cell_width: float

    def measure_names(self):
        return (self.descriptor,)

    def init(self, key, start=None):
        return None

    def ask(self, state, key):
        rng = host_rng(key)
        if state is None:
            return self.space.fresh(self.population, rng), state
        picks = rng.integers(len(state.genomes), size=(2, self.population // 2))
        children = self.space.crossover(state.genomes.take(picks[0]), state.genomes.take(picks[1]), rng)
        return self.space.mutate(children, rng), state

    def tell(self, state, genomes, outcome, key):
        fitness, values = outcome.fitness, outcome.measures[self.descriptor]
        if state is not None:
            genomes = state.genomes.join(genomes)
            fitness, values = np.append(state.fitness, fitness), np.append(state.measures[self.descriptor], values)
        ranking = np.argsort(-fitness, kind="stable")
        cells, firsts = np.unique(values[ranking] // self.cell_width, return_index=True)
        elites = ranking[firsts]
        return Archive(genomes.take(elites), fitness[elites], {self.descriptor: values[elites], "cell": cells})

    def candidates(self, state, finalists):
        return state.genomes

    def archive(self, state):
        assert state is not None, "an archive was asked for before the first generation"
        return state

    def report_after_tell(self, state):
        return {"cells": len(state.genomes)}

    def pack(self, state):
        return {"archive": state and state.pack()}

    def unpack(self, packed):
        return packed["archive"] and Archive.unpack(packed["archive"], self.space)


@dataclass(frozen=True)
class MapElitesSettings(OptimizerSpec):
    """MAP-Elites over one measure."""

    genome_kinds = ("reals", "graph", "integers", "trees", "rules")
    descriptor: str = setting("score", "the measure that decides a genome's cell")
    cell_width: float = setting(2.0, "of a cell, in that measure")

    def build(self, space, population):
        return MapElites(space, population, self.descriptor, self.cell_width)


@pytest.fixture(autouse=True)
def _registered(monkeypatch):
    monkeypatch.setattr(OPTIMIZERS, "_entries", dict(OPTIMIZERS._entries))
    neurogames.register("optimizer", "toy_map_elites", MapElitesSettings)


TINY = {
    "task": "cartpole",
    "optimizer": "toy_map_elites",
    "population": 12,
    "validate_every": 2,
    "plots": False,
    "task.episodes": 2,
    "task.validation_episodes": 4,
    "task.test_episodes": 4,
}
CAMPAIGN = {"task": "campaign", "task.challenges": 0, "task.hall": 0}
KINDS = {
    "reals": {"encoding": "mlp"},
    "graph": {"encoding": "neat"},
    "integers": {"encoding": "marker"},
    "trees": {"encoding": "gp"},
    "rules": CAMPAIGN | {"encoding": "utility", "optimizer.cell_width": 0.1},
}


def stored_archive(path, space):
    return Archive.unpack(archive.load(path), space)


def test_it_passes_the_contract_check():
    check_optimizer(MapElitesSettings, cell_width=0.1)


@pytest.mark.parametrize("kind", KINDS)
def test_it_fills_an_archive_of_any_kind_of_genome_and_resumes_exactly(kind):
    settings = TINY | KINDS[kind]
    whole = neurogames.evolve(**settings, generations=5, out="whole")
    neurogames.evolve(**settings, generations=2, out="parts")
    parts = neurogames.evolve(resume="parts", generations=5)
    assert_same_run(parts, whole)

    space = whole.encoding.space
    elites = whole.archive
    assert space.kind == kind
    assert same(elites.pack(), parts.archive.pack())
    assert len(elites.genomes) == len(set(elites.measures["cell"])) == whole.metrics[-1]["cells"] > 1
    assert elites.fitness.max() == max(row["best"] for row in whole.metrics)
    shelved = stored_archive(parts.path / "earlier" / "000002" / "archive.npz", space)
    assert len(shelved.genomes) == whole.metrics[1]["cells"]


def test_each_elite_is_a_policy():
    run = neurogames.evolve(**TINY, encoding="mlp", generations=2)
    elites, observation = run.archive.genomes, np.ones(4)
    outputs = [tuple(run.policy(elites.take([index])).outputs(observation)) for index in range(len(elites))]
    assert len(set(outputs)) == len(elites) > 1
    assert tuple(run.outputs(observation)) in outputs
    with pytest.raises(UserError, match="one genome"):
        run.policy(elites)


class CountingEvaluator(Evaluator):
    """Choices are fitter the higher they are, and are described by their first."""

    def check_measures(self, names):
        assert names == ("first",)

    def evaluate(self, genomes, key, generation=0, measures=()):
        choices = genomes.leaves["choices"]
        return Evaluation(Outcome(choices.sum(axis=1), {"first": choices[:, 0]}))

    def validate(self, genomes):
        """It prefers a low first choice, so the champion is an elite that is never among the fittest."""
        return [ValidationResult((-first, sum(rest)), 0.0) for first, *rest in genomes.leaves["choices"].tolist()]

    def pack(self):
        return {}

    def unpack(self, packed):
        pass


def test_it_finds_each_cells_best_choices_and_the_champion_comes_from_its_candidates(tmp_path):
    space, evaluator = Choices((4, 3, 3)), CountingEvaluator()

    def run(name, generations):
        folder = RunFolder(tmp_path / name)
        folder.path.mkdir(exist_ok=True)
        loop = Loop(
            Evolution(MapElites(space, 8, "first", 1), evaluator, space, 0), evaluator, space, lambda _: {}, dict
        )
        if checkpoint := folder.read_checkpoint():
            loop.restore(folder, checkpoint)
        else:
            loop.start(None)
        champion = loop.run(folder, Budget(generations), Schedule(100, 100), lambda *_: True)
        means = [row["mean"] for row in folder.read_metrics()]
        return (
            space.points(champion.genome).tolist(),
            space.points(stored_archive(folder.archive, space).genomes),
            means,
        )

    champion, elites, means = run("whole", 40)
    assert (champion, elites.tolist()) == ([[0, 2, 2]], [[first, 2, 2] for first in range(4)])
    run("parts", 3)
    assert run("parts", 40)[2] == means


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"optimizer.descriptor": "time_uot"}, "unknown measure 'time_uot'. Did you mean 'time_out'"),
        ({"task": "tictactoe", "task.peers": 1}, "takes no task.peers"),
        ({"task": "pacman_ghosts", "task.peers": 1}, "takes no task.peers"),
    ],
)
def test_a_measure_that_cannot_be_had_is_refused_before_the_run(settings, cause, tmp_path):
    with pytest.raises(UserError, match=cause):
        neurogames.evolve(**TINY | settings, encoding="mlp", generations=1, out="run")
    assert not (tmp_path / "run").exists()


def test_each_candidate_gets_the_measures_asked_for_even_those_that_only_the_test_tracks():
    experiment = Experiment(resolve(SMALL | {"encoding": "mlp", "optimizer": "ga", "task.opponent": "cost_based"}))
    task, evaluator, key = experiment.task, experiment.learner.evaluator, jax.random.key(0)
    genomes = experiment.encoding.space.fresh(3, np.random.default_rng(0))
    assert task.training.match.tracker is None
    measures = evaluator.evaluate(genomes, key, measures=("interest", "score")).outcome.measures
    alone = [evaluator.play(genomes.take([index]), tracked(task, task.training), key) for index in range(3)]
    assert {name: values.tolist() for name, values in measures.items()} == {
        "interest": [task.metrics(games)["interest"] for games in alone],
        "score": [task.score(games).mean() for games in alone],
    }
    assert len(set(measures["interest"])) == 3


def test_a_run_whose_optimizer_keeps_no_archive_writes_none():
    run = neurogames.evolve(**TINY | {"optimizer": "ga"}, encoding="mlp", generations=1)
    assert not run.folder.archive.exists()
