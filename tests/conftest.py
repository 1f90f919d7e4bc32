import gc
import os
import subprocess
import sys
from pathlib import Path

import jax
import pytest

import neurogames
from neurogames.registry import TASKS
from tests.tiers import markers_of
from tests.toy import ThreeSteps


def _quick_compiler(*flags):
    """Compiling is most of the tests' time, and these flags take two thirds off it. XLA aborts on one that it lacks."""
    flags = flags or [
        "--xla_backend_optimization_level=1",
        "--xla_cpu_use_fusion_emitters=false",
        "--xla_llvm_disable_expensive_passes",
        "--xla_cpu_parallel_codegen_split_count=1",
    ]
    trial = [sys.executable, "-c", "import jax; assert jax.default_backend() == 'cpu'"]
    done = subprocess.run(trial, env=os.environ | {"XLA_FLAGS": " ".join(flags)}, capture_output=True, check=False)
    if not done.returncode:
        return " ".join(flags)
    known = [flag for flag in flags if flag.encode() not in done.stderr]
    return _quick_compiler(*known) if 0 < len(known) < len(flags) else ""


# `XLA_FLAGS= make test` compiles as the product does.
if "XLA_FLAGS" not in os.environ:
    os.environ["XLA_FLAGS"] = _quick_compiler()
# The workers and the commands that they start share a compilation cache. It outlives the run, and is capped at 1 GB.
os.environ["XDG_CACHE_HOME"] = str(Path(__file__).parent.parent / ".pytest_cache" / "compiled")
# Workers and commands share one GPU.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
neurogames.configure(devices=1)
# Many tests make thousands of tiny calls, and on a busy machine each would wait for another thread.
jax.config.update("jax_cpu_enable_async_dispatch", False)
# Tracing is the next largest cost, and much of it goes on recording stack traces and on collecting no garbage.
jax.config.update("jax_traceback_in_locations_limit", 0)
gc.set_threshold(200_000, 20, 100)


@pytest.hookimpl(tryfirst=True)  # `-m` selects in this hook too, and must see the markers.
def pytest_collection_modifyitems(items):
    for item in items:
        for marker in markers_of(item.nodeid):
            item.add_marker(marker)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True, scope="module")
def _room_for_programs():
    """Each compiled program takes memory maps, and XLA crashes when a process runs out: at 65,530 on Linux."""
    maps = Path("/proc/self/maps")
    if maps.exists() and maps.read_bytes().count(b"\n") > 40_000:
        jax.clear_caches()
        gc.collect()


@pytest.fixture(autouse=True, scope="session")
def _short_replays():
    """Drawing the usual 300 frames would take a tenth of the tests' time."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("neurogames.api.replays.MOST_FRAMES", 12)
        yield


@pytest.fixture(scope="session")
def finished_run(tmp_path_factory):
    """A small NEAT run with its pictures. Copy it before changing it."""
    from tests.helpers import SMALL

    out = tmp_path_factory.mktemp("shared") / "run"
    return neurogames.evolve(**SMALL | {"plots": True, "optimizer.node_add_prob": 0.5}, encoding="neat", out=out)


@pytest.fixture
def toy(monkeypatch):
    """The settings of a small run on the three-step game, whose name only this process and this test know."""
    from tests.helpers import SMALL

    monkeypatch.setattr(TASKS, "_entries", dict(TASKS._entries))
    monkeypatch.setattr(TASKS, "_added", set(TASKS._added))
    neurogames.register("task", "three_steps", ThreeSteps)
    return SMALL | {"task": "three_steps"}
