import os
import tempfile

import jax
import pytest

import neurogames

# One compilation cache for this run of the tests, its workers and the commands that they start.
if "PYTEST_XDIST_WORKER" not in os.environ:
    _cache = tempfile.TemporaryDirectory(prefix="neurogames-tests-")
    os.environ["XDG_CACHE_HOME"] = _cache.name
# Workers and commands share one GPU.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
neurogames.configure(devices=1)
# Many tests make thousands of tiny calls, and on a busy machine each would wait for another thread.
jax.config.update("jax_cpu_enable_async_dispatch", False)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True, scope="session")
def _short_replays():
    """Drawing the usual 300 frames would take a tenth of the tests' time."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("neurogames.api.pictures.MOST_FRAMES", 25)
        yield


@pytest.fixture(scope="session")
def finished_run(tmp_path_factory):
    """A small NEAT run with its pictures. Copy it before changing it."""
    from tests.helpers import SMALL

    out = tmp_path_factory.mktemp("shared") / "run"
    return neurogames.evolve(**SMALL | {"plots": True, "optimizer.node_add_prob": 0.5}, encoding="neat", out=out)
