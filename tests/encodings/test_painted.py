import math
from pathlib import Path

import neat
import numpy as np
import pytest

import neurogames
from neurogames.encodings import SeatIO
from neurogames.encodings.gp.trees import tree_of
from neurogames.encodings.substrate import HyperGp, HyperNeat
from neurogames.encodings.substrate.layout import parse
from neurogames.optimizers.neat.stock import from_tables
from neurogames.registry import OPTIMIZERS
from neurogames.sims.geometry import Geometry, Place, grid, planes
from tests.encodings.test_gp import interpret
from tests.helpers import generations

GEOMETRY = Geometry(planes(grid(2, 2), grid(1, 3)), (Place(-1, 0), Place(0.5, 1)))


def plain_pass(paint, features, memory):
    """A recurrent substrate with one hidden sheet, link by link."""

    def weight(output, a, b):
        asked = a.x, a.y, b.x, b.y, b.x - a.x, b.y - a.y, math.dist(a[:2], b[:2]), a.x * b.x + a.y * b.y
        answer = min(max(paint(asked)[output], -1), 1)
        return math.copysign(max(abs(answer) - 0.2, 0) / 0.8 * 3, answer)

    def total(output, places, values, target):
        return sum(
            weight(output + place.plane, place, target) * value for place, value in zip(places, values, strict=True)
        )

    sheet, centre = grid(2, 2), Place(0, 0)
    hidden = [
        math.tanh(total(0, GEOMETRY.features, features, node) + total(2, sheet, memory, node) + weight(3, centre, node))
        for node in sheet
    ]
    return [total(4, sheet, hidden, node) + weight(5, centre, node) for node in GEOMETRY.actions]


@pytest.mark.parametrize("kind", [HyperNeat, HyperGp])
def test_the_batch_matches_a_plain_interpreter(kind):
    encoding = kind(hidden=[2], recurrent=True).build(SeatIO.of_size(7, 2, GEOMETRY))
    optimizer = OPTIMIZERS.load(kind.default_optimizer)(**kind.optimizer_settings).build(encoding.space, 11)
    *_, (genomes, state) = generations(optimizer, 15)
    params, rng = encoding.decode(genomes), np.random.default_rng(0)
    for index in range(11):
        if kind is HyperNeat:
            paint = neat.nn.FeedForwardNetwork.create(from_tables(genomes.take([index]), [0])[0], state.config).activate
        else:

            def paint(asked, index=index):
                return [interpret(iter(tree_of(genomes, index, output)), asked) for output in range(6)]

        features, memory = rng.normal(size=7).astype(np.float32), rng.normal(size=4).astype(np.float32)
        found, _ = encoding.apply({name: leaf[index] for name, leaf in params.items()}, (memory,), features)
        assert found.tolist() == pytest.approx(plain_pass(paint, features, memory), abs=5e-3)


def test_a_substrate_file_reads_as_people_save_it_and_stays_with_the_run():
    Path("s.txt").write_bytes(
        b"\xef\xbb\xbf# mine\r\n[Inputs]\r\n -1, 0\r\n1 0 1 # b\r\n\r\nHIDDEN:\r\n0 1\r\n0 -1\r\n"
    )
    run = neurogames.evolve(
        task="xor", encoding={"name": "hyperneat", "substrate": "s.txt"}, generations=1, plots=False
    )
    Path("s.txt").unlink()
    substrate = neurogames.load(run.path).encoding.substrate
    assert substrate == (((-1, 0, 0), (1, 0, 1)), (((0, 1, 0), (0, -1, 0)),), ((0, 0, 0),))
    assert neurogames.evaluate(run)["score"] == run.summary["score"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0 0\n", "must begin"),
        ("inputs\n2 0\n", "line 2"),
        ("inputs\nnan 0\n", "line 2"),
        ("hidden\n0 0 1\n", "line 2"),
        ("inputs\n0 0\ninputs\n", "second"),
        ("outputs\n", "no nodes"),
    ],
)
def test_a_bad_substrate_is_refused(text, cause):
    with pytest.raises(neurogames.UserError, match=cause):
        parse(text)


def test_a_substrate_must_fit_the_task():
    with pytest.raises(neurogames.UserError, match="places 1 inputs, but this task has 2"):
        HyperGp(substrate="inputs\n0 0\n").build(SeatIO.of_size(2, 1))


def test_only_a_painted_champion_changes_its_resolution():
    small = {"task": "boxes", "population": 10, "generations": 1, "plots": False, "task.test_episodes": 20}
    painted, direct = (neurogames.evolve(**small, encoding=name, out=name) for name in ("hyperneat", "mlp"))
    assert 0 <= neurogames.evaluate(painted, task={"size": 13})["metrics"]["error"] < 17
    with pytest.raises(neurogames.UserError, match=r"121 in all.*169 in all"):
        neurogames.evaluate(direct, task={"size": 13})
