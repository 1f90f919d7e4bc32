"""The machine, and the process-wide JAX settings that make runs faster. A library user opts in to those."""

import os
import re
import sys
from pathlib import Path

from neurogames.errors import UserError, quote
from neurogames.runtime import compilation_cache

DEVICES_VARIABLE = "JAX_NUM_CPU_DEVICES"
PREALLOCATION_VARIABLE = "XLA_PYTHON_CLIENT_PREALLOCATE"
GPUS_VARIABLE = "CUDA_VISIBLE_DEVICES"
MAX_DEVICES = 1024
_DEVICES_FLAG = "xla_force_host_platform_device_count"
_EXTRA_OPTIONS = "--xla_backend_extra_options="
_LOOP_OPTIONS = {
    "xla_cpu_small_while_loop_byte_threshold": 100_000_000,  # A game's loop becomes one function.
    "xla_cpu_disable_loop_unrolling": 1,  # A short loop that is unrolled first never becomes vector instructions.
}


def configure(cache: bool = True, devices: int | None = None) -> None:
    """Lets XLA compile a game's loop whole on a CPU, keeps compiled programs on disk, and shares a GPU's memory.

    Call it before JAX first computes anything. Settings that are already there are kept. With `devices`, the CPU
    counts as that many, and games are shared among them.
    """
    os.environ["XLA_FLAGS"] = with_fast_loops(_xla_flags())
    os.environ.setdefault(PREALLOCATION_VARIABLE, "false")  # Or a first operation takes 75% of a GPU's memory.
    if cache:
        _keep_compiled_programs()
    if devices is not None:
        _split_cpu(devices)


def _split_cpu(devices: int) -> None:
    if not isinstance(devices, int) or not 1 <= devices <= MAX_DEVICES:
        raise UserError(f"devices must be a whole number from 1 to {MAX_DEVICES:,}, not {quote(devices)}.")
    if "jax" in sys.modules:
        try:
            sys.modules["jax"].config.update("jax_num_cpu_devices", devices)
        except RuntimeError:
            raise UserError("JAX has already started, so its number of devices cannot change.") from None
    os.environ[DEVICES_VARIABLE] = str(devices)


def usual_devices() -> int | None:
    """Returns one device for each core; None if the environment, or a program that already uses JAX, has settled it."""
    if DEVICES_VARIABLE in os.environ or _DEVICES_FLAG in _xla_flags() or "jax" in sys.modules:
        return None
    return min(len(usable_cores()), MAX_DEVICES)


def _xla_flags() -> str:
    """Returns the user's XLA flags. XLA takes a value that begins with no dash for a file of flags."""
    value = os.environ.get("XLA_FLAGS", "").lstrip()
    if not value or value.startswith("-"):
        return value
    try:
        return Path(value).read_text("utf-8-sig").strip()
    except (OSError, UnicodeError) as error:
        raise UserError(f"XLA_FLAGS must be flags that begin with --, or name a file of them: {error}") from None


def with_fast_loops(flags: str) -> str:
    """Returns `flags` with our options added, but for those that are set. XLA reads only one list of extra options."""
    options = ",".join(f"{name}={value}" for name, value in _LOOP_OPTIONS.items() if name not in flags)
    if not options:
        return flags
    if _EXTRA_OPTIONS in flags:
        return re.sub(f"{_EXTRA_OPTIONS}[\"']?", rf"\g<0>{options},", flags)
    return f"{flags} {_EXTRA_OPTIONS}{options}".strip()


def _default(option: str, value: str | bool | int) -> None:
    """Sets a JAX option that the environment leaves open, without importing JAX for it."""
    if option.upper() not in os.environ:
        os.environ[option.upper()] = str(value)
        if "jax" in sys.modules:
            sys.modules["jax"].config.update(option, value)


def _keep_compiled_programs() -> None:
    if "jax" in sys.modules and sys.modules["jax"].config.jax_compilation_cache_dir:
        return
    try:
        folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "neurogames"
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, RuntimeError):
        return  # With no home to write to, runs only start more slowly.
    _default("jax_compilation_cache_dir", str(folder))
    _default("jax_persistent_cache_min_compile_time_secs", 0)
    compilation_cache.install(folder)


def allowed_cores() -> list[int]:
    """Returns the cores on which the system may run this process."""
    return sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else list(range(os.cpu_count() or 1))


def usable_cores() -> list[int]:
    """Returns as many of the allowed cores as this process can keep busy, which a container's CPU quota may limit."""
    import loky

    return allowed_cores()[: loky.cpu_count()]


def device_name() -> str:
    """Returns the device that games run on, as people would name it."""
    import jax

    device, count = jax.local_devices()[0], jax.local_device_count()
    name = "CPU" if device.platform == "cpu" else f"{device.platform.upper()} ({device.device_kind})"
    return name if count == 1 else f"{name} x {count}"
