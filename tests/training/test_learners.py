from dataclasses import dataclass

import jax.numpy as jnp
import numpy as np
import pytest

import neurogames
from neurogames.api.compare.grid import conditions_of_test, plan_methods, random_search_for
from neurogames.config.overrides import as_given
from neurogames.config.resolve import resolve
from neurogames.errors import UserError
from neurogames.experiment.build import Experiment
from neurogames.registry import OPTIMIZERS
from neurogames.sims import Discrete, Seat, Sim
from neurogames.training.learners import LearnerSpec
from neurogames.training.predictions import lambda_returns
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
    learners = {name for name in OPTIMIZERS.names() if issubclass(OPTIMIZERS.load(name), LearnerSpec)}
    assert learners == {*LEARNERS, "rtneat"}  # which needs its own game, and has its own file of tests


@pytest.mark.parametrize("name", LEARNERS)
def test_a_learner_learns_resumes_exactly_and_scores_the_same_again(name):
    settings = LEARNERS[name] | {"optimizer": name}
    whole = neurogames.evolve(**settings, generations=6, out="whole")
    neurogames.evolve(**settings, generations=3, out="parts")
    assert_same_run(whole, neurogames.evolve(resume="parts", generations=6))
    assert neurogames.evaluate(whole)["score"] == whole.summary["score"] > whole.summary["baselines"]["random"] + 0.15
    learner = Experiment(whole.config).learner
    begun = learner.candidates(learner.init(whole.champion)).take([0])
    assert np.allclose(learner.space.points(begun), learner.space.points(whole.champion), atol=1e-4)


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
    network = {"task.inputs": "squares", "encoding.hidden": [32]}  # It learns slowly, so challengers go on passing.
    run = neurogames.evolve(**LEARNERS["hill_climb"] | network | settings, optimizer="hill_climb", generations=5)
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
        ("task=roshambo optimizer=alphazero", "needs a game of turns"),
        ("task=othello optimizer=td encoding=neat", "cannot evolve encoding neat"),
        ("task=othello optimizer=td encoding=rnn", "needs encoding=mlp"),
        ("task=othello optimizer=td task.depth=0", "judges positions"),
        ("task=othello optimizer=td task.peers=2", "takes no task.fitness, peers"),
        ("task=othello optimizer=td task.warm_up=2", "or warm_up"),
        ("task=backgammon task.extension=2", "no task.extension"),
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


@dataclass(frozen=True)
class LastWord(Sim):
    """The first seat's move does not matter. The second earns a point by its own, and nobody ever loses one."""

    name, version, endings = "last_word", 1, ("running", "over")
    seats = (Seat("player", Discrete(("nothing", "point")), ("moves",)),) * 2

    def init(self, rules, key):
        return jnp.int32(0)

    def to_move(self, rules, state):
        return jnp.arange(2) == state

    def advance(self, rules, state, actions, key):
        return state + 1, (jnp.float32(0), 3.0 * state * actions[1])

    def ending(self, rules, state):
        return jnp.int32(state >= 2)

    def observe(self, rules, state, seat):
        return jnp.float32(state)[None]

    def scene(self, rules, state):
        raise NotImplementedError


@dataclass(frozen=True)
class AtOnce(LastWord):
    def to_move(self, rules, state):
        return jnp.ones(2, bool)


def first_advance(settings):
    learner = Experiment(resolve(as_given(settings))).learner
    return learner.advance(learner.init(None), 0)


def test_alphazero_learns_who_won_from_a_game_that_is_not_zero_sum():
    state, advance = first_advance(GUIDED | {"task": LastWord, "task.teacher": "random", "optimizer.memory": 1})
    is_second, took_the_point = state.memory.features[:, 0] == 1, state.memory.policy[1::2, 1]
    assert (state.memory.value[is_second] == took_the_point).all()
    assert (state.memory.value[~is_second] == -took_the_point).all()
    assert (advance.evaluations, took_the_point.any()) == (64 * 8, True)
    with pytest.raises(UserError, match="the seats take turns"):
        first_advance(GUIDED | {"task": AtOnce})


def test_a_challenger_gets_both_seats_of_a_game_with_one_level():
    """It cannot win from the first seat, so it is out after its second try there."""
    _, advance = first_advance({"task": LastWord, "optimizer": "hill_climb"})
    assert 2 * 2 * 100 < advance.steps < 3 * 2 * 100


def test_learners_and_evolution_can_be_compared_and_only_alphazero_gets_the_teacher():
    given = {"task": "tictactoe", "methods": "mlp/cma_es,table/menace,mlp/alphazero", "steps": 100}
    methods = plan_methods(given | {"task.teacher": "perfect", "task.test_episodes": 10}).values()
    assert [config.task.settings.teacher for config in methods] == [None, None, "perfect"]
    assert random_search_for([*methods][-1]).task.settings.teacher is None
    assert len({str(conditions_of_test(config)) for config in methods}) == 1


@pytest.mark.parametrize(("preset", "games"), [("quick", 10), ("default", 1000), ("best", 1000)])
def test_tictactoe_validates_alphazero_on_enough_games_to_see_a_rare_loss(preset, games):
    config = resolve({"task": "tictactoe", "optimizer": "alphazero", "preset": preset})
    assert config.task.settings.validation_episodes == games


def test_alphazero_opens_tictactoe_at_random_in_self_play_but_not_in_its_test():
    settings = resolve({"task": "tictactoe", "optimizer": "alphazero"}).task.settings
    assert (settings.training_opening, settings.opening) == (4, 0)
