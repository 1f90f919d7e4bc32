import dataclasses
import json
import os
import random

import jax
import neat
import numpy as np
import pytest

from neurogames.arena import AcceleratorExecutor, CpuExecutor, play, replay, using
from neurogames.encodings import SeatIO
from neurogames.encodings.dense import Rnn
from neurogames.encodings.neat import Neat
from neurogames.experiment.players import make_player
from neurogames.optimizers.neat.specs import FastNeat
from neurogames.optimizers.neat.stock import from_tables
from neurogames.players.choosing import best_legal, draw
from neurogames.players.network.roles import PolicyPlayer, network_agent
from neurogames.runtime.xla import with_fast_loops
from neurogames.sims.pacman import load_maze
from neurogames.sims.poles.cartpole import Rules
from neurogames.tasks.contract import levels
from neurogames.testing.trees import same
from tests.helpers import build_task, generations, run_python
from tests.twins import pacman as twin

KEY = jax.random.key(3)


@pytest.fixture(scope="module")
def ghosts():
    task = build_task("pacman_ghosts")
    encoding = Neat().build(SeatIO.of_size(10, 4))
    optimizer = FastNeat(target_species=0, node_add_prob=0.5, weight_init_stdev=0.2, weight_mutate_power=0.02).build(
        encoding.space, 12
    )
    *_, (genomes, state) = generations(optimizer, 8)
    return task, encoding, genomes, state.config


def test_both_executors_play_the_same_games(ghosts):
    task, encoding, genomes, _ = ghosts
    rnn = Rnn().build(SeatIO.of_size(10, 4))
    weights = rnn.space.genomes(np.random.default_rng(0).normal(size=(5, rnn.space.size)))
    for network, population in ((encoding, genomes), (rnn, weights)):
        arguments = task.training.match, PolicyPlayer(task.sim, 1, network), network.decode(population), KEY, 6
        with using(CpuExecutor()):
            one_by_one = play(*arguments)
        with using(AcceleratorExecutor()):
            assert same(play(*arguments), one_by_one)


def test_a_game_does_not_depend_on_the_batch_around_it(ghosts):
    task, encoding, genomes, _ = ghosts
    player = PolicyPlayer(task.sim, 1, encoding)
    many = play(task.training.match, player, encoding.decode(genomes.take(np.arange(300) % 12)), KEY, 70)
    few = play(task.training.match, player, encoding.decode(genomes.take([5])), KEY, 9)
    assert many.steps.shape == (300, 70)
    assert same(few, jax.tree.map(lambda leaf: leaf[293:294, :9], many))
    assert len(np.unique(many.facts["pellets"], axis=1).T) == 70


def test_a_replay_is_the_arenas_game_and_the_twins_with_neat_pythons_network(ghosts):
    task, encoding, genomes, config = ghosts
    games = play(task.training.match, PolicyPlayer(task.sim, 1, encoding), encoding.decode(genomes), KEY, 3)
    for index, member in enumerate(from_tables(genomes, list(range(12)))):
        agent = network_agent(task.sim, 1, encoding, genomes.take([index]))
        _, positions = replay(task.training.match, agent, KEY, 2, 1000)
        assert (positions[-1].steps, positions[-1].state.eaten) == (
            games.steps[index, 2],
            games.facts["pellets"][index, 2],
        )
        game, network = (
            twin.Game(twin.Board(load_maze("normal").rows)),
            neat.nn.FeedForwardNetwork.create(member, config),
        )
        for position in positions[1:]:
            cells = list(zip(position.state.ghosts.x.tolist(), position.state.ghosts.y.tolist(), strict=True))
            ways = []
            for ghost, (was, now) in enumerate(zip(game.ghosts, cells, strict=True) if game.tick % 2 else ()):
                outputs, exits = network.activate(game.ghost_features(ghost)), game.board.exits[was]
                ways.append(next(way for way, cell in exits.items() if cell == now))
                assert outputs[ways[-1]] == pytest.approx(max(outputs[way] for way in exits), abs=1e-5)
            assert position.state.heading in game.cheapest()
            game.step(int(position.state.heading), ways)
        assert game.ending == task.sim.endings[games.ending[index, 2]]


def test_whole_games_last_as_long_as_the_twins():
    task = build_task("pacman_ghosts")
    agent = make_player("followers", task.sim, 1)
    ours = play(task.training.match, agent.player, levels(agent.params), KEY, 4000).steps
    board, rng = twin.Board(load_maze("normal").rows), random.Random(0)
    theirs = [twin.play(board, lambda x: (-x[1], x[1], -x[0], x[0]), rng).tick for _ in range(1000)]
    assert ours.mean() == pytest.approx(np.mean(theirs), abs=4 * np.std(theirs) / 1000**0.5)


def test_episodes_take_the_levels_in_turn():
    task = build_task("cartpole")
    match = dataclasses.replace(task.test.match, levels=levels(*(Rules(np.int32(steps)) for steps in (1, 2, 3))))
    assert (
        play(match, make_player("random", task.sim, 0).player, (), KEY, 70).steps[0].tolist() == ([1, 2, 3] * 24)[:70]
    )


def test_results_are_the_same_without_the_xla_options():
    result = "neurogames.evaluate('followers', task='pacman_ghosts', episodes=40)"
    code = f"import json, neurogames; print(json.dumps({result}['metrics']))"
    flagged, plain = (run_python(code, env=os.environ | {"XLA_FLAGS": flags}) for flags in (with_fast_loops(""), ""))
    assert json.loads(flagged) == pytest.approx(json.loads(plain), rel=1e-6)  # Sums of floats may be reordered.


@pytest.mark.parametrize("actions", [4, 40])
def test_choosing_keeps_to_legal_actions_and_to_the_weights(actions):
    legal = np.arange(actions) % 2 == 1
    for preferences in (np.full(actions, np.nan), np.full(actions, -np.inf), np.where(legal, 0, 9.0)):
        assert int(best_legal(preferences, legal)) == 1
    weights = legal * np.arange(actions)
    uniform = np.append(np.arange(20_000) / 20_000, 1 - 2**-24).astype(np.float32)
    shares = np.bincount(draw(weights, uniform), minlength=actions) / len(uniform)
    assert shares == pytest.approx(weights / weights.sum(), abs=2e-4)
    assert not shares[~legal].any()
