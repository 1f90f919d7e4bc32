import re

from tests.helpers import ROOT
from tests.tiers import LISTED, markers_of


def test_each_listed_test_exists():
    def exists(file, start):
        return f"def {start.partition('[')[0]}" in (ROOT / "tests" / file).read_text()

    listed = [(file, start) for files in LISTED.values() for file, starts in files.items() for start in starts]
    assert [entry for entry in listed if not exists(*entry)] == []


def test_the_make_targets_know_every_marker():
    (selection,) = re.findall(r"^SLOW_TIER = (.*)", (ROOT / "Makefile").read_text(), re.MULTILINE)
    assert set(selection.split(" or ")) == set(LISTED) - {"fast"}


def test_a_case_that_is_listed_as_fast_has_no_marker():
    assert markers_of("tests/test_contracts.py::test_task[chess]") == ["slow"]
    assert markers_of("tests/test_contracts.py::test_task[cartpole]") == []
