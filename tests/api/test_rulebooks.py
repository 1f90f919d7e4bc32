import shutil
from pathlib import Path

import pytest

import neurogames
from neurogames.cli import main
from neurogames.config.player_names import parse_player, with_paths
from neurogames.encodings.rulebooks import SHIPPED
from neurogames.errors import UserError
from neurogames.records import bundle
from neurogames.records.folder import RunFolder
from neurogames.settings import split_items
from neurogames.user_code import names as code_names
from tests.helpers import code_blocks, contents, without_times

TINY = {"population": 8, "plots": False, "task.validation_episodes": 8, "task.test_episodes": 8}


def test_a_fuzzy_run_writes_back_a_file_that_plays_as_its_champion(capsys):
    blind = (SHIPPED / "space_invaders.yaml").read_text().replace("fire is shoot", "fire is hold")
    Path("mine.yaml").write_text(f"# It\xa0never\tfires.\n{blind}", "utf-8")
    settings = TINY | {"task": "space_invaders", "encoding": "fuzzy", "encoding.file": "mine.yaml", "task.episodes": 2}
    settings |= {"optimizer.sigma": 1}
    neurogames.evolve(**settings, generations=1, out="run")
    Path("mine.yaml").unlink()
    run = neurogames.evolve(resume="run", generations=2, plots=True)
    assert neurogames.export(run, out="out.yaml").read_text() == Path("run/champion.yaml").read_text()
    result = neurogames.evaluate("fuzzy:file=out.yaml", task="space_invaders", episodes=8)
    assert result["metrics"] == run.summary["metrics"]
    assert main(["diff", "run"]) == 0
    assert capsys.readouterr().out.splitlines() == run.summary["changes"] != []
    assert "What evolution changed" in Path("run/report.html").read_text()
    assert "shelter" in Path("run/topology.svg").read_text()
    with pytest.raises(UserError, match="format=yaml"):
        neurogames.export(run, format="onnx")
    heir = neurogames.evolve(**TINY, init="run", generations=1, out="heir")
    assert heir.encoding.text(heir.encoding.initial_genome) == run.rules
    with pytest.raises(UserError, match="different rules to start from"):
        neurogames.evolve(**TINY, init="run", **{"encoding.file": SHIPPED / "space_invaders.yaml"})


@pytest.mark.parametrize("path", ["plain/run", "a,b", "rate=1,size=2", "odd[", 'say "a, b"', '"', "C:\\a,b\\"])
@pytest.mark.parametrize("player", ["uct:calls=9,evaluator=old,horizon=2", "utility:file=old"])
def test_any_path_can_stand_in_a_players_settings(player, path):
    moved = with_paths(player, lambda old, is_a_file: path)
    expected = {key: path if value == "old" else value for key, value in parse_player(player).options.items()}
    assert parse_player(moved).options == expected
    assert len(split_items(moved)) == len(split_items(player))


def test_a_utility_run_keeps_every_new_best_and_its_opponent_and_resumes_exactly():
    shutil.copy(SHIPPED / "campaign.xml", "theirs.xml")
    name = "rate=0.1,size=[2"
    Path("weak.xml").write_text("<ScorerSet/>")
    settings = TINY | {"task": "campaign", "task.opponent": "utility:file=theirs.xml", "task.challenges": 4}
    settings |= {"encoding.file": "weak.xml"}
    whole = neurogames.evolve(**settings, generations=6, out="whole")
    neurogames.evolve(**settings, generations=3, out=name)
    Path("theirs.xml").unlink()
    parts = neurogames.evolve(resume=name, generations=6)
    assert without_times(whole) == without_times(parts)
    assert whole.summary["metrics"] == parts.summary["metrics"]
    bests, again = ([file.read_text() for file in sorted(Path(run, "bests").iterdir())] for run in ("whole", name))
    assert bests == again
    assert len(bests) == whole.metrics[-1]["new_bests"] > 0
    bundle.unpack(bundle.pack(whole.folder), RunFolder(Path("copy")))
    assert sorted(contents("copy").values()) == sorted(contents("whole").values())
    assert neurogames.diff("weak.xml", "whole") == whole.summary["changes"]


def test_a_game_of_ones_own_declares_its_considerations(monkeypatch):
    Path("mine.py").write_text(code_blocks("docs/rulebooks.md", "python")[0])
    Path("mine.xml").write_text(code_blocks("docs/rulebooks.md", "xml")[-1])
    before = neurogames.evaluate("utility:file=mine.xml", task="mine.py:Miner")["score"]
    settings = {"task": "mine.py:Miner", "encoding": "utility", "encoding.file": "mine.xml", "plots": False}
    run = neurogames.evolve(**settings, population=32, generations=15, out="run")
    assert run.summary["score"] - 1 > before == run.summary["baselines"]["first rules"]
    assert any("the load" in change for change in neurogames.diff("run"))

    more = 'considerations = (Consideration("Light", "load", "at_most", "the load", 0, 8),'
    Path("mine.py").write_text(Path("mine.py").read_text().replace("considerations = (", more))
    monkeypatch.setattr(code_names, "_allowed", {})
    with pytest.raises(UserError, match="considerations have changed"):
        neurogames.evolve(resume="run", task="mine.py:Miner", generations=16)
    heir = neurogames.evolve(init="run", task="mine.py:Miner", generations=1, plots=False, out="heir")
    assert heir.summary["baselines"]["first rules"] == run.summary["score"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"task": "cartpole", "encoding": "fuzzy"}, "comes with no fuzzy controller"),
        ({"task": "cartpole", "encoding": "utility", "encoding.file": SHIPPED / "campaign.xml"}, "declares an agenda"),
        ({"task": "campaign", "encoding": "utility", "optimizer": "cma_es"}, "Try optimizer=ga"),
        ({"task": "campaign", "encoding.file": "none.xml"}, "none.xml"),
    ],
)
def test_what_cannot_work_is_refused(settings, message):
    with pytest.raises(UserError, match=message):
        neurogames.evolve(**settings)
