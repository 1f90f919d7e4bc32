"""The features that a game gives beyond its first set, in positions whose values can be worked out by hand."""

import math
from collections import deque

import jax
import jax.numpy as jnp
import numpy as np
import pytest

from neurogames.arena import begin
from neurogames.arena.match import level_of
from neurogames.experiment.players import make_player
from neurogames.sims.boards.tictactoe import TicTacToe
from neurogames.sims.nero import moves
from neurogames.sims.pacman import load_maze
from neurogames.sims.racing.car import GRIP
from neurogames.sims.tactics import state as tactics
from tests.helpers import build_task

KEY = jax.random.key(0)


def start_of(name, **settings):
    match = build_task(name, **settings).test.match
    rules = jax.device_put(level_of(match.levels, 0))
    return match.sim, rules, jax.jit(match.sim.init)(rules, KEY)


def seen(sim, rules, state, seat=0):
    values = np.asarray(jax.jit(sim.observe, static_argnums=2)(rules, state, seat))
    return dict(zip(sim.seats[seat].features, values.T, strict=True))


def moved_to(ship, **values):
    return ship._replace(**{name: jnp.float32(value) for name, value in values.items()})


def test_a_shot_along_the_gunsights_aim_hits_a_coasting_ship():
    sim, rules, state = start_of("space_battle")
    ship, enemy = moved_to(state.ships[0], x=100, y=100, heading=0), moved_to(state.ships[1], x=250, y=100, vy=3)
    sight = seen(sim, rules, state._replace(ships=(ship, enemy)))
    assert (sight["aim ahead"], sight["aim right"]) == pytest.approx((math.sqrt(3) / 2, 1 / 2), abs=1e-5)
    assert sight["shot"] < 0.1
    aimed = seen(sim, rules, state._replace(ships=(moved_to(ship, heading=math.pi / 6), enemy)))
    flight = 150 / (6 * math.sqrt(3) / 2)
    assert (aimed["aim error"], aimed["shot"]) == pytest.approx((0, 2 * 25 / (25 + flight)), abs=1e-4)


def test_the_escape_from_a_missile_that_passes_on_the_right_is_to_the_left():
    sim, rules, state = start_of("space_battle")
    ring = state.missiles[1]
    missile = type(ring)(*(slots.at[0].set(value) for slots, value in zip(ring, (220, 110, -6, 0, 50), strict=True)))
    ships = moved_to(state.ships[0], x=100, y=100, heading=0), state.ships[1]
    sight = seen(sim, rules, state._replace(ships=ships, missiles=(state.missiles[0], missile)))
    assert sight["danger"] == pytest.approx(2 * 25 / 45 / (1 + (10 / 30) ** 4), abs=1e-4)
    assert sight["escape far left"] > sight["escape far right"]


def steps_from(maze, start):
    steps, frontier = {start: 0}, deque([start])
    while frontier:
        x, y = frontier.popleft()
        for cell in ((x, y - 1), (x, y + 1), (x - 1, y), (x + 1, y)):
            if maze.is_open(*cell) and cell not in steps:
                steps[cell] = steps[x, y] + 1
                frontier.append(cell)
    return steps


def test_pac_mans_paths_agree_with_a_breadth_first_search():
    task, maze = build_task("pacman", maze="expert", opponent="followers:noise=0.5"), load_maze("expert")
    game, checked = begin(task.test.match, make_player("advanced", task.sim, 0), KEY, 0), 0
    while game.is_running and checked < 60:
        state = jax.device_get(game.position.state)
        features, (x, y) = seen(task.sim, game.rules, state), map(int, state.pacman)
        ghosts = [steps_from(maze, (int(gx), int(gy))) for gx, gy in zip(*state.ghosts, strict=True)]
        ways = {"up": (x, y - 1), "down": (x, y + 1), "left": (x - 1, y), "right": (x + 1, y)}
        own = {way: steps_from(maze, cell if maze.is_open(*cell) else (x, y)) for way, cell in ways.items()}
        for way, cell in ways.items():
            his = [
                there
                for there, steps in own[way].items()
                if steps == min(other[there] for other in own.values())
                and steps + 2 < 2 * min(ghost[there] for ghost in ghosts)
            ]
            food = min((own[way][there] for there in his if state.pellets[there[1], there[0]]), default=math.inf)
            expected = [0, 0, 0]
            if maze.is_open(*cell):
                threat = 2 / (1 + min(ghost[cell] for ghost in ghosts))
                expected = [4 / (2 + food), threat, 3 * math.sqrt(len(his) / len(own[way]))]
            assert [features[f"{what} {way}"] for what in ("food", "threat", "room")] == pytest.approx(
                expected, abs=1e-3
            )
        game.turn()
        checked += 1
    assert checked > 20


def test_a_unit_knows_who_can_hurt_it():
    sim, rules, state = start_of("skirmish", units=2)  # The first of each squad is ranged, and the second melee.
    own, enemy = (
        squad._replace(x=jnp.array(x), y=jnp.array([300, 300]))
        for squad, x in zip(state.squads, ([500, 100], [650, 560]), strict=True)
    )
    features = seen(sim, rules, state._replace(squads=(own, enemy)))
    expected = {"in reach": 1, "melee gap": 20 / 60, "under fire": 20 / 40, "fire next": 36 / 40, "chased by": 2 / 3}
    assert {name: features[name][0] for name in expected} == pytest.approx(expected)
    assert features["local odds"].tolist() == pytest.approx([(180 - 340) / 520, 1])


def test_an_archer_can_finish_a_wounded_cleric_after_one_move():
    sim, rules, state = start_of("tactics")
    archer, cleric = (list(tactics.KIND).index(kind) for kind in (tactics.ARCHER, tactics.CLERIC))
    square = state.square.at[0, archer].set(18).at[1, cleric].set(23)  # Five steps apart; it reaches three.
    health = state.health.at[0, archer].set(800).at[1, cleric].set(250)
    features = seen(sim, rules, state._replace(square=square, health=health))
    assert features["can_finish"] == pytest.approx(math.sqrt(3 + 1 - 2))
    assert (features["can_knock_out"], features["rival_can_knock_out"], features["rival_can_finish"]) == (0.5, 0, 0)
    assert features["worth"] == -features["rival_worth"] > 0


def test_a_robot_senses_the_exact_bearing_of_its_nearest_enemy():
    sim, rules, state = start_of("nero_battle", robots=2, walls=[])
    own = moves.new_team(jnp.array([100.0, 100]), jnp.array([400.0, 700]), jnp.zeros(2))
    enemy = moves.new_team(jnp.array([285.0, 700]), jnp.array([404.0, 400]), jnp.zeros(2))
    features, distance = seen(sim, rules, state._replace(teams=(own, enemy))), math.hypot(185, 4)
    assert features["aim error"].tolist() == pytest.approx([3 * 4 / distance / 0.2, -3], abs=1e-4)
    assert features["gap"].tolist() == pytest.approx([(distance - 200) / 30, 1], abs=1e-4)
    assert features["on target"].tolist() == [3, -3]


def test_the_hero_scouts_the_next_gap_wall_and_enemy():
    sim, rules, state = start_of("platformer", level="..............\n.P....#S.....G\n###..#########\n")
    features = seen(sim, rules, state)
    expected = {"gap nearness": 2 - 1.5 / 2, "gap width": 3.5 / 4, "wall nearness": 0, "height": 0, "lands in gap": 0}
    assert {name: features[name] for name in expected} == pytest.approx(expected)
    flying = state.hero._replace(vx=jnp.int32(140), y=state.hero.y + 256)  # He falls a tile in four steps.
    assert seen(sim, rules, state._replace(hero=flying))["lands in gap"] == 2


def test_the_map_gives_the_speed_limit_of_a_circle():
    angles = np.linspace(0, 2 * np.pi, 400, endpoint=False)
    circle = "".join(f"{100 * math.cos(angle)},{100 * math.sin(angle)}\n" for angle in angles)
    sim, rules, state = start_of("racing", track=circle, inputs="map")
    limit = math.sqrt(GRIP * (100 + 0.3 * 12))
    features = seen(sim, rules, state._replace(cars=(state.cars[0]._replace(speed=jnp.float32(limit - 3)),)))
    assert features["spare speed, centre line"] == pytest.approx(3 / 6, abs=0.05)
    assert features["bend later"] == pytest.approx(math.tanh(60 / 100), abs=0.01)


@pytest.mark.parametrize("position", ["X---O---X", "--X-O-X--"])
def test_lines_are_counted_alike_however_the_board_is_turned(position):
    sim = TicTacToe(counts_lines=True)
    features = sim.features(jax.tree.map(jnp.asarray, sim.parse(position)), jnp.int32(0))
    assert features.tolist() == [4 / 2, 0, 2 / 2, 0, 2, 0, 3 / 2, 0, 0, 1, 0, 0]


@pytest.mark.parametrize(
    ("task", "inputs"),
    [
        ("pacman", {"pacman_inputs": "sight"}),
        ("platformer", {"inputs": "grid", "grid": 7}),
        ("racing", {"inputs": "paper"}),
        ("space_battle", {"inputs": "basic"}),
        ("skirmish", {"inputs": "basic"}),
        ("tactics", {"inputs": "basic"}),
        ("nero_battle", {"inputs": "radars"}),
        ("tictactoe", {"inputs": "squares"}),
    ],
)
def test_a_champion_keeps_its_own_features_in_a_task_with_others(task, inputs):
    built = build_task(task, **inputs)
    assert make_player("champion", built.sim, 0, built.test.search).player.sim.seats[0].features != built.seat.features
