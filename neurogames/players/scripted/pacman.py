"""The scripted Pac-Man bots and ghosts of Yannakakis and Hallam (2004)."""

from dataclasses import dataclass
from typing import ClassVar

import jax.numpy as jnp
from jax import Array

from neurogames.keys import quick_uniform
from neurogames.players.choosing import best_legal, draw
from neurogames.players.contract import Agent, Player, PlayerContext, PlayerSpec, as_params
from neurogames.settings import probability, setting
from neurogames.sims import Sim
from neurogames.sims.pacman import GHOST_SEAT, PACMAN_SEAT, Pacman, Rules, State, senses
from neurogames.types import Memory

PELLET_COST, EMPTY_COST, BESIDE_GHOST_COST, GHOST_COST, WALL_COST = 0, 10, 50, 100, 1000

Constants = dict[str, Array]


def step_costs(rules: Rules, state: State) -> Array:
    """Returns what a step in each direction costs Pac-Man, [4]."""
    has_pellet = senses.at(state.pellets, senses.neighbours(rules, state.pacman))
    ghost_distance = jnp.where(_harmless(state), senses.NOTHING, senses.ghost_distances(rules, state))
    costs = jnp.where(has_pellet, PELLET_COST, EMPTY_COST)
    costs = jnp.where(ghost_distance == 1, BESIDE_GHOST_COST, costs)
    costs = jnp.where(ghost_distance == 0, GHOST_COST, costs)
    return jnp.where(senses.exits(rules, state.pacman), costs, WALL_COST)


def _harmless(state: State) -> Array:
    """Returns whether the fright will outlast the coming tick."""
    return state.fright > 1


@dataclass(frozen=True)
class CostBasedBot(Player):
    def weights(self, constants: Constants, rules: Rules, state: State) -> Array:
        """Returns each direction's share of the draw, [4]."""
        costs = step_costs(rules, state)
        return costs == costs.min()

    def act(self, params: Constants, memory: Memory, rules: Rules, state: State, key: Array) -> tuple[Array, Memory]:
        return draw(self.weights(params, rules, state), quick_uniform(key)), memory


@dataclass(frozen=True)
class RuleBasedBot(CostBasedBot):
    def weights(self, constants: Constants, rules: Rules, state: State) -> Array:
        exits = senses.exits(rules, state.pacman)
        all_empty = jnp.all((step_costs(rules, state) == EMPTY_COST) | ~exits)
        pellets = senses.pellets_in_sight(rules, state)
        nearness = 1 / jnp.where(pellets == senses.NOTHING, constants["no_pellet_distance"], pellets)
        return jnp.where(all_empty, exits * nearness, super().weights(constants, rules, state))


@dataclass(frozen=True)
class AdvancedBot(RuleBasedBot):
    def weights(self, constants: Constants, rules: Rules, state: State) -> Array:
        ghosts = senses.ghosts_in_sight(rules, state)
        threatened = jnp.any(ghosts != senses.NOTHING) & ~_harmless(state)
        safety = jnp.where(ghosts == senses.NOTHING, constants["no_ghost_distance"], ghosts)
        exits = senses.exits(rules, state.pacman)
        return jnp.where(threatened, exits * safety, super().weights(constants, rules, state))


@dataclass(frozen=True)
class FollowerGhosts(Player):
    def uses_luck(self, params: Constants) -> bool:
        return bool(params["noise"] > 0)

    def pull(self, constants: Constants, state: State) -> tuple[Array, Array]:
        """Returns how strongly each ghost is drawn rightwards and downwards."""
        return senses.offset_to_pacman(state)

    def act(self, params: Constants, memory: Memory, rules: Rules, state: State, key: Array) -> tuple[Array, Memory]:
        right, down = self.pull(params, state)
        preferences = jnp.stack([-down, down, -right, right], axis=-1).astype(jnp.float32)
        preferences = jnp.where(state.fright > 0, -preferences, preferences)
        exits = senses.exits(rules, state.ghosts)
        slip, luck = quick_uniform(key, (2, len(right)))
        return jnp.where(slip < params["noise"], draw(exits, luck), best_legal(preferences, exits)), memory


@dataclass(frozen=True)
class NearOptimalGhosts(FollowerGhosts):
    def pull(self, constants: Constants, state: State) -> tuple[Array, Array]:
        height, width = state.pellets.shape
        pacman, ghost = senses.offset_to_pacman(state), senses.offset_to_nearest_ghost(state)

        def along(to_pacman: Array, to_ghost: Array, side: int) -> Array:
            attraction = (1 - abs(to_pacman) / side) ** constants["attraction_power"]
            repulsion = (1 - abs(abs(to_ghost) - 1) / side) ** constants["repulsion_power"]
            return jnp.sign(to_pacman) * attraction - jnp.sign(to_ghost) * repulsion

        return along(pacman.x, ghost.x, width), along(pacman.y, ghost.y, height)


@dataclass(frozen=True)
class _Script(PlayerSpec):
    """Settings whose fields are a script's constants."""

    player: ClassVar[type[Player]]
    seat: ClassVar[int]

    def fits(self, sim: Sim, seat: int) -> bool:
        return isinstance(sim, Pacman) and seat == self.seat

    def build(self, context: PlayerContext) -> Agent:
        constants = as_params(self)
        return Agent(self.player(context.sim, context.seat), constants)


@dataclass(frozen=True)
class CostBased(_Script):
    """Pac-Man: steps to the cheapest neighbour, where pellets are cheap and ghosts dear."""

    player: ClassVar[type[Player]] = CostBasedBot
    seat = PACMAN_SEAT


@dataclass(frozen=True)
class RuleBased(CostBased):
    """Pac-Man: as cost_based, but on empty ground he heads for pellets that he can see."""

    player: ClassVar[type[Player]] = RuleBasedBot
    no_pellet_distance: float = setting(1e4, "distance assumed where no pellet is in sight", low=1, high=1e6)


@dataclass(frozen=True)
class Advanced(RuleBased):
    """Pac-Man: as rule_based, but he runs from ghosts that he can see."""

    player = AdvancedBot
    no_ghost_distance: float = setting(1e3, "distance assumed where no ghost is in sight", low=1, high=1e6)


@dataclass(frozen=True)
class Followers(_Script):
    """Ghosts: each shrinks the larger of its two offsets from Pac-Man."""

    player: ClassVar[type[Player]] = FollowerGhosts
    seat = GHOST_SEAT
    noise: float = probability(0.0, "chance of a random move")


@dataclass(frozen=True)
class NearOptimal(Followers):
    """Ghosts: drawn to Pac-Man and repelled by each other, so that they surround him."""

    player = NearOptimalGhosts
    attraction_power: float = setting(0.0, "how fast Pac-Man's pull fades with distance", low=0, high=100)
    repulsion_power: float = setting(5.0, "how fast a ghost's push fades with distance", low=0, high=100)
