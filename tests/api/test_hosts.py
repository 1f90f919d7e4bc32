"""How hosts find each other: on loopback, and in network namespaces that stand for machines that run Debian."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import jax
import psutil
import pytest

import neurogames
from neurogames.errors import UserError
from neurogames.runtime import host_links
from neurogames.runtime.host_links import Introduction, await_hosts, call_first_host
from tests.helpers import assert_same_run, words

ADDRESSES = {"alder": "10.9.0.1", "birch": "10.9.0.2"}
TINY = {"task": "cartpole", "encoding": "mlp", "optimizer": "ga", "population": 8, "generations": 2, "plots": False}
IMPATIENT = (
    "import sys; from neurogames import cli; from neurogames.runtime import host_links; "
    "host_links.WAIT_SECONDS = host_links.LOOKUP_SECONDS = 0; sys.exit(cli.main())"
)


def ip(*arguments):
    subprocess.run(["ip", *arguments], check=True, capture_output=True)


@pytest.fixture
def train_on(tmp_path_factory):
    """Starts `train` on one of two machines, which are joined by a cable and to nothing else."""
    spaces = {name: f"neurogames-{os.getpid()}-{name}" for name in ADDRESSES}
    processes = []

    def start(name, *settings, launch=("-m", "neurogames")):
        names = tmp_path_factory.mktemp(name) / "hosts"
        lines = [f"{'127.0.1.1' if other == name else address} {other}" for other, address in ADDRESSES.items()]
        names.write_text("\n".join(["127.0.0.1 localhost", *lines, ""]))
        script = 'echo "$1" > /proc/sys/kernel/hostname && mount --bind "$2" /etc/hosts && shift 2 && exec "$@"'
        machine = ["ip", "netns", "exec", spaces[name], "unshare", "--uts", "--mount", "sh", "-c", script, "-"]
        train = [sys.executable, *launch, "train", "hosts=2", *settings]
        options = {"env": os.environ | {"JAX_PLATFORMS": "cpu"}, "stderr": subprocess.PIPE, "text": True}
        processes.append(subprocess.Popen([*machine, name, names, *train], **options))
        return processes[-1]

    try:
        try:
            for space in spaces.values():
                ip("netns", "add", space)
            ip("-n", spaces["alder"], "link", "add", "eth0", "type", "veth", "peer", "eth0", "netns", spaces["birch"])
            ip("netns", "exec", spaces["alder"], "unshare", "--uts", "--mount", "true")
        except (OSError, subprocess.CalledProcessError):
            pytest.skip("network namespaces cannot be made here")
        for name, space in spaces.items():
            ip("-n", space, "address", "add", f"{ADDRESSES[name]}/24", "dev", "eth0")
            ip("-n", space, "link", "set", "eth0", "up")
            ip("-n", space, "link", "set", "lo", "up")
        yield start
    finally:
        for process in processes:
            process.kill()
            process.communicate()
        if shutil.which("ip"):
            for space in spaces.values():
                subprocess.run(["ip", "netns", "delete", space], check=False, capture_output=True)


def open_ports(process):
    listing = ["nsenter", f"--net=/proc/{process.pid}/ns/net", "ss", "--listening", "--tcp", "--numeric", "--no-header"]
    return [line.split()[3] for line in subprocess.check_output(listing, text=True).splitlines()]


def wait_until(condition, process):
    while not condition():
        assert process.poll() is None, process.communicate()[1]
        time.sleep(0.05)


@pytest.mark.skipif(jax.default_backend() != "cpu", reason="the other processes play on the CPU")
def test_a_coordinator_that_calls_itself_loopback_is_found_by_its_name(train_on):
    first = train_on("alder", "coordinator=alder:5000", "host=0", *words(TINY), "out=shared")
    second = train_on("birch", "coordinator=alder:5000", "host=1")
    messages = [process.communicate(timeout=300)[1] for process in (first, second)]
    assert [first.returncode, second.returncode] == [0, 0], messages
    assert "open on all its addresses" in messages[0]
    assert_same_run(neurogames.load("shared"), neurogames.evolve(**TINY))


def test_only_the_coordinators_address_is_open_and_only_until_all_have_joined(train_on):
    endless = TINY | {"generations": 10**9}
    first = train_on("alder", "coordinator=10.9.0.1:5000", "host=0", *words(endless), "out=shared")
    wait_until(lambda: psutil.Process(first.pid).cmdline()[:1] == [sys.executable] and open_ports(first), first)
    assert open_ports(first) == ["10.9.0.1:5000"]
    second = train_on("birch", "coordinator=10.9.0.1:5000", "host=1")
    wait_until(Path("shared/history").exists, first)
    assert open_ports(first) == open_ports(second) == []
    second.kill()
    assert "host 1 has gone" in first.communicate(timeout=300)[1]
    assert first.returncode == 2


@pytest.mark.parametrize(
    ("coordinator", "host", "cause"),
    [
        ("10.9.0.1:5000", 1, "the connection is refused"),
        ("10.8.0.1:5000", 1, "Network is unreachable"),
        ("cedar:5000", 1, "does not know the name cedar"),
        ("birch:5000", 1, "127.0.1.1, which is this machine itself"),
        ("10.9.0.1:5000", 0, "10.9.0.1 is not this machine's address"),
        ("10.9.0.2:5000", 0, "host 1 did not join"),
    ],
)
def test_a_host_that_cannot_connect_ends_with_the_cause(train_on, coordinator, host, cause):
    process = train_on("birch", f"coordinator={coordinator}", f"host={host}", "task=xor", launch=("-c", IMPATIENT))
    assert cause in process.communicate(timeout=300)[1]
    assert process.returncode == 2


def test_a_signal_ends_the_wait_for_other_hosts(train_on):
    first = train_on("alder", "coordinator=10.9.0.1:5000", "host=0", "task=xor")
    wait_until(lambda: psutil.Process(first.pid).cmdline()[:1] == [sys.executable] and open_ports(first), first)
    first.terminate()
    assert "without waiting" not in first.communicate(timeout=300)[1]
    assert first.returncode == 128 + signal.SIGTERM


@pytest.fixture
def coordinator():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return f"127.0.0.1:{free.getsockname()[1]}"


def nothing():
    pass


@pytest.mark.parametrize(
    ("callers", "cause"),
    [
        ([Introduction(1, 2, "1")], "host 1 was started with hosts=2, and host 0 with hosts=3"),
        ([Introduction(1, 3, "2")], "host 1 has neurogames 2, and host 0 has 1"),
        ([Introduction(2, 3, "1")] * 2, "two hosts were started with host=2"),
    ],
)
def test_hosts_that_were_started_amiss_both_hear_how(coordinator, callers, cause):
    joined = {}
    with ThreadPoolExecutor() as pool:
        first = pool.submit(await_hosts, coordinator, Introduction(0, 3, "1"), joined, nothing)
        links = [call_first_host(coordinator, caller, nothing) for caller in callers]
        for end in (first.result, links[-1].receive):
            with pytest.raises(UserError, match=cause):
                end()
    for link in (*links, *joined.values()):
        link.close()


def test_a_caller_that_is_no_host_takes_no_place(coordinator):
    joined = {}
    with ThreadPoolExecutor() as pool:
        first = pool.submit(await_hosts, coordinator, Introduction(0, 3, "1"), joined, nothing)
        links = [call_first_host(coordinator, Introduction(1, 3, "1"), nothing)]
        with socket.create_connection(tuple(coordinator.split(":"))) as health_check:
            health_check.sendall(b"GET / HTTP/1.1\r\n\r\n")
        links.append(call_first_host(coordinator, Introduction(2, 3, "1"), nothing))
        first.result()
    long_message = os.urandom(5_000_000)
    links[1].send(long_message)
    assert joined[2].receive() == long_message
    for link in (*links, *joined.values()):
        link.close()


def test_a_port_that_another_program_has_is_named_as_such(monkeypatch):
    def answer():
        with other.accept()[0] as connection:
            connection.sendall(b"220 some other service is ready\r\n")

    monkeypatch.setattr(host_links, "WAIT_SECONDS", 0)
    with socket.create_server(("127.0.0.1", 0)) as other:
        taken = f"127.0.0.1:{other.getsockname()[1]}"
        with pytest.raises(UserError, match="already in use"):
            await_hosts(taken, Introduction(0, 2, "1"), {}, nothing)
        threading.Thread(target=answer).start()
        with pytest.raises(UserError, match="another program"):
            call_first_host(taken, Introduction(1, 2, "1"), nothing)
