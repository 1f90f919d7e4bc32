"""Users' own optimizers, encodings, players and tasks: from files, as objects, and when they are gone again."""

import runpy
import shutil
from dataclasses import dataclass
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import neurogames
from neurogames import testing
from neurogames.cli import main
from neurogames.config.player_names import parse_player, split_players
from neurogames.encodings import EncodingSpec
from neurogames.encodings.dense import Mlp
from neurogames.optimizers import OptimizerSpec
from neurogames.optimizers.genetic import Ga
from neurogames.players import PlayerSpec
from neurogames.players.uniform import Random
from neurogames.settings import setting
from neurogames.tasks.cartpole import CartPoleTask
from neurogames.user_code import names as code_names
from tests.helpers import ROOT, assert_same_run, code_blocks, contents

TINY = {"population": 8, "plots": False, "task.episodes": 2, "task.validation_episodes": 4, "task.test_episodes": 8}
OPTIMIZER, ENCODING = "optimizer.py:CrossEntropy", "encoding.py:Circulant"
OWN = {"task": "tictactoe", "task.opponent": "player.py:Sloppy:slips=0.5", "encoding": ENCODING, "optimizer": OPTIMIZER}


@pytest.fixture(autouse=True)
def _examples():
    for name in ("optimizer", "encoding", "player"):
        shutil.copy(ROOT / "examples" / f"{name}.py", ".")


def test_the_page_on_extending_shows_the_examples_whose_commands_work():
    sources = [Path(f"{name}.py").read_text() for name in ("optimizer", "encoding", "player")]
    assert code_blocks("docs/extending.md", "python") == sources
    for source in sources:
        words = source.partition("\n")[0].strip('"').partition(": neurogames ")[2].split()
        assert main(words + (["generations=1", "plots=false"] if words[0] == "train" else ["episodes=8"])) == 0


def test_the_examples_keep_their_contracts():
    testing.check_optimizer(OPTIMIZER, noise=0.1)
    testing.check_encoding(ENCODING, hidden=2)
    testing.check_player("player.py:centre_first", "tictactoe")
    testing.check_player("player.py:Sloppy:player=random", "cartpole")


def test_the_examples_learn():
    run = neurogames.evolve(task="cartpole", encoding=ENCODING, optimizer=OPTIMIZER, preset="quick", plots=False)
    assert run.summary["score"] > 5 * run.summary["baselines"]["random"]


def test_a_run_of_plug_ins_resumes_exactly_unless_one_is_edited():
    whole = neurogames.evolve(**OWN, **TINY, generations=4)
    neurogames.evolve(**OWN, **TINY, generations=2, out="part")
    assert_same_run(neurogames.evolve(resume="part", generations=4, encoding=f"./{ENCODING}"), whole)
    for file, old, new in (
        ("optimizer", "+ self.noise", ""),
        ("encoding", "tanh(f", "sin(f"),
        ("player", ", 3)", ",3)[::-1]"),
    ):
        source = Path(f"{file}.py").read_text()
        Path(f"{file}.py").write_text(source.replace(old, new))
        with pytest.raises(neurogames.UserError, match=f"the code of {file}.py:.* has changed"):
            neurogames.evolve(resume="part", generations=5)
        Path(f"{file}.py").write_text(source)


def test_a_run_is_opened_and_drawn_without_its_plug_ins(monkeypatch, capsys):
    run = neurogames.evolve(**OWN, **TINY, **{"task.test_opponent": None}, generations=2, out="run")
    seen = np.random.default_rng(0).normal(size=(5, len(run.interface.features)))
    outputs, score = run.outputs(seen), neurogames.evaluate(run, opponent="random", episodes=40)["score"]
    monkeypatch.setattr(code_names, "_allowed", {})
    for file in Path().glob("*.py"):
        file.unlink()
    opened = neurogames.load("run")
    np.testing.assert_allclose(opened.outputs(seen), outputs, atol=1e-5)
    exported = runpy.run_path(neurogames.export(opened, out="champion.py"))["Policy"]()
    np.testing.assert_allclose(exported.outputs(seen[0]), outputs[0], atol=1e-5)
    assert neurogames.evaluate(opened, opponent="random", episodes=40)["score"] == pytest.approx(score, abs=0.03)
    assert {"topology.png", "curve.png", "report.html"} <= {file.name for file in neurogames.visualize("run")}
    assert "own opponent is not loaded" in Path("run/report.html").read_text()
    assert neurogames.compare("run")["methods"][0]["name"] == ENCODING
    before = contents("run")
    assert main(["train", "resume=run", "generations=3"]) == 2
    assert "If you trust it, add" in capsys.readouterr().err and contents("run") == before


def test_workers_get_the_plug_ins():
    methods = f"./{ENCODING}/{OPTIMIZER},mlp/{OPTIMIZER}"
    settings = {key: value for key, value in (OWN | TINY).items() if key not in ("encoding", "optimizer")}
    result = neurogames.compare(**settings, methods=methods, steps=100, seeds=1, random_search=False)
    assert len(result["methods"]) == 2 and not result["failures"]


@dataclass(frozen=True)
class Innocent:
    start: int = 3
    depth: float = 0.5
    source: str = "here"
    config: str = "none of NEAT's"
    file: str = "no.txt"
    evaluator: str = "nobody"
    kind: int = 1
    learner: bool = True
    rival: float = 2.0
    driver: str = "champion"


@dataclass(frozen=True)
class InnocentPlayer(Innocent, PlayerSpec):
    def build(self, context):
        return Random().build(context)


@dataclass(frozen=True)
class InnocentEncoding(Innocent, EncodingSpec):
    def build(self, io):
        return Mlp(hidden=[self.start]).build(io)


@dataclass(frozen=True)
class InnocentOptimizer(Innocent, OptimizerSpec):
    def build(self, space, population):
        return Ga().build(space, population)


@dataclass(frozen=True)
class InnocentTask(Innocent, CartPoleTask):
    opponent: str = "nobody"


@pytest.mark.parametrize("task", [{"name": "tictactoe", "opponent": InnocentPlayer(start=4, depth=2)}, InnocentTask()])
def test_no_name_of_a_field_is_special(task):
    parts = {"task": task, "encoding": InnocentEncoding(start=2), "optimizer": InnocentOptimizer(config="x")}
    run = neurogames.evolve(**parts, **TINY, generations=1)
    assert (run.summary["champion"]["hidden"], run.settings["optimizer.config"]) == (2, "x")
    assert len(neurogames.evolve(resume=run, generations=2).metrics) == 2
    assert neurogames.evolve(init=run, **TINY, optimizer="ga", generations=1).settings["encoding.file"] == "no.txt"
    assert neurogames.evaluate(InnocentPlayer(depth=3), task=task, episodes=2)["episodes"] == 2


def test_built_in_classes_are_given_as_objects_and_a_subclass_keeps_their_rights():
    run = neurogames.evolve(task="cartpole", encoding=Mlp(hidden=[3]), optimizer=Ga(sigma=0.3), **TINY, generations=1)
    assert [run.settings[key] for key in ("encoding", "encoding.hidden", "optimizer.sigma")] == ["mlp", ["3"], "0.3"]

    class OwnGa(Ga):
        pass

    knockout = {"task": "tictactoe", "task.knockout": 2, "encoding": "marker", "optimizer": OwnGa}
    assert neurogames.evolve(**knockout, **TINY, generations=1).summary["optimizer"] == "python:OwnGa"


class OldStyle:
    def build(self, space, population): ...


class Undecorated(OptimizerSpec):
    sigma: float = setting(1.0, "a spread")

    def build(self, space, population): ...


@dataclass(frozen=True)
class Shadowing(InnocentOptimizer):
    genome_kinds: int = 1


@pytest.mark.parametrize(
    ("optimizer", "cause"),
    [
        (OldStyle, r"subclass of neurogames\.optimizers\.OptimizerSpec"),
        (Undecorated, "@dataclass"),
        (OptimizerSpec, "needs the method build"),
        (Shadowing, "genome_kinds cannot be a setting"),
        ("optimizer.py", r"optimizer=optimizer\.py:Name"),
        ("optimizer.py:Cross", "Did you mean 'CrossEntropy'"),
    ],
)
def test_a_plug_in_that_could_not_work_is_refused_with_the_cause(optimizer, cause):
    with pytest.raises(neurogames.UserError, match=cause):
        neurogames.evolve(task="cartpole", encoding="mlp", optimizer=optimizer)


def test_the_checks_find_a_graph_that_lies_and_know_a_learner():
    Path("encoding.py").write_text(Path("encoding.py").read_text().replace('"tanh"', '"relu"'))
    with pytest.raises(AssertionError, match="`graph` computes something else"):
        testing.check_encoding(ENCODING)
    with pytest.raises(AssertionError, match="use check_learner"):
        testing.check_optimizer("td")


def test_a_function_of_the_observation_is_a_player_with_or_without_jax():
    def compiled(observation):
        return jnp.where(observation[2] + observation[3] > 0, 1, 0)

    def plain(observation):
        return 1 if observation[2] + observation[3] > 0 else 0

    expected = neurogames.evaluate(compiled, task="cartpole", episodes=4)["score"]
    assert expected > 200
    with pytest.warns(neurogames.Notice, match="branches in Python"):
        assert neurogames.evaluate(plain, task="cartpole", episodes=4)["score"] == expected


def test_a_function_plays_every_unit_and_only_legal_moves():
    def ghost(observation, key):
        return jax.random.randint(key, (), 0, 4)

    testing.check_player(ghost, "pacman_ghosts")
    with pytest.raises(neurogames.UserError, match="must return one index, not 2"):
        neurogames.evaluate(lambda observation: observation[:2], task="cartpole")
    with pytest.raises(neurogames.UserError, match=r"Use jax\.random"):
        neurogames.evaluate(lambda observation: np.random.randint(2), task="cartpole")


def test_a_run_keeps_a_copy_of_a_run_inside_a_users_player():
    neurogames.evolve(task="tictactoe", encoding="neat", **TINY, generations=1, out="a,b")
    task = {"name": "tictactoe", "opponent": 'player.py:Sloppy:slips=0.2,player="a,b"'}
    run = neurogames.evolve(task=task, encoding="neat", **TINY, generations=1)
    shutil.rmtree("a,b")
    assert neurogames.evaluate(run)["score"] == run.summary["score"]


@pytest.mark.parametrize(
    ("text", "name", "options"),
    [
        ("runs/a:b", None, {}),
        ("C:\\runs\\a", None, {}),
        (" UCT : Calls = 5 ,", "uct", {"calls": "5"}),
        ('uct:evaluator="bot.py:Bot:a=1,b=2",calls=5', "uct", {"evaluator": "bot.py:Bot:a=1,b=2", "calls": "5"}),
        ("C:\\my bots\\bot.py:Bot:speed=[1,2]", "C:\\my bots\\bot.py:Bot", {"speed": "[1,2]"}),
        ("python:Bot:speed=2", "python:Bot", {"speed": "2"}),
    ],
)
def test_a_player_is_parsed(text, name, options):
    assert parse_player(text)[1:] == (name, options)
    if name:
        assert parse_player(text).with_option("other", "a,b").options == options | {"other": "a,b"}


def test_a_list_of_players_keeps_their_settings_together():
    players = ["random", "uct:calls=5,evaluator=bot.py:f", "bot.py:Bot:a=1,b=2"]
    assert split_players(",".join(players)) == players
