"""The compilation cache, XLA's flags, CPU quotas, and what Windows does to files."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from neurogames.errors import UserError
from neurogames.records import files
from neurogames.records.folder import check_vacant
from neurogames.runtime import xla
from neurogames.runtime.compilation_cache import Store
from tests.helpers import run_python

COUNT_HITS = """
import sys, warnings, neurogames
warnings.simplefilter("error")
neurogames.configure()
assert "jax" not in sys.modules
import jax
events = []
jax.monitoring.register_event_listener(lambda event, **_: events.append(event))
assert [jax.jit(lambda x: x * factor)(2) for factor in (3, 4, 5)] == [6, 8, 10]
print(events.count("/jax/compilation_cache/cache_hits"))
"""


def hits(**variables):
    """How many of a few small programs a new process finds in a cache in the current folder."""
    usual = {name: value for name, value in os.environ.items() if name != "JAX_COMPILATION_CACHE_DIR"}
    return int(run_python(COUNT_HITS, env=usual | {"XDG_CACHE_HOME": str(Path.cwd())} | variables))


def size_of(folder):
    return sum(file.stat().st_size for file in Path(folder).iterdir())


def test_damaged_programs_are_replaced_without_a_warning():
    hits()
    entries = sorted(Path("neurogames").iterdir())
    cut, emptied, overwritten = entries[:3]
    cut.write_bytes(cut.read_bytes()[:100])
    emptied.write_bytes(b"")
    overwritten.write_bytes(bytes(overwritten.stat().st_size))
    assert hits() == len(entries) - 3
    assert hits() == len(entries)


def test_the_cache_sheds_old_programs_to_stay_under_its_cap():
    Path("neurogames").mkdir()
    for age, name in enumerate(["newer-cache", "older-cache"], start=1):
        with Path("neurogames", name).open("wb") as file:
            file.truncate(600_000_000)
        os.utime(file.name, (1000 - age, 1000 - age))
    Path("neurogames").rename("moved")
    hits(JAX_COMPILATION_CACHE_DIR=str(Path("moved").absolute()))
    assert Path("moved/older-cache").exists(), "a folder of the user's choice may be another program's too"
    for file in Path("moved").glob("jit*"):
        file.unlink()
    Path("moved").rename("neurogames")
    hits()
    assert [file.name for file in Path("neurogames").glob("*er-cache")] == ["newer-cache"]
    hits(JAX_COMPILATION_CACHE_MAX_SIZE="1000000", XLA_FLAGS="--xla_backend_optimization_level=0")
    assert 0 < size_of("neurogames") <= 1_000_000


def test_the_programs_that_were_used_longest_ago_go_first():
    store = Store(Path(), max_bytes=350)
    Path("notes.txt").write_text("not a program")
    for time, key in enumerate("abc"):
        store.put(key, bytes(100))
        os.utime(f"{key}-cache", (time, time))
    store.get("a")
    store.put("d", bytes(100))
    store.put("too-large", bytes(351))
    assert sorted(file.name for file in Path().iterdir()) == ["a-cache", "c-cache", "d-cache", "notes.txt"]


def test_workers_that_share_the_cache_read_only_whole_programs():
    def work(worker):
        store, lengths = Store(Path(), max_bytes=2_000_000), set()
        for turn in range(200):
            store.put(str(turn % 50), bytes([worker]) * 100_000)
            if (content := store.get(str(turn % 50))) is not None:
                lengths.add(content.count(content[:1]))
        return lengths

    with ThreadPoolExecutor(4) as pool:
        assert set().union(*pool.map(work, range(4))) == {100_000}
    assert size_of(".") <= 2_000_000 + 4 * 100_000


def test_xla_flags_may_name_a_file():
    Path("my flags.txt").write_bytes(
        b'--xla_force_host_platform_device_count=3\r\n--xla_backend_extra_options="a=1"\r\n'
    )
    code = (
        "import os; from neurogames.runtime import xla; xla.configure(devices=xla.usual_devices()); import jax; "
        "print(len(jax.devices('cpu')), os.environ['XLA_FLAGS'])"
    )
    usual = {name: value for name, value in os.environ.items() if name != xla.DEVICES_VARIABLE}
    printed = run_python(code, env=usual | {"XLA_FLAGS": "my flags.txt"})
    assert printed.startswith("3 ")
    assert '="xla_cpu_small_while_loop' in printed
    assert printed.endswith(',a=1"')


def test_xla_flags_that_name_no_file_are_refused(monkeypatch):
    monkeypatch.setenv("XLA_FLAGS", "xla_dump_to=here")
    with pytest.raises(UserError, match="XLA_FLAGS must be flags"):
        xla.configure()


@pytest.mark.parametrize(
    "quota",
    ["echo 50000 100000 > cpu.max", "mkdir cpu; echo 100000 | tee cpu/cpu.cfs_quota_us > cpu/cpu.cfs_period_us"],
)
def test_a_containers_quota_limits_the_workers_and_the_devices(quota):
    container = [
        "unshare",
        "--mount",
        "sh",
        "-ec",
        f'mount -t tmpfs - /sys/fs/cgroup; cd /sys/fs/cgroup; {quota}; "$@"',
        "-",
    ]
    if sys.platform != "linux" or subprocess.run([*container, "true"], check=False, capture_output=True).returncode:
        pytest.skip("mount namespaces cannot be made here")
    code = "from neurogames.runtime import xla; print(len(xla.usable_cores()), xla.usual_devices())"
    usual = {name: value for name, value in os.environ.items() if name != xla.DEVICES_VARIABLE}
    assert subprocess.check_output([*container, sys.executable, "-c", code], env=usual).split() == [b"1", b"1"]


def test_a_file_is_replaced_once_its_reader_lets_go(monkeypatch):
    def replace_as_windows_does(source, target):
        if readers:
            readers.pop()
            raise PermissionError(13, "Access is denied")
        replace(source, target)

    replace = Path.replace
    monkeypatch.setattr(Path, "replace", replace_as_windows_does)
    monkeypatch.setattr(files.time, "sleep", lambda seconds: None)
    readers = [None] * 3
    files.write_atomically(Path("metrics.jsonl"), "first")
    readers = [None] * 100
    with pytest.raises(UserError, match="Access is denied"):
        files.write_atomically(Path("metrics.jsonl"), "second")
    assert {file.name: file.read_text() for file in Path().iterdir()} == {"metrics.jsonl": "first"}


def test_a_folder_has_one_writer_with_the_lock_for_windows(monkeypatch):
    monkeypatch.setattr(files, "_folder_locked", files._file_locked)
    with files.exclusively(Path()):
        check_vacant(Path())
        with pytest.raises(UserError, match="another process"), files.exclusively(Path()):
            pass
    with files.exclusively(Path()):
        check_vacant(Path())
