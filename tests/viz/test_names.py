"""A control character in a name is drawn as a space."""

import json

import jax
import pytest
from websockets.sync.client import connect

import neurogames
from neurogames.api.play.command import serving
from neurogames.shapes import Scene, Text
from neurogames.viz.fonts import text_width
from neurogames.viz.render import to_data, to_png, to_svg

CONTROLS = "\n\r\t\x00\x0b\x1b\x7f\x85\u2028\u2029\u202e"


@pytest.mark.parametrize("control", [*CONTROLS, "\ud800"], ids=ascii)
def test_text_is_measured_and_drawn_on_one_line(control):
    odd, plain = (Scene(60, 20, "#ffffff", (Text(2, 10, f"up{gap}down", 12, "#000000"),)) for gap in (control, " "))
    assert text_width(f"up{control}down", 12) == text_width("up down", 12)
    assert (to_png(odd, 1), to_svg(odd), to_data([odd])) == (to_png(plain, 1), to_svg(plain), to_data([plain]))


def coin_game(gap):
    class Coin:
        actions = (f"call{gap}heads", f"call{gap}tails")
        max_steps = 3

        def init(self, key):
            return jax.random.bernoulli(key)

        def step(self, side, action, key):
            return side, 1.0 * (action == side), False

        def observe(self, side):
            return {f"side{gap}up": 2.0 * side - 1}

        def metrics(self, side):
            return {f"ends{gap}up": 1.0 * side}

    return Coin


@pytest.mark.parametrize("encoding", ["neat", "gp"])
def test_a_runs_pictures_are_those_of_plain_names(encoding):
    pictures = []
    for gap in (CONTROLS, " " * len(CONTROLS)):
        run = neurogames.evolve(task=coin_game(gap), encoding=encoding, population=8, generations=1)
        pictures.append([(run.path / name).read_bytes() for name in ("topology.svg", "topology.png", "replay.gif")])
    assert pictures[0] == pictures[1]


def test_the_play_page_is_that_of_plain_names():
    shown = []
    for gap in (CONTROLS, " " * len(CONTROLS)):
        with serving("random", task=coin_game(gap), browser=False) as (server, _):
            address = f"127.0.0.1:{server.port}"
            with connect(f"ws://{address}/socket", origin=f"http://{address}", proxy=None) as page:
                shown.append(json.loads(page.recv()))
    assert shown[0] == shown[1]
    assert "heads" in str(shown[0]["setup"]["keys"])
