"""Pac-Man after Yannakakis and Hallam, "Evolving opponents for interesting interactive computer games"."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import ClassVar

import jax.numpy as jnp
from jax import Array, lax

from neurogames.runtime.fusion import fusion_barrier
from neurogames.shapes import Scene
from neurogames.sims.contract import RUNNING, Discrete, Seat, Sim
from neurogames.sims.geometry import Geometry, Place, planes
from neurogames.sims.pacman import paths, senses
from neurogames.sims.pacman.drawing import draw
from neurogames.sims.pacman.maze import DEFAULT_GHOSTS, DIRECTIONS
from neurogames.sims.pacman.state import GHOST_SEAT, PACMAN_SEAT, Cell, Rules, State

CAUGHT, CLEARED, TIME_OUT = 1, 2, 3


@dataclass(frozen=True)
class Pacman(Sim):
    """Pac-Man moves on every tick and the ghosts on every second one, so only a team can catch him."""

    name: ClassVar[str] = "pacman"
    version: ClassVar[int] = 1
    endings: ClassVar[tuple[str, ...]] = ("running", "caught", "cleared", "time_out")
    ignores_illegal: ClassVar[bool] = True
    winners: ClassVar[Mapping[str, int]] = {"caught": GHOST_SEAT, "cleared": PACMAN_SEAT, "time_out": PACMAN_SEAT}

    ghosts: int = DEFAULT_GHOSTS
    pills: bool = False
    paper_inputs: bool = False  # of the ghosts
    path_inputs: bool = False  # of Pac-Man

    @property
    def seats(self) -> tuple[Seat, ...]:
        moves = Discrete(DIRECTIONS)
        fright = ("fright",) if self.pills else ()
        ghost_features = senses.PAPER_GHOST_FEATURES if self.paper_inputs else senses.GHOST_FEATURES
        pacman_features = senses.PACMAN_FEATURES + (paths.PACMAN_FEATURES if self.path_inputs else ())
        return (
            Seat("pacman", moves, pacman_features + fright),
            Seat("ghosts", moves, ghost_features + fright, units=self.ghosts),
        )

    def geometry(self, seat: int) -> Geometry:
        """Places the features and the actions.

        A direction lies that way from the centre, and so does each component of an offset.
        """
        ways = up, down, left, right = Place(0, -1), Place(0, 1), Place(-1, 0), Place(1, 0)
        offset = right, down
        if seat == PACMAN_SEAT:
            sheets: tuple[tuple[Place, ...], ...] = ways, ways, offset, offset
            sheets += (ways, ways, ways) if self.path_inputs else ()
        else:
            sheets = (offset, offset) if self.paper_inputs else (offset, offset, ways, offset)
        return Geometry(planes(*sheets, singles=int(self.pills)), (up, down, left, right))

    def with_other_inputs(self) -> tuple["Pacman", ...]:
        return replace(self, paper_inputs=not self.paper_inputs), replace(self, path_inputs=not self.path_inputs)

    def init(self, rules: Rules, key: Array) -> State:
        zero = jnp.int32(0)
        pellets = _without_pellet(jnp.asarray(rules.pellets), rules.pacman_start)
        return State(
            pacman=rules.pacman_start,
            heading=zero,
            ghosts=rules.ghost_starts,
            pellets=pellets,
            eaten=jnp.int32(1),
            fright=zero,
            tick=zero,
            caught=jnp.bool_(False),
        )

    def to_move(self, rules: Rules, state: State) -> Array:
        return jnp.stack([True, _ghosts_move(state)])

    def legal(self, rules: Rules, state: State, seat: int) -> Array:
        return senses.exits(rules, state.pacman if seat == PACMAN_SEAT else state.ghosts)

    def advance(
        self, rules: Rules, state: State, actions: tuple[Array, ...], key: Array
    ) -> tuple[State, tuple[Array, ...]]:
        pacman_action, ghost_actions = actions
        pacman = _walk(rules, state.pacman, pacman_action, jnp.bool_(True))
        ghosts = _walk(rules, state.ghosts, ghost_actions, _ghosts_move(state))
        head_on = ghosts.same(state.pacman) & state.ghosts.same(pacman)
        meets = ghosts.same(pacman) | head_on
        # Read before the pellet goes, or XLA would copy all the pellets twice a tick.
        eats, emptied = fusion_barrier((senses.at(state.pellets, pacman), pacman))

        fright, catches = state.fright, meets
        if self.pills:
            eats_pill = eats & senses.at(rules.pills, pacman)
            fright = jnp.where(eats_pill, rules.fright_ticks, jnp.maximum(fright - 1, 0))
            catches = meets & (fright == 0)
            sent_home = meets & (fright > 0)
            home = rules.ghost_starts
            ghosts = Cell(jnp.where(sent_home, home.x, ghosts.x), jnp.where(sent_home, home.y, ghosts.y))

        after = State(
            pacman=pacman,
            heading=pacman_action,
            ghosts=ghosts,
            pellets=_without_pellet(state.pellets, emptied),
            eaten=state.eaten + eats,
            fright=fright,
            tick=state.tick + 1,
            caught=catches.any(),
        )
        return after, (eats.astype(jnp.float32), catches.astype(jnp.float32))

    def ending(self, rules: Rules, state: State) -> Array:
        ending = jnp.where(state.tick >= rules.max_ticks, TIME_OUT, RUNNING)
        ending = jnp.where(state.eaten == rules.pellet_count, CLEARED, ending)
        return jnp.where(state.caught, CAUGHT, ending)

    def heuristic(self, rules: Rules, state: State, seat: int) -> Array:
        """Charges Pac-Man the pellets that are left if he is caught."""
        return jnp.where(state.caught & (seat == 0), -state.pellets.sum(dtype=jnp.float32), 0.0)

    def observe(self, rules: Rules, state: State, seat: int) -> Array:
        if seat == PACMAN_SEAT:
            features = senses.pacman_features(rules, state)
            features += paths.pacman_features(rules, state) if self.path_inputs else []
        elif self.paper_inputs:
            features = senses.paper_ghost_features(state)
        else:
            features = senses.ghost_features(rules, state)
        if self.pills:
            features.append(state.fright / rules.fright_ticks)
        units = self.seats[seat].unit_shape
        return jnp.stack([jnp.broadcast_to(value, units).astype(jnp.float32) for value in features]).T

    def facts(self, rules: Rules, state: State) -> dict[str, Array]:
        return {"pellets": state.eaten}

    def briefing(self, rules: Rules, seat: int) -> str:
        limit = f"{int(rules.max_ticks)} ticks ({self.time_in_words(rules.max_ticks)})"
        if seat == 0:
            return f"You are Pac-Man. You win if you eat every pellet, or are not caught for {limit}."
        return f"You are the red ghost, and the machine moves the others. Catch Pac-Man within {limit}."

    def scene(self, rules: Rules, state: State) -> Scene:
        return draw(rules, state, self.pills)


def _ghosts_move(state: State) -> Array:
    return state.tick & 1 == 1


def _walk(rules: Rules, cell: Cell, direction: Array, moves: Array) -> Cell:
    """Takes one step, unless a wall is in the way."""
    return cell.moved(direction, (moves & senses.is_open(rules, cell, direction)).astype(jnp.int32))


def _without_pellet(pellets: Array, cell: Cell) -> Array:
    return lax.dynamic_update_slice(pellets, jnp.zeros((1, 1), bool), (cell.y, cell.x), allow_negative_indices=False)
