import csv
import json
import shutil
from pathlib import Path

import pytest

import neurogames
from neurogames.api.compare.grid import conditions_of_test, plan_methods, random_search_for
from neurogames.api.compare.plan import PlannedRun
from neurogames.cli import main
from neurogames.errors import UserError
from neurogames.records import comparison
from tests.helpers import SMALL, contents, without_times, words

SWEEP = {key: value for key, value in SMALL.items() if key != "generations"} | {"steps": 200_000}


@pytest.mark.parametrize(
    ("given", "names"),
    [
        ({"encoding": "mlp,neat"}, ["mlp", "neat"]),
        ({"encoding": ["rnn", "neat"]}, ["rnn", "neat"]),
        ({"methods": "mlp/cma_es,mlp/GA,neat"}, ["mlp/cma_es", "mlp/ga", "neat"]),
        (
            {"encoding": "mlp,neat", "encoding.hidden": "[4],[8,8]"},
            ["mlp encoding.hidden=[4]", "mlp encoding.hidden=[8,8]", "neat"],
        ),
        ({"population": (8, 16)}, ["neat population=8", "neat population=16"]),
        ({"task.opponent": "advanced:no_pellet_distance=9,no_ghost_distance=9"}, ["neat"]),
    ],
)
def test_settings_expand_into_methods(given, names):
    assert list(plan_methods({"task": "pacman_ghosts", **given})) == names


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"generations": 5}, "use steps="),
        ({"encoding": "mlp,nat"}, "Did you mean 'neat'"),
        ({"encoding": "mlp,neat", "encoding.hiden": "[4]"}, "Did you mean 'encoding.hidden'"),
        ({"encoding": "mlp,neat", "optimizer": "ga"}, "cannot evolve"),
        ({"methods": "mlp/open_es", "population": 7}, "population=7"),
        ({"seed": "1,2"}, "use seeds="),
        ({"encoding": "mlp", "encoding.hidden": "16,16"}, "takes brackets"),
        ({"seds": 2}, "Did you mean 'seeds'"),
    ],
)
def test_a_bad_comparison_is_refused_before_anything_is_written(given, cause):
    with pytest.raises(UserError, match=cause):
        neurogames.compare(**SWEEP | given)
    assert not list(Path().iterdir())


def test_an_interrupted_comparison_goes_on_and_a_failed_run_loses_no_other(capsys):
    class StopAfterTwo(neurogames.Observer):
        def runs(self, ended, planned, workers):
            self.ended = ended

        def progress(self, spent):
            return self.ended < 2

    settings = SWEEP | {"encoding": "mlp,neat", "seeds": 2, "workers": 2, "target": 0.125, "out": "out"}
    assert neurogames.compare(observer=StopAfterTwo(), **settings) is None
    finished = contents("out/runs/1-mlp-s0")
    shutil.rmtree("out/runs/2-neat-s1", ignore_errors=True)
    Path("out/runs/2-neat-s1").write_text("in the way")

    assert main(["compare", "resume=out", "--json"]) == 1
    result = json.loads(capsys.readouterr().out)
    assert contents("out/runs/1-mlp-s0") == finished
    assert [(method["name"], len(method["scores"])) for method in result["methods"]] == [("mlp", 2), ("neat", 1)]
    assert result["target"] == 0.125
    assert "already exists" in result["failures"][0]["cause"]

    Path("out/runs/2-neat-s1").unlink()
    assert main(["compare", *words(settings)]) == 0
    assert "cannot tell" in capsys.readouterr().out
    result = json.loads(Path("out/comparison.json").read_text())
    assert all({"name", "scores", "iqm", "ci95", "steps"} <= set(method) for method in result["methods"])
    assert all(200_000 <= method["steps"] < 220_000 for method in (*result["methods"], result["random_search"]))
    alone = neurogames.evolve(**SWEEP, encoding="neat", seed=1)
    assert without_times(alone) == without_times(neurogames.load("out/runs/2-neat-s1"))
    assert result["methods"][1]["scores"][1] == alone.summary["score"]
    assert len(list(csv.DictReader(Path("out/comparison.csv").read_text().splitlines()))) == 6
    assert {path.suffix for path in Path("out").glob("comparison.*")} == {".json", ".md", ".csv", ".png", ".html"}
    with pytest.raises(UserError, match="takes no seeds="):
        neurogames.compare(resume="out", seeds=3)
    with pytest.raises(UserError, match="another comparison"):
        neurogames.compare(**settings | {"population": 20})
    Path("out/plan.json").write_text('{"format": 2}')
    with pytest.raises(UserError, match="newer neurogames"):
        neurogames.compare(resume="out")


def test_a_stored_plan_is_not_extended_under_defaults_that_came_later():
    task = {"name": "gymnasium:CartPole-v1", "options": []}
    stored = PlannedRun("mlp", {"task": task}, "1-mlp-s0")
    for normalize in (True, False):
        now = PlannedRun("mlp", {"task": task | {"normalize": normalize, "action_limit": 1.0}}, "1-mlp-s0")
        assert now.extends(stored) != normalize


def test_existing_runs_are_grouped_and_their_names_stay_text():
    names = ["=1+1", "<script>x|y", "c"]
    runs = [
        neurogames.evolve(**SWEEP, encoding=encoding, seed=seed, out=out)
        for encoding, seed, out in zip(("mlp", "mlp", "neat"), (0, 1, 0), names, strict=True)
    ]
    shutil.copytree("c", "<script>unfinished")
    Path("<script>unfinished/summary.json").unlink()
    result = neurogames.compare(*runs, "<script>unfinished", out="out")
    assert result["comparable"]
    assert [method["seeds"] for method in result["methods"]] == [[0, 1], [0]]
    assert ",'=1+1," in Path("out/comparison.csv").read_text()
    assert "&lt;script&gt;unfinished" in Path("out/comparison.html").read_text()
    assert r"\<script\>unfinished" in Path("out/comparison.md").read_text()


@pytest.mark.parametrize(
    ("change", "objection"),
    [
        ({"task.maze": "hard"}, "task.maze differs"),
        ({"steps": 400_000}, "budgets differ"),
        ({"population": 400}, "too large a part"),
        ({"task": "cartpole"}, "different tasks"),
    ],
)
def test_runs_that_are_not_comparable_are_said_to_be_so(change, objection):
    result = neurogames.compare(neurogames.evolve(**SWEEP), neurogames.evolve(**SWEEP | change))
    assert not result["comparable"]
    assert objection in result["objections"][0]
    assert "not comparable" in result["pairs"][0]["verdict"]


def test_a_run_that_has_lost_its_log_is_not_called_unfinished():
    whole, stripped = (neurogames.evolve(**SWEEP, seed=seed) for seed in (0, 1))
    stripped.folder.metrics.unlink()
    (failure,) = neurogames.compare(whole, stripped)["failures"]
    assert failure["run"] == str(stripped.path)
    assert "metrics.jsonl is missing" in failure["cause"]


def records(scores, harder_test=0):
    """Runs of two generations, whose champions reach half their validation score and then all of it."""
    summary = {"task": "t", "score_name": "", "episodes": 1, "baselines": {}, "rules_version": 1, "seed": 0}
    summary |= {"steps": 20, "seconds": 2, "metrics": {}, "champion": {"hidden": 1, "links": 2}}
    rows = [
        [{"champion": score * n / 2, "steps": 10 * n, "seconds": {"elapsed": n}} for n in (1, 2)] for score in scores
    ]
    return [
        comparison.Record("", {"name": "t"}, None, summary | {"score": s - harder_test}, r)
        for s, r in zip(scores, rows, strict=True)
    ]


@pytest.mark.parametrize("harder_test", [6, 0, -6])
def test_the_default_target_does_not_depend_on_how_hard_the_test_is(harder_test):
    methods = {"weak": records([7, 8, 8], harder_test), "strong": records([9, 10, 11], harder_test)}
    result = comparison.analyse(methods, [], target=None)
    assert result["target"] == 9
    assert [method["steps_to_target"] for method in result["methods"]] == [None, 20]


def test_verdicts_and_the_cost_of_reaching_a_score():
    methods = {
        "weak": records([1, 2, 3, 4, 5]),
        "strong": records([6, 7, 8, 9, 30]),
        "alike": records([1, 2, 3, 4, 5.5]),
    }
    result = comparison.analyse(methods, [], target=4)
    assert [pair["verdict"].partition(" (")[0] for pair in result["pairs"]] == [
        "strong beats alike",
        "strong beats weak",
        "These seeds cannot tell alike and weak apart",
    ]
    weak, strong, _ = result["methods"]
    assert (strong["iqm"], strong["steps_to_target"], strong["seconds_to_target"]) == (8, 10, 1)
    assert (weak["reached_target"], weak["steps_to_target"]) == (2, None)
    assert comparison.curve(methods["weak"], "steps").iqm[[0, -1]].tolist() == [1.5, 3]


def test_methods_that_differ_only_in_training_share_their_test():
    sweep = {"task.opponent": "cost_based,rule_based", "task.objective": "catch,interest", "task.episodes": "4,8"}
    methods = plan_methods({"task": "pacman_ghosts", "task.test_opponent": "advanced", **sweep})
    assert len({str(conditions_of_test(config)) for config in methods.values()}) == 1


def test_random_search_gets_memory_where_the_method_has_it():
    (config,) = plan_methods({"task": "double_pole", "task.velocities": "false"}).values()
    assert random_search_for(config).encoding.name == "rnn"
