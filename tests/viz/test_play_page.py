import re
from dataclasses import dataclass

import jax
import jax.numpy as jnp
import pytest
from playwright.sync_api import expect

import neurogames
from neurogames.api.play.command import serving, serving_drill
from neurogames.sims.boards.checkers import Checkers
from neurogames.sims.boards.drawing import centre
from neurogames.tasks.checkers import CheckersTask
from neurogames.viz.server import Refused
from tests.browser import draws, needs_browser, opened, pixels
from tests.helpers import SMALL_DRILL

pytestmark = needs_browser
expect.set_options(timeout=60_000)


def click(page, session, *places):
    canvas = page.locator("#game")
    unit = canvas.bounding_box()["width"] / session.frame()["scene"]["frames"][0]["width"]
    for x, y in places:
        canvas.click(position={"x": x * unit, "y": y * unit})


def reaches(page, position):
    expect(page.locator("#game")).to_have_attribute("data-position", position)


def test_a_whole_game_of_tictactoe_by_clicks():
    with serving("perfect", task="tictactoe", browser=False) as (server, session), opened(server.url) as page:
        reaches(page, "1.0")
        plies = 0
        while choices := session.frame()["choices"]:
            if plies:
                click(page, session, (0.7, 0.7))  # taken by our first move
            click(page, session, *choices[0]["path"])
            plies += 2
            reaches(page, f"1.{plies}")
        expect(page.locator("#status")).to_contain_text("Three in a row. perfect wins.")
        expect(page.locator("#tally")).to_have_text("you 0 : 1 perfect, 0 drawn")
        page.select_option("#seat", label="noughts")
        reaches(page, "2.1")


def test_a_jump_chain_by_clicks(monkeypatch):
    @dataclass(frozen=True)
    class Endgame(Checkers):
        def start(self):
            return board

    board = jax.tree.map(jnp.asarray, Checkers().parse("B:W6,14,15,32:B1"))
    monkeypatch.setattr(CheckersTask, "sim", Endgame())
    with (
        serving("random", task="checkers", browser=False) as (server, session),
        opened(server.url) as page,
    ):
        reaches(page, "1.0")
        assert sorted(choice["name"] for choice in session.frame()["choices"]) == ["1x10x17", "1x10x19"]
        one, ten, nineteen = (centre(*cell, turned=True) for cell in ((0, 1), (2, 3), (4, 5)))
        click(page, session, one, nineteen, ten)
        assert session.frame()["position"] == "1.0"
        click(page, session, one, ten, nineteen)
        reaches(page, "1.2")
        assert Checkers().format(session._game.position.state.board).endswith(":B19")


def test_a_backgammon_turn_by_clicks():
    with serving("pubeval", task="backgammon", browser=False) as (server, session), opened(server.url) as page:
        reaches(page, "1.0")
        click(page, session, *session.frame()["choices"][-1]["path"])
        reaches(page, "1.2")


def test_keys_steer_pacman_beside_the_live_network():
    with serving("champion", task="pacman_ghosts", browser=False) as (server, session), opened(server.url) as page:
        for game, (key, way) in enumerate({"ArrowLeft": -1, "ArrowRight": 1}.items(), start=1):
            reaches(page, f"{game}.0")
            start, lamps = int(session._game.position.state.pacman.x), pixels(page, "#network")
            page.keyboard.press(key)
            page.wait_for_function("() => Number(frame.position.split('.')[1]) >= 4")
            page.click("#pause")
            expect(page.locator("#pause")).to_have_text("Go on")
            assert (int(session._game.position.state.pacman.x) - start) * way >= 4
            assert pixels(page, "#network") != lamps
            page.click("#new")


def test_a_campaign_order_by_clicks():
    with serving("utility", task="campaign", browser=False) as (server, session), opened(server.url) as page:
        reaches(page, "1.0")
        (order,) = (choice for choice in session.frame()["choices"] if choice["name"] == "Bribe market")
        click(page, session, *order["path"])
        reaches(page, "1.1")
        draws(page, "Bribe in Market")


def test_a_unit_is_deployed_by_clicks_and_the_other_side_takes_its_whole_turn():
    with serving("random", task="tactics", browser=False) as (server, session), opened(server.url) as page:
        reaches(page, "1.0")
        choices = session.frame()["choices"]
        deployment = next(choice for choice in choices if choice["name"].endswith("on a5"))
        click(page, session, *deployment["path"])
        reaches(page, "1.1")
        assert session._game.position.state.square[0].tolist().count(36) == 1
        click(page, session, *choices[-1]["path"])
        draws(page, "Turn 3: yellow, 5 left")


def test_keys_move_and_fire_the_ship_beside_the_fuzzy_behaviours():
    with serving("fuzzy", task="space_invaders", browser=False) as (server, session), opened(server.url) as page:
        reaches(page, "1.0")
        start = int(session._game.position.state.ship)
        page.keyboard.down("Space")
        page.keyboard.down("ArrowLeft" if start > 320 else "ArrowRight")
        page.wait_for_function("() => Number(frame.position.split('.')[1]) >= 20")
        state = session._game.position.state
        assert state.fired > 0
        assert state.ship != start
        draws(page, "shelter")


def test_a_slider_is_moved_while_robots_train_and_the_team_is_kept():
    with serving_drill(**SMALL_DRILL, browser=False, out="team") as (server, training), opened(server.url) as page:
        page.select_option("#speed", "8")
        page.locator("#sliders input[name=approach_flag]").fill("-0.75")
        expect(page.locator("#status")).to_contain_text(re.compile(r"Training: \d\d+ robots replaced"))
        page.reload()
        expect(page.locator("#sliders input[name=approach_flag]")).to_have_value("-0.75")
    for value in (2, "1", True, float("nan")):
        with pytest.raises(Refused, match="from -1 to 1"):
            training.receive({"type": "slider", "name": "approach_flag", "value": value})
    run = neurogames.evolve(resume=training.saved().path)
    assert run.config.task.settings.approach_flag == -0.75
    assert run.summary["steps"] > SMALL_DRILL["optimizer.ticks"]
