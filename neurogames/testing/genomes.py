"""The contracts of encodings and optimizers."""

import random
import tempfile
from pathlib import Path
from typing import Any

import jax
import numpy as np

from neurogames.encodings import Encoding
from neurogames.encodings.rulebooks import SHIPPED, RulebookSettings, Vocabulary
from neurogames.keys import Stream, stream_key
from neurogames.optimizers import Optimizer, Outcome
from neurogames.records import archive
from neurogames.registry import ENCODINGS, OPTIMIZERS, SIMS
from neurogames.testing.trees import layout, same

INPUTS, OUTPUTS, POPULATION = 3, 2, 12


def _generation(optimizer: Optimizer, state: Any, generation: int, fitness: np.ndarray) -> tuple[Any, Any]:
    genomes, state = optimizer.ask(state, stream_key(0, Stream.ASK, generation))
    return genomes, optimizer.tell(state, genomes, Outcome(fitness), stream_key(0, Stream.TELL, generation))


def _through_a_file(tree: dict[str, Any]) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        archive.save(Path(folder, "check.npz"), {"tree": tree})
        return archive.load(Path(folder, "check.npz"))["tree"]


def _example(declared: Any) -> Encoding:
    """A small one, or else one for the game that it is for."""
    if isinstance(declared, RulebookSettings):
        sim = SIMS.load(min(SHIPPED.glob(f"*.{declared.format}")).stem)()
        return declared.build(Vocabulary.of(sim, 0))
    if game := getattr(declared, "only_for", None):
        seat = SIMS.load(game)().seats[0]
        return declared.build(len(seat.features), len(seat.actions.names) if hasattr(declared, "names_moves") else 1)
    return declared.build(INPUTS, OUTPUTS)


def check_encoding(name: str, **settings: Any) -> None:
    """Checks a registered encoding on genomes that its default optimizer has varied."""
    declared = ENCODINGS.load(name)(**settings)
    encoding = _example(declared)
    inputs, width = encoding.inputs, encoding.outputs
    assert hash(encoding) == hash(_example(declared)), "equal encodings must share compiled code"
    usual = OPTIMIZERS.load(declared.default_optimizer)(**getattr(declared, "optimizer_settings", {}))
    optimizer = (OPTIMIZERS.load("ep")() if hasattr(usual, "learner") else usual).build(encoding.space, POPULATION)
    rng = np.random.default_rng(0)
    state = optimizer.init(stream_key(0, Stream.START))
    for generation in range(10):
        genomes, state = _generation(optimizer, state, generation, rng.random(POPULATION))
    stored = encoding.space.load(_through_a_file(genomes.arrays()))
    assert same(stored.arrays(), genomes.arrays()), "genomes must survive being stored"
    assert same(genomes.take([0]).join(genomes.take([2, 1])).arrays(), genomes.take([0, 2, 1]).arrays())

    features = rng.normal(size=(4, inputs)).astype(np.float32)
    population = encoding.decode(genomes)

    @jax.jit
    def two_passes(stacked: Any, index: int, features: jax.Array) -> jax.Array:
        params = jax.tree.map(lambda leaf: leaf[index], stacked)
        start = encoding.start(params, features.shape[:-1])
        _, memory = encoding.apply(params, start, features)
        assert jax.eval_shape(lambda: memory) == jax.eval_shape(lambda: start), "the memory changes its shape"
        return encoding.apply(params, memory, features)[0]

    for index in range(POPULATION):
        alone = genomes.take([index])
        outputs = two_passes(population, index, features)
        assert layout(outputs) == f"float32[4, {width}]", "outputs must be float32, one row a unit"
        by_itself = two_passes(encoding.decode(alone), 0, features[1])
        assert np.allclose(outputs[1], by_itself, atol=1e-4), "other genomes or units changed a network's outputs"
        if not encoding.is_network:
            continue
        diagram = encoding.graph(alone)
        roles = [node.role for node in diagram.nodes]
        assert roles == ["input"] * inputs + ["output"] * width + ["hidden"] * diagram.hidden, "nodes out of order"
        assert encoding.size(alone) == (diagram.hidden, len(diagram.weight)), "`size` disagrees with `graph`"


def check_optimizer(name: str, **settings: Any) -> None:
    """Checks a registered optimizer: exact resuming, ties, non-finite fitness, and no global randomness."""
    declared = OPTIMIZERS.load(name)(**settings)
    for kind in (declared.kind, *getattr(declared, "other_kinds", ())):
        spaces = (_example(ENCODINGS.load(encoding)()).space for encoding in ENCODINGS.names())
        _check_search(declared.build(next(space for space in spaces if space.kind == kind), POPULATION))


def _check_search(optimizer: Optimizer) -> None:
    rng = np.random.default_rng(0)
    with_failures = np.concatenate([[np.nan, np.inf, -np.inf], rng.random(POPULATION - 3)])
    scores = [rng.random(POPULATION), np.ones(POPULATION), with_failures, np.full(POPULATION, np.nan)] * 2

    global_state = random.getstate()
    unbroken, resumed = (optimizer.init(stream_key(0, Stream.START)) for _ in range(2))
    for generation, fitness in enumerate(scores):
        resumed = optimizer.unpack(_through_a_file(optimizer.pack(resumed)))
        genomes, unbroken = _generation(optimizer, unbroken, generation, fitness)
        again, resumed = _generation(optimizer, resumed, generation, fitness)
        assert len(genomes) == POPULATION, "the population changed its size"
        for array in genomes.arrays().values():
            columns = [array[column] for column in array.dtype.names] if array.dtype.names else [array]
            assert all(np.isfinite(column).all() for column in columns), "a genome is not finite"
        assert same(genomes.arrays(), again.arrays()), "a stored state does not go on as the live one does"
    assert random.getstate() == global_state, "Python's global random state was changed"

    seeded, _ = optimizer.ask(optimizer.init(stream_key(0, Stream.START), genomes.take([0])), stream_key(0, Stream.ASK))
    assert len(seeded) == POPULATION, "starting from a genome changed the population's size"
