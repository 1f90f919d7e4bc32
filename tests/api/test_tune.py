import json
from pathlib import Path

import numpy as np
import pytest

import neurogames
from neurogames.api.play.command import serving
from neurogames.api.tune.space import GameSpace
from neurogames.cli import main
from neurogames.config.overrides import flatten
from neurogames.encodings.choices import Choices
from neurogames.errors import UserError
from neurogames.experiment.eval_task import task_from
from neurogames.optimizers.tuners import TUNERS
from neurogames.training.game_tuning import depth
from tests.helpers import generations, words

SMALL = {
    "task": "pendulum",
    "players": "[random,rhea,lqr]",
    "space.noise": "[0,1,100]",
    "space.max_steps": "[1,5,30]",
    "evaluations": 12,
    "test_matches": 4,
}


def test_depth_is_the_smaller_gap_in_each_match():
    assert depth(np.array([[0, 0, 5], [1, 7, 3], [9, 9, 4]])).tolist() == [1, 2, -2]


@pytest.mark.parametrize("name", TUNERS)
def test_a_tuner_finds_the_top_of_a_noisy_slope_within_its_budget(name):
    space, rng = Choices((4,) * 6), np.random.default_rng(0)
    tuner, tried = TUNERS[name](space), []

    def fitness(genomes):
        tried.extend(space.points(genomes))
        return space.points(genomes).sum(axis=1) + rng.normal(0, 0.3, len(genomes))

    *_, (_, state) = generations(tuner, tuner.generations(400), fitness)
    assert space.points(tuner.recommended(state)).sum() >= 16
    assert len(tried) == 400 + 24 * (name == "biased_rmhc")
    assert np.unique(tried).tolist() == [0, 1, 2, 3]


def test_the_biased_climber_changes_most_the_gene_that_matters():
    space = Choices((3,) * 8)
    ((_, state),) = generations(TUNERS["biased_rmhc"](space), 1, lambda genomes: 1e6 * space.points(genomes)[:, 5])
    assert 0.5 < state["chances"][5] < 0.9


def test_a_stopped_search_goes_on_exactly_and_its_game_is_a_config(capsys):
    shares = []

    class Listen(neurogames.Observer):
        def progress(self, spent):
            shares.append(spent)

    class StopHalfWay(neurogames.Observer):
        def progress(self, spent):
            return spent < 0.5

    whole = neurogames.tune(**SMALL, out="whole", observer=Listen())
    assert shares[0] < 0.5 < shares[-1]
    assert neurogames.tune(**SMALL, out="parts", observer=StopHalfWay()) is None
    assert main(["tune", "resume=parts", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) | {"seconds": 0, "folder": ""} == whole | {"seconds": 0, "folder": ""}
    assert whole["game"]["noise"] < 100
    assert whole["depth"] > 0

    best = neurogames.evaluate("lqr", config="whole/game.yaml", episodes=4)
    assert best["score"] == pytest.approx(whole["players"][2]["skill"], rel=1e-4)
    run = neurogames.evolve(config="whole/game.yaml", generations=1, plots=False)
    assert run.config.task.settings.max_steps == whole["game"]["max_steps"]
    with serving("lqr", config="whole/game.yaml", browser=False) as (_, session):
        assert session._game.rules.max_steps == whole["game"]["max_steps"]


def test_every_corner_of_space_battles_space_is_a_game_that_a_config_can_name():
    space = GameSpace({"task": "space_battle_evolved"}, {}, [], 100)
    assert len(space.values) == 30
    assert "missile" not in GameSpace({"task": "space_battle_evolved", "task.missile": "twin"}, {}, [], 100).values
    with pytest.raises(UserError, match="needs 9 switches"):
        GameSpace({"task": "space_battle_evolved"}, {"grid": "[2,3]"}, [], 100).check()
    fixed = GameSpace({"task": "space_battle_evolved", "task.grid": 2, "task.holes": [1, 1, 0, 1]}, {}, [], 100)
    assert fixed.section(fixed.choices.genomes(np.zeros(13)))["holes"] == [1, 1, 0, 1]
    for point, holes in ((np.zeros(30), [0]), (np.array(space.choices.sizes) - 1, [1] * 16)):
        genome = space.choices.genomes(point)
        section = space.section(genome)
        assert section["holes"] == holes
        assert task_from(flatten({"task": section})).sim == space.game(genome)[0].sim
    assert section["opponent"] == "olmcts:calls=100"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"players": "[random,lqr]"}, "three players"),
        ({"players": "[random,perfect,lqr]"}, "perfect cannot play"),
        ({"space.noise": "[1,-1]"}, "at least 0"),
        ({"space.noise": "1"}, "a list of 2"),
        ({"space.nose": "[1,2]"}, "Did you mean 'space.noise'"),
        ({"task.fitness": "[score:1]"}, "takes no task.fitness"),
        ({"players": "[random,rhea:calls=5,horizon=2,lqr]"}, "takes up to 20 calls"),
        ({"tuner": "ntbe"}, "ntbea"),
    ],
)
def test_mistakes_leave_no_folder(change, cause, capsys):
    assert main(["tune", *words(SMALL | change)]) == 2
    assert cause in capsys.readouterr().err
    assert not list(Path().iterdir())
