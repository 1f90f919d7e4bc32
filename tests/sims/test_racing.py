import cmath
import math
import random

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import neurogames
from neurogames.errors import Notice, UserError
from neurogames.keys import Stream
from neurogames.players.scripted.racing import Scripted
from neurogames.sims.racing import Racing, Rules, car, generator, load_track, road, stacked
from neurogames.sims.racing.game import ANGLES
from neurogames.sims.racing.state import Car
from neurogames.sims.racing.track_files import track_text
from tests.twins import racing as twin

KEY = jax.random.key(0)
TRACKS = [
    *(generator.generated(Stream.TRAINING, number, "technical") for number in range(5)),
    *map(load_track, generator.NAMED),
]
RULES = jax.device_put(Rules(stacked(TRACKS)))
RING = [(round(80 * math.cos(a), 2), round(60 * math.sin(a), 2)) for a in np.arange(60) * math.pi / 30]


def twin_of(one):
    x, y, heading, speed, side_speed, spin, gate = (value.item() for value in one)
    return twin.Car(complex(x, y), heading, complex(speed, side_speed) * cmath.rect(1, heading), spin, gate)


def test_laps_and_overtakes_agree_with_the_twin():
    """Each step starts from the sim's state, since float32 and float64 drift apart."""
    sim, rng, endings = Racing(traffic=True), random.Random(0), set()
    drivers = [Scripted().seated(sim, 0), Scripted(pace=0.5).seated(sim, 2)]

    @jax.jit
    def step(rules, state, wobble, lanes):
        ours, theirs = (
            one.act(params, lane, rules, state, KEY)[0] for (one, params), lane in zip(drivers, (0, lanes), strict=True)
        )
        actions = ours, jnp.clip(ours + wobble, -1, 1), theirs
        views = (
            sim.observe(rules, state, 1),
            sim.observe(rules, state, 2),
            Racing(inputs="paper").observe(rules, state, 0),
        )
        after, _ = sim.step(rules, state, actions, KEY)
        return after, actions, sim.to_move(rules, state), jnp.concatenate(views), sim.ending(rules, after)

    start = jax.jit(sim.init)
    for seed in range(16):
        rules = RULES._replace(track=np.int32(seed % len(TRACKS)), overtaking_steps=np.int32(400))
        state, course, ending = jax.device_get(start(rules, jax.random.key(seed))), twin.Road(TRACKS[rules.track]), 0
        wobble = np.float32([rng.uniform(-0.7, 0.7), rng.choice([-1.2, 0, 0, 1])])
        wobble *= seed % 3 > 0
        while not ending:
            ours, theirs = map(twin_of, state.cars)
            state, actions, to_move, views, ending = jax.device_get(step(rules, state, wobble, 0.6 * (seed % 2)))
            if state.steps % 10 == 0:
                expected = course.features(ours, ANGLES) + course.rival_features(ours, theirs)
                expected += course.features(theirs, ANGLES) + course.paper_features(ours)
                assert abs(views - expected).max() < 0.01
            is_near = -40 < course.along(ours) - course.along(theirs) < 8
            assert to_move.tolist() == [not is_near, is_near, True]
            before = ours.discs(), theirs.discs()
            for one, action, truth in zip((ours, theirs), (actions[is_near], actions[2]), state.cars, strict=True):
                one.drive(*action.tolist())
                course.follow(one)
                assert max(map(abs, np.subtract([*vars(one).values()], [*vars(twin_of(truth)).values()]))) < 1e-3
            lead = course.along(ours) - course.along(theirs)
            reasons = {
                "collided": abs(lead) < 12 and twin.least_gap(before, (ours.discs(), theirs.discs())) < 0,
                "off_track": min(course.margins(ours)) < 1,
                "finished": lead >= 25,
                "time_out": state.steps >= 400,
                "running": True,
            }
            assert sim.endings[ending] == next(name for name, holds in reasons.items() if holds)
        endings.add(sim.endings[ending])
    assert endings == {"finished", "off_track", "time_out", "collided"}


def test_range_finders_match_the_exact_geometry_of_the_whole_track():
    rng, degrees, ranges = random.Random(0), (0.0, 90.0, 200.0), jax.jit(road.ranges, static_argnums=3)
    for number, course in enumerate(map(twin.Road, TRACKS)):
        for gate in [*np.argsort(-abs(TRACKS[number].curvature))[:20].tolist(), *rng.sample(range(200), 20)]:
            left, right, _ = np.mean([course.gate(gate), course.gate(gate + 1)], axis=0)
            place, heading = left + (right - left) * rng.uniform(0.05, 0.95), rng.uniform(0, 7)
            one = Car(*np.float32([place.real, place.imag, heading, 0, 0, 0]), np.int32(gate))
            exact = [course.beam(twin_of(one), angle, range(len(course.gates))) for angle in degrees]
            assert ranges(RULES.tracks, np.int32(number), one, degrees).tolist() == pytest.approx(exact, abs=0.02)


def test_no_car_passes_through_another_at_top_speed():
    for gap in np.linspace(4.5, 4.4 + 2 * 56 * car.TIME_STEP - 0.1, 8):
        for aside, touches in ((0, True), (1.9, False), (2.1, False)):
            before = Car(0.0, 0.0, 0.0, 56.0, 0.0, 0.0, 0), Car(gap, aside, math.pi, 56.0, 0.0, 0.0, 0)
            after = tuple(car.driven(one, 0.0, 1.0) for one in before)
            discs = [[twin_of(jax.tree.map(np.float32, one)).discs() for one in cars] for cars in (before, after)]
            assert car.collide(before, after) == (twin.least_gap(*discs) < 0) >= touches


def test_any_driving_stays_finite_and_within_the_grip():
    def drive(one, controls):
        after = car.driven(one, *controls)
        change = jnp.subtract(*(jnp.stack(car.turned(c.speed, c.side_speed, c.heading)) for c in (after, one)))
        return after, (after, jnp.hypot(*change) / car.TIME_STEP)

    controls = np.random.default_rng(0).choice(np.float32([-1, -0.3, 0, 1, 1]), (400, 2)).repeat(30, axis=0)
    controls[:2000] = 0, 1
    _, (states, forces) = jax.lax.scan(drive, Car(*jnp.zeros(6), 0), controls)
    assert all(np.isfinite(leaf).all() for leaf in states)
    assert 55 < np.hypot(states.speed, states.side_speed).max() < 56.5
    assert forces.max() < car.GRIP * car.REAR_GRIP + car.DRAG * 56.5**2
    assert abs(states.side_speed).max() > 3


def test_a_bend_taken_too_fast_ends_off_the_track():
    course = twin.Road(load_track("paperclip"))

    def steps_at(speed):
        return twin.lap(course, lambda seen: (-seen[-1] - seen[-2], speed - 30 * seen[0]), angles=())

    lap_length = course.spacing * len(course.gates)
    assert steps_at(10) * twin.DT * 10 > 0.95 * lap_length
    assert steps_at(30) * twin.DT * 30 < 0.6 * lap_length


def test_the_scripted_driver_finishes_an_ellipse_whose_bends_tighten():
    angles = np.linspace(0, 2 * np.pi, 2000, endpoint=False)
    ellipse = "".join(f"{337 * math.cos(angle)},{112 * math.sin(angle)}\n" for angle in angles)
    finished = [
        neurogames.evaluate(driver, task={"name": "racing", "track": ellipse}, episodes=8)["metrics"]["finished"]
        for driver in ("scripted", "scripted:sharing=0,braking=1,cornering=0.9")
    ]
    assert finished == [1, 0]


def test_generated_tracks_are_closed_apart_and_their_streams_unrelated():
    for track in (*TRACKS, *(generator.generated(Stream.TRAINING, 0, style) for style in generator.STYLES)):
        assert abs(abs(np.roll(track.centre, -1) - track.centre) - 5).max() < 0.2
        assert abs(track.curvature.sum() * 5) == pytest.approx(2 * math.pi, rel=0.01)
        assert abs(track.left[:, None] - track.right).min() > 3
    assert len({generator.generated(stream, 0, "fast").length for stream in list(Stream)[:3]}) == 3


@pytest.mark.parametrize(
    ("header", "line"),
    [
        ("\ufeff# x_m,y_m,w_tr_right_m,w_tr_left_m", "{x},{y},4.5,7.5"),
        ("X, Y, Left width, Right width", " {x} , {y} , 7.5 , 4.5 # a remark"),
        ('"y","x","right","left"', '"{y}","{x}","4.5","7.5",'),
        ("sep=;\nx;y;right;left", "{comma_x};{comma_y};4,5;7,5"),
        ("# s_m; x_m; y_m; psi_rad; w_right; w_left\n# by me", "9;{x};{y};0;4.5;7.5"),
        ("Our ring\n\nx,y,right,left\nm,m,m,m", "{x},{y},4.5,7.5"),
        ("# x and y here", "{x} {y} 4.5 7.5"),
        ("# x,y,wr,wl", "{x},{y},4.5,7.5"),
        ("# my track", "{x}\t{y}\t4.5\t7.5"),
        ("", "{x}  {y} 4.5 7.5"),
    ],
)
def test_untidy_files_read_as_clean_ones(tmp_path, header, line):
    clean = load_track("".join(f"{x},{y},4.5,7.5\n" for x, y in RING))
    rows = [line.format(x=x, y=y, comma_x=str(x).replace(".", ","), comma_y=str(y).replace(".", ",")) for x, y in RING]
    (tmp_path / "ring.csv").write_bytes("\r\n".join([header, rows[0], *rows, rows[0], ""]).encode())
    assert all(map(np.array_equal, load_track("ring.csv"), clean))
    assert abs(clean.left - clean.centre) == pytest.approx(7.5)
    assert (abs(clean.left) < abs(clean.right)).all()


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("ovall", "Did you mean 'oval'"),
        ("no/such.csv", "no track file"),
        ("x,y\n", "no points"),
        ("0,0\n1,nan\n", "on line 2, has 'nan'"),
        ("0,0\n1,1,5,5\n", "on line 2, has 4 values"),
        ("0,0\n#DIV/0!,1\n", "on line 2, has the spreadsheet error #DIV/0!"),
        ("0,0,5\n", "has 3 values"),
        ("lat,lon\n0,0\n", "must name x and y"),
        ("0,0,5,0.5\n", "2 to 15 m"),
        ("0,0\n0,0\n1,1\n", "three different points"),
        ("0,0\n0,1\n1,1\n", "in metres"),
        ("0,0\n200,0\n100,5\n", "tighter than a radius of 5 m"),
        ("".join(f"{3 * x},{3 * y}\n" for x, y in RING[:30]), "not closed"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_tracks_are_refused_with_the_reason(text, reason):
    with pytest.raises(UserError, match=reason):
        load_track(text)


@pytest.mark.parametrize("headings", ["s_m; x_m; y_m", "s_m; x_m; y_m; vx_mps", "s_m; x_m; y_m; vx_mps; ax_mps2"])
def test_a_comments_headings_say_which_columns_to_read(headings):
    rows = "".join(f"7;{x};{y}{';5' * (headings.count(';') - 2)}\n" for x, y in RING)
    clean = load_track("".join(f"{x},{y}\n" for x, y in RING))
    assert all(map(np.array_equal, load_track(f"# {headings}\n{rows}"), clean))


@pytest.mark.parametrize(("scale", "widths"), [(10, (11, 9)), (43, (6, 6)), (10, ())])
def test_a_model_is_brought_to_full_size_once(scale, widths):
    def text(size):
        return "".join(",".join(str(value / size) for value in (x, y, *widths)) + "\n" for x, y in RING)

    with pytest.warns(Notice, match=f"{scale} times"):
        stored = track_text(text(scale))
    assert track_text(stored) == stored
    for ours, wanted in zip(load_track(stored), load_track(text(1)), strict=True):
        np.testing.assert_allclose(ours, wanted, atol=1e-6)


@pytest.mark.parametrize("side", [1, -1])
def test_the_corners_of_a_polygon_are_rounded(side):
    track = load_track(f"0,0\n300,0\n300,{100 * side}\n0,{100 * side}\n0,0\n")
    assert track.length == pytest.approx(800 - 8 * 12 + 2 * math.pi * 12, abs=1)
    assert (side * track.curvature).max() == pytest.approx(1 / 12, rel=0.05)
    assert track.centre[0] == pytest.approx(12)
