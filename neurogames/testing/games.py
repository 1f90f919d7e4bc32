"""The contracts of sims, players and tasks."""

from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from neurogames.arena import play
from neurogames.arena.match import level_of
from neurogames.config.overrides import as_given
from neurogames.config.player_names import player_text
from neurogames.config.resolve import resolve
from neurogames.experiment.eval_task import task_from
from neurogames.experiment.players import make_player, seats_for
from neurogames.players import Agent
from neurogames.players.rollout import Rollout
from neurogames.players.uniform import Random
from neurogames.sims import RUNNING, Discrete, Sim
from neurogames.sims.boards import BoardGame
from neurogames.tasks import Task
from neurogames.testing.trees import layout, same
from neurogames.types import Board, Rules, State

MOST_STEPS = 100_000
# A jitted bound method would be traced again for each player that is checked.
_open, _turn, _is_running = (
    jax.jit(step, static_argnums=0) for step in (Rollout.open, Rollout.turn, Rollout.is_running)
)


def _random_game(sim: Sim, rules: Rules, seed: int) -> list[State]:
    rollout = Rollout(sim, tuple(Random().seated(sim, seat).player for seat in range(len(sim.seats))))
    params = ((),) * len(sim.seats)
    keys = rollout.episode_keys(jax.random.key(seed))
    positions = [_open(rollout, rules, params, keys)]
    while _is_running(rollout, rules, positions[-1]):
        assert len(positions) <= MOST_STEPS, f"a game of random moves was still running after {MOST_STEPS:,} steps"
        positions.append(_turn(rollout, rules, params, keys, positions[-1]))
    return [position.state for position in positions]


def check_sim(sim: Sim, rules: Rules, seed: int = 0) -> None:
    """Plays a game of random moves, and checks what the sim says at every step."""
    _checked_game(sim, rules, seed)


def _checked_game(sim: Sim, rules: Rules, seed: int) -> list[State]:
    assert sim.endings[RUNNING] == "running", 'the first of `endings` must be "running"'
    assert isinstance(hash(sim), int), "a sim must be hashable: make it a frozen dataclass"
    on_device = jax.tree.map(jnp.asarray, rules)
    states = _random_game(sim, on_device, seed)
    assert len(states) > 1, "the game is over before it starts"
    first = layout(states[0])
    assert all(layout(state) == first for state in states), "the state changes its shapes or types"
    for leaf in jax.tree.leaves(states[0]):
        assert not jnp.issubdtype(leaf.dtype, jax.dtypes.prng_key), "a key in the state shows planners the future"

    running = jax.tree.map(lambda *leaves: np.stack(leaves), *states[:-1])

    def throughout(question: Any, *arguments: Any) -> np.ndarray:
        return np.asarray(jax.jit(jax.vmap(lambda state: question(on_device, state, *arguments)))(running))

    to_move = throughout(sim.to_move)
    assert to_move.shape[1:] == (len(sim.seats),), "`to_move` needs one entry a seat"
    assert to_move.any(axis=1).all(), "in a running game, some seat must be to move"
    for index, seat in enumerate(sim.seats):
        features = throughout(sim.observe, index)
        assert len(set(seat.features)) == len(seat.features), f"{seat.name} has two features of one name"
        assert features.shape[1:] == (*seat.unit_shape, len(seat.features)), f"{seat.name} needs a name a feature"
        assert features.dtype == np.float32, f"the features of {seat.name} must be float32"
        assert np.isfinite(features).all(), f"a feature of {seat.name} is not finite"
        if isinstance(seat.actions, Discrete):
            legal = throughout(sim.legal, index)
            assert legal.shape[1:] == (*seat.unit_shape, len(seat.actions.names)), "`legal` needs an entry an action"
            assert legal[to_move[:, index]].any(axis=-1).all(), f"{seat.name} is to move but has no legal action"

    last = states[-1]
    assert 0 < int(sim.ending(on_device, last)) < len(sim.endings), "`ending` is not an index into `endings`"
    idle = tuple(seat.idle_action() for seat in sim.seats)
    after, rewards = jax.jit(sim.step)(on_device, last, idle, jax.random.key(seed))
    assert same(after, last), "a finished game must be frozen"
    assert [reward.shape for reward in rewards] == [seat.unit_shape for seat in sim.seats], "one reward a seat and unit"
    assert not any(reward.any() for reward in rewards), "a finished game must pay nothing"
    for state in (states[0], last):
        assert sim.scene(*jax.tree.map(np.asarray, (rules, state))).shapes, "the scene is empty"
    return states


def check_player(player: Any, task: Any, seed: int = 0) -> None:
    """Shows a player every position of a game of random moves. It must act legally, and by its key alone.

    `player` is any PLAYER, and `task` anything that `task=` takes. It is checked in each seat that it fits.
    """
    name, built = player_text(player), task_from(as_given({"task": task}))
    rules = level_of(built.test.match.levels, 0)
    states = _random_game(built.sim, jax.tree.map(jnp.asarray, rules), seed)
    seats = seats_for(name, built.sim, built.test.search)
    for seat in seats[:1] if built.sim.is_symmetric else seats:
        _check_moves(make_player(name, built.sim, seat, built.test.search), rules, states, seed)


def _check_moves(agent: Agent, rules: Rules, states: list[State], seed: int) -> None:
    player, params = agent
    sim, seat = player.sim, player.sim.seats[player.seat]
    rules = jax.tree.map(jnp.asarray, rules)
    act, to_move, legal = jax.jit(player.act), jax.jit(sim.to_move), jax.jit(sim.legal, static_argnums=2)
    memory = player.start(params, jax.random.key(seed))
    expected = layout((seat.idle_action(), memory))
    for step, state in enumerate(states[:-1]):
        if not np.asarray(to_move(rules, state))[player.seat]:
            continue
        key = jax.random.key(seed + step)
        action, remembered = act(params, memory, rules, state, key)
        assert same((action, remembered), act(params, memory, rules, state, key)), "the same key gave another action"
        assert layout((action, remembered)) == expected, "wrong shape or type"
        if isinstance(seat.actions, Discrete):
            is_chosen = np.asarray(action)[..., None] == np.arange(len(seat.actions.names))
            assert (is_chosen & np.asarray(legal(rules, state, player.seat))).any(axis=-1).all(), "an illegal action"
        elif isinstance(sim, BoardGame):
            assert _is_listed(sim, state.board, action), "an illegal action"
        else:
            assert (np.abs(action) <= 1).all(), "a continuous action must lie in [-1, 1]"
        memory = remembered


@partial(jax.jit, static_argnums=0)
def _is_listed(sim: BoardGame, board: Board, action: Any) -> Any:
    return sim.each_move(board, lambda is_found, legal: is_found | (legal == action), jnp.bool_(False))


def check_task(task: Any) -> Task:
    """Checks the presets, sim, baselines and measures of anything that `task=` takes, and returns the task."""
    given = as_given({"task": task})
    spec = resolve(given).task.settings
    fields = {*spec.training_only, *spec.player_fields, *spec.search_fields} - spec.as_dict().keys()
    assert not fields, f"the task names {min(fields, default='')} among its fields, but has no such setting"
    presets = spec.presets
    assert {"quick", "default", "best"} <= set(presets), "a task needs the presets quick, default and best"
    for preset in presets:
        assert resolve(given | {"preset": preset}).run.minutes is None, "a preset's budget must be a count"
    return _checked_task(task_from(given))


def _checked_task(task: Task) -> Task:
    rules = level_of(task.training.match.levels, 0)
    states = _checked_game(task.sim, rules, 0)
    for baseline in task.baselines:
        _check_moves(make_player(baseline, task.sim, task.seat_index, task.test.search), rules, states, 0)
    training, test = (
        play(match, Random().seated(match.sim, task.seat_index).player, (), jax.random.key(0), 3)
        for match in (task.training.match, task.test.match)
    )
    assert task.fitness(training).shape == (1,), "`fitness` must give one number a candidate"
    assert task.score(test).shape == (1, 3), "`score` must give one number a game"
    numbers = [*task.fitness(training), *task.score(test)[0], *task.metrics(test).values()]
    assert np.isfinite(numbers).all(), "a fitness, score or metric is not finite"
    return task
