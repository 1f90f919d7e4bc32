import math
import random

import jax
import jax.numpy as jnp
import numpy as np
import pytest

from neurogames.players.scripted import pacman as scripts
from neurogames.sims.pacman import MAZES, Pacman, load_maze, make_rules
from tests.twins import pacman as twin

TINY = "P..o.\n.#.#.\n._..G\n"
KEY = jax.random.key(0)


def cells(cell):
    return list(zip(np.atleast_1d(cell.x).tolist(), np.atleast_1d(cell.y).tolist(), strict=True))


@pytest.mark.parametrize(("source", "pills"), [*((maze, maze != "normal") for maze in MAZES), (TINY, True)])
def test_rules_features_and_scripts_agree_with_the_twin(source, pills):
    maze = load_maze(source)
    sim, board = Pacman(pills=pills), twin.Board(maze.rows, pills)
    rules = jax.tree.map(jnp.asarray, make_rules(maze))
    bots = [settings.seated(sim, 0) for settings in (scripts.CostBased(), scripts.RuleBased(), scripts.Advanced())]
    ghosts = [settings.seated(sim, 1) for settings in (scripts.Followers(), scripts.NearOptimal(0, 0.25, 10))]
    step, ending = jax.jit(sim.step), jax.jit(sim.ending)

    @jax.jit
    def views(state):
        return {
            "features": [sim.observe(rules, state, 0), sim.observe(rules, state, 1)],
            "paper": Pacman(paper_inputs=True).observe(rules, state, 1),
            "weights": [bot.player.weights(bot.params, rules, state) for bot in bots],
            "moves": [ghost.player.act(ghost.params, (), rules, state, KEY)[0] for ghost in ghosts],
        }

    rng, endings = random.Random(0), set()
    for round_ in range(60 if source == TINY else 8):
        game, state = twin.Game(board), sim.init(rules, KEY)
        while game.ending == "running":
            seen = jax.tree.map(np.asarray, views(state))
            compare_views(game, seen, pills)
            way = rng.choice(game.cheapest()) if rng.random() < 0.9 else rng.randrange(4)
            ways = seen["moves"][0].tolist() if round_ % 2 else [rng.randrange(4) for _ in game.ghosts]
            left = len(game.pellets)
            game.step(way, ways)
            state, (reward, _) = jax.tree.map(np.asarray, step(rules, state, (np.int32(way), np.int32(ways)), KEY))
            assert (cells(state.pacman), cells(state.ghosts)) == ([game.pacman], game.ghosts)
            assert {(x, y) for y, x in np.argwhere(state.pellets).tolist()} == game.pellets
            assert (int(state.fright), float(reward)) == (game.fright, left - len(game.pellets))
            assert sim.endings[int(ending(rules, state))] == game.ending
        endings.add(game.ending)
    assert len(endings) > 1


def distance(values, expected):
    return abs(np.subtract(values, expected)).max()


def compare_views(game, seen, pills):
    fright = [game.fright / 30] * pills
    assert distance(seen["features"][0], [*game.pacman_features(), *fright]) < 1e-6
    for weights, bot in zip(seen["weights"], (twin.cost_based, twin.rule_based, twin.advanced), strict=True):
        expected = bot(game)
        assert all(math.isclose(weights[way], expected.get(way, 0), rel_tol=1e-5, abs_tol=1e-12) for way in range(4))
    for index in range(len(game.ghosts)):
        assert distance(seen["features"][1][index], [*game.ghost_features(index), *fright]) < 1e-6
        assert distance(seen["paper"][index], game.paper_ghost_features(index)) < 1e-6
        wishes = twin.followers(game, index), twin.near_optimal(game, index, 0.25, 10)
        for moves, wish in zip(seen["moves"], wishes, strict=True):
            assert wish[moves[index]] >= max(wish.values()) - 1e-5


@pytest.mark.parametrize(
    ("row", "ticks", "ending"),
    [("P.G.", 2, "caught"), ("P..G", 2, "caught"), ("PG..", 1, "caught"), ("Po.G..", 5, "caught")],
    ids=["head-on swap", "same cell", "walks into a resting ghost", "pills are off"],
)
def test_collisions(row, ticks, ending):
    sim, rules = Pacman(), jax.tree.map(jnp.asarray, make_rules(load_maze(row + "\n")))
    state = sim.init(rules, KEY)
    for _ in range(ticks):
        state, _ = sim.step(rules, state, (jnp.int32(3), jnp.full(4, 2)), KEY)
    assert sim.endings[int(sim.ending(rules, state))] == ending
    assert int(state.tick) == min(ticks, 2)
