from pathlib import Path

import pytest

import neurogames
from neurogames.api.config import resolve
from neurogames.api.layers import with_file
from neurogames.errors import Notice, UserError
from tests.helpers import SMALL

OLD = (Path(__file__).parent / "neat-0.92.ini").read_text()


def read(content, **given):
    Path("neat.ini").write_bytes(content if isinstance(content, bytes) else content.encode())
    return resolve({"task": "xor", "encoding": "neat", "optimizer.config": "neat.ini", **given})


def test_an_old_file_sets_what_it_says_and_means():
    config = read(OLD)
    neat = config.optimizer.settings
    assert (config.run.population, neat.conn_add_prob, neat.weight_min_value, neat.elitism) == (30, 0.45, -20, 2)
    assert (neat.initial_connection, neat.target_species, neat.config) == ("full_nodirect", 0, None)
    assert neat.single_structural_mutation is neat.structural_mutation_surer is False
    assert (config.encoding.settings.activations, config.encoding.settings.recurrent) == (["relu", "sigmoid"], False)


@pytest.mark.parametrize(
    "saved",
    [
        OLD.encode("utf-8-sig"),
        OLD.encode("utf-16"),
        OLD.replace("\n", "\r\n"),
        OLD.replace("\n", " # 100% sure\n"),
        OLD.replace("\n", " ; why\n    "),
        OLD.upper(),
        OLD.replace(" = ", ":"),
        OLD.replace("sigmoid relu", "sigmoid   relu"),
        OLD.replace("feed_forward = True", "feed_forward = 1"),
        OLD.replace("[NEAT]", "[NEAT]\nno_fitness_termination = True # x"),
    ],
)
def test_files_read_the_same_however_they_were_saved(saved):
    assert read(saved) == read(OLD)


def test_seed_partial_start_and_recurrence_are_read():
    text = OLD.replace("[NEAT]", "[NEAT]\nseed = 42 # x").replace("= full", "= partial_direct 0.25")
    config = read(text.replace("feed_forward = True", "feed_forward = False"))
    assert (config.run.seed, config.optimizer.settings.connection_fraction) == (42, 0.25)
    assert config.encoding.settings.recurrent


def test_the_command_line_wins_over_the_file():
    config = read(OLD, population=12, **{"optimizer.elitism": 1})
    assert (config.run.population, config.optimizer.settings.elitism) == (12, 1)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("initial_connection", "initial_conection", "'initial_conection'. Did you mean 'initial_connection'"),
        ("conn_add_prob = 0.45", "conn_add_prob = 5", "conn_add_prob must be at most 1"),
        ("pop_size = 30", "pop_size = 3%", "pop_size must be a whole number"),
        ("sigmoid relu", "sigmod", "Did you mean 'sigmoid'"),
        ("= full", "= partial", "one fraction"),
        ("\nelitism = 2", "\nelitism = 2\nelitism = 3", "elitism.*already exists"),
        ("[NEAT]", "", "not a valid INI file"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(old, new, cause):
    with pytest.raises(UserError, match=f"neat.ini.*{cause}"):
        read(OLD.replace(old, new))


def test_a_file_without_a_stagnation_section_cannot_die_out():
    with pytest.warns(Notice, match="species_elitism"):
        config = read(OLD[: OLD.index("[DefaultStagnation]")])
    assert config.optimizer.settings.species_elitism == 1


@pytest.mark.parametrize("optimizer", ["neat", "neat_stock"])
def test_the_task_sets_inputs_and_outputs_and_the_run_outlives_the_file(optimizer):
    Path("neat.ini").write_text(OLD)
    with pytest.warns(Notice, match="num_inputs = 2, but pacman_ghosts has 10|num_outputs = 1"):
        run = neurogames.evolve(**SMALL, encoding="neat", optimizer={"name": optimizer, "config": "neat.ini"})
    Path("neat.ini").unlink()
    assert neurogames.evolve(resume=run.path, generations=9).summary["generations"] == 9


def test_a_file_on_the_command_line_wins_over_a_runs_config(finished_run):
    Path("neat.ini").write_text(OLD)
    config = resolve(with_file({"config": finished_run.folder.config, "optimizer.config": "neat.ini"}))
    assert (config.run.population, config.optimizer.settings.conn_add_prob) == (30, 0.45)
