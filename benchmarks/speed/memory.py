"""The memory and the disk space that a long run takes. This reads /proc, so it needs Linux."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from neurogames.records.folder import RunFolder

# The run is killed at the last mark, so that no test or picture is measured.
_ENDLESS = (
    "task=pacman_ghosts task.opponent=cost_based encoding=neat population=40 "
    "task.episodes=1 validate_every=50 generations=1000000"
)


def long_run() -> list[list[str]]:
    lines = [["Up to generation", "Median memory", "Most memory", "Run folder", "Hidden nodes of the best"]]
    with tempfile.TemporaryDirectory() as scratch:
        folder = RunFolder(Path(scratch, "run"))
        command = [sys.executable, "-m", "neurogames", "train", *_ENDLESS.split(), f"out={folder.path}", "plots=false"]
        process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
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
