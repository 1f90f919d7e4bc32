"""How the hosts of a run find each other: each has one TCP connection to host 0, and no other port is opened.

`jax.distributed` is not used. Its hosts call each other at whatever their own names resolve to, which on Debian and
Ubuntu is 127.0.1.1, and it aborts the process, without the cause, when a host cannot be reached.
"""

import errno
import ipaddress
import json
import queue
import socket
import struct
import threading
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from neurogames.errors import Notice, UserError

WAIT_SECONDS = 300
"""How long the hosts wait for each other to start."""
LOOKUP_SECONDS = 20
"""How long a host tries a name that is unknown, or a network to which it has no route."""
_ANSWER_SECONDS, _POLL_SECONDS = 5, 0.25
_SILENCE_SECONDS = 60
"""A machine whose system has not answered for so long has gone. One that is only busy still answers."""
_GREETING = b"neurogames\n"
_MAX_INTRODUCTION_BYTES = 1024
_HEADER = struct.Struct("!?Q")
"""Before each message: whether it is a failure's cause, and its length."""


class Introduction(NamedTuple):
    """What a host says of itself when it joins."""

    host: int
    hosts: int
    version: str


class SharedError(UserError):
    """An error that is not this host's alone. Its message is passed on to the other hosts as it is."""


class Link:
    """Carries whole messages to and from one other host."""

    def __init__(self, connection: socket.socket, host: int) -> None:
        self._connection, self._host = connection, host
        self._inbox: queue.SimpleQueue[bytes | SharedError] = queue.SimpleQueue()
        connection.settimeout(None)
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, True)
        options = {
            "TCP_NODELAY": True,
            "TCP_KEEPIDLE": _SILENCE_SECONDS // 2,
            "TCP_KEEPINTVL": _SILENCE_SECONDS // 6,
            "TCP_KEEPCNT": 3,
            "TCP_USER_TIMEOUT": _SILENCE_SECONDS * 1000,
        }
        for name, value in options.items():
            if hasattr(socket, name):  # Only Linux has them all.
                connection.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
        # A sender takes a receiver that does not read for a silent one, so messages are read as they come.
        threading.Thread(target=self._listen, daemon=True).start()

    def send(self, content: bytes, is_failure: bool = False) -> None:
        """Sends a message. If the other host has gone, the next `receive` says why."""
        with suppress(OSError):
            self._connection.sendall(_HEADER.pack(is_failure, len(content)) + content)

    def receive(self, go_on: Callable[[], None] = lambda: None) -> bytes:
        """Waits for the next message. `go_on` is called meanwhile, and may raise."""
        while True:
            try:
                message = self._inbox.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                go_on()
                continue
            if isinstance(message, SharedError):
                raise message
            return message

    def close(self, failure: str | None = None) -> None:
        if failure:
            self.send(failure.encode(errors="replace"), is_failure=True)
        with suppress(OSError):
            self._connection.shutdown(socket.SHUT_RDWR)
        self._connection.close()

    def _listen(self) -> None:
        try:
            while True:
                is_failure, length = _HEADER.unpack(_read(self._connection, _HEADER.size))
                content = _read(self._connection, length)
                self._inbox.put(SharedError(content.decode(errors="replace")) if is_failure else content)
        except OSError as error:
            advice = "Start them all again with resume= to go on."
            self._inbox.put(SharedError(f"host {self._host} has gone ({_cause(error)}). {advice}"))


def _read(connection: socket.socket, length: int) -> bytes:
    content = bytearray()
    while len(content) < length:
        part = connection.recv(min(length - len(content), 2**20))
        if not part:
            raise ConnectionError("the connection was closed")
        content += part
    return bytes(content)


def _cause(error: OSError) -> str:
    return error.strerror or str(error)


def _name_and_port(coordinator: str) -> tuple[str, int]:
    name, _, port = coordinator.rpartition(":")
    try:
        return name.strip("[]").encode("idna").decode(), int(port)
    except UnicodeError:
        raise UserError(f"coordinator={coordinator} has no valid host name.") from None


def _is_alias_of_loopback(name: str, address: str) -> bool:
    """Returns whether this machine's public name resolves here to an address that others cannot reach."""
    with suppress(ValueError):
        ipaddress.ip_address(name)
        return False
    return "localhost" not in name.lower() and ipaddress.ip_address(address).is_loopback


def _listener(coordinator: str) -> socket.socket:
    """Listens on the coordinator's address alone, unless its name does not say which address that is."""
    name, port = _name_and_port(coordinator)
    try:
        # IPv4 comes first, since a name's IPv6 address is often one that only this machine knows.
        family, *_, address = min(socket.getaddrinfo(name, port, type=socket.SOCK_STREAM), key=lambda found: found[0])
        if not _is_alias_of_loopback(name, str(address[0])):
            return socket.create_server(address, family=family)
        warnings.warn(
            f"{name} is {address[0]} on this machine, so port {port} is open on all its addresses until the hosts "
            "have joined. With an address as coordinator=, it is open on that one alone.",
            Notice,
            stacklevel=2,
        )
        if socket.has_dualstack_ipv6():
            return socket.create_server(("", port), family=socket.AF_INET6, dualstack_ipv6=True)
        return socket.create_server(("", port))
    except OSError as error:
        cause = _cause(error).partition(" (while")[0]
        if error.errno == errno.EADDRNOTAVAIL:
            cause = f"{name} is not this machine's address. Behind NAT or a port mapping, give host 0 its own address"
        raise UserError(f"host 0 cannot listen at {coordinator}: {cause}.") from None


def await_hosts(coordinator: str, own: Introduction, links: dict[int, Link], go_on: Callable[[], None]) -> None:
    """Puts each other host into `links` as it joins host 0. `go_on` is called meanwhile, and may raise."""
    deadline = time.monotonic() + WAIT_SECONDS
    with _listener(coordinator) as listener:
        listener.settimeout(_POLL_SECONDS)
        while missing := [host for host in range(1, own.hosts) if host not in links]:
            go_on()
            if time.monotonic() > deadline:
                others = f", nor did {len(missing) - 1} more" if len(missing) > 1 else ""
                raise SharedError(
                    f"host {missing[0]} did not join at {coordinator} in {WAIT_SECONDS} s{others}. "
                    "If it was started, its own message says why."
                )
            with suppress(TimeoutError, ConnectionError):
                _admit(listener.accept()[0], own, links)


def _admit(connection: socket.socket, own: Introduction, links: dict[int, Link]) -> None:
    """Accepts a host. Whatever calls and is no host, such as a health check, is sent away."""
    try:
        connection.settimeout(_ANSWER_SECONDS)
        connection.sendall(_GREETING)
        with connection.makefile("rb") as file:
            other = Introduction(**json.loads(file.readline(_MAX_INTRODUCTION_BYTES)))
    except (OSError, ValueError, TypeError, RecursionError):
        connection.close()
        return
    link = Link(connection, other.host)
    if other.version != own.version:
        mistake = f"host {other.host} has neurogames {other.version}, and host 0 has {own.version}."
    elif other.hosts != own.hosts or other.host not in range(1, own.hosts):
        mistake = f"host {other.host} was started with hosts={other.hosts}, and host 0 with hosts={own.hosts}."
    elif other.host in links:
        mistake = f"two hosts were started with host={other.host}. Each needs its own number."
    else:
        links[other.host] = link
        return
    link.close(mistake)
    raise SharedError(mistake)


def call_first_host(coordinator: str, own: Introduction, go_on: Callable[[], None]) -> Link:
    """Tries to connect until host 0 answers. `go_on` is called meanwhile, and may raise."""
    start, has_said_why = time.monotonic(), False
    while True:
        try:
            return _call(coordinator, own)
        except OSError as error:
            waited, cause = time.monotonic() - start, _why_unanswered(coordinator, error)
            is_lookup = isinstance(error, socket.gaierror) or error.errno == errno.ENETUNREACH
            if waited > (LOOKUP_SECONDS if is_lookup else WAIT_SECONDS):
                raise UserError(f"cannot reach host 0 at {coordinator}: {cause}") from None
            if waited > _ANSWER_SECONDS and not has_said_why:
                warnings.warn(f"still trying to reach host 0 at {coordinator}: {cause}", Notice, stacklevel=2)
                has_said_why = True
        go_on()
        time.sleep(_POLL_SECONDS)


def _call(coordinator: str, own: Introduction) -> Link:
    connection = socket.create_connection(_name_and_port(coordinator), _ANSWER_SECONDS)
    try:
        if _read(connection, len(_GREETING)) != _GREETING:
            raise UserError(f"what answers at {coordinator} is another program, not host 0. Choose another port.")
        connection.sendall(json.dumps(own._asdict()).encode() + b"\n")
    except BaseException:
        connection.close()
        raise
    return Link(connection, 0)


def _why_unanswered(coordinator: str, error: OSError) -> str:
    name, _ = _name_and_port(coordinator)
    if isinstance(error, socket.gaierror):
        return f"this machine does not know the name {name} ({_cause(error)})."
    if isinstance(error, TimeoutError):
        return "no answer comes. The machine is down, a firewall is in the way, or another program has the port."
    if not isinstance(error, ConnectionRefusedError):
        return f"{_cause(error)}."
    with suppress(OSError):
        if ipaddress.ip_address(address := socket.gethostbyname(name)).is_loopback:
            return f"nothing listens at {address}, which is this machine itself."
    return "the connection is refused. Host 0 has not started, or has another coordinator=."
