"""Ghosts that change their networks while they play, after Yannakakis and Hallam (2004).

Every so many ticks they try a mutant in hidden games, against their likeness of Pac-Man.
"""

from abc import abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from neurogames.errors import UserError
from neurogames.players.contract import Agent, Player, PlayerContext, PlayerSpec
from neurogames.players.network.crowd import Crowd
from neurogames.players.network.roles import PolicyPlayer
from neurogames.players.rollout import Rollout, RolloutState
from neurogames.players.scripted.likeness import Forecast, Likeness
from neurogames.settings import setting
from neurogames.sims import Sim
from neurogames.sims.pacman import GHOST_SEAT, PACMAN_SEAT, Pacman, Rules, State
from neurogames.sims.pacman.game import CAUGHT
from neurogames.sims.pacman.interest import GAMES_PER_SET, GhostVisits, entropy_of, interest_of_set, visited
from neurogames.sims.pacman.maze import MAX_SIDE
from neurogames.types import Memory, Numeric, Params, PyTree


class Lessons(NamedTuple):
    """What the ghosts take from one game into the next."""

    networks: Params  # the team's params
    evidence: PyTree  # about Pac-Man, for the likeness
    moves: Numeric  # since the last trial
    closing: Numeric  # [ghosts]: the cells by which each one's own steps have neared him since then


class _Mind(NamedTuple):
    lessons: Lessons
    memory: Memory  # the networks'
    forecast: Forecast
    visits: Array
    calls: Array


@dataclass(frozen=True)
class AdaptiveGhosts(Player):
    """Its params are `lessons`, the `moves` between trials, and the mutation's `rate` and `step`."""

    team: PolicyPlayer

    @property
    def is_slow(self) -> bool:
        return True

    @property
    def learns(self) -> bool:
        return True

    @property
    def likeness(self) -> Likeness:
        return Likeness(self.sim, PACMAN_SEAT)

    def learned(self, params: Params, memory: _Mind) -> Params:
        return params | {"lessons": memory.lessons}

    def frozen(self, params: Params) -> Agent:
        """Returns the ghosts as they are, learning no more."""
        return Agent(self.team, params["lessons"].networks)

    def start(self, params: Params, key: Array) -> _Mind:
        memory = self.team.start(params["lessons"].networks, key)
        return _Mind(
            params["lessons"],
            memory,
            self.likeness.no_forecast(),
            jnp.zeros((MAX_SIDE, MAX_SIDE), jnp.int32),
            jnp.float32(0),
        )

    def model_calls(self, memory: _Mind) -> Array:
        return memory.calls

    @abstractmethod
    def trial(self, params: Params, mind: _Mind, rules: Rules, state: State, key: Array) -> tuple[Params, Array]:
        """Returns the networks from now on, and the hidden ticks that it took."""

    def act(self, params: Params, memory: _Mind, rules: Rules, state: State, key: Array) -> tuple[Array, _Mind]:
        def after_trial(mind: _Mind) -> _Mind:
            # The next move's key is near this one, so the trial needs a key that lies far from both.
            networks, calls = self.trial(params, mind, rules, state, jax.random.fold_in(key, 0))
            lessons = Lessons(networks, mind.lessons.evidence, jnp.int32(0), jnp.zeros_like(mind.lessons.closing))
            return mind._replace(lessons=lessons, calls=mind.calls + calls)

        mind = lax.cond(memory.lessons.moves >= params["moves"], after_trial, lambda mind: mind, memory)
        networks, evidence, moves, closing = mind.lessons
        actions, remembered = self.team.act(networks, mind.memory, rules, state, key)
        evidence = self.likeness.weighed(evidence, mind.forecast, state)
        lessons = Lessons(networks, evidence, moves + 1, closing + _closing(state, actions))
        visits = visited(mind.visits, state.ghosts.moved(actions))
        return actions, _Mind(lessons, remembered, self.likeness.forecast(rules, state), visits, mind.calls)


def _closing(state: State, actions: Array) -> Array:
    return state.ghosts.distance(state.pacman) - state.ghosts.moved(actions).distance(state.pacman)


def _mutated(network: Params, rate: Array, step: Array, key: Array) -> Params:
    """Mutates a network. A number that is zero is a link that is not there, and stays so."""
    leaves, structure = jax.tree.flatten(network)

    def mutated(leaf: Array, key: Array) -> Array:
        if not jnp.issubdtype(leaf.dtype, jnp.floating):
            return leaf
        chance, size = jax.random.split(key)
        changes = (leaf != 0) & jax.random.bernoulli(chance, rate, leaf.shape)
        return leaf + changes * step * jax.random.normal(size, leaf.shape)

    return jax.tree.unflatten(structure, list(map(mutated, leaves, jax.random.split(key, len(leaves)))))


@dataclass(frozen=True)
class InterestSeekers(AdaptiveGhosts):
    """The ghosts share a network. A mutation and its opposite play the same set of hidden games, and the network goes
    towards the more interesting one: the further the larger its lead, and with a lead of `sure` all the way.
    """

    def trial(self, params: Params, mind: _Mind, rules: Rules, state: State, key: Array) -> tuple[Params, Array]:
        rollout, (mutation, episodes) = (
            Rollout(self.sim, (self.likeness, self.team), GhostVisits()),
            jax.random.split(key),
        )

        def mutant(share: Array) -> Params:
            return _mutated(mind.lessons.networks, params["rate"], share * params["step"], mutation)

        def tried(sign: Array) -> tuple[Array, Array]:
            seated, numbers = (mind.lessons.evidence, mutant(sign)), np.arange(GAMES_PER_SET)
            games = lax.map(lambda game: rollout.play(rules, seated, rollout.episode_keys(episodes, game)), numbers)
            kill_ticks = jnp.where(games.ending == CAUGHT, games.steps, rules.max_ticks)
            return interest_of_set(kill_ticks, games.facts["entropy"], rules.max_ticks)["interest"], games.steps.sum()

        (interest, opposite), ticks = lax.map(tried, np.array([1, -1], np.float32))
        return mutant(((interest - opposite) / params["sure"]).clip(-1, 1)), ticks.sum()


@dataclass(frozen=True)
class Closers(AdaptiveGhosts):
    """The paper's rule. A mutant of the ghost that has best neared Pac-Man takes the worst's place, if it does better.

    The less the ghosts have spread over the maze, the likelier a trial is, and the larger the mutation.
    """

    def trial(self, params: Params, mind: _Mind, rules: Rules, state: State, key: Array) -> tuple[Params, Array]:
        (networks, evidence, _, closing), (chance, mutation, game) = mind.lessons, jax.random.split(key, 3)
        dullness, worst = 1 - entropy_of(mind.visits), jnp.argmin(closing)
        best = jax.tree.map(lambda leaf: leaf[jnp.argmax(closing)], networks)
        mutant = _mutated(best, params["rate"], params["step"] * jnp.sqrt(dullness), mutation)
        team = jax.tree.map(lambda old, new: old.at[worst].set(new), networks, mutant)
        rollout = Rollout(self.sim, (self.likeness, self.team))
        keys, seated, is_held = rollout.episode_keys(game), (evidence, team), jax.random.bernoulli(chance, dullness)

        def goes_on(now: tuple[RolloutState, Array]) -> Array:
            return is_held & rollout.is_running(rules, now[0]) & (now[0].steps < 2 * params["moves"])

        def tick(now: tuple[RolloutState, Array]) -> tuple[RolloutState, Array]:
            before, after = now[0].state, rollout.turn(rules, seated, keys, now[0])
            ghosts_moved = self.sim.to_move(rules, before)[GHOST_SEAT]
            return after, now[1] + ghosts_moved * _closing(before, after.actions[GHOST_SEAT])[worst]

        last, closed = lax.while_loop(
            goes_on, tick, (rollout.open(rules, seated, keys)._replace(state=state), jnp.int32(0))
        )
        return lax.cond(is_held & (closed > closing[worst]), lambda: team, lambda: networks), last.steps


RULES = {"interest": (InterestSeekers, 1.0, 0.065), "paper": (Closers, 0.01, 0.65)}
"""Each with its usual rate, and its usual step as a share of the network's typical weight."""


def _typical_weight(network: Params) -> float:
    """Returns the root mean square of the numbers that a mutation can change."""
    reals = [np.ravel(leaf) for leaf in jax.tree.leaves(network) if jnp.issubdtype(leaf.dtype, jnp.floating)]
    numbers = np.concatenate(reals)
    return float(np.sqrt(np.square(numbers).sum() / max(np.count_nonzero(numbers), 1)))


@dataclass(frozen=True)
class Adaptive(PlayerSpec):
    """Ghosts: evolved ones that go on learning while they play, to make the games more interesting."""

    player_fields = ("start",)

    start: str = setting("champion", "the run folder whose ghosts they are at first")
    rule: str = setting("interest", "seek interest in hidden games, or nearness as in the paper", choices=tuple(RULES))
    ticks: int = setting(50, "from one trial of a mutant to the next", low=2, high=100_000)
    rate: float | None = setting(None, "the chance that a weight mutates; the rule's own if unset", low=0, high=1)
    step: float | None = setting(None, "the size of a mutation; to suit the weights if unset", low=0, high=100)
    sure: float = setting(0.1, "the lead in interest at which a mutation is taken in full", low=1e-6, high=100)

    def fits(self, sim: Sim, seat: int) -> bool:
        return isinstance(sim, Pacman) and seat == GHOST_SEAT

    def build(self, context: PlayerContext) -> Agent:
        sim, seat = context.sim, context.seat
        assert isinstance(sim, Pacman)
        start = context.make_player(self.start, sim, seat)
        if not isinstance(start.player, PolicyPlayer):
            raise UserError(f"adaptive ghosts start from evolved ones, and {self.start} is not. Give a run folder.")
        kind, rate, step = RULES[self.rule]
        team, networks = start.player, start.params
        if kind is Closers:
            team = Crowd(sim, seat, start.player.encoding)
            networks = jax.tree.map(lambda leaf: np.stack([leaf] * sim.ghosts), networks)
        player = kind(sim, seat, team)
        params = {
            "lessons": Lessons(networks, player.likeness.no_evidence(), np.int32(0), np.zeros(sim.ghosts, np.int32)),
            "moves": np.int32(self.ticks // 2),
            "rate": np.float32(rate if self.rate is None else self.rate),
            "step": np.float32(step * _typical_weight(start.params) if self.step is None else self.step),
            "sure": np.float32(self.sure),
        }
        return Agent(player, params)
