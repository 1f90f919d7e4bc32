import json
import os
import socket
import subprocess

import jax
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import neurogames
from neurogames.arena import AcceleratorExecutor, CpuExecutor, executor_for, play, tiles, using
from neurogames.arena.python_envs import PythonExecutor
from neurogames.cli import main
from neurogames.config.resolve import resolve
from neurogames.errors import UserError
from neurogames.experiment.build import Experiment
from neurogames.experiment.players import make_player
from neurogames.keys import Stream, stream_key
from neurogames.runtime.xla import DEVICES_VARIABLE
from tests.helpers import ROOT, SMALL, assert_same_run, build_task, command, run_python, words

only_on_cpu = pytest.mark.skipif(jax.default_backend() != "cpu", reason="the other processes play on the CPU")
SIZES = st.tuples(st.integers(1, 3000), st.sampled_from([1, 3, 64, 65, 1000, 5000]))


CHASING = {"task": "pacman_ghosts", "encoding": "neat", "population": 37}
BALANCING = {"task": "cartpole", "encoding": "mlp", "population": 150, "optimizer": "ga"}


def first_scores(*methods):
    """By default, of games that run one by one, and of games that run side by side."""
    scores = []
    for method in methods or (CHASING, BALANCING):
        learner, key = Experiment(resolve(method)).learner, stream_key(0, Stream.ASK)
        genomes, _ = learner.optimizer.ask(learner.optimizer.init(key), key)
        scores += learner.evaluator.evaluate(genomes, key).outcome.fitness.tolist()
        scores.append(learner.evaluator.validate(genomes.take([5]))[0].score)
    return scores


@settings(derandomize=True, deadline=None)
@given(SIZES, st.sampled_from([4, 10**5, 10**8]), st.sampled_from([1, 16, 64]), st.integers(1, 9), st.booleans())
def test_pieces_cover_each_game_once_and_fit_their_tiles(size, candidate_bytes, lanes, devices, on_cpu):
    shape = size, candidate_bytes
    layout = tiles.cpu_layout(*shape, lanes) if on_cpu else tiles.device_layout(*shape, devices, 4096)
    played, pieces = np.zeros(size, np.int8), tiles.pieces(size, layout, devices)
    for piece in pieces:
        played[piece.area] += 1
        assert 0 < piece.height <= layout.tile[0]
        assert 0 < piece.width <= layout.tile[1]
    assert (played == 1).all()
    assert layout.tile[0] == 1 or layout.tile[0] * candidate_bytes <= 2**30
    assert layout.tile[0] % layout.block[0] == layout.tile[1] % layout.block[1] == 0
    if size[0] >= 64 * devices and on_cpu:
        assert len(pieces) >= devices
    for piece, start in zip(pieces, tiles.band_starts(pieces, layout.tile[0]), strict=True):
        assert 0 <= piece.row - start <= layout.tile[0] - piece.height
        assert start % layout.block[0] == 0


def test_small_pieces_share_one_copy_of_the_candidates():
    pieces = tiles.pieces((40, 1), tiles.Layout((24, 64), (1, 1)), 8)
    assert tiles.band_starts(pieces, 24) == [0, 0, 0, 0, 20, 20, 20, 20]


@only_on_cpu
@pytest.mark.parametrize("devices", [2, 4])
def test_a_generations_scores_are_those_of_one_device(devices):
    code = f"import jax, {__name__} as here; print([jax.device_count(), here.first_scores()])"
    printed = run_python(code, cwd=ROOT, env=os.environ | {DEVICES_VARIABLE: str(devices)})
    assert json.loads(printed) == [devices, scores := first_scores()]
    assert len(set(scores)) > 20


def scores_as_on_a_gpu():
    with using(AcceleratorExecutor()):
        return first_scores(BALANCING)


@only_on_cpu
def test_devices_that_play_in_rounds_as_gpus_do_give_the_same_scores():
    code = f"import {__name__} as here; print(here.scores_as_on_a_gpu())"
    printed = run_python(code, cwd=ROOT, env=os.environ | {DEVICES_VARIABLE: "4"})
    assert np.mean(np.isclose(json.loads(printed), first_scores(BALANCING))) > 0.95


@only_on_cpu
def test_an_executor_is_forced_only_inside_its_block_and_only_on_compiled_games():
    compiled, in_python = build_task("cartpole").sim, build_task("gymnasium:CartPole-v1").sim
    with using(AcceleratorExecutor()):
        assert executor_for(compiled) == AcceleratorExecutor()
        assert isinstance(executor_for(in_python), PythonExecutor)
    assert executor_for(compiled) == CpuExecutor()


@pytest.mark.parametrize("kind", [jax.errors.JaxRuntimeError, ValueError])
def test_tiles_shrink_until_they_fit_a_device(kind):
    class SmallDevice(AcceleratorExecutor):
        def play_in_layout(self, batch, share, layout):
            tried.append(layout.tile[0] * layout.tile[1] // layout.games_in_a_row)
            if tried[-1] > room:
                raise kind("RESOURCE_EXHAUSTED: Out of memory")
            return super().play_in_layout(batch, share, layout)

    task, tried, room = build_task("cartpole"), [], 10
    arguments = task.test.match, make_player("random", task.sim, 0).player, (), jax.random.key(0), 100
    expected = play(*arguments).steps.tolist()
    with using(SmallDevice()):
        assert play(*arguments).steps.tolist() == play(*arguments).steps.tolist() == expected
        assert tried == [100, 25, 6, 6]
        room = 0
        with pytest.raises(UserError, match="out of memory"):
            play(*arguments)


def on_two_hosts(*settings):
    """The exit status and the messages of each. The second has no settings but where the first is."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        place = f"coordinator=127.0.0.1:{free.getsockname()[1]}", "hosts=2"
    options = {"env": os.environ | {"JAX_PLATFORMS": "cpu"}, "stderr": subprocess.PIPE, "text": True}
    first = subprocess.Popen(command("train", *place, "host=0", *settings), **options)
    second = subprocess.Popen(command("train", *place, "host=1"), **options)
    try:
        return [(process.communicate(timeout=300)[1], process.returncode) for process in (first, second)]
    finally:
        first.kill()
        second.kill()


@only_on_cpu
def test_two_hosts_evolve_the_run_that_one_does(tmp_path):
    settings = SMALL | {"encoding": "neat"}
    outcomes = on_two_hosts(*words(settings), "out=shared")
    assert [status for _, status in outcomes] == [0, 0], outcomes
    assert [path.name for path in tmp_path.iterdir()] == ["shared"]
    assert_same_run(neurogames.load("shared"), neurogames.evolve(**settings))


def test_a_mistake_on_the_first_host_ends_them_all():
    for messages, status in on_two_hosts("task=pacmn"):
        assert status == 2
        assert "Did you mean 'pacman'" in messages


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("hosts=2", "needs both"),
        ("coordinator=127.0.0.1:5000 hosts=2 host=2", "below 2"),
        ("coordinator=127.0.0.1 hosts=2", "HOST:PORT"),
        ("devices=0", "at least 1"),
        ("devices=3", "already started"),
    ],
)
def test_a_bad_place_is_refused(given, cause, capsys):
    jax.devices()
    assert main(["train", "task=xor", *given.split()]) == 2
    assert cause in capsys.readouterr().err
