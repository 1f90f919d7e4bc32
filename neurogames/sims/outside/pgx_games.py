"""pgx's games for one or two as sims."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, ClassVar, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.errors import UserError, needs_extra
from neurogames.shapes import Scene
from neurogames.sims.contract import Seat, Sim
from neurogames.sims.gauges import observation_picture
from neurogames.sims.outside import spaces
from neurogames.sims.outside.spaces import Progress
from neurogames.types import Numeric
from neurogames.user_code.errors import wrap_errors

with needs_extra("envs"):
    import pgx


STAKES = {"kuhn_poker": 2.0, "leduc_holdem": 13.0}
"""The games of poker, each with the most chips that a hand can win."""


class Rules(NamedTuple):
    max_steps: Numeric
    swapped: Numeric = np.int32(0)  # 1 if each seat is pgx's player of the other number


def spelled(wanted: str) -> str:
    return spaces.known_id("pgx", wanted, pgx.available_envs())


@cache
def _made(name: str) -> Any:
    with wrap_errors(f"making pgx's {name}"):
        return pgx.make(name)


@dataclass(frozen=True)
class PgxGame(Sim):
    """A seat's features are the observation of the player to move, so they hold only while it is to move."""

    id: str

    endings: ClassVar[tuple[str, ...]] = spaces.ENDINGS
    usual_steps: ClassVar[int] = 10_000

    @property
    def name(self) -> str:  # type: ignore[override]
        return f"pgx:{self.id}"

    @property
    def version(self) -> int:  # type: ignore[override]
        return int("".join(filter(str.isdigit, _made(self.id).version)) or 0)

    @property
    def has_turns(self) -> bool:  # type: ignore[override]
        return not self.id.startswith("minatar")

    @property
    def hides_state(self) -> bool:  # type: ignore[override]
        return self.id in STAKES

    @property
    def steps_per_second(self) -> float:  # type: ignore[override]
        return 2.0 if self.has_turns else 10.0

    @cached_property
    def seats(self) -> tuple[Seat, ...]:
        env = _made(self.id)
        if env.num_players > 2:
            raise UserError(f"{self.name} is for {env.num_players} players, and the adapter takes one or two.")
        state = jax.eval_shape(env.init, jax.random.key(0))
        actions = spaces.numbered(len(state.legal_action_mask))
        return (Seat("player", actions, spaces.feature_names("input", state.observation.shape)),) * env.num_players

    def init(self, rules: Rules, key: Array) -> Progress:
        return Progress.at_start(_made(self.id).init(key))

    def to_move(self, rules: Rules, state: Progress) -> Array:
        return jnp.arange(len(self.seats)) == state.game.current_player ^ rules.swapped

    def legal(self, rules: Rules, state: Progress, seat: int) -> Array:
        return state.game.legal_action_mask

    def advance(
        self, rules: Rules, state: Progress, actions: tuple[Array, ...], key: Array
    ) -> tuple[Progress, tuple[Array, ...]]:
        action = jnp.where(self.to_move(rules, state)[0], actions[0], actions[-1])
        game = _made(self.id).step(state.game, action, key)
        rewards = tuple(game.rewards[seat ^ rules.swapped].astype(jnp.float32) for seat in range(len(self.seats)))
        return state.after(game, game.terminated | game.truncated), rewards

    def ending(self, rules: Rules, state: Progress) -> Array:
        return state.ending(rules.max_steps)

    def observe(self, rules: Rules, state: Progress, seat: int) -> Array:
        return state.game.observation.ravel().astype(jnp.float32)

    def scene(self, rules: Rules, state: Progress) -> Scene:
        return self.scene_for(rules, state, 0)

    def scene_for(self, rules: Rules, state: Progress, seat: int) -> Scene:
        seen = _seen_by(self.id, state.game, np.int32(seat ^ rules.swapped))
        return observation_picture(self.seats[0].features, np.asarray(seen), f"{self.id}, step {state.steps}")


@jax.jit(static_argnums=0)
def _seen_by(name: str, game: Any, player: Array) -> Array:
    """Returns the observation of any player. pgx has no lasting public way to ask for one who is not to move."""
    return _made(name)._observe(game, player)
