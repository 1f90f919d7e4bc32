import itertools
import json
import shutil
from pathlib import Path

import pytest

from neurogames.cli import main
from neurogames.cli.dispatch import COMMANDS
from neurogames.registry import PLAYERS, TASKS
from tests.helpers import SMALL, contents, run_python, words


def as_json(capsys, *arguments):
    assert main([*map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_train_prints_its_summary_and_evaluate_repeats_the_score(capsys):
    summary = as_json(capsys, "train", *words(SMALL), "ENCODING=Mlp", "seed=3")
    (folder,) = Path("runs/pacman_ghosts").glob("mlp-s3-*")
    assert summary == json.loads((folder / "summary.json").read_text())
    assert {"task", "encoding", "score", "ci95", "generations", "evaluations", "steps", "seconds", "device"} < set(
        summary
    )
    assert summary["test_opponent_met_before"]
    result = as_json(capsys, "evaluate", folder)
    assert all(result[key] == summary[key] for key in ("task", "episodes", "score", "ci95", "metrics"))
    assert as_json(capsys, "evaluate", folder, "seed=1")["metrics"] != result["metrics"]
    other = as_json(capsys, "evaluate", folder, "opponent=advanced", "task.maze=easy", "episodes=7")
    assert (other["opponents"], other["episodes"]) == (["advanced"], 7)


def test_train_tells_the_device_the_progress_the_baselines_and_the_folder(capsys):
    assert main(["train", *words(SMALL), "task.test_opponent=rule_based", "out=here"]) == 0
    out, err = capsys.readouterr()
    assert all(word in err for word in ("seed 0, on ", "fitness", "validation", "steps/s"))
    assert all(word in out for word in ("champion", "followers", "against rule_based", "here"))
    assert not json.loads(Path("here/summary.json").read_text())["test_opponent_met_before"]


def test_a_run_can_be_the_opponent(finished_run, capsys):
    result = as_json(capsys, "evaluate", "cost_based", "task=pacman", f"opponent={finished_run.path}", "episodes=50")
    assert result["opponents"] == [str(finished_run.path)]
    assert 0 < result["metrics"]["caught"] < 1


@pytest.mark.parametrize(
    ("task", "encoding"),
    [
        *itertools.product(("pacman", "xor"), ("mlp", "neat")),
        *itertools.product(TASKS.names(), ("rnn",)),
        *itertools.product(("double_pole",), ("marker", "hyperneat", "hypergp", "gp")),
    ],
)
def test_every_task_and_every_encoding_trains(task, encoding, capsys):
    """All the other pairs are traced, without compiling, in test_pairings.py."""
    arguments = [f"task={task}", f"encoding={encoding}", "generations=2", "population=8", f"plots={encoding == 'rnn'}"]
    small = {"validation_episodes": 2, "test_episodes": 4, "depth": 1, "training_depth": 1}
    arguments += [f"task.{key}={value}" for key, value in small.items() if hasattr(TASKS.load(task), key)]
    assert as_json(capsys, "train", "preset=quick", *arguments)["evaluations"] == 16


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("train task=pacmn", "Did you mean 'pacman'"),
        ("train task=pacman_ghosts popultion=9", "Did you mean 'population'"),
        ("train task=pacman_ghosts population=0", "population must be at least 1"),
        ("train task=pacman_ghosts optimizer=neat population=1", "room for offspring"),
        ("train task=pacman_ghosts task.maze=island.txt", "unreachable"),
        ("train task=pacman_ghosts task.maze=startless.txt", "no start for Pac-Man"),
        ("train task=pacman_ghosts task.mase=easy", "Did you mean 'task.maze'"),
        ("train task=pacman_ghosts task.opponent=followers", "cannot play the pacman seat"),
        ("train task=pacman_ghosts preset=fast", "Choices: best, default, paper, quick"),
        ("train task=pacman_ghosts encoding=neat optimizer=cma_es", "cannot evolve encoding neat"),
        ("train task=pacman_ghosts encoding=mlp encoding.hidden=[500]", "sep_cma_es"),
        ("train task=pacman_ghosts encoding=mlp init=run", "does not fit this encoding"),
        ("train task=pacman_ghosts out=run", "already holds a run"),
        ("train task=pacman_ghosts out=island.txt", "not an empty folder"),
        ("train task=pacman_ghosts out=island.txt/run", "cannot write"),
        ("train task=pacman_ghosts --seed=1", "written seed=1"),
        ("train", "name a task"),
        ("train resume=truncated", "checkpoint.npz is damaged or truncated"),
        ("train resume=edited", "not what the checkpoint was made with"),
        ("train resume=run seed=4", "takes no seed="),
        ("train resume=run generations=2", "past that budget"),
        ("train resume=mine", "not a run folder"),
        ("train config=run/config.yaml preset=paper", "would change nothing"),
        ("train task=xor seed=1 seed=2", "seed is set twice"),
        ("train task=pacman maze=hard", "written like task.maze"),
        ("evaluate run task.episodes=7", "is for training"),
        ("evaluate ~nobody_here/run", "not a run folder"),
        ("train resume=nowhere", "not a run folder"),
        ("evaluate folowers task=pacman_ghosts", "Did you mean 'followers'"),
        ("evaluate followers", "name a task"),
        ("evaluate followers:nois=1 task=pacman_ghosts", "Did you mean 'followers:noise'"),
        ("evaluate run task=pacman", "plays the ghosts seat"),
        ("evaluate run task.pills=true", "these task settings give"),
        ("evaluate random task=xor opponent=random", "takes no opponent"),
        ("visualize nowhere", "not a run folder"),
        ("list net", "Did you mean 'neat'"),
        ("trian", "Did you mean 'train'"),
    ],
)
def test_a_mistake_exits_2_with_its_cause_and_changes_nothing(arguments, cause, finished_run, capsys):
    Path("island.txt").write_text("P.G#.\n")
    Path("startless.txt").write_text("..G\n")
    Path("mine").mkdir()
    Path("mine/config.yaml").write_text("task: xor  # written by hand\n")
    for name in ("run", "truncated", "edited"):
        shutil.copytree(finished_run.path, name)
    Path("truncated/checkpoint.npz").write_bytes(finished_run.folder.checkpoint.read_bytes()[:5000])
    Path("edited/config.yaml").write_text(finished_run.folder.config.read_text().replace("maze: normal", "maze: easy"))
    before = contents("."), set(Path().iterdir())
    assert main(arguments.split()) == 2
    out, err = capsys.readouterr()
    assert cause in err
    assert (out, err.count("\n")) == ("", 1)
    assert (contents("."), set(Path().iterdir())) == before


@pytest.mark.parametrize(
    "arguments", ["train task=pacmn", "train task=pacman encoding=nat", "train popultion=9", "compare task=pacmn"]
)
def test_a_mistyped_name_is_answered_without_importing_jax(arguments):
    code = f"import sys; from neurogames.cli import main; print(main({arguments.split()}), 'jax' in sys.modules)"
    assert run_python(code) == "2 False"


def test_list_shows_names_and_settings(capsys):
    everything = as_json(capsys, "list")
    assert list(everything["tasks"]) == TASKS.names()
    assert list(everything["players"]) == [*PLAYERS.names(), "champion"]
    assert [entry["kind"] for entry in as_json(capsys, "list", "NEAT")] == ["encoding", "optimizer"]
    assert main(["list", "pacman_ghosts"]) == 0
    assert "task.maze=normal" in capsys.readouterr().out


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(name, capsys):
    assert main([name, "--help"]) == 0
    assert capsys.readouterr().out.startswith(f"neurogames {name}")
