from pathlib import Path

import pytest

import neurogames
from neurogames.config.overrides import with_file
from neurogames.config.resolve import resolve
from neurogames.errors import Notice, UserError
from tests.helpers import SMALL

pytestmark = pytest.mark.filterwarnings("ignore:.*has a fitness of its own")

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
        OLD.replace("[NEAT]", "[NEAT]\nno_fitness_termination = False # x"),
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


def added(section, lines, text=OLD):
    return text.replace(f"[{section}]", f"[{section}]\n{lines}")


@pytest.mark.parametrize(
    "text",
    [
        OLD + "\n[Game]\nmax_steps = 5\nseed = 9\nelitism = 7\nwaves =\n  1 2\n  [3, 4]\n",
        "[Window]\nseed = 9\n" + OLD,
        OLD + "\n[IZGenome]\na_init_mean = 0.02\n",
        OLD.replace("DefaultGenome", "LanderGenome"),
        OLD.replace("DefaultGenome", "Bird").replace("DefaultStagnation", "Patience"),
        added("DefaultGenome", "compatibility_threshold = 2.5"),
        added("DefaultGenome", "compatibility_threshold = 9\npop_size = 7"),
        OLD.replace("sigmoid relu", "sigmoid\n    relu"),
    ],
    ids=range(8),
)
def test_own_sections_and_stray_keys_change_nothing(text):
    assert read(text) == read(OLD)


def test_a_spiking_file_is_refused_as_one():
    with pytest.raises(UserError, match="spiking networks"):
        read(OLD.replace("DefaultGenome", "IZGenome"))


@pytest.mark.parametrize("optimizer", ["neat", "neat_stock"])
def test_the_defaults_of_release_2_1_change_nothing(optimizer):
    text = added("DefaultGenome", "compatibility_excess_coefficient = auto\ncompatibility_enable_penalty = 1")
    text = added("DefaultGenome", "compatibility_include_node_genes = True", text)
    text = added("DefaultSpeciesSet", "target_num_species = none", text)
    text = added("DefaultReproduction", "fitness_sharing = normalized\nspawn_method = smoothed", text)
    text = added("DefaultReproduction", "interspecies_crossover_prob = 0", text)
    assert read(text, optimizer=optimizer) == read(OLD, optimizer=optimizer)


@pytest.mark.parametrize(
    ("key", "name", "value"),
    [
        ("compatibility_excess_coefficient", None, 1.5),
        ("compatibility_include_node_genes", None, False),
        ("compatibility_enable_penalty", None, 0.25),
        ("fitness_sharing", None, "canonical"),
        ("spawn_method", None, "proportional"),
        ("interspecies_crossover_prob", "interspecies_prob", 0.1),
    ],
)
def test_other_values_of_release_2_1_are_taken_by_our_classes_and_refused_by_the_stock_ones(key, name, value):
    text = added("DefaultGenome" if key.startswith("compat") else "DefaultReproduction", f"{key} = {value}")
    assert getattr(read(text).optimizer.settings, name or key) == value
    with pytest.raises(UserError, match=f"{key} = .* is new in neat-python 2.1"):
        read(text, optimizer="neat_stock")


@pytest.mark.parametrize("optimizer", ["neat", "neat_stock"])
def test_the_threshold_steps_towards_the_target_and_stops_at_its_bound(optimizer):
    text = added("DefaultSpeciesSet", "target_num_species = 25\nthreshold_adjust_rate = 0.2\nthreshold_min = 1.8")
    Path("neat.ini").write_text(text)
    settings = {"generations": 4, "until_solved": False, "plots": False}
    run = neurogames.evolve(
        task="xor", encoding="neat", optimizer={"name": optimizer, "config": "neat.ini"}, **settings
    )
    assert [row["threshold"] for row in run.metrics] == pytest.approx([2.3, 2.1, 1.9, 1.8])


def error(network):
    return abs(network.activate([0, 1])[0] - 0.3)


def evolved(text, **settings):
    Path("neat.ini").write_text(text)
    settings = {"task.inputs": 2, "task.outputs": 1, "optimizer.config": "neat.ini", "generations": 12, **settings}
    return neurogames.evolve(task=error, plots=False, **settings)


def test_the_criterion_min_minimises_and_the_threshold_ends_the_run():
    text = OLD.replace("criterion = max", "criterion = min").replace("3.9", "0.05")
    summary = evolved(text).summary
    assert summary["solved"] and summary["generations"] < 12
    assert 0 <= summary["score"] <= 0.05
    summary = evolved(added("NEAT", "no_fitness_termination = True", text)).summary
    assert summary["generations"] == 12
    assert 0 <= summary["score"] <= 0.05


def test_a_threshold_on_the_mean_does_not_end_a_run_at_its_best():
    with pytest.warns(Notice, match="fitness_criterion = mean"):
        run = evolved(OLD.replace("criterion = max", "criterion = mean").replace("3.9", "0"), generations=2)
    assert run.summary["generations"] == 2


def test_a_built_in_task_keeps_its_own_fitness_and_success_test():
    with pytest.warns(Notice, match="fitness_criterion = min or fitness_threshold is not used"):
        config = read(OLD.replace("criterion = max", "criterion = min"), task="pacman_ghosts")
    assert not config.run.until_solved
    assert read(OLD).run.until_solved
    assert not read(added("NEAT", "no_fitness_termination = True")).run.until_solved
