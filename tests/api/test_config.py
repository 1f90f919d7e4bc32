from pathlib import Path

import pytest

import neurogames
from neurogames.config.given_code import without_repeated_code
from neurogames.config.overrides import as_given, flatten, with_file
from neurogames.config.resolve import resolve
from neurogames.errors import UserError
from neurogames.experiment.run import with_inheritance
from neurogames.files.yaml import to_yaml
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
    assert (config.encoding.name, config.optimizer.name, config.task.settings.maze) == ("neat", "cma_neat", "hard")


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


def test_a_run_stands_for_its_folder_and_none_for_no_run(finished_run):
    assert neurogames.load(finished_run).path == finished_run.path
    assert with_inheritance(as_given({"init": finished_run}))["task"] == "pacman_ghosts"
    assert resolve(with_inheritance({"task": "xor", "init": "None"})).run.init is None


def test_a_files_format_is_checked_and_needs_no_preset():
    assert read("format: 1\ntask: xor\n").run.preset == "default"
    for version, cause in (("abc", "must be a version number"), ("99", "from a newer neurogames")):
        with pytest.raises(UserError, match=cause):
            read(f"format: {version}\ntask: xor\n")


def test_a_sweep_of_fitness_functions_may_be_repeated_to_resume_it():
    Path("goals.py").write_text("def fast(m): return 1\ndef slow(m): return 0\n")
    assert without_repeated_code(as_given({"task.fitness": "goals.py:fast,goals.py:slow"})) == {}


@pytest.mark.parametrize("change", [{"optimizer.sigma": 2}, {"optimizer.mutation": "uniform"}])
def test_settings_for_real_numbers_are_refused_for_strings(change):
    with pytest.raises(UserError, match="for encodings of real numbers"):
        neurogames.evolve(task="xor", encoding="marker", **change)


def test_a_shipped_champion_is_not_drawn_into_the_package():
    for champion in ("champion", neurogames.load("champion", "xor")):
        with pytest.raises(UserError, match="no run to draw"):
            neurogames.visualize(champion)
