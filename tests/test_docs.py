import os
import re
import runpy
import shlex
import shutil
import subprocess
import urllib.request

import pytest

from benchmarks import docs
from benchmarks.learning import every_task, reproduce, reproductions, strength, study
from benchmarks.learning.row import RESULTS, is_current, stored
from benchmarks.learning.rows import ROWS
from benchmarks.speed import headline
from neurogames.cli import main
from neurogames.config.overrides import flatten
from neurogames.config.resolve import resolve
from neurogames.experiment import pretrained
from neurogames.files.yaml import read_yaml
from neurogames.registry import SIMS, TASKS
from neurogames.sims.pacman import load_maze
from neurogames.sims.platformer import load_level
from tests.helpers import code_blocks


@pytest.mark.parametrize("page", docs.pages(), ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("name", ROWS)
def test_the_docs_show_each_rows_stored_result_for_todays_rules(name):
    if name in ("gymnasium_lander", "gymnasium_walker"):
        pytest.importorskip("Box2D")
    shown = [found[2] for page in docs.pages() for found in docs.block(name).finditer(page.read_text())]
    assert shown == [reproduce.rendered(name) + "\n"]
    assert is_current(name, ROWS[name]) or not (RESULTS / f"{name}.json").exists()


def test_the_readme_shows_the_published_comparisons_for_todays_rules():
    assert docs.block("study").search((docs.ROOT / "README.md").read_text())[2] == study.headline() + "\n"
    verdicts = docs.block("study_verdicts").search((docs.ROOT / "docs" / "choosing.md").read_text())[2]
    assert verdicts == study.verdict_table() + "\n"
    assert sum(file.stat().st_size for file in study.PUBLISHED.parent.rglob("*")) < 15e6


def test_the_readmes_speeds_are_those_of_the_page_on_performance():
    assert docs.block("speed").search((docs.ROOT / "README.md").read_text())[2] == headline.table() + "\n"


def test_the_page_of_reproductions_shows_the_stored_results():
    shown = docs.block("reproductions").search((docs.ROOT / "docs" / "reproductions.md").read_text())[2]
    assert shown == reproductions.tables() + "\n"
    assert "{" not in shown
    assert f"| 4,755 evaluations | {stored('xor')['figures']['mean']:,.0f}, with" in shown


def test_the_page_of_opponents_shows_the_stored_results():
    assert (
        docs.block("strength").search((docs.ROOT / "docs" / "opponents.md").read_text())[2] == strength.table() + "\n"
    )


def test_the_page_of_games_shows_the_stored_results_and_each_task_has_a_champion():
    assert (
        docs.block("every_task").search((docs.ROOT / "docs" / "games.md").read_text())[2] == every_task.table() + "\n"
    )
    assert {folder.name for folder in pretrained.HOME.iterdir()} == set(TASKS.names())
    assert f"on {len(SIMS.names())} games" in (docs.ROOT / "README.md").read_text()


def test_the_readmes_commands_work(monkeypatch):
    pages = []
    monkeypatch.setattr("webbrowser.open", lambda url: pages.append(urllib.request.urlopen(url).read()))
    monkeypatch.setattr("neurogames.viz.server.PlayServer.wait", lambda server: None)
    shutil.copytree(docs.ROOT / "examples", "examples")
    few_games = "task.validation_episodes=2 task.test_episodes=2"
    shorter = {"train": f"generations=1 plots=false {few_games}", "compare": f"steps=1 random_search=false {few_games}"}
    lines = "".join(code_blocks("README.md", "sh")).splitlines()
    assert lines[0] in (docs.ROOT / "Makefile").read_text()
    for line in lines:
        words = line.replace("python -m neurogames.", "neurogames ").replace("seeds=5", "seeds=1")
        arguments = shlex.split(words, comments=True)[1:]
        assert main(arguments + shorter.get(arguments[0], "").split()) == 0
    assert b"<canvas" in pages[0]


@pytest.mark.parametrize("sim", SIMS.names())
def test_each_game_has_a_page_on_the_template(sim):
    text = (docs.ROOT / "docs" / "games" / f"{sim}.md").read_text()
    headings = ["Rules", "Observation", "Actions", "Score", "Baselines", "Departures from the original"]
    assert re.findall(r"^## (.*)", text, re.MULTILINE) == headings
    assert f"Rules version {SIMS.load(sim).version}." in text


def test_the_examples_of_board_games_work():
    for line in code_blocks("docs/boards.md", "sh")[0].splitlines():
        arguments = shlex.split(line)[1:]
        assert main(arguments + ["generations=1", "plots=false"] * (arguments[0] == "train")) == 0


def test_the_examples_work(finished_run, tmp_path):
    (tmp_path / "c.yaml").write_text(code_blocks("docs/commands.md", "yaml")[0])
    assert resolve(flatten(read_yaml("c.yaml"))).encoding.settings.hidden == [16]
    assert len(load_maze(code_blocks("docs/games/pacman.md", "")[0]).ghost_starts()) == 4
    assert load_level(code_blocks("docs/games/platformer.md", "")[0]).cells("G") == [(19, 1)]
    shutil.copytree(finished_run.path, "RUN")
    for line in code_blocks("docs/commands.md", "sh")[0].splitlines():
        arguments = shlex.split(line, comments=True)[1:]
        assert main(arguments + ["generations=1", "plots=false"] * (arguments[0] == "train")) == 0


def test_the_tutorial_for_two_shows_the_example_and_its_commands_work(monkeypatch):
    monkeypatch.setattr("webbrowser.open", lambda url: None)
    monkeypatch.setattr("neurogames.viz.server.PlayServer.wait", lambda server: None)
    shutil.copytree(docs.ROOT / "examples", ".", dirs_exist_ok=True)
    assert code_blocks("docs/two_players.md", "python") == [(docs.ROOT / "examples" / "connect_four.py").read_text()]
    shorter = {
        "train": "population=4 plots=false task.validation_episodes=2 task.test_episodes=2",
        "league": "episodes=4",
    }
    for line in "".join(code_blocks("docs/two_players.md", "sh")).splitlines():
        arguments = shlex.split(re.sub(r"steps=\S+", "steps=1", line))[1:]
        assert main(arguments + shorter.get(arguments[0], "").split()) == 0


def test_the_examples_of_our_environments_work(tmp_path):
    (tmp_path / "example.py").write_text("\n".join(code_blocks("docs/environments.md", "python")))
    names = runpy.run_path("example.py")
    assert 0 <= names["info"]["score"] <= 1 and names["rewards"].max() == 0 > names["rewards"].mean()


def test_a_game_goes_from_its_rules_to_three_exported_opponents(tmp_path):
    shutil.copy(docs.ROOT / "examples" / "pong.py", ".")
    shorter = {"train": "plots=false task.held_out=[]", "levels": "episodes=200"}
    for line in code_blocks("docs/shipping.md", "sh")[0].splitlines():
        arguments = shlex.split(line.replace("steps=2e7", "steps=4e6"))[1:]
        assert main(arguments + shorter[arguments[0]].split()) == 0
    (tmp_path / "export.py").write_text(code_blocks("docs/shipping.md", "python")[0])
    scores = [level["score"] for level in runpy.run_path("export.py")["levels"]]
    assert scores == pytest.approx([0.25, 0.5, 0.75], abs=0.12)
    if not shutil.which("node") and "CI" not in os.environ:
        pytest.skip("needs node")
    (tmp_path / "game.js").write_text(code_blocks("docs/shipping.md", "js")[0])
    assert subprocess.check_output(["node", "game.js"], text=True).strip() in ("up", "down", "stay")
