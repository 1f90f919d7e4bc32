"""The machine, and the process-wide JAX settings that make runs faster. A library user opts in to those."""

import os
import sys
from pathlib import Path

_EXTRA_OPTIONS = "--xla_backend_extra_options="
_WHOLE_LOOPS = "xla_cpu_small_while_loop_byte_threshold"
_WHOLE_LOOP_BYTES = 100_000_000


def configure(cache: bool = True) -> None:
    """Lets XLA compile a game's loop whole on a CPU, and keeps compiled programs on disk.

    Call it before JAX first computes anything. Settings that are already there are kept.
    """
    os.environ["XLA_FLAGS"] = with_whole_loops(os.environ.get("XLA_FLAGS", ""))
    if cache:
        _keep_compiled_programs()


def with_whole_loops(flags: str) -> str:
    """`flags` with the option added, unless it is set. XLA reads only one list of extra options."""
    if _WHOLE_LOOPS in flags:
        return flags
    option = f"{_EXTRA_OPTIONS}{_WHOLE_LOOPS}={_WHOLE_LOOP_BYTES}"
    if _EXTRA_OPTIONS in flags:
        return flags.replace(_EXTRA_OPTIONS, f"{option},")
    return f"{flags} {option}".strip()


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


def usable_cores() -> list[int]:
    return sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else list(range(os.cpu_count() or 1))


def device_name() -> str:
    """The device that games run on, as people would name it."""
    import jax

    device = jax.devices()[0]
    return "CPU" if device.platform == "cpu" else f"{device.platform.upper()} ({device.device_kind})"
