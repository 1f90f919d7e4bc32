"""The play page's server: one page and one socket, for a browser on this machine alone."""

import json
import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from typing import Any, Protocol

from websockets import http11
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response
from websockets.sync.server import ServerConnection, serve

from neurogames.errors import UserError
from neurogames.viz import pages
from neurogames.viz.fonts import FAMILY, printable

LOOPBACK = "127.0.0.1"
MAX_MESSAGE_BYTES = 4096
_MAX_HEADER_BYTES = 2**20
"""A browser sends, in one header, the cookies of every program that it has met on any port of this machine."""
_TAKEN_OVER = 4000
_CHANGING_THE_SETUP = ("seat", "speed", "open", "gallery")
_SCRIPTS = ("notes.js", "gliding.js", "board.js", "gallery.js", "play.js")
_QUIET = logging.Logger(__name__, logging.CRITICAL)
"""Browsers open connections that they never use, which is no error of ours."""


class Refused(Exception):
    """A message that is malformed, or asks for what may not be done. It has changed nothing."""


class Playable(Protocol):
    """What is played. All that it takes and gives is JSON."""

    def setup(self) -> dict[str, Any]:
        """Returns what changes only with the seats."""

    def frame(self) -> dict[str, Any] | None:
        """Returns the picture and all else that changes with a step; None while no game is open."""

    def receive(self, message: Any) -> None: ...

    def seconds_to_step(self) -> float | None:
        """Returns the time until the next step; None while it waits for a message."""

    def step(self) -> None: ...

    def leave(self) -> None:
        """Is called when the page has gone."""


class PlayServer:
    """The game outlives a page, and the newest page takes it over."""

    port: int

    def __init__(self, game: Playable, title: str) -> None:
        self._game, self._title = game, title
        self._connection: ServerConnection | None = None
        self._door, self._table = threading.Lock(), threading.Lock()
        self._is_over = False
        self._failed = threading.Event()
        self._error: Exception | None = None

    @property
    def url(self) -> str:
        return f"http://{LOOPBACK}:{self.port}/"

    @contextmanager
    def running(self, port: int) -> Iterator["PlayServer"]:
        http11.MAX_LINE_LENGTH = max(http11.MAX_LINE_LENGTH, _MAX_HEADER_BYTES)  # No server has a limit of its own.
        try:
            server = serve(
                self._attend,
                LOOPBACK,
                port,
                process_request=self._answer,
                max_size=MAX_MESSAGE_BYTES,
                compression=None,
                close_timeout=1,
                server_header=None,
                logger=_QUIET,
            )
        except OSError as error:
            raise UserError(f"cannot listen on port {port}: {error.strerror}. Choose another port=.") from error
        self.port = server.socket.getsockname()[1]
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield self
        finally:
            if self._connection:
                self._connection.close()
            server.shutdown()
            with self._table:  # A step that has begun must end before anyone else looks at the game.
                pass
        if self._error:
            raise self._error

    def end_wait(self) -> None:
        """Makes `wait` return. It takes no lock, so a signal's handler may call it."""
        self._is_over = True

    def wait(self) -> None:
        """Waits until `end_wait`, or until the game fails. The time limit lets Ctrl-C through on every system."""
        while not self._is_over and not self._failed.wait(0.1):
            pass

    def _answer(self, connection: ServerConnection, request: Request) -> Response | None:
        """Answers an HTTP request.

        Another site can make a browser call this one, but cannot forge the Host or the Origin of the call.
        """
        hosts, origins = request.headers.get_all("Host"), request.headers.get_all("Origin")
        ours = [f"{name}:{self.port}".removesuffix(":80") for name in (LOOPBACK, "localhost")]
        is_socket = request.path == "/socket"
        if len(hosts) != 1 or hosts[0] not in ours or ((origins or is_socket) and origins != [f"http://{hosts[0]}"]):
            return connection.respond(HTTPStatus.FORBIDDEN, f"Open {self.url}\n")
        if is_socket:
            return None
        if request.path != "/":
            return connection.respond(HTTPStatus.NOT_FOUND, "Not found.\n")
        page = pages.page(
            self._title, [pages.asset("play.html")], _SCRIPTS, {"font": FAMILY}, socket=f"ws://{hosts[0]}/socket"
        )
        response = connection.respond(HTTPStatus.OK, page)
        del response.headers["Content-Type"]
        response.headers.update(
            {"Content-Type": "text/html; charset=utf-8", "X-Frame-Options": "DENY", "Cache-Control": "no-store"}
        )
        return response

    def _attend(self, connection: ServerConnection) -> None:
        with self._door:
            earlier, self._connection = self._connection, connection
        if earlier:
            earlier.close(_TAKEN_OVER, "The game has moved to another tab.")
        with self._table:
            try:
                with suppress(ConnectionClosed):
                    self._converse(connection)
                self._game.leave()
            except Exception as error:
                self._error = error
                self._failed.set()

    def _converse(self, connection: ServerConnection) -> None:
        def send(**parts: Any) -> None:
            connection.send(json.dumps(_legible(parts), separators=(",", ":"), allow_nan=False))

        game, last_step = self._game, time.monotonic()
        send(setup=game.setup(), frame=game.frame())
        while True:
            interval, now = game.seconds_to_step(), time.monotonic()
            try:
                text = connection.recv(None if interval is None else max(last_step + interval - now, 0))
            except TimeoutError:
                pass
            else:
                try:
                    message = _parsed(text)
                    game.receive(message)
                except Refused as refusal:
                    send(refused=str(refusal))
                else:
                    if message["type"] in _CHANGING_THE_SETUP:
                        send(setup=game.setup(), frame=game.frame())
                    elif message["type"] != "keys" or interval is None:
                        send(frame=game.frame())
            if interval is None or game.seconds_to_step() is None:
                last_step = time.monotonic()
            elif time.monotonic() >= last_step + interval:
                game.step()
                send(frame=game.frame())
                # A late step is made up for, but a long delay does not end in a rush.
                last_step = max(last_step + interval, time.monotonic() - 2 * interval)


def _legible(value: Any) -> Any:
    """Returns a message with no control characters in the names of actions and sides.

    Scenes have none, and are large.
    """
    if isinstance(value, dict):
        return {key: item if key in ("scene", "network") else _legible(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_legible(item) for item in value]
    return printable(value) if isinstance(value, str) else value


def _parsed(text: str | bytes) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Refused("That message is not JSON.") from error
