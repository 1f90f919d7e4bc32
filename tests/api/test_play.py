import http.client
import json
import socket

import numpy as np
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

import neurogames
from neurogames.api.play.command import serving
from neurogames.api.play.lineup import line_up, usual_seat
from neurogames.api.play.session import PlaySession
from neurogames.errors import UserError
from neurogames.experiment import pretrained
from neurogames.experiment.players import make_player
from neurogames.players.person import Hands
from neurogames.registry import SIMS, TASKS
from tests.helpers import SMALL, build_task


@pytest.fixture(scope="module")
def server():
    with serving("perfect", task="tictactoe", browser=False) as (server, _):
        yield server


def joined(server, origin=None, **options):
    return connect(
        f"ws://127.0.0.1:{server.port}/socket", origin=origin or server.url.rstrip("/"), proxy=None, **options
    )


def fetched(server, path="/", **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    connection.request("GET", path, headers=headers)
    with connection.getresponse() as response:
        return response.status


def test_it_serves_one_page_to_its_own_host_and_origin(server):
    assert fetched(server) == fetched(server, Host=f"localhost:{server.port}") == 200
    for path in ("/../pyproject.toml", "/play.js", "/%2e%2e/", "//", "/index.html"):
        assert fetched(server, path) == 404
    for host in ("games.example", f"games.example:{server.port}", "127.0.0.1:1", f"127.0.0.1:{server.port}.example"):
        assert fetched(server, Host=host) == 403
    assert fetched(server, Origin="null") == fetched(server, "/socket") == 403
    for origin in ("http://games.example", "null", "http://127.0.0.1:1"):
        with pytest.raises(InvalidStatus, match="403"), joined(server, origin):
            pass


def test_the_cookies_of_other_programs_on_this_machine_block_nothing(server):
    cookies = "; ".join(f"notebook{number}={'x' * 4000}" for number in range(50))
    assert fetched(server, Cookie=cookies) == 200
    with joined(server, additional_headers={"Cookie": cookies}) as page:
        assert "setup" in json.loads(page.recv())


def test_illegal_moves_and_malformed_messages_change_nothing(server):
    with joined(server) as line:
        before = json.loads(line.recv())["frame"]
        now = before["position"]
        messages = [
            *({"type": "click", "index": index, "position": now} for index in (-1, 9, True, 1.0, "0", None, 10**30)),
            *({"type": "click", "index": 0, "position": position} for position in ("0.0", None, [now])),
            *({"type": "seat", "seat": seat} for seat in (2, -1, True, "crosses")),
            *({"type": "keys", "held": held} for held in (["1"], [[]], "left")),
            *({"type": "speed", "speed": speed} for speed in (0, True, 1e9, [1])),
            *({"type": "undo"}, {"type": "move", "index": 0, "position": now}, {"type": "gallery"}),
            *({"type": "pause", "on": True}, {"type": ["new"]}, {}, [], 7, None),
        ]
        for text in (*map(json.dumps, messages), "", "{", "[" * 4000, b"\xff\x00", "NaN"):
            line.send(text)
            assert json.loads(line.recv()).keys() == {"refused"}, text
        line.send(" " * 5000)
        with pytest.raises(ConnectionClosed, match="too big"):
            line.recv()
    with joined(server) as first:
        assert json.loads(first.recv())["frame"] == before
        with joined(server) as second, pytest.raises(ConnectionClosed, match="another tab"):
            assert json.loads(second.recv())["frame"] == before
            first.recv()


def test_bad_settings_are_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for players, settings, cause in [
            (("random",) * 3, {"task": "xor"}, "one PLAYER"),
            ((), {"seat": "white"}, "needs a game"),
            (("champion",), {}, "needs the task"),
            (("perfect",), {"task": "tictactoe", "seat": "nought"}, "noughts"),
            (("perfect",), {"task": "xor"}, "cannot play"),
            (("followers", "near_optimal"), {"task": "pacman"}, "both need the ghosts seat"),
            (("perfect",), {"task": "tictactoe", "port": taken.getsockname()[1]}, "cannot listen"),
        ]:
            with pytest.raises(UserError, match=cause), serving(*players, browser=False, **settings):
                pass


@pytest.mark.parametrize(
    ("task", "players", "person", "seats"),
    [
        ("tictactoe", ["perfect"], 0, ("random", "perfect")),
        ("tictactoe", ["perfect", "random"], None, ("perfect", "random")),
        ("pacman_ghosts", ["champion"], 0, (None, "champion")),
        ("pacman_ghosts", ["advanced"], 1, ("advanced", "champion")),
        ("pacman", ["followers", "advanced"], None, ("advanced", "followers")),
        ("cartpole", ["champion"], 0, ("champion",)),
    ],
)
def test_who_sits_where(task, players, person, seats):
    task = build_task(task)
    assert usual_seat(task, players) == person
    assert line_up(task, players, person).players == seats


def test_alone_a_person_is_set_against_the_machines_score():
    session = PlaySession(build_task("xor"), ["champion"], 0, seed=0)
    for answer, tally in ((lambda a, b: a ^ b, ([0, 0], 1)), (lambda a, b: 1, ([0, 1], 1))):
        while not (frame := session.frame())["isOver"]:
            state = session._game.position.state
            index = answer(*divmod(int(state.order[state.asked]), 2))
            session.receive({"type": "move", "index": index, "position": frame["position"]})
        assert (frame["tally"]["wins"], frame["tally"]["draws"]) == tally
        session.receive({"type": "new"})


def test_a_tap_counts_and_a_turn_waits_for_its_opening():
    hands = Hands(SIMS.load("pacman")(), 0)
    corridor, crossing, up, left = np.array([0, 0, 1, 1], bool), np.ones(4, bool), 0, 2
    for key, legal, action in (("left", corridor, left), ("up", corridor, left), (None, crossing, up)):
        hands.hold([key] if key else [])
        hands.hold([])
        assert hands.next_action(legal) == action


def test_clicks_on_a_turned_board_land_on_the_pieces():
    chess = SIMS.load("chess")()
    assert chess.clicks("e2e4", 0) == chess.clicks("d7d5", 1)
    assert chess.clicks("a7a8q", 0) == chess.clicks("a7a8n", 0) == ((0.95, 1.95), (0.95, 0.95))


def test_the_champions_take_under_two_megabytes_in_all():
    assert 0 < sum(file.stat().st_size for file in pretrained.HOME.rglob("*.*")) < 2_000_000


@pytest.mark.filterwarnings("error::neurogames.errors.Notice")
@pytest.mark.parametrize("name", [name for name in TASKS.names() if not TASKS.is_local(name)])
def test_each_task_ships_a_small_champion_for_todays_rules(name):
    run = neurogames.load("champion", name)
    task = run.config.task.settings.build(make_player)
    seated = task.seated(run.encoding, run.champion)
    assert make_player("champion", task.sim, task.seat_index, task.test.search).player == seated.player
    assert sum(file.stat().st_size for file in (pretrained.HOME / name).rglob("*.*")) < 150_000


def test_a_run_keeps_the_shipped_champion_that_it_met():
    run = neurogames.evolve(**SMALL | {"generations": 1, "task.opponent": "champion"})
    met = neurogames.load(run.config.task.settings.opponent)
    assert met.path.parent == run.path / "opponents"
    assert met.folder.champion.read_bytes() == neurogames.load("champion", "pacman").folder.champion.read_bytes()
