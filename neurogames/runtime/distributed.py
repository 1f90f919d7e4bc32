"""Several hosts in one run.

Every host evolves the same population and plays a share of its games. On one host, nothing here does anything.
"""

import json
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any, TypeVar

import jax
import numpy as np

from neurogames.errors import UserError
from neurogames.runtime.host_links import Introduction, Link, SharedError, await_hosts, call_first_host

T = TypeVar("T")


@dataclass
class _Group:
    """The hosts, as one of them sees them. Host 0 has a link to each of the others, and they have one to it."""

    host: int
    links: dict[int, Link] = field(default_factory=dict)
    devices: list[int] = field(default_factory=list)  # how many each host has


_group = _Group(0)
_joined = False


@contextmanager
def connected(coordinator: str, own: Introduction, go_on: Callable[[], None]) -> Iterator[None]:
    """Waits for the other hosts, and tells them why if this one fails. `go_on` is called while it waits."""
    global _group
    _group, failure = _Group(own.host), None
    try:
        if own.host == 0:
            await_hosts(coordinator, own, _group.links, go_on)
            for link in _group.links.values():
                link.send(b"")
        else:
            _group.links[0] = call_first_host(coordinator, own, go_on)
            _group.links[0].receive(go_on)  # Host 0 answers when all have joined.
        counts = _combined(str(jax.local_device_count()).encode(), b",".join)
        _group.devices = json.loads(b"[" + counts + b"]")
        yield
    except UserError as error:
        failure = str(error) if isinstance(error, SharedError) else f"on host {own.host}, {error}"
        raise
    finally:
        for link in _group.links.values():
            link.close(failure)
        _group = _Group(0)


@contextmanager
def sharing(shared: bool = True) -> Iterator[None]:
    """Shares out the games of a block, in which all hosts must play the same games in the same order."""
    global _joined
    before, _joined = _joined, shared
    try:
        yield
    finally:
        _joined = before


def count() -> int:
    return len(_group.devices) if _joined else 1


def device_count() -> int:
    return sum(_group.devices) if _joined else jax.local_device_count()


def share(work: list[T]) -> list[T]:
    """Returns what falls to this host, when the work is dealt out to all the devices in turn."""
    if not _joined:
        return list(work)
    owners = [host for host, devices in enumerate(_group.devices) for _ in range(devices)]
    return [item for index, item in enumerate(work) if owners[index % len(owners)] == _group.host]


def _combined(content: bytes, combine: Callable[[list[bytes]], bytes]) -> bytes:
    """Returns what `combine` makes of every host's content, in their order.

    All hosts must call this at the same point.
    """
    if _group.host != 0:
        _group.links[0].send(content)
        return _group.links[0].receive()
    result = combine([content, *(_group.links[host].receive() for host in sorted(_group.links))])
    for link in _group.links.values():
        link.send(result)
    return result


def announced(content: bytes) -> bytes:
    """Returns the first host's content. All hosts must call this at the same point."""
    return _combined(content, itemgetter(0))


def merged(tree: T) -> T:
    """Returns arrays of which each host has filled in its own entries, and left the others at zero."""
    if not _joined:
        return tree
    leaves, structure = jax.tree.flatten(tree)
    content = np.frombuffer(_combined(b"".join(leaf.tobytes() for leaf in leaves), _overlaid), np.uint8)
    parts = np.split(content, np.cumsum([leaf.nbytes for leaf in leaves])[:-1])
    wholes = [part.copy().view(leaf.dtype).reshape(leaf.shape) for part, leaf in zip(parts, leaves, strict=True)]
    return jax.tree.unflatten(structure, wholes)


def _overlaid(contents: list[bytes]) -> bytes:
    if len(set(map(len, contents))) > 1:
        raise SharedError("the hosts play different games. They need the same versions and the same files.")
    return np.bitwise_or.reduce([np.frombuffer(content, np.uint8) for content in contents]).tobytes()


def first(number: float) -> float:
    """Returns the first host's number."""
    return float(announced(repr(float(number)).encode())) if _joined else number


def all_say(yes: bool) -> bool:
    return _combined(b"1" if yes else b"0", min) == b"1" if _joined else yes


def check_alike(tree: Any) -> None:
    if _joined:
        digest = zlib.crc32(b"".join(np.asarray(leaf).tobytes() for leaf in jax.tree.leaves(tree)))
        _combined(digest.to_bytes(4), _only_one)


def _only_one(digests: list[bytes]) -> bytes:
    if len(set(digests)) > 1:
        raise SharedError(
            "the hosts have evolved different populations. They need the same versions and the same kind of processor."
        )
    return digests[0]
