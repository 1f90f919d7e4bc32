"""The contracts of encodings and optimizers."""

import random
from typing import Any

import jax
import numpy as np

from neurogames.config.given_code import fields_of_objects
from neurogames.config.overrides import as_given
from neurogames.config.resolve import part_of
from neurogames.encodings import Encoding, EncodingSpec, Genomes, SeatIO
from neurogames.encodings.rulebooks import SHIPPED, RulebookSettings
from neurogames.experiment.stored_network import StoredNetwork, packed_network
from neurogames.keys import Stream, stream_key
from neurogames.optimizers import Optimizer, OptimizerSpec, Outcome
from neurogames.optimizers.contract import OptimizerState
from neurogames.registry import ENCODINGS, OPTIMIZERS, SIMS
from neurogames.sims.geometry import Geometry, grid
from neurogames.testing.trees import layout, same, through_a_file

INPUTS, OUTPUTS, POPULATION = 3, 2, 12


def _generation(
    optimizer: Optimizer, state: OptimizerState, generation: int, fitness: np.ndarray
) -> tuple[Genomes, OptimizerState]:
    """Asks and tells once. Each measure that the optimizer wants is uniform in [0, 1)."""
    genomes, state = optimizer.ask(state, stream_key(0, Stream.ASK, generation))
    assert len(genomes) == POPULATION, f"`ask` gave {len(genomes)} genomes for a population of {POPULATION}"
    rng = np.random.default_rng(generation)
    outcome = Outcome(fitness, {name: rng.random(POPULATION) for name in optimizer.measure_names()})
    return genomes, optimizer.tell(state, genomes, outcome, stream_key(0, Stream.TELL, generation))


def _spec(part: str, given: Any, settings: dict[str, Any]) -> Any:
    """Returns the checked settings of anything that `encoding=` or `optimizer=` takes."""
    flat = as_given({part: {"name": given, **settings}})
    return part_of(part, fields_of_objects(flat) | flat).settings


def _example(spec: EncodingSpec) -> Encoding:
    """Returns a small encoding, or else one for the game that it is for."""
    if isinstance(spec, RulebookSettings):
        return spec.build(SeatIO.of(SIMS.load(min(SHIPPED.glob(f"*.{spec.format}")).stem)(), 0))
    if spec.only_for:
        return spec.build(SeatIO.of(SIMS.load(spec.only_for)(), 0, None if spec.names_moves else ("value",)))
    if spec.needs_grid:
        return spec.build(SeatIO.of_size(16, OUTPUTS, Geometry(grid(4, 4))))
    return spec.build(SeatIO.of_size(INPUTS, OUTPUTS))


def check_encoding(encoding: Any, **settings: Any) -> None:
    """Checks an encoding on genomes that its default optimizer has varied: storing, playing, and its graph.

    `encoding` is anything that `encoding=` takes, and `settings` are its own.
    """
    _check_encoding(_spec("encoding", encoding, settings))


def _check_encoding(spec: EncodingSpec) -> None:
    encoding = _example(spec)
    inputs, width = encoding.inputs, encoding.outputs
    assert hash(encoding) == hash(_example(spec)), "equal encodings must share compiled code"
    assert encoding.space.kind == spec.genome_kind, f"`genome_kind` must be its space's, {encoding.space.kind!r}"
    usual = OPTIMIZERS.load(spec.default_optimizer)(**spec.optimizer_settings or {})
    assert spec.genome_kind in usual.genome_kinds, "its `default_optimizer` cannot evolve its kind of genome"
    usual = usual if isinstance(usual, OptimizerSpec) else OPTIMIZERS.load("ep")()
    optimizer = usual.build(encoding.space, POPULATION)
    rng = np.random.default_rng(0)
    state = optimizer.init(stream_key(0, Stream.START))
    for generation in range(10):
        genomes, state = _generation(optimizer, state, generation, rng.random(POPULATION))
    stored = encoding.space.load(through_a_file(genomes.arrays()))
    assert same(stored.arrays(), genomes.arrays()), "genomes must survive being stored"
    assert same(genomes.take([0]).join(genomes.take([2, 1])).arrays(), genomes.take([0, 2, 1]).arrays())

    features = jax.numpy.asarray(rng.normal(size=(4, inputs)), np.float32)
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
    if encoding.is_network:
        stored = StoredNetwork.unpack(through_a_file(packed_network(encoding, alone)))
        _, memory = stored.apply((), stored.start((), features.shape[:-1]), features)
        by_graph = stored.apply((), memory, features)[0]
        assert np.allclose(by_graph, outputs, rtol=1e-3, atol=1e-3), "`graph` computes something else than `run` does"


def check_optimizer(optimizer: Any, **settings: Any) -> None:
    """Checks an optimizer on each kind of genome that it takes: exact resuming, ties, NaN, and no global randomness.

    `optimizer` is anything that `optimizer=` takes, and `settings` are its own.
    """
    spec = _spec("optimizer", optimizer, settings)
    assert isinstance(spec, OptimizerSpec), "this is a learner: use check_learner"
    for kind in spec.genome_kinds:
        examples = (ENCODINGS.load(name)() for name in ENCODINGS.names())
        example = next((example for example in examples if example.genome_kind == kind), None)
        assert example is not None, f"no registered encoding has genomes of the kind {kind!r}"
        _check_search(spec.build(_example(example).space, POPULATION))


def _check_search(optimizer: Optimizer) -> None:
    rng = np.random.default_rng(0)
    with_failures = np.concatenate([[np.nan, np.inf, -np.inf], rng.random(POPULATION - 3)])
    scores = [rng.random(POPULATION), np.ones(POPULATION), with_failures, np.full(POPULATION, np.nan)] * 2

    global_state = random.getstate()
    unbroken, resumed = (optimizer.init(stream_key(0, Stream.START)) for _ in range(2))
    for generation, fitness in enumerate(scores):
        resumed = optimizer.unpack(through_a_file(optimizer.pack(resumed)))
        genomes, unbroken = _generation(optimizer, unbroken, generation, fitness)
        again, resumed = _generation(optimizer, resumed, generation, fitness)
        for array in genomes.arrays().values():
            columns = [array[column] for column in array.dtype.names] if array.dtype.names else [array]
            assert all(np.isfinite(column).all() for column in columns), "a genome is not finite"
        assert same(genomes.arrays(), again.arrays()), "a stored state does not go on as the live one does"
        assert len(optimizer.candidates(unbroken, genomes.take([0, 1, 2]))), "it has no candidate for validation"
        if (archive := optimizer.archive(unbroken)) is not None:
            lengths = {len(archive.genomes), len(archive.fitness), *map(len, archive.measures.values())}
            assert len(lengths) == 1, "an archive needs a fitness, and a value of each measure, for each genome"
    assert random.getstate() == global_state, "Python's global random state was changed"

    seeded, _ = optimizer.ask(optimizer.init(stream_key(0, Stream.START), genomes.take([0])), stream_key(0, Stream.ASK))
    assert len(seeded) == POPULATION, "starting from a genome changed the population's size"
