"""A real scheduler and real workers, on loopback."""

import io
import json
import shutil
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import psutil
import pytest

import neurogames
from neurogames.api.compare import cluster
from neurogames.errors import UserError
from neurogames.records import bundle
from neurogames.records.folder import RunFolder
from tests.helpers import ROOT, assert_same_run, contents

QUIET = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
SWEEP = {"task": "catch.py:Catch", "encoding": "neat", "population": 16, "steps": 300_000, "plots": False}


@pytest.fixture
def workers(tmp_path_factory):
    """The scheduler's address and two workers, in a folder from which the caller's files cannot be seen."""
    elsewhere, processes = tmp_path_factory.mktemp("cluster"), []

    def start(*arguments):
        dask = [sys.executable, "-m", "dask", *arguments, *QUIET]
        processes.append(subprocess.Popen(dask, cwd=elsewhere, stderr=subprocess.DEVNULL))
        return processes[-1]

    try:
        scheduler, file = start("scheduler", "--port", "0", "--scheduler-file", "address"), elsewhere / "address"
        while not (file.exists() and file.read_text().endswith("}")):
            assert scheduler.poll() is None
            time.sleep(0.05)
        address = json.loads(file.read_text())["address"]
        options = "--nthreads", "1", "--no-nanny", "--local-directory", "."
        yield address, [start("worker", address, *options) for _ in range(2)], elsewhere
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.mark.filterwarnings("ignore:the cluster has no worker yet")
def test_a_sweep_that_loses_a_worker_has_the_scores_of_a_local_one(workers, monkeypatch):
    address, (victim, _), elsewhere = workers
    shutil.copy(ROOT / "examples" / "catch.py", ".")
    monkeypatch.setattr(cluster, "SLICE_SECONDS", 0)  # One generation.

    class KillHalfWay(neurogames.Observer):
        def progress(self, spent):
            if spent and len(list(elsewhere.rglob("checkpoint.npz"))) == 2:
                victim.kill()
                monkeypatch.setattr(cluster, "SLICE_SECONDS", 300)
            return True

    result = neurogames.compare(**SWEEP, seeds=2, random_search=False, scheduler=address, observer=KillHalfWay())
    assert victim.poll() is not None
    assert not result["failures"]
    local = [neurogames.evolve(**SWEEP, seed=seed) for seed in range(2)]
    assert result["methods"][0]["scores"] == [run.summary["score"] for run in local]
    for run, name in zip(local, result["methods"][0]["runs"], strict=True):
        assert run.summary["generations"] > 3
        assert_same_run(run, neurogames.load(Path(result["folder"], name)))


@pytest.mark.filterwarnings("ignore:the cluster has no worker yet")
def test_a_run_that_hangs_on_a_worker_ends_with_its_sweep(workers, monkeypatch):
    mark = Path("hanging").absolute()
    hanging = f"def judge(network):\n    Path({str(mark)!r}).write_text(str(os.getpid()))\n    time.sleep(600)\n"
    Path("judge.py").write_text(f"import os, time\nfrom pathlib import Path\n{hanging}")
    monkeypatch.setattr(cluster, "_STOP_SECONDS", 0)

    class UntilItHangs(neurogames.Observer):
        def progress(self, spent):
            return not (mark.exists() and mark.read_text())

    task = {"name": "judge.py:judge", "inputs": 2, "outputs": 1}
    sweep = {"steps": 100, "seeds": 1, "random_search": False, "scheduler": workers[0]}
    assert neurogames.compare(task=task, **sweep, observer=UntilItHangs()) is None
    assert not psutil.wait_procs([psutil.Process(int(mark.read_text()))], timeout=120)[1]


@pytest.mark.parametrize("address", ["127.0.0.1:8786", "tcp://127.0.0.1", "tcp://127.0.0.1:99999"])
def test_a_bad_address_leaves_no_folder(address):
    with pytest.raises(UserError, match="tcp://HOST:PORT"):
        neurogames.compare(task="pacman_ghosts", scheduler=address)
    assert not list(Path().iterdir())


def test_a_run_travels_whole(finished_run):
    bundle.unpack(bundle.pack(finished_run.folder), RunFolder(Path("copy")))
    assert sorted(contents("copy").values()) == sorted(contents(finished_run.path).values())


@pytest.mark.parametrize("name", ["../config.yaml", "/config.yaml", "history/../../x.npz", "game.py"])
def test_nothing_but_a_runs_files_is_taken_from_another_machine(name):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as file:
        file.writestr("config.yaml", "")
        file.writestr(name, "")
    with pytest.raises(UserError, match="no file of a run"):
        bundle.unpack(content.getvalue(), RunFolder(Path("copy")))
    assert not list(Path().iterdir())
