"""The roles of a network: it names an action, judges positions for a search, or guides a tree search."""

import math
from dataclasses import dataclass
from functools import partial

import jax
import jax.numpy as jnp
from jax import Array

from neurogames.encodings import Encoding, Genomes
from neurogames.encodings.calling import CallableParams
from neurogames.keys import quick_uniform
from neurogames.players.choosing import best_legal, draw
from neurogames.players.contract import Agent, Player
from neurogames.players.handicap import Handicapped
from neurogames.players.search.alphabeta import Searcher
from neurogames.players.search.greedy import Greedy
from neurogames.players.search.negamax import Search
from neurogames.players.search.value_functions import NetworkValue
from neurogames.runtime.lanes import with_lanes_last
from neurogames.sims import Buttons, Continuous, Discrete, Sim
from neurogames.sims.multi_action import MultiActionGame
from neurogames.sims.multi_discrete import MultiDiscrete
from neurogames.sims.python_env import FitnessFunctionEnv
from neurogames.types import Memory, Params, Rules, State

JUDGE_OUTPUTS = ("value",)


@dataclass(frozen=True)
class PolicyPlayer(Player):
    """Takes the legal action with the highest output, or the outputs themselves as a continuous action.

    A button is pressed when its output is above the middle of its range. All units of a seat share the params, and
    each has its own memory.
    """

    encoding: Encoding

    @property
    def lockstep(self) -> bool:
        return self.encoding.lockstep or self.runs_in_lanes

    @property
    def runs_in_lanes(self) -> bool:
        return self.encoding.runs_in_lanes and not self.sim.seats[self.seat].units

    def uses_luck(self, params: Params) -> bool:
        return self.encoding.draws

    def start(self, params: Params, key: Array) -> Memory:
        return self.encoding.start(params, self.sim.seats[self.seat].unit_shape)

    def outputs(self, params: Params, memory: Memory, features: Array) -> tuple[Array, Memory]:
        if self.runs_in_lanes:
            return with_lanes_last(self.encoding.apply, self.encoding.apply_in_lanes)(params, memory, features)
        return self.encoding.apply(params, memory, features)

    def act(self, params: Params, memory: Memory, rules: Rules, state: State, key: Array) -> tuple[Array, Memory]:
        outputs, memory = self.outputs(params, memory, self.sim.observe(rules, state, self.seat))
        if self.encoding.draws:
            return draw(outputs * self.sim.legal(rules, state, self.seat), quick_uniform(key)), memory
        space = self.sim.seats[self.seat].actions
        greatest = self.encoding.greatest_preference
        preferences = jnp.clip(outputs, -greatest, greatest) if greatest < math.inf else outputs
        if isinstance(space, Discrete):
            return best_legal(preferences, self.sim.legal(rules, state, self.seat)), memory
        if isinstance(space, MultiDiscrete):
            return preferences, memory
        low, high = self.encoding.output_range
        if isinstance(space, Buttons):
            return outputs > (low + high) / 2, memory
        action = (outputs - (low + high) / 2) * (2 / (high - low))
        if isinstance(space, Continuous) and space.scale.has_open_ends and not self.encoding.has_bounded_outputs:
            action = space.scale.eased(action)
        return jnp.where(jnp.isnan(action), 0.0, jnp.clip(action, -1.0, 1.0)), memory


@partial(jax.jit, static_argnums=0)
def activity(player: Player, params: Params, memory: Memory, rules: Rules, state: State) -> Array:
    """Returns the values of a network player's nodes in this state; of its first unit, if it has several."""
    if isinstance(player, Handicapped):
        return activity(player.player, params.player, memory.player, rules, state)
    if isinstance(player, Searcher):
        assert isinstance(player.judge, NetworkValue)
        encoding, memory = player.judge.encoding, memory.judge
    else:
        encoding = player.encoding  # type: ignore[attr-defined]
        memory = memory if isinstance(player, PolicyPlayer) else encoding.start(params)
    values, _ = encoding.activity(params, memory, player.sim.observe(rules, state, player.seat))
    return values[0] if player.sim.seats[player.seat].units else values


def output_names(sim: Sim, seat: int, limits: Search | None) -> tuple[str, ...]:
    actions = sim.seats[seat].actions.names
    return actions if limits is None else (*actions, *JUDGE_OUTPUTS) if limits.simulations else JUDGE_OUTPUTS


def network_player(sim: Sim, seat: int, encoding: Encoding, limits: Search | None = None) -> Player:
    """Returns the player that a network is in this seat.

    With `limits`, the network is the judge or the guide of a search.
    """
    if limits is None:
        return PolicyPlayer(sim, seat, encoding)
    if limits.simulations:
        from neurogames.players.network.mcts import MctsPlayer

        return MctsPlayer(sim, seat, encoding, limits.simulations)
    if isinstance(sim, MultiActionGame):
        return Greedy(sim, seat, encoding)
    return Searcher(sim, seat, NetworkValue(encoding), limits)


def network_params(sim: Sim, encoding: Encoding, genomes: Genomes, capacity: int = 0) -> Params:
    """Returns the params of these genomes' players in this game, stacked over the population."""
    if isinstance(sim, FitnessFunctionEnv):
        return CallableParams.of(encoding, genomes, capacity)
    return encoding.decode(genomes, capacity)


def network_agent(sim: Sim, seat: int, encoding: Encoding, genome: Genomes, limits: Search | None = None) -> Agent:
    """Returns the agent that plays one genome in this seat."""
    params = jax.tree.map(lambda leaf: leaf[0], network_params(sim, encoding, genome))
    return Agent(network_player(sim, seat, encoding, limits), params)
