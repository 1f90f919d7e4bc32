"""What a run survives: being killed, and going on for a long time."""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import neurogames
from benchmarks.running import Row, Table, trained
from neurogames.experiment.run import Run
from neurogames.records import archive
from neurogames.records.folder import RunFolder, is_run
from neurogames.testing.trees import same

KILLS_A_RUN = 10
_CHECKPOINT_SECONDS = 0.1
_LONG = "task=pacman_ghosts encoding=neat population=40 task.episodes=1 validate_every=50"


def _start(folder: Path, settings: str) -> "subprocess.Popen[bytes]":
    words = [f"resume={folder}"] if is_run(folder) else [*settings.split(), f"out={folder}", "plots=false"]
    return subprocess.Popen([sys.executable, "-m", "neurogames", "train", *words], stderr=subprocess.DEVNULL)


def _generations(folder: RunFolder) -> tuple[int, int]:
    """Those logged, and those in the checkpoint."""
    saved = archive.load(folder.checkpoint)["progress"]["generation"] if folder.checkpoint.exists() else 0
    return len(folder.read_metrics()), saved


def _kill_once(folder: RunFolder, settings: str, rng: random.Random) -> tuple[int, int]:
    """Mostly a moment after the run has got further; now and then while it starts."""
    logged, _ = _generations(folder)
    steps, process = folder.steps_so_far(), _start(folder.path, settings)
    if rng.random() < 0.2:
        time.sleep(rng.uniform(0, 4))
    else:
        while process.poll() is None and folder.steps_so_far() <= steps:
            time.sleep(0.002)
        time.sleep(rng.uniform(0, 2 * _CHECKPOINT_SECONDS))
    process.kill()
    if process.wait() >= 0:
        raise RuntimeError(f"{settings} ended by itself after generation {logged}, with status {process.returncode}")
    return _generations(folder)


def _is_same(first: Run, second: Run) -> bool:
    def trace(run: Run) -> object:
        return [row | {"seconds": 0} for row in run.metrics], (run.summary or {}) | {"seconds": 0, "device": ""}

    return trace(first) == trace(second) and same(first.champion.arrays(), second.champion.arrays())


def kills(row: Row) -> Table:
    lines, rng = [["Settings", "Kills", "Most generations lost", "Same as an unbroken run"]], random.Random(0)
    for settings in row.runs:
        unbroken = trained(settings)
        with tempfile.TemporaryDirectory() as scratch:
            folder = RunFolder(Path(scratch, "run"))
            often = f"{settings} checkpoint_seconds={_CHECKPOINT_SECONDS}"
            moments = [_kill_once(folder, often, rng) for _ in range(KILLS_A_RUN)]
            lost = max(logged - saved for logged, saved in moments)
            is_same = _is_same(neurogames.evolve(resume=folder.path), unbroken)
        method = settings.removeprefix(_SMALL).strip()
        lines.append([f"`{method}`", str(len(moments)), str(lost), "yes" if is_same else "no"])
    return lines


def long_run() -> Table:
    """Linux only, since it reads the resident size from /proc."""
    lines = [["Up to generation", "Median memory", "Most memory", "Run folder", "Hidden nodes of the best"]]
    with tempfile.TemporaryDirectory() as scratch:
        folder = RunFolder(Path(scratch, "run"))
        # It is stopped at its last mark, so that no test or picture is measured.
        process = _start(folder.path, f"{_LONG} generations=1000000")
        try:
            for mark in (500, 1000, 2500, 5000):
                resident = [_resident_bytes(process.pid)]
                while process.poll() is None and not _has_reached(folder, mark):
                    time.sleep(0.2)
                    resident.append(_resident_bytes(process.pid))
                size = sum(file.stat().st_size for file in folder.path.rglob("*.*") if file.suffix != ".partial")
                sizes = (f"{amount / 2**20:.1f} MB" for amount in (statistics.median(resident), max(resident), size))
                lines.append([f"{mark:,}", *sizes, str(folder.read_metrics()[mark - 1]["hidden"])])
        finally:
            process.kill()
            process.wait()
    return lines


def _resident_bytes(pid: int) -> int:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def _has_reached(folder: RunFolder, generation: int) -> bool:
    return folder.metrics.exists() and folder.metrics.read_bytes().count(b"\n") >= generation


_SMALL = "task=pacman_ghosts population=24 generations=500 task.episodes=2 task.validation_episodes=8"
_METHODS = ("encoding=mlp", "encoding=rnn optimizer=ep", "encoding=neat", "encoding=marker", "encoding=gp")
ROWS = {
    "kills": Row(kills, tuple(f"{_SMALL} {method}" for method in _METHODS), seeds=1, probe="generations=2"),
}
