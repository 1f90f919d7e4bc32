"""Several hosts in one run, through `jax.distributed`.

Every host evolves the same population and plays a share of its games. On one host, nothing here does anything.
"""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import jax
import numpy as np

from neurogames.errors import UserError

T = TypeVar("T")
_HEARTBEAT_SECONDS = 60
_joined = False
"""A program that only uses `jax.distributed` for its own ends may well run something else on each host."""


def connect(coordinator: str, hosts: int, host: int) -> None:
    """Waits for the other hosts. The first listens at `coordinator`, and on no other address."""
    jax.config.update("jax_enable_preemption_service", False)  # It would take SIGTERM for itself.
    try:
        jax.distributed.initialize(
            coordinator,
            hosts,
            host,
            cluster_detection_method="deactivate",
            coordinator_bind_address=coordinator,
            heartbeat_timeout_seconds=_HEARTBEAT_SECONDS,
        )
    except RuntimeError as error:
        raise UserError(f"cannot join the hosts at {coordinator}: {error}") from error
    jax.devices()  # The hosts tell each other of their devices, so none may put this off.


@contextmanager
def sharing(shared: bool = True) -> Iterator[None]:
    """Inside, all hosts must play the same games in the same order."""
    global _joined
    before, _joined = _joined, shared
    try:
        yield
    finally:
        _joined = before


def count() -> int:
    return jax.process_count() if _joined else 1


def device_count() -> int:
    return jax.device_count() if _joined else jax.local_device_count()


def share(work: list[T]) -> list[T]:
    """What falls to this host, when the work is dealt out to all the devices in turn."""
    if not _joined:
        return list(work)
    owners = [device.process_index for device in jax.devices()]
    return [item for index, item in enumerate(work) if owners[index % len(owners)] == jax.process_index()]


def announced(content: bytes) -> bytes:
    """The first host's content. All hosts must call this at the same point."""
    length = int.from_bytes(_gathered(len(content).to_bytes(8))[0].tobytes())
    return _gathered(content.ljust(length)[:length])[0].tobytes() if length else b""


def _gathered(content: bytes) -> np.ndarray:
    """[host, byte], from contents of one length."""
    from jax.experimental.multihost_utils import process_allgather

    try:
        return process_allgather(np.frombuffer(content, np.uint8))
    except (jax.errors.JaxRuntimeError, ValueError) as error:
        raise UserError("another host has gone. Start them all again with resume= to go on.") from error


def merged(tree: T) -> T:
    """Arrays of which each host has filled in its own entries, and left the others at zero."""
    if not _joined:
        return tree
    leaves, structure = jax.tree.flatten(tree)
    content = np.bitwise_or.reduce(_gathered(b"".join(leaf.tobytes() for leaf in leaves)))
    parts = np.split(content, np.cumsum([leaf.nbytes for leaf in leaves])[:-1])
    wholes = [part.copy().view(leaf.dtype).reshape(leaf.shape) for part, leaf in zip(parts, leaves, strict=True)]
    return jax.tree.unflatten(structure, wholes)


def first(number: float) -> float:
    """The first host's number."""
    return float(_gathered(np.float64(number).tobytes())[0].view(np.float64)[0]) if _joined else number


def all_say(yes: bool) -> bool:
    return bool(_gathered(bytes([bool(yes)])).all()) if _joined else yes


def check_alike(tree: Any) -> None:
    if not _joined:
        return
    digest = zlib.crc32(b"".join(np.asarray(leaf).tobytes() for leaf in jax.tree.leaves(tree)))
    if np.ptp(_gathered(digest.to_bytes(4)), axis=0).any():
        raise UserError(
            "the hosts have evolved different populations. They need the same versions and the same kind of processor."
        )
