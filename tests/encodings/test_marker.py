import jax
import numpy as np
import pytest

from neurogames.encodings import SeatIO
from neurogames.encodings.arrays import FixedShapeGenomes
from neurogames.encodings.marker import Marker


def neurons_of(genes, spacing):
    """The ring read gene by gene, as the docs describe it."""
    first = next((place for place, gene in enumerate(genes) if abs(gene) % spacing == 1), 0)
    bodies, body = [], None
    for gene in genes[first:] + genes[:first]:
        if body is None and abs(gene) % spacing == 1:
            bodies.append(body := [])
        elif abs(gene) % spacing == 2:
            body = None
        elif body is not None:
            body.append(gene)
    return [(b[0], b[1], list(zip(b[2::3], b[3::3], b[4::3], strict=False))) for b in bodies if len(b) >= 2]


def interpret(genes, spacing, passes, width):
    neurons = neurons_of(genes, spacing)
    state, results = [initial > 0 for _, initial, _ in neurons], []
    for features in passes:
        outputs = [0.0] * width
        for index, (_, _, links) in enumerate(neurons):
            total = 0.0
            for key, label, weight in links:
                if key < 0:
                    total += weight * state[min(range(len(neurons)), key=lambda other: abs(neurons[other][0] - label))]
                elif label >= 0:
                    total += weight * features[(label + 128 * key * (len(features) > 128)) % len(features)]
            state[index] = total > 0
            for key, label, weight in links:
                if key >= 0 > label:
                    outputs[(-1 - label + 128 * key * (width > 128)) % width] += weight / 128 * state[index]
        results.append(outputs)
    return results


@pytest.mark.parametrize(
    ("length", "spacing", "inputs", "outputs"),
    [(12, 25, 3, 2), (300, 7, 5, 3), (5000, 25, 128, 65), (1000, 25, 300, 200)],
)
def test_the_batch_matches_a_plain_interpreter(length, spacing, inputs, outputs):
    encoding, rng = Marker(length, spacing).build(SeatIO.of_size(inputs, outputs)), np.random.default_rng(0)
    genomes, passes = encoding.space.fresh(12, rng), rng.integers(-2, 3, (4, inputs)).astype(np.float32)

    def run(params):
        return jax.lax.scan(
            lambda memory, row: encoding.apply(params, memory, row)[::-1], encoding.start(params), passes
        )[1]

    found = jax.vmap(run)(encoding.decode(genomes))
    assert found.tolist() == [
        interpret(genes, spacing, passes.tolist(), outputs) for genes in genomes.leaves["genes"].tolist()
    ]


def test_a_ring_without_neurons_answers_zero():
    encoding = Marker(length=10).build(SeatIO.of_size(2, 2))
    genome = FixedShapeGenomes({"genes": np.zeros((1, 10), np.int8)})
    params = jax.tree.map(lambda leaf: leaf[0], encoding.decode(genome))
    assert encoding.apply(params, encoding.start(params), np.ones(2, np.float32))[0].tolist() == [0, 0]
    assert encoding.size(genome) == (0, 0)


def test_crossover_swaps_one_arc_and_mutation_keeps_its_rate():
    space, rng = Marker(length=500).build(SeatIO.of_size(2, 2)).space, np.random.default_rng(0)
    zeros, ones = (FixedShapeGenomes({"genes": np.full((100, 500), gene, np.int8)}) for gene in (0, 1))
    hers, his = np.split(space.crossover(zeros, ones, rng).leaves["genes"], 2)
    assert (hers + his == 1).all()
    assert set((hers != np.roll(hers, 1, axis=1)).sum(axis=1)) <= {0, 2}
    assert hers.mean() == pytest.approx(0.5, abs=0.1)
    assert np.count_nonzero(space.mutate(zeros, rng, 0.02).leaves["genes"]) == pytest.approx(1000, rel=0.1)
