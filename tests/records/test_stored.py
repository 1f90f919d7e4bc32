"""Runs as earlier versions wrote them. Add to tests/stored, and never change what is there."""

import shutil

import pytest

import neurogames
from neurogames.records.archive import FORMAT_VERSION
from neurogames.registry import OPTIMIZERS
from tests.helpers import ROOT

STORED = sorted((ROOT / "tests" / "stored").glob("format_*/*"))


@pytest.mark.parametrize("folder", STORED, ids=lambda folder: f"{folder.parent.name}-{folder.name}")
def test_a_stored_run_opens_scores_as_it_did_and_goes_on(folder):
    stored = neurogames.load(shutil.copytree(folder, "run"))
    summary, metrics = stored.summary, stored.metrics
    assert not stored.encoding.is_network or stored.network.nodes
    # Another processor may round otherwise, and end a game a step sooner.
    assert neurogames.evaluate(stored)["score"] == pytest.approx(summary["score"], rel=0.02)
    longer = neurogames.evolve(resume="run", generations=len(metrics) + 2)
    assert longer.metrics[:-2] == metrics
    assert longer.metrics[-1]["champion"] >= metrics[-1]["champion"]


def test_every_kind_of_genome_is_stored_in_todays_format():
    runs = [neurogames.load(folder) for folder in STORED if folder.parent.name == f"format_{FORMAT_VERSION}"]
    declared = [OPTIMIZERS.load(name) for name in OPTIMIZERS.names()]
    kinds = {kind for one in declared for kind in one.genome_kinds}
    assert {run.encoding.space.kind for run in runs} == kinds
