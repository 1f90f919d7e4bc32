"""Signals, closed terminals and hanging games: the work is kept, and no process is left behind."""

import os
import pty
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from websockets.sync.client import connect

import neurogames
from neurogames.api.compare import processes
from neurogames.records import archive
from tests.helpers import SMALL_DRILL, command, words

FITNESS = """
import multiprocessing, os, pathlib, subprocess, sys, time

def chatty(network):
    print("a line for every candidate", flush=True)
    time.sleep(0.01)
    return 1.0

def hanging(network):
    emulator = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"], stderr=subprocess.DEVNULL)
    pathlib.Path("hanging").write_text(f"{os.getpid()} {emulator.pid}\\n")
    time.sleep(600)

def pooled(network):
    with multiprocessing.get_context("fork").Pool(2) as pool:
        pool.apply_async(time.sleep, (600,))
    return 1.0
"""
SHORT_GRACE = "import sys; from neurogames import cli; cli.watchdog.GRACE_SECONDS = 1; sys.exit(cli.main())"


def judged_by(name):
    Path("judges.py").write_text(FITNESS)
    return [f"task=judges.py:{name}", "task.inputs=2", "task.outputs=1", "encoding=neat", "population=4", "plots=false"]


@pytest.fixture
def start():
    started = []

    def launch(arguments, **options):
        usual = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True, "start_new_session": True}
        started.append(subprocess.Popen(arguments, **usual | options))
        return started[-1]

    yield launch
    for process in started:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def wait_for(name, process):
    while not (Path(name).exists() and Path(name).read_text().endswith("\n")):
        assert process.poll() is None, process.communicate()
        time.sleep(0.02)


def hanging_processes():
    return [psutil.Process(int(pid)) for pid in Path("hanging").read_text().split()]


def assert_they_end(family):
    def is_alive(process):
        with suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    deadline = time.monotonic() + 30
    while any(map(is_alive, family)):
        assert time.monotonic() < deadline
        time.sleep(0.02)


def close_terminal(screen, process):
    os.close(screen)
    for _ in ("the shell", "the system"):
        process.send_signal(signal.SIGHUP)
        time.sleep(0.05)


@pytest.mark.parametrize("ending", ["closed terminal", "Ctrl-C twice", "Ctrl-C that ends a pipe"])
def test_train_saves_its_last_generation(start, ending):
    screen, terminal = os.pipe() if "pipe" in ending else pty.openpty()
    train = command("train", *judged_by("chatty"), "generations=1000000", "checkpoint_seconds=1000", "out=run")
    process = start(train, stdout=terminal, stderr=terminal)
    os.close(terminal)
    while not Path("run/history/000003.npz").exists():
        assert os.read(screen, 65536)
    if ending == "closed terminal":
        close_terminal(screen, process)
    else:
        os.close(screen)
        for _ in range(2 if "twice" in ending else 1):
            process.send_signal(signal.SIGINT)
            time.sleep(0.005)
    assert process.wait(300) == 128 + (signal.SIGHUP if ending == "closed terminal" else signal.SIGINT)
    generations = archive.load(Path("run/checkpoint.npz"))["progress"]["generation"]
    assert generations == Path("run/metrics.jsonl").read_text().count("\n") >= 3


def test_one_sigterm_ends_a_hanging_fitness_function_and_says_how_to_go_on(start):
    process = start([sys.executable, "-c", SHORT_GRACE, "train", *judged_by("hanging"), "out=run"])
    wait_for("hanging", process)
    process.terminate()
    messages = process.communicate(timeout=50)[1]
    assert process.returncode == 128 + signal.SIGTERM
    assert "Stopping" in messages
    assert "resume=run" in messages


def test_a_fitness_function_that_ends_its_own_pool_does_not_stop_the_run(start):
    small = "generations=2", "task.validation_episodes=1", "task.test_episodes=2"
    process = start(command("train", *judged_by("pooled"), *small))
    assert "Stopping" not in process.communicate(timeout=300)[1]
    assert process.returncode == 0


@pytest.mark.parametrize(("numbers", "status"), [([signal.SIGKILL], -9), ([signal.SIGINT, signal.SIGINT], 130)])
def test_no_worker_outlives_its_comparison(start, numbers, status):
    process = start(command("compare", *judged_by("hanging"), "steps=100", "seeds=1", "random_search=false"))
    wait_for("hanging", process)
    family = hanging_processes()
    assert family[0].pid != process.pid
    assert os.getpgid(family[0].pid) != process.pid, "Ctrl-C goes to the terminal's group"
    for number in numbers:
        process.send_signal(number)
        time.sleep(0.1)
    process.communicate(timeout=50)
    assert process.returncode == status
    assert_they_end(family)


def test_no_worker_outlives_a_comparison_that_raises(monkeypatch):
    class GivingUp(neurogames.Observer):
        def progress(self, spent):
            if Path("hanging").exists() and Path("hanging").read_text():
                family.extend(hanging_processes())
                raise KeyboardInterrupt

    family, settings = [], dict(word.split("=") for word in judged_by("hanging"))
    monkeypatch.setattr(processes, "_GRACE_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        neurogames.compare(**settings, steps=100, seeds=1, random_search=False, observer=GivingUp())
    assert_they_end(family)


def test_compare_works_beside_files_that_are_named_as_libraries_are(start):
    for name in ("neat", "jax"):
        Path(f"{name}.py").write_text("raise SystemExit('the wrong module')")
    small = "steps=100", "population=8", "seeds=1", "random_search=false", "plots=false"
    process = start(command("compare", "task=xor", "encoding=neat", *small, "out=sweep"))
    messages = process.communicate(timeout=300)[1]
    assert process.returncode == 0, messages
    assert sorted(file.suffix for file in Path("sweep/jobs").iterdir()) == [".log", ".yaml"]


@pytest.mark.parametrize("ending", ["closed terminal", "Ctrl-C twice"])
def test_play_rtneat_keeps_its_team(start, ending):
    screen, terminal = pty.openpty()
    drill = command("play", "rtneat", *words(SMALL_DRILL), "browser=false", "out=team")
    process = start(drill, stdout=terminal, stderr=terminal)
    os.close(terminal)
    shown = b""
    while not (found := re.search(rb"http://(127\.0\.0\.1:\d+)/", shown)):
        shown += os.read(screen, 1024)
    address = found[1].decode()
    with connect(f"ws://{address}/socket", origin=f"http://{address}", proxy=None) as page:
        page.send('{"type": "speed", "speed": 8}')
        while not (replaced := re.search(r"(\d\d+) robots replaced", page.recv())):
            pass
        if ending == "closed terminal":
            close_terminal(screen, process)
        else:
            for _ in range(2):
                process.send_signal(signal.SIGINT)
                time.sleep(0.2)
    assert process.wait(300) == 0
    assert neurogames.load("team").summary["evaluations"] > int(replaced[1])
