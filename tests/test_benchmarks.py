import json

import numpy as np
import pytest

import neurogames
from benchmarks.learning import reproduce, row
from benchmarks.learning.tables import scored
from neurogames.sims.pacman import load_maze


@pytest.fixture
def measured(monkeypatch, tmp_path):
    """Replaces the rows with one that has no result yet. Each measurement of it adds to the list."""
    calls = []

    def measure(_):
        calls.append(1)
        return {"scores": np.array([0.123456, 0.5])}

    def table(figures):
        return [["Seed 0", "Seed 1"], [f"{score:.2f}" for score in figures["scores"]]]

    monkeypatch.setattr(row, "RESULTS", tmp_path)
    monkeypatch.setattr(reproduce, "ALL_ROWS", {"toy": row.Row(measure, table, tasks=("xor",))})
    for effect in (
        "docs.publish",
        "reproductions.publish",
        "every_task.publish",
        "strength.publish",
        "jax.clear_caches",
    ):
        monkeypatch.setattr(f"benchmarks.learning.reproduce.{effect}", lambda *arguments: None)
    return calls


def test_a_result_keeps_every_digit_and_is_rounded_when_shown(measured):
    reproduce.main([])
    assert row.stored("toy")["figures"] == {"scores": [0.123456, 0.5]}
    assert reproduce.rendered("toy").endswith("| 0.12 | 0.50 |\n\nCommand: `make reproduce ROWS=toy`")


def test_a_row_runs_again_only_if_it_is_named_or_its_rules_have_changed(measured, tmp_path):
    reproduce.main([])
    reproduce.main([])
    assert len(measured) == 1
    reproduce.main(["toy"])
    assert len(measured) == 2
    (tmp_path / "toy.json").write_text(json.dumps(row.stored("toy") | {"rules_version": {"xor": 0}}))
    reproduce.main([])
    assert len(measured) == 3


def test_a_score_without_luck_is_shown_without_an_interval():
    assert scored({"score": 1, "ci95": None}) == "1.000"
    assert scored({"score": 0.5, "ci95": [0.25, 0.75]}, 2) == "0.50 (0.25 to 0.75)"


def test_the_numba_peer_plays_the_same_game():
    from benchmarks.speed import numba_ghosts

    run = neurogames.evolve(task="pacman_ghosts", encoding="neat", steps=2e7, plots=False, out="run")
    network = numba_ghosts.Network.of(run.encoding.graph(run.champion))
    ticks, catches = numba_ghosts.play(numba_ghosts.Board.of(load_maze("normal")), network, 4000)
    assert catches / 4000 == pytest.approx(run.summary["score"], abs=0.04)
    assert ticks / 4000 == pytest.approx(run.summary["metrics"]["ticks"], rel=0.06)
