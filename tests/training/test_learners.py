import jax.numpy as jnp
import numpy as np
import pytest

import neurogames
from neurogames.api.config import resolve
from neurogames.api.experiment import Experiment
from neurogames.errors import UserError
from neurogames.registry import OPTIMIZERS
from neurogames.training.learners.descent import lambda_returns
from tests.helpers import assert_same_run

FEW_GAMES = {"plots": False, "task.validation_episodes": 20, "task.test_episodes": 200, "validate_every": 2}
TICTACTOE = {"task": "tictactoe", "task.test_opponent": "random"} | FEW_GAMES
GUIDED = {"optimizer": "alphazero", "task.simulations": 4, "encoding.hidden": [32], "optimizer.stretch": 16}
LEARNERS = {
    "td": TICTACTOE | {"optimizer.updates": 50},
    "td_leaf": TICTACTOE | {"optimizer.updates": 100, "task.depth": 2},
    "hill_climb": TICTACTOE | {"population": 500, "optimizer.window": 1000},
    "menace": TICTACTOE | {"population": 300},
    "alphazero": TICTACTOE | GUIDED | {"optimizer.memory": 3, "optimizer.reuse": 20, "task.teacher": "perfect"},
}
LEARNERS["alphazero"]["optimizer.imitation"] = 2


def test_every_learner_is_tested():
    assert {name for name in OPTIMIZERS.names() if hasattr(OPTIMIZERS.load(name), "learner")} == set(LEARNERS)


@pytest.mark.parametrize("name", LEARNERS)
def test_a_learner_learns_resumes_exactly_and_scores_the_same_again(name):
    settings = LEARNERS[name] | {"optimizer": name}
    whole = neurogames.evolve(**settings, generations=6, out="whole")
    neurogames.evolve(**settings, generations=3, out="parts")
    assert_same_run(whole, neurogames.evolve(resume="parts", generations=6))
    assert neurogames.evaluate(whole)["score"] == whole.summary["score"] > whole.summary["baselines"]["random"] + 0.15
    assert (
        neurogames.evolve(**settings, generations=1, init="whole").metrics[0]["champion"]
        >= whole.metrics[-1]["champion"]
    )


def plain_returns(values, rewards, is_last, trace, stride):
    def target(t):
        total = 0
        for step in range(t, min(t + stride, len(values))):
            total += rewards[step]
            if is_last[step]:
                return total
        later = t + stride
        return total + (values[t] if later >= len(values) else (1 - trace) * values[later] + trace * target(later))

    return [target(t) for t in range(len(values))]


@pytest.mark.parametrize("stride", [1, 2])
@pytest.mark.parametrize("trace", [0, 0.7, 1])
def test_lambda_returns_are_those_of_the_formula(trace, stride):
    rng = np.random.default_rng(0)
    values, is_last = rng.uniform(-1, 1, (20, 15)), rng.random((20, 15)) < 0.2
    rewards = is_last * rng.choice([-1.0, 0, 1], values.shape)
    expected = [plain_returns(*lane, trace, stride) for lane in zip(values, rewards, is_last, strict=True)]
    assert np.allclose(
        lambda_returns(*map(jnp.asarray, (values, rewards, is_last)), trace, stride), expected, atol=1e-5
    )


def bars(**settings):
    run = neurogames.evolve(**LEARNERS["hill_climb"] | settings, optimizer="hill_climb", generations=5)
    return [row["bar"] for row in run.metrics], [row["passed"] for row in run.metrics]


def test_the_bar_rises_on_its_schedule_or_when_too_many_pass():
    assert bars(**{"optimizer.bar": "fixed", "optimizer.rises": [1000, 1500]})[0] == [4, 4, 6, 8, 8]
    rising, passed = bars(**{"optimizer.most_passed": 0.001})
    assert min(passed[0] + passed[1], passed[2] + passed[3]) > 0.002
    assert rising == [4, 4, 6, 6, 8]
    assert bars(**{"optimizer.most_passed": 1})[0] == [4] * 5


@pytest.mark.parametrize(("scheme", "changes"), [("michie", {3, 1, -1}), ("simple", {1, -1})])
def test_menace_changes_a_bead_count_for_each_of_its_moves(scheme, changes):
    settings = {"task": "tictactoe", "optimizer": "menace", "population": 1, "task.opponent": "random"}
    learner = Experiment(resolve(settings | {"optimizer.rewards": scheme, "task.colours": "first"})).learner
    seen = set()
    for game in range(60):
        state, advance = learner.advance(learner.init(None), game)
        changed = state.point[state.point != 0].tolist()
        reward = {"michie": {1: 3, 0.5: 1, 0: -1}, "simple": {1: 1, 0.5: 0, 0: -1}}[scheme][advance.metrics["mean"]]
        moves = min((advance.steps + 1) // 2, 4) - advance.metrics["refills"]
        assert changed == [reward] * moves * (reward != 0)
        seen.update(changed)
    assert seen == changes


def test_td_leaf_moves_the_tables_of_chess():
    learner = Experiment(
        resolve({"task": "chess", "optimizer": "td_leaf", "optimizer.updates": 2, "population": 2})
    ).learner
    state, advance = learner.advance(learner.init(None), 0)
    assert (advance.steps, advance.model_calls > 20 * advance.steps) == (128, True)
    assert 0 < np.abs(learner.candidates(state).leaves["tables"]).max() < 0.01


def test_alphazero_runs_on_a_game_of_pgx_and_is_an_opponent():
    settings = FEW_GAMES | GUIDED | {"task": "pgx:tic_tac_toe", "task.test_episodes": 20}
    run = neurogames.evolve(**settings, generations=2)
    assert (run.summary["steps"], run.summary["model_calls"]) == (2 * 64 * 16, 2 * 64 * 16 * 16)
    assert len(run([0] * 18)) == 10
    assert neurogames.evaluate("random", task="pgx:tic_tac_toe", opponent=str(run.path), episodes=20)["score"] < 0.5
    with pytest.raises(UserError, match="simulations must be at least 1"):
        neurogames.evaluate(run, **{"task.simulations": 0})


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("task=cartpole optimizer=td", "needs a board game"),
        ("task=roshambo optimizer=alphazero", "needs a board game"),
        ("task=othello optimizer=td encoding=neat", "cannot evolve encoding neat"),
        ("task=othello optimizer=td encoding=rnn", "needs encoding=mlp"),
        ("task=othello optimizer=td task.depth=0", "judges positions"),
        ("task=othello optimizer=td task.peers=2", "takes no task.fitness, task.peers"),
        ("task=othello optimizer=td task.teacher=wpc", "is for optimizer=alphazero"),
        ("task=othello optimizer=td population=1e6", "past the limit"),
        ("task=othello optimizer=menace", "for tictactoe alone"),
        ("task=othello optimizer=alphazero task.simulations=0", "task.simulations of at least 1"),
        ("task=othello optimizer=alphazero optimizer.memory=10000", "Lower optimizer.memory"),
        ("task=tictactoe optimizer=menace encoding=mlp", "encoding=table"),
        ("task=tictactoe encoding=table task.depth=1", "needs task.depth=0"),
        ("task=backgammon optimizer=td_leaf", "without dice"),
        ("task=backgammon optimizer=alphazero", "fixed set of moves"),
        ("task=backgammon task.depth=4", "at most 3"),
    ],
)
def test_what_a_learner_cannot_do_is_refused_before_a_folder_is_made(settings, cause, tmp_path):
    with pytest.raises(UserError, match=cause):
        neurogames.evolve(**dict(word.split("=") for word in settings.split()))
    assert not any(tmp_path.iterdir())
