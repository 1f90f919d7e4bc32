"""The accelerator's executor, forced on a CPU; and what stays on the CPU beside an accelerator."""

import subprocess
import sys
from types import SimpleNamespace

import jax
import numpy as np
import pytest

from neurogames.api.compare.processes import shares_of_hardware
from neurogames.arena import AcceleratorExecutor, CpuExecutor, HybridExecutor, kernel, play, tiles, using
from neurogames.experiment.players import make_player
from neurogames.keys import Stream, stream_key
from neurogames.runtime import devices
from tests.helpers import ROOT, build_task, generational, some_agent

KEY = jax.random.key(0)
WIDE = {"encoding": "mlp", "encoding.hidden": "[400,400]", "optimizer": "ga", "population": 4}


def traced(settings, candidates, episodes):
    """The accelerator's program for one tile, and the bytes of one candidate."""
    experiment = generational(settings)
    (player, params), match = some_agent(experiment), experiment.task.test.match
    stacked = {match.open_seat: jax.tree.map(lambda leaf: np.stack([leaf] * candidates), params)}
    layout = tiles.device_layout((candidates, episodes), 1, 1, tiles.DEVICE_LANES)
    arguments = match.rollout(player), layout, match.levels, match.params(()), KEY, {}, stacked, np.ones(4, np.int32)
    return kernel.compiled(1, False).trace(*arguments), sum(leaf.nbytes for leaf in jax.tree.leaves(params))


@pytest.mark.parametrize(
    "game",
    [{"task": "tictactoe", "task.depth": 0}, {"task": "tictactoe", "task.depth": 1}, {"task": "pgx:connect_four"}],
    ids=["policy", "judge", "either seat"],
)
def test_a_game_with_turns_keeps_one_copy_of_each_candidate(game):
    """A copy for each game would take 640 MB. A game's own share is its layers, for each of its moves if it judges."""
    program, candidate_bytes = traced(game | WIDE, candidates=4, episodes=250)
    scratch = program.lower().compile().memory_analysis().temp_size_in_bytes
    assert scratch < 4 * 3 * candidate_bytes + 1000 * 50_000


def test_a_neat_network_adds_no_loop_whose_length_is_data():
    def open_loops(encoding):
        return str(traced({"task": "cartpole", "encoding": encoding, "population": 4}, 4, 2)[0].jaxpr).count("while[")

    assert open_loops("neat") == open_loops("mlp") > 0


@pytest.mark.parametrize(
    "settings",
    [
        {"task": "tictactoe", "task.depth": 1, "encoding": "mlp", "optimizer": "ga"},
        {"task": "pgx:tic_tac_toe", "encoding": "rnn", "optimizer": "ga"},
        {"task": "roshambo", "encoding": "mlp", "optimizer": "ga"},
        {"task": "cartpole", "encoding": "neat", "optimizer.num_hidden": 5},
        {"task": "cartpole", "encoding": "neat", "optimizer.num_hidden": 20, "encoding.activations": "[sigmoid]"},
    ],
    ids=lambda settings: "-".join(map(str, settings.values())),
)
def test_games_side_by_side_go_as_they_do_one_by_one(settings):
    experiment, key = generational(settings | {"population": 12}), stream_key(0, Stream.ASK)
    optimizer, task = experiment.learner.optimizer, experiment.task
    genomes, _ = optimizer.ask(optimizer.init(key), key)
    player, params = some_agent(experiment).player, experiment.encoding.decode(genomes)
    results = []
    for executor in (CpuExecutor(), AcceleratorExecutor()):
        with using(executor):
            results.append(play(task.test.match, player, params, KEY, 6))
    assert np.array_equal(results[0].steps, results[1].steps)
    assert np.array_equal(results[0].returns, results[1].returns)
    assert len(np.unique(results[0].returns)) > 1


@pytest.mark.parametrize(
    ("player", "games", "is_accelerated"),
    [("random", 999, False), ("random", 1000, True), ("uct:simulations=2", 1000, False)],
)
def test_few_games_and_searches_stay_on_the_cpu(player, games, is_accelerated):
    class Counted(AcceleratorExecutor):
        def play_share(self, batch, share):
            accelerated.append(batch.size)
            return super().play_share(batch, share)

    task, accelerated = build_task("tictactoe", opponent="random", test_opponent="random"), []
    player, params = make_player(player, task.sim, 0)
    with using(HybridExecutor(Counted())):
        steps = play(
            task.test.match, player, jax.tree.map(lambda leaf: np.asarray(leaf)[None], params), KEY, games
        ).steps
    assert steps.min() >= 5
    assert accelerated == [(1, games)] * is_accelerated


def test_each_worker_gets_one_gpu_of_those_that_its_sweep_may_use(monkeypatch):
    cards = [SimpleNamespace(platform="gpu", local_hardware_id=number) for number in range(2)]
    monkeypatch.setattr(jax, "local_devices", lambda: cards)
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    assert devices.gpus() == ["0", "1"]
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "5, 3")
    shares = shares_of_hardware(3, range(16), devices.gpus())
    assert shares == [{"CUDA_VISIBLE_DEVICES": card, "JAX_NUM_CPU_DEVICES": "5"} for card in "535"]


def test_single_games_are_sent_to_the_cpu_where_it_is_not_the_default(monkeypatch):
    monkeypatch.setattr(jax, "default_backend", lambda: "gpu")
    with devices.on_cpu():
        assert jax.config.jax_default_device.platform == "cpu"
    assert jax.config.jax_default_device is None


def test_the_gpus_benchmark_can_be_rehearsed():
    rows = "cartpole_neat", "evosax_cartpole", "tictactoe"
    command = [sys.executable, "-m", "benchmarks.speed.gpu", "--rehearse", *rows]
    printed = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    lines = [line for line in printed.splitlines() if line.startswith("| ")][2:]
    assert [line.endswith("| 100.0% |") for line in lines] == [True, False, True]
    assert "not timed" not in printed


@pytest.mark.parametrize("task", ["pacman_ghosts", "tictactoe"])
def test_lanes_that_play_several_games_in_a_row_give_the_same_results(task, monkeypatch):
    experiment = generational({"task": task, "encoding": "mlp", "optimizer": "ga", "population": 4})
    match, encoding = experiment.task.test.match, experiment.encoding
    arguments = match, some_agent(experiment).player, encoding.decode(encoding.space.fresh(3, np.random.default_rng(0)))
    monkeypatch.setattr(tiles, "DEVICE_LANES", 16)
    assert tiles.device_layout((3, 21), 1, 1, 16, match.level_count).games_in_a_row == 4
    with using(AcceleratorExecutor()):
        refilled = play(*arguments, KEY, 21)
    for ours, theirs in zip(*map(jax.tree.leaves, (refilled, play(*arguments, KEY, 21))), strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=1e-5)
    assert len(np.unique(refilled.steps)) > 1
