from pathlib import Path

import pytest

import neurogames
from neurogames.api.config import resolve
from neurogames.api.layers import flatten, with_file
from neurogames.errors import UserError
from neurogames.yaml_files import to_yaml
from tests.helpers import SMALL, without_times

CLEAN = "task:\n  name: pacman_ghosts\n  maze: hard\nencoding: mlp\nencoding.hidden: [4, 3]\npopulation: 20\n"


def read(content, **given):
    Path("c.yaml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return resolve(with_file(flatten({"config": "c.yaml", **given})))


def test_the_command_line_beats_the_file_which_beats_the_preset():
    config = read(CLEAN, preset="paper", population="30")
    assert (config.run.population, config.run.generations, config.task.settings.maze) == (30, 1000, "hard")
    assert (config.encoding.settings.hidden, config.encoding.settings.activation) == ([4, 3], "sigmoid")
    assert config.optimizer.name == "ga"


def test_a_budget_replaces_the_presets():
    run = read(CLEAN, generations="1e3").run
    assert (run.generations, run.steps) == (1000, None)


def test_another_encoding_drops_the_settings_of_a_stored_one():
    config = read(to_yaml(read(CLEAN).to_dict()), encoding="NEAT")
    assert (config.encoding.name, config.optimizer.name, config.task.settings.maze) == ("neat", "neat", "hard")


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        "---\n" + CLEAN.replace("\n", "  # note\n\n"),
        CLEAN.upper(),
        CLEAN.replace("  ", "\t"),
        CLEAN.replace("20", '"020"'),
    ],
)
def test_files_read_the_same_however_they_were_saved(saved):
    assert read(saved) == read(CLEAN)


@pytest.mark.parametrize("text", ["${oc.env:HOME}", "${", "???", r"\${x}", "a%20b", "no", "1e3", "a: [b", "caf\xe9"])
def test_text_stays_text(text):
    config = read(CLEAN, init=text)
    assert config.run.init == text
    assert read(to_yaml(config.to_dict())) == config


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN + "population: 9\n", "population twice.*line 7"),
        (CLEAN + "task.maze: easy\n", "task.maze is set twice"),
        (CLEAN + "seed: [1\n", "not valid YAML at line"),
        (CLEAN + "seed: 1.5\n", "seed must be a whole number"),
        (CLEAN + "plots: maybe\n", "plots must be true or false"),
        (CLEAN + "minutes: nan\n", "finite"),
        (CLEAN + "seed: !!python/object/apply:os.getpid []\n", "whole number"),
        (CLEAN + "a: &a [*a]\n", "anchors"),
        ("a: " + "[" * 5000, "limits"),
        ("- task\n", "one set of lines"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(text, cause):
    with pytest.raises(UserError, match=cause):
        read(text)


def test_a_runs_config_repeats_it_even_when_its_maze_file_is_gone():
    Path("maze.txt").write_text("#######\n#P....#\n#.#.#.#\n#....G#\n#######\n")
    first = neurogames.evolve(**SMALL, **{"task.maze": Path("maze.txt")})
    Path("maze.txt").unlink()
    assert without_times(neurogames.evolve(config=first.folder.config)) == without_times(first)
    assert neurogames.evaluate(first)["score"] == first.summary["score"]
