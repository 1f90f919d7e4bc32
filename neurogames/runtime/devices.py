"""Where work runs on a machine that has an accelerator besides its CPU."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import jax

from neurogames.runtime.xla import GPUS_VARIABLE


def cpu() -> Any:
    """Returns the CPU's device, or the usual one if `JAX_PLATFORMS` leaves the CPU out."""
    try:
        return jax.local_devices(backend="cpu")[0]
    except RuntimeError:
        return jax.local_devices()[0]


@contextmanager
def on_cpu() -> Iterator[None]:
    """Keeps this thread's work on the CPU, inside a block or a decorated function.

    It is for a single game. On an accelerator each of its steps would cost some launches and a wait.
    """
    if jax.default_backend() == "cpu":
        yield
        return
    with jax.default_device(cpu()):
        yield


def gpus() -> list[str]:
    """Returns this process's GPUs, each as `CUDA_VISIBLE_DEVICES` would name it for another process."""
    numbers = [device.local_hardware_id for device in jax.local_devices() if device.platform == "gpu"]
    visible = os.environ.get(GPUS_VARIABLE)
    return [visible.split(",")[number].strip() if visible else str(number) for number in numbers]


def is_out_of_memory(error: Exception) -> bool:
    """A compiled function's first call raises a `JaxRuntimeError`, and its later calls a `ValueError`."""
    return isinstance(error, jax.errors.JaxRuntimeError | ValueError) and "RESOURCE_EXHAUSTED" in str(error)
