import math

import jax
import numpy as np
import pytest

from neurogames.encodings import SeatIO
from neurogames.encodings.gp import Gp
from neurogames.encodings.gp.functions import CONSTANT, FIRST_INPUT, NAMES, code_of, name_of
from neurogames.encodings.gp.trees import Gene, levels, tree_of

F = np.float32
PLAIN = {
    "add": lambda a, b: a + b,
    "subtract": lambda a, b: a - b,
    "multiply": lambda a, b: a * b,
    "divide": lambda a, b: a / b if abs(b) >= 1e-9 else 1,
    "min": min,
    "max": max,
    "near": lambda a, b: math.exp(-((a - b) ** 2)),
    "gauss": lambda a: math.exp(-a * a),
    "sin": math.sin,
    "cos": math.cos,
    "atan": math.atan,
    "abs": abs,
    "sqrt": lambda a: math.sqrt(abs(a)),
}


def interpret(genes, features):
    code, number = next(genes)
    if code == CONSTANT or code >= FIRST_INPUT:
        return F(number if code == CONSTANT else features[code - FIRST_INPUT])
    name = name_of(code)
    arguments = [interpret(genes, features) for _ in range(2 if NAMES.index(name) < 7 else 1)]
    return F(min(max(PLAIN[name](*arguments), -1e15), 1e15))


def evolved(space, count=60, generations=10):
    rng = np.random.default_rng(0)
    genomes = space.fresh(count, rng)
    for _ in range(generations):
        mothers, fathers = map(genomes.take, rng.permutation(count).reshape(2, -1))
        genomes = space.mutate(space.crossover(mothers, fathers, rng), rng, 0.5)
    return genomes


@pytest.mark.parametrize(("functions", "tolerance"), [(NAMES[:6], 1e-5), (NAMES[:3] + NAMES[4:], 1e-3)])
def test_the_batch_matches_a_plain_interpreter(functions, tolerance):
    encoding = Gp(functions=list(functions)).build(SeatIO.of_size(4, 3))
    genomes, features = evolved(encoding.space), np.array([[0.5, -1.25, 0, 2], [1, 1, -0.3, 0.7]], F)
    found = jax.vmap(lambda params: encoding.apply(params, (), features)[0])(encoding.decode(genomes))
    for genome, unit, output in np.ndindex(found.shape):
        expected = interpret(iter(tree_of(genomes, genome, output)), features[unit])
        assert found[genome, unit, output] == pytest.approx(expected, rel=tolerance, abs=tolerance)


def test_the_first_trees_are_ramped_half_and_half():
    space = Gp(functions=["add"], first_depth=5, max_size=100).build(SeatIO.of_size(4, 1)).space
    genomes = space.fresh(400, np.random.default_rng(0))
    sizes = space.lengths(genomes)
    assert sorted(sizes[::2]) == sorted([3, 7, 15, 31] * 50)
    assert 3 == sizes[1::2].min() < sizes[1::2].mean() < 10


def test_variation_keeps_trees_whole_and_within_their_limits():
    space = Gp(max_depth=5, max_size=11).build(SeatIO.of_size(4, 2)).space
    genomes = space.load(evolved(space, generations=40).arrays())
    trees = [tree_of(genomes, genome, output) for genome, output in np.ndindex(60, 2)]
    assert (max(map(len, trees)), max(max(levels(tree)) for tree in trees)) == (11, 5)


def test_crossover_only_moves_nodes_between_the_two():
    space, rng = Gp(max_size=200, max_depth=50).build(SeatIO.of_size(4, 1)).space, np.random.default_rng(1)
    parents = space.fresh(2, rng)
    children = space.crossover(parents.take([0]), parents.take([1]), rng)
    nodes = [sorted(tree_of(pair, 0, 0) + tree_of(pair, 1, 0)) for pair in (parents, children)]
    assert nodes[0] == nodes[1]
    assert tree_of(children, 0, 0) != tree_of(parents, 0, 0)


def test_a_formula_has_the_brackets_that_it_needs():
    encoding = Gp(functions=list(NAMES)).build(SeatIO.of_size(2, 1))
    genome = encoding.space.fresh(1, np.random.default_rng(0))
    a, b, (times, minus, sine) = (
        Gene(FIRST_INPUT),
        Gene(FIRST_INPUT + 1),
        (Gene(code_of(n)) for n in ("multiply", "subtract", "sin")),
    )
    encoding.space._put(genome, 0, 0, [minus, times, minus, a, Gene(CONSTANT, 2.5), b, minus, a, sine, b])
    assert encoding.formulas(genome, ["a", "b c"]) == ["(a - 2.5) * [b c] - (a - sin([b c]))"]


def test_a_malformed_tree_is_refused():
    space = Gp().build(SeatIO.of_size(2, 1)).space
    arrays = space.fresh(1, np.random.default_rng(0)).arrays()
    arrays["codes"][0, 0, 0] = CONSTANT
    with pytest.raises(ValueError, match="malformed"):
        space.load(arrays)
