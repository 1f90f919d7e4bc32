import errno
import io
import json
import os
import zipfile
from pathlib import Path

import numpy as np
import pytest

from neurogames.errors import UserError
from neurogames.records import archive
from neurogames.records.files import exclusively
from neurogames.records.folder import RunFolder, make_folder
from neurogames.testing.trees import same

TREE = {"text": "caf\xe9", "nested": {"list": [1, 0.1, None], "array": np.arange(600.0).reshape(2, -1)}}


def test_an_archive_round_trips_and_opens_in_numpy():
    archive.save(Path("a.npz"), TREE)
    assert same(archive.load(Path("a.npz")), {"format": 1, **TREE})
    assert np.load("a.npz")["array_0"].shape == (2, 300)


def test_a_damaged_archive_reads_right_or_is_refused():
    archive.save(Path("a.npz"), TREE)
    whole, rng, refused = Path("a.npz").read_bytes(), np.random.default_rng(0), 0
    for place in rng.integers(len(whole), size=150).tolist():
        for damaged in (whole[:place], whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :]):
            Path("b.npz").write_bytes(damaged)
            try:
                assert same(archive.load(Path("b.npz")), {"format": 1, **TREE})
            except UserError:
                refused += 1
    assert refused > 250


def test_pickled_arrays_and_newer_formats_are_refused():
    pickled = io.BytesIO()
    np.save(pickled, np.array([print], object))
    with zipfile.ZipFile("a.npz", "w") as file:
        file.writestr("index.json", json.dumps({"format": 1, "x": {"$array": "x"}}))
        file.writestr("x.npy", pickled.getvalue())
    with pytest.raises(UserError, match="damaged"):
        archive.load(Path("a.npz"))
    archive.save(Path("a.npz"), {"format": 99})
    with pytest.raises(UserError, match="newer neurogames"):
        archive.load(Path("a.npz"))


def test_a_full_disk_leaves_the_old_file_whole(monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    archive.save(Path("a.npz"), {"n": 1})
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(UserError, match="No space left"):
        archive.save(Path("a.npz"), {"n": 2})
    assert archive.load(Path("a.npz"))["n"] == 1
    assert [path.name for path in Path().iterdir()] == ["a.npz"]


def test_a_folder_has_one_writer():
    with exclusively(Path()), pytest.raises(UserError, match="another process"), exclusively(Path()):
        pass


def test_runs_started_in_the_same_second_get_their_own_folders():
    assert len({make_folder(None, "task", "neat-s0") for _ in range(3)}) == 3


@pytest.mark.parametrize("count", [200, 201, 1000])
def test_history_is_thinned_evenly(count):
    folder = RunFolder(Path())
    for generation in range(1, count + 1):
        folder.add_history(generation, {})
    kept = list(folder.history())
    assert kept[0] == 1
    assert 100 <= len(kept) <= 200
    assert len(set(np.diff(kept))) == 1


def test_half_a_line_of_metrics_is_ignored():
    folder = RunFolder(Path())
    folder.metrics.write_text('{"steps": 4}\n{"steps": 9}\n{"ste')
    assert (folder.read_metrics(), folder.steps_so_far()) == ([{"steps": 4}, {"steps": 9}], 9)
