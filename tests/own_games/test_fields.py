"""Whatever trains can be opened again."""

import math
from dataclasses import dataclass, field, make_dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import neurogames
from neurogames.config.overrides import as_given, read_settings
from neurogames.config.resolve import resolve
from neurogames.experiment.players import make_player
from neurogames.files.yaml import to_stored_yaml
from neurogames.sims import Continuous

TINY = {"population": 6, "encoding": "neat", "plots": False, "task.validation_episodes": 2, "task.test_episodes": 2}


class Idle:
    actions, max_steps = 2, 1

    def init(self, key):
        return 0.0

    def step(self, state, action, key):
        return state, 0.0, False

    def observe(self, state):
        return [state]


@dataclass(frozen=True)
class Data(Idle):
    row: str = "  a%20 ${b} "
    rows: list[str] = field(default_factory=lambda: [" a", "b, c ", "null", ""])
    prices: list[float] = field(default_factory=lambda: [step / 7 for step in range(6000)])
    goal: tuple[int, ...] = (0,)
    corner: tuple[float, float] = (0.5, 1.5)
    far: float = math.inf
    stakes: int = 3

    def step(self, state, action, key):
        return state, len(self.row) + len("".join(self.rows)) + self.prices[-1] + sum(self.goal), False


def game_of(layer):
    return resolve(layer).task.settings.build(make_player).sim.game


def test_fields_come_back_exactly_from_a_run():
    game = Data(goal=(1, 2))
    run = neurogames.evolve(task=game, **TINY, generations=1)
    assert run.summary["score"] == pytest.approx(12 + 11 + 857 + 3)
    assert game_of(as_given({"task": Data}) | {k: v for k, v in run.settings.items() if k != "task"}) == game
    assert neurogames.evolve(resume=run, generations=2).summary["score"] == run.summary["score"]
    result = neurogames.compare(task=game, **TINY, steps=10, seeds=1, random_search=False)
    assert result["methods"][0]["scores"] == [run.summary["score"]]


def test_a_tuple_is_a_setting_of_its_own_length():
    assert game_of(as_given({"task": Data, "task.goal": "[4,5]"})).goal == (4, 5)
    with pytest.raises(neurogames.UserError, match=r"task\.corner must have 2 items"):
        game_of(as_given({"task": Data, "task.corner": "[1]"}))


@settings(derandomize=True, max_examples=150, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.text(st.sampled_from(" \t\n\r\xa0\x85\u2028\ufeff\0\x1a#:-'\"\\%~ae") | st.characters(codec="utf-8")))
def test_any_text_survives_the_stored_settings(text):
    Path("config.yaml").write_text(to_stored_yaml({"task": {"row": text, "rows": [text, text]}}, 1), "utf-8")
    assert read_settings("config.yaml")[0] == {"task.row": text, "task.rows": [text, text]}


def test_settings_that_could_not_be_read_again_are_refused_at_the_start():
    lists = [(f"table_{n}", list[int], field(default_factory=lambda: [0] * 100_000)) for n in range(6)]
    with pytest.raises(neurogames.UserError, match="500,000 values"):
        neurogames.evolve(task=make_dataclass("Vast", lists, bases=(Idle,), frozen=True), **TINY, out="run")
    assert not Path("run").exists()


def test_a_run_on_the_largest_track_opens_again():
    radius, points = 20_000 / math.tau, 40_000
    angles = (math.tau * point / points for point in range(points))
    Path("ring.csv").write_text("".join(f"{radius * math.cos(a):.3f},{radius * math.sin(a):.3f}\n" for a in angles))
    run = neurogames.evolve(task={"name": "racing", "track": "ring.csv", "episodes": 1}, **TINY, generations=1)
    assert run.folder.config.stat().st_size > 1_000_000
    assert neurogames.load(run.path).config.task.settings.track.count("\n") >= points - 1


def test_a_run_that_fails_in_its_first_generation_frees_its_folder():
    task = {"inputs": 1, "outputs": 1}
    with pytest.raises(neurogames.UserError, match="ZeroDivisionError"):
        neurogames.evolve(task=task | {"name": lambda network: 1 / 0}, **TINY, out="run")
    mended = {"task": task | {"name": lambda network: 1}, **TINY, "generations": 1, "out": "run"}
    assert neurogames.evolve(**mended).summary["score"] == 1
    with pytest.raises(neurogames.UserError, match="already holds a run"):
        neurogames.evolve(**mended)


def test_continuous_actions_come_in_their_ranges():
    class Heater(Idle):
        actions = Continuous(("degrees",), ((10, 30),))

        def step(self, state, action, key):
            return state, action[0], False

    assert neurogames.evaluate("random", task=Heater, episodes=4000)["score"] == pytest.approx(20, abs=0.3)
    run = neurogames.evolve(task=Heater, **TINY, generations=1)
    assert run([0])[0] == pytest.approx(run.summary["score"], rel=1e-5)


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"observe": lambda self, state: {part: [0.0] * 1000 for part in range(101)}}, "101,000 numbers"),
        ({"actions": tuple(map(str, range(10_001)))}, "10,001 actions"),
    ],
)
def test_the_limits_hold_for_all_parts_together(members, cause):
    with pytest.raises(neurogames.UserError, match=cause):
        neurogames.evolve(task=type("Wide", (Idle,), members))


def test_a_neat_python_function_without_its_file_is_refused_before_the_run():
    with pytest.raises(neurogames.UserError, match=r"needs the network's size: .* optimizer.config=FILE"):
        neurogames.evolve(task=lambda genomes, config: None)
