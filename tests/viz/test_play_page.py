import itertools
import re
from contextlib import ExitStack
from dataclasses import dataclass

import jax
import jax.numpy as jnp
import pytest
from playwright.sync_api import expect

import neurogames
from neurogames.api.play.command import serving, serving_drill
from neurogames.experiment.pretrained import HOME
from neurogames.sims.boards import State
from neurogames.sims.boards.backgammon import Backgammon
from neurogames.sims.boards.backgammon.drawing import spot
from neurogames.sims.boards.checkers import Checkers
from neurogames.sims.boards.chess import Chess
from neurogames.sims.boards.drawing import centre
from neurogames.tasks.backgammon import BackgammonTask
from neurogames.tasks.checkers import CheckersTask
from neurogames.tasks.chess import ChessTask
from neurogames.viz.server import Refused
from tests.browser import draws, needs_browser, opened, pixels
from tests.helpers import SMALL_DRILL
from tests.sims.test_backgammon import text

pytestmark = needs_browser
expect.set_options(timeout=60_000)


def click(page, session, *places):
    canvas = page.locator("#game")
    unit = canvas.bounding_box()["width"] / session.frame()["scene"]["frames"][0]["width"]
    for x, y in places:
        before, takes_it = canvas.get_attribute("data-position"), session.frame()["turns"]["targets"]
        canvas.click(position={"x": x * unit, "y": y * unit})
        if any(left <= x <= left + width and top <= y <= top + height for left, top, width, height in takes_it):
            expect(canvas).not_to_have_attribute("data-position", before)


def choices(session):
    return session._entry.choices


def reaches(page, position):
    expect(page.locator("#game")).to_have_attribute("data-position", position)


def test_a_whole_game_of_tictactoe_by_clicks():
    with serving("perfect", task="tictactoe", browser=False) as (server, session), opened(server.url) as page:
        reaches(page, "1.0")
        plies = 0
        while choices(session):
            if plies:
                click(page, session, (0.7, 0.7))  # taken by our first move
            click(page, session, *choices(session)[0].path)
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
        assert sorted(choice.name for choice in choices(session)) == ["1x10x17", "1x10x19"]
        one, ten, nineteen = (centre(*cell, turned=True) for cell in ((0, 1), (2, 3), (4, 5)))
        click(page, session, one, nineteen, ten)
        reaches(page, "1.0.2")
        draws(page, "The jump goes on")
        click(page, session, nineteen)
        reaches(page, "1.2")
        assert Checkers().format(session._game.position.state.board).endswith(":B19")


def starting_from(monkeypatch, task, game, position):
    board = jax.tree.map(jnp.asarray, game().parse(position))

    @dataclass(frozen=True)
    class Study(game):
        def init(self, rules, key):
            return State(board, jnp.int32(0))

    monkeypatch.setattr(task, "sim", Study())


def test_a_turn_of_backgammon_with_doubles_a_stray_click_an_undo_and_a_move_taken_back(monkeypatch):
    starting_from(monkeypatch, BackgammonTask, Backgammon, text({25: 1, 13: 5, 11: 2, 6: 7}, {18: 1, 13: 7, 6: 7}, 44))
    with serving("pubeval", task="backgammon", browser=False) as (server, session), opened(server.url) as page:
        status = page.locator("#status")
        expect(status).to_have_text("Your move. Left to play: 4, 4, 4, 4.")
        click(page, session, spot(25), spot(21, height=3), spot(11, height=1), spot(7, height=4))
        expect(status).to_have_text("Your move. Left to play: 4, 4.")
        draws(page, "White to move. Pips: white 146, black 158")  # The hit checker is already on the bar.
        click(page, session, spot(2), (7, 6.9), spot(13, height=4), spot(9))
        expect(status).to_have_text("Your move. Left to play: 4.")
        page.get_by_role("button", name="Undo").click()
        expect(status).to_have_text("Your move. Left to play: 4, 4.")
        click(page, session, spot(6), spot(2), spot(6, height=2), spot(2))
        reaches(page, "1.2")
        expect(page.locator("#move-list li").first).to_have_text("you: rolls 4-4, bar/21 11/7* 6/2 6/2")
        expect(page.locator("#last")).to_contain_text(re.compile(r"Last move, pubeval: rolls \d-\d, "))
        page.get_by_role("button", name="Take back").click()
        expect(status).to_have_text("Your move. Left to play: 4, 4, 4, 4.")
        expect(page.locator("#move-list li")).to_have_count(0)


def test_a_forced_pass_is_asked_for_in_words(monkeypatch):
    starting_from(monkeypatch, BackgammonTask, Backgammon, text({25: 1, 6: 14}, {6: 2, 5: 13}, 65))
    with serving("pubeval", task="backgammon", browser=False) as (server, _), opened(server.url) as page:
        expect(page.locator("#status")).to_have_text("You have no legal move, so you must pass.")
        page.get_by_role("button", name="Pass").click()
        reaches(page, "1.2")


def test_a_promotion_by_keyboard_and_a_reply_that_is_named(monkeypatch):
    starting_from(monkeypatch, ChessTask, Chess, "8/P7/8/8/r7/5k2/7P/7K w - - 0 1")
    with serving("material:depth=2", task="chess", browser=False) as (server, _), opened(server.url) as page:
        reaches(page, "1.0")
        for key, position in (("ArrowRight", "1.0"), ("Enter", "1.0.1"), ("ArrowUp", "1.0.1"), ("Enter", "1.0.2")):
            page.keyboard.press(key)
            reaches(page, position)
        expect(page.locator("#status")).to_have_text("Promote to:")
        expect(page.locator("#moves button")).to_have_text(["Queen", "Rook", "Bishop", "Knight"])
        for key in ("Tab", "Enter"):
            page.keyboard.press(key)
        expect(page.locator("#last")).to_have_text("Last move, material:depth=2: Rxa8 (takes a rook)")
        expect(page.locator("#move-list li").first).to_have_text("you: a8=R")


def test_a_game_from_the_gallery_and_a_page_whose_command_has_ended():
    with ExitStack() as page_open:
        with serving(browser=False, seconds=0.05) as (server, gallery):
            page = page_open.enter_context(opened(server.url))
            expect(page.locator("#gallery section")).to_have_count(len(list(HOME.iterdir())))
            page.get_by_role("button", name="Play cartpole").click()
            expect(page.locator("#briefing")).to_contain_text("for 10 seconds. Your score is the number of steps")
            expect(page.locator("#briefing")).to_contain_text("The score to beat is 500.")
            page.get_by_role("button", name="All games").click()
            page.get_by_role("button", name="Play tictactoe").click()
            expect(page.locator("h1")).to_have_text("tictactoe: champion")
            for plies in itertools.count(0, 2):
                reaches(page, f"1.{plies}")
                if not choices(gallery._session):
                    break
                click(page, gallery._session, *choices(gallery._session)[0].path)
            expect(page.locator("#tally")).to_have_text("you 0 : 1 champion, 0 drawn")
            page.keyboard.press("Backspace")
            expect(page.locator("#tally")).to_have_text("you 0 : 0 champion, 0 drawn")
        expect(page.locator("#ended")).to_have_text("The command has ended.")
        expect(page.locator("#seat")).to_be_disabled()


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
        (order,) = (choice for choice in choices(session) if choice.name == "Bribe market")
        click(page, session, *order.path)
        reaches(page, "1.1")
        draws(page, "Bribe in Market")


def test_a_unit_is_deployed_by_clicks_and_the_other_side_takes_its_whole_turn():
    with serving("random", task="tactics", browser=False) as (server, session), opened(server.url) as page:
        reaches(page, "1.0")
        *_, end_turn = choices(session)
        deployment = next(choice for choice in choices(session) if choice.name.endswith("on a5"))
        click(page, session, *deployment.path)
        reaches(page, "1.1")
        assert session._game.position.state.square[0].tolist().count(36) == 1
        click(page, session, *end_turn.path)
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
    report = neurogames.visualize(run)[-1].read_text()
    assert "no command repeats it" in report
    assert "Repeat this run" not in report
