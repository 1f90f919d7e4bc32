from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import neurogames
from neurogames.config.resolve import resolve
from neurogames.encodings.neat import GraphGenomes, GraphSpace
from neurogames.encodings.neat.genomes import stack
from neurogames.errors import UserError
from neurogames.experiment.build import Experiment
from neurogames.optimizers.neat.specs import FastNeat
from neurogames.records import archive
from neurogames.testing.trees import same
from neurogames.user_code import names
from tests.helpers import SMALL_DRILL, assert_same_run, code_blocks, generations

SPACE = GraphSpace(3, 2, False, ("tanh",), ("sum",))
STILL = {"node_add_prob": 0, "node_delete_prob": 0, "conn_add_prob": 0, "conn_delete_prob": 0}


def evolved(function, count=3, space=SPACE, **settings):
    """Returns the last generation."""
    optimizer = FastNeat(extra_mutation=function and names.allow(function), **settings).build(space, 20)
    *_, (genomes, _) = generations(optimizer, count)
    return genomes


def test_the_example_in_the_docs_grows_shortcuts_and_resumes_exactly():
    Path("mutations.py").write_text(code_blocks("docs/neat.md", "python")[0])
    settings = {"task": "xor", "encoding": "neat", "population": 30, "until_solved": False, "plots": False}
    settings |= {"optimizer.extra_mutation": "mutations.py:grow_with_shortcut"}
    settings |= {f"optimizer.{key}": value for key, value in STILL.items()}
    whole = neurogames.evolve(**settings, generations=12, out="whole")
    neurogames.evolve(**settings, generations=5, out="parts")
    assert_same_run(neurogames.evolve(resume="parts", generations=12), whole)
    links = archive.load(whole.folder.checkpoint)["learner"]["optimizer"]["genomes"]["links"]
    _, links_into_hidden = np.unique(links[links["target"] > 0][["genome", "target"]], return_counts=True)
    assert links_into_hidden.max() > 1, "only a shortcut gives a hidden node a second link"


def test_a_function_that_changes_nothing_leaves_the_search_as_it_is():
    assert same(evolved(lambda genomes, rng, structure: genomes, 10).arrays(), evolved(None, 10).arrays())


def test_it_has_the_last_word_on_children_within_the_limits_and_none_on_elites():
    def saturate(genomes, rng, structure):
        genomes.links["weight"] = 1e300
        return genomes

    genomes = evolved(saturate, 2, compatibility_threshold=100, target_species=0, **STILL)
    assert (genomes.take(np.arange(1, 20)).links["weight"] == 30).all()
    assert (genomes.take([0]).links["weight"] < 30).all()


@pytest.mark.parametrize("recurrent", [False, True])
def test_random_changes_of_structure_keep_genomes_valid_and_markings_one_to_one(recurrent):
    def rewire(genomes, rng, structure):
        genomes = structure.split_links(genomes, rng.random(len(genomes.links)) < 0.05)
        targets = genomes.nodes[rng.integers(len(genomes.nodes), size=60)]
        sources = [
            rng.choice([*range(-structure.inputs, 0), *genomes.take([genome]).nodes["id"]])
            for genome in targets["genome"]
        ]
        return structure.add_links(genomes, targets["genome"], sources, targets["id"], 0.5)

    space = replace(SPACE, recurrent=recurrent)
    links = space.load(evolved(rewire, 12, space, **STILL).arrays()).links
    assert len(links) > 20 * 15
    assert (links["source"] == links["target"]).any() == recurrent
    kinds = (["innovation"], ["source", "target"], ["innovation", "source", "target"])
    assert len({len(np.unique(links[columns])) for columns in kinds}) == 1


def test_the_same_split_in_two_genomes_gets_the_same_node():
    def split_first(genomes, rng, structure):
        return structure.split_links(genomes, genomes.link_starts[:-1])

    ids = evolved(split_first, 2, **STILL).nodes["id"]
    assert set(ids) == {0, 1, 2}
    assert (ids == 2).sum() > 10


def test_rtneat_takes_it_too():
    def mark(genomes, rng, structure):
        genomes.nodes["bias"] = 0.125
        return genomes

    learner = Experiment(resolve(SMALL_DRILL | {"optimizer.extra_mutation": names.allow(mark)})).learner
    population = learner.init(None).population
    place = population.replace_worst(np.arange(12.0), np.ones(12, bool), np.random.default_rng(0))
    assert (population.genomes.take([place]).nodes["bias"] == 0.125).all()


def with_column(table, column, value):
    def change(genomes, rng, structure):
        getattr(genomes, table)[column][-1] = value
        return genomes

    return change


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda genomes, rng, structure: None, "must return the genomes, as a GraphGenomes, not NoneType"),
        (lambda genomes, rng, structure: 1 / 0, r"failed at line \d+ of test_extra_mutation.py: ZeroDivisionError"),
        (lambda genomes, rng, structure: genomes.take([0]), "genomes that the function was given"),
        (lambda genomes, rng, structure: GraphGenomes(genomes.nodes, np.zeros(3)), "wrong columns"),
        (lambda genomes, *_: GraphGenomes(genomes.nodes, stack(genomes.links, genomes.links[:1])), "same link twice"),
        (lambda genomes, *_: GraphGenomes(stack(genomes.nodes, genomes.nodes[:1]), genomes.links), "same node twice"),
        (lambda genomes, rng, structure: structure.add_links(genomes, 0, 0, -1, 1.0), "a target that is no input"),
        (lambda genomes, rng, structure: structure.add_links(genomes, 0, -1, 99, 1.0), "does not have"),
        (with_column("links", "weight", np.nan), "not finite"),
        (with_column("links", "source", 0), "recurrent links"),
        (with_column("links", "target", 99), "does not have"),
        (with_column("links", "genome", 99), "does not have"),
        (with_column("nodes", "id", 99), "did not make"),
        ("shrink", "takes FILE.py:function"),
    ],
)
def test_a_mistake_is_named(function, cause):
    with pytest.raises(UserError, match=f"optimizer.extra_mutation .*{cause}"):
        evolved(function, **STILL)


def test_the_function_itself_can_be_given_in_python():
    def mark(genomes, rng, structure):
        genomes.nodes["bias"] = 0.125
        return genomes

    settings = {"task": "xor", "encoding": "neat", "population": 30, "generations": 2, "plots": False}
    run = neurogames.evolve(**settings, optimizer={"name": "neat", "extra_mutation": mark})
    nodes = archive.load(run.folder.checkpoint)["learner"]["optimizer"]["genomes"]["nodes"]
    assert (nodes["bias"] == 0.125).mean() > 0.7
