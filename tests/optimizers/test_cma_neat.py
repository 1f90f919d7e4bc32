"""The topology that grows and is pruned under CMA-ES, and its place as the default of `encoding=neat`."""

import jax
import numpy as np
import pytest

import neurogames
from neurogames.config.resolve import resolve
from neurogames.encodings import SeatIO
from neurogames.encodings.neat import Neat
from neurogames.errors import UserError
from neurogames.optimizers.cma_neat import CmaNeat, gaussian
from neurogames.optimizers.cma_neat.gaussian import Gaussian
from tests.helpers import SMALL, assert_same_run, generations

RNG = np.random.default_rng(0)
ROWS = RNG.normal(size=(40, 6)).astype(np.float32)


def network(**settings):
    return Neat(**{"output_activation": "identity"} | settings).build(SeatIO.of_size(6, 2))


def outputs_of(encoding):
    run = jax.jit(jax.vmap(lambda params: encoding.apply_to_rows(params, ROWS)))
    return lambda genomes: np.asarray(run(encoding.decode(genomes)))


@pytest.mark.parametrize(("most_correlated", "is_rotated"), [(250, True), (0, False)], ids=["full", "diagonal"])
def test_cma_es_solves_an_ill_conditioned_ellipsoid(most_correlated, is_rotated, monkeypatch):
    monkeypatch.setattr(gaussian, "MOST_CORRELATED", most_correlated)
    rng = np.random.default_rng(0)
    axes = np.logspace(0, 3, 10) * (np.linalg.qr(rng.normal(size=(10, 10)))[0] if is_rotated else np.eye(10))
    search = Gaussian.around(np.ones(10), 1.0)
    for _ in range(600):
        noise = rng.standard_normal((10, 10))
        costs = ((search.points(noise) @ axes) ** 2).sum(axis=1)
        search = search.updated(noise[np.argsort(costs)]).with_spread_between(1e-30, 3)
    assert costs.min() < 1e-8


def test_a_weight_that_goes_with_a_pruned_one_makes_up_for_it():
    covariance = np.array([[1, -0.9, 0], [-0.9, 1, 0], [0, 0, 1]])
    pruned = Gaussian(np.array([0.5, 2, 3]), 1, covariance, np.zeros(3), np.zeros(3)).given_zeros(np.arange(3) == 0)
    np.testing.assert_allclose(pruned.mean, [2.45, 3])
    np.testing.assert_allclose(pruned.covariance, np.diag([0.19, 1]), atol=1e-9)


@pytest.mark.parametrize("recurrent", [False, True])
def test_growth_leaves_the_centre_playing_as_it_did_and_every_genome_valid(recurrent):
    encoding, settings = network(recurrent=recurrent), CmaNeat(first_hidden=1, deep=True, growth=0.3, protection=2)
    outputs, hidden = outputs_of(encoding), []
    for genomes, state in generations(settings.build(encoding.space, 8), 45):
        encoding.space.load(genomes.arrays())
        (species,) = state.species
        grown = species.grown(settings, state.generation, RNG)
        np.testing.assert_allclose(outputs(grown.centre), outputs(species.centre), atol=1e-5)
        hidden.append(len(species.topology.hidden))
    assert (hidden[0], max(hidden)) == (1, 8)
    assert ((genomes.links["source"] >= 2) & (genomes.links["target"] >= 2)).any()


def test_links_from_inputs_that_do_harm_are_pruned_and_the_others_kept():
    encoding, wanted = network(), np.tanh(ROWS[:, :2] @ [[1, -1], [1, 1]])
    outputs, rng = outputs_of(encoding), np.random.default_rng(0)

    def fitness(genomes):
        return -((outputs(genomes) - wanted) ** 2).mean(axis=(1, 2)) + rng.normal(0, 0.003, len(genomes))

    *_, (_, state) = generations(CmaNeat(max_hidden=4, protection=20).build(encoding.space, 32), 300, fitness)
    centre = state.species[0].centre
    assert fitness(centre)[0] > -0.015
    needed, needless = (np.isin(centre.links["source"], ids).sum() for ids in ([-1, -2], [-3, -4, -5, -6]))
    assert needed >= 4
    assert needless <= 4  # of 16 at the start


def test_a_species_is_safe_while_it_is_protected_and_then_gives_way_to_the_best():
    optimizer = CmaNeat(species=2, protection=10).build(network().space, 10)
    states = [state for _, state in generations(optimizer, 10, lambda genomes: -np.arange(10.0))]
    assert optimizer.report(states[-2])["species"] == {"1": 5, "2": 5}
    assert optimizer.report(states[-1])["species"] == {"1": 5, "3": 5}
    with pytest.raises(UserError, match="at least 8"):
        CmaNeat(species=2).build(network().space, 7)


def test_a_resumed_run_equals_an_unbroken_one():
    settings = SMALL | {"encoding": "neat", "optimizer": {"species": 2, "protection": 2, "restructure_every": 2}}
    whole = neurogames.evolve(**settings, out="whole")
    neurogames.evolve(**settings | {"generations": 5}, out="parts")
    assert_same_run(neurogames.evolve(resume="parts", generations=8), whole)
    assert whole.summary["optimizer"] == "cma_neat"


@pytest.mark.parametrize(
    ("given", "optimizer"),
    [
        ({}, "cma_neat"),
        ({"optimizer.sigma": 2}, "cma_neat"),
        ({"optimizer.target_species": 5}, "neat"),
        ({"optimizer": "neat"}, "neat"),
        ({"task": "xor"}, "neat"),
        ({"task": "racing", "preset": "paper"}, "neat"),
    ],
)
def test_classic_neat_is_chosen_by_its_name_its_settings_or_a_paper(given, optimizer):
    config = resolve({"task": "pacman_ghosts", "encoding": "neat"} | given)
    assert config.optimizer.name == optimizer
    assert config.encoding.settings.output_activation == ("identity" if optimizer == "cma_neat" else None)


def test_the_champion_loses_what_validation_shows_to_be_idle():
    settings = {"task": "cartpole", "encoding": "neat", "generations": 25, "plots": False}
    whole = neurogames.evolve(**settings, **{"encoding.prune_champion": False}, out="whole")
    pruned = neurogames.evolve(**settings, out="pruned")
    assert pruned.summary["champion"]["links"] < whole.summary["champion"]["links"] * 0.75
    assert pruned.stored_champion["validation"] == whole.stored_champion["validation"] == 500
    assert pruned.champion.links["enabled"].sum() == pruned.summary["champion"]["links"]
