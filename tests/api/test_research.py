"""TensorBoard's logs, notebooks, tidy tables and the search of hyperparameters."""

import struct
from pathlib import Path

import nbclient
import nbformat
import pandas
import pytest
from tensorboardX.proto.event_pb2 import Event

import neurogames
from neurogames.cli import main
from tests.helpers import ROOT

TINY = {"task.inputs": 1, "task.outputs": 1, "task.validation_episodes": 2, "task.test_episodes": 2, "encoding": "mlp"}
SPACE = {"optimizer.sigma": "1e-4..1.0:log", "population": [6, 12]}


def closeness(network):
    return -abs(network.activate([1])[0] - 3)


def logged(run, tag):
    (file,), points = (run.path / "tensorboard").iterdir(), []
    data = file.read_bytes()
    while data:
        (length,) = struct.unpack("<Q", data[:8])
        event, data = Event.FromString(data[12 : 12 + length]), data[16 + length :]
        points += [(event.step, value.simple_value) for value in event.summary.value if value.tag == tag]
    return points


def test_tensorboard_gets_each_generation_once_even_if_it_is_asked_for_late():
    run = neurogames.evolve(task=closeness, **TINY, population=6, generations=2, plots=False)
    assert not (run.path / "tensorboard").exists()
    for generations in (4, 5):
        run = neurogames.evolve(resume=run, generations=generations, tensorboard=True)
        assert logged(run, "fitness/best") == [(row["steps"], pytest.approx(row["best"])) for row in run.metrics]


def test_a_comparison_is_tidy_and_shows_itself_as_a_run_does():
    sweep = {"population": (6, 12), "encoding.hidden": ([2], [3]), "tensorboard": True, "random_search": False}
    result = neurogames.compare(task=closeness, **TINY, **sweep, steps=24, seeds=2, out="<b>")
    table = pandas.read_csv("<b>/comparison.csv")
    assert table.groupby(["population", "encoding.hidden"]).size().to_dict() == {
        (population, hidden): 2 for population in (6, 12) for hidden in ("[2]", "[3]")
    }
    run = neurogames.load(Path("<b>", table["run"][1]))
    assert (table["seconds"][1], table["hidden"][1]) == (run.summary["seconds"], 2)
    assert len(logged(run, "score/champion")) == 4
    assert result["pairs"][0]["verdict"] in result._repr_html_() and result._repr_html_().count("<img") == 1
    assert run._repr_html_().count("<img") == 2 and "<b>" not in run._repr_html_()


def test_a_search_ranks_by_validation_and_resumes_exactly():
    class Impatient(neurogames.Observer):
        def progress(self, spent):
            return spent < 0.55

    settings = {"task": closeness, **TINY, "steps": 120, "seeds": 1, "space": SPACE}
    whole = neurogames.search(**settings, trials=12)
    scores = [trial["validation"] for trial in whole["trials"]]
    assert scores == sorted(scores, reverse=True) and whole["best"]["optimizer.sigma"] > 0.02
    first = neurogames.load(Path(whole["folder"], "runs", f"{whole['trials'][0]['number']}-s1000"))
    assert first.stored_champion["validation"] == scores[0]
    assert neurogames.search(**settings, trials=8, out="part", observer=Impatient()) is None
    assert neurogames.search(resume="part", task=closeness, trials=12)["trials"] == whole["trials"]
    assert pandas.read_csv("part/trials.csv")["validation"].tolist() == pytest.approx(scores)
    best = neurogames.evolve(config="part/best.yaml", task=closeness, plots=False).config
    assert (best.run.seed, best.optimizer.settings.sigma) == (0, whole["best"]["optimizer.sigma"])


def test_the_command_finds_the_least_cost_in_workers(capsys):
    Path("cost.py").write_text("def error(network):\n    return abs(network.activate([1])[0] - 3)")
    settings = "task=cost.py:error task.inputs=1 task.outputs=1 task.minimize=true encoding=mlp population=8 steps=160"
    assert (
        main(["search", *settings.split(), "space.optimizer.sigma=0.001..1.0:log", "trials=2", "seeds=1", "out=s"]) == 0
    )
    assert "neurogames compare config=s/best.yaml task=cost.py:error" in capsys.readouterr().out
    assert pandas.read_csv("s/trials.csv")["validation"].is_monotonic_increasing
    Path("cost.py").write_text(Path("cost.py").read_text().replace("3", "4"))
    assert main(["search", "resume=s", "task=cost.py:error", "trials=3"]) == 2
    assert "changed since s began" in capsys.readouterr().err


def test_a_search_goes_on_past_settings_that_are_valid_only_apart():
    space = {"encoding": ["mlp", "marker"], "optimizer": ["ga", "sep_cma_es"]}
    settings = {key: value for key, value in TINY.items() if key != "encoding"}
    trials = neurogames.search(task=closeness, **settings, population=6, steps=6, seeds=1, space=space, trials=12)[
        "trials"
    ]
    assert "cannot evolve" in trials[-1]["failure"] and trials[0]["scores"]


@pytest.mark.parametrize(
    ("space", "cause"),
    [
        ({}, "name the settings to vary"),
        ({"optimizer.sigma": "1..0.5"}, "rising"),
        ({"optimizer.sigma": "0..1:log"}, "above zero"),
        ({"optimizer.sigmma": "0.1..1.0"}, "Did you mean"),
        ({"population": "0..8"}, "at least 1"),
        ({"steps": [10, 20]}, "the same in all trials"),
        ({"task.maze": "[easy,hard]"}, "changes the game"),
    ],
)
def test_a_space_that_cannot_be_searched_is_refused_at_once(space, cause):
    with pytest.raises(neurogames.UserError, match=cause):
        neurogames.search(task="pacman", space=space)
    assert not Path("runs").exists()


def test_the_example_notebook_runs():
    notebook = nbformat.read(ROOT / "examples" / "research.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=".", timeout=900)
    shown = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", ())]
    assert sum("<img" in data.get("text/html", "") for data in shown) == 2
