"""Between Gymnasium's spaces, which PettingZoo uses too, and a seat's features and actions."""

from typing import Any

import numpy as np

from neurogames.errors import UserError, needs_extra
from neurogames.sims.contract import Buttons, Continuous, Discrete, Seat
from neurogames.sims.multi_discrete import MultiDiscrete, chosen_options
from neurogames.sims.outside import spaces

with needs_extra("envs"):
    import gymnasium


class Codec:
    """Translates for one seat of the game `name`. `action_limit` is as for `spaces.continuous`."""

    def __init__(self, name: str, observations: Any, actions: Any, action_limit: float | None) -> None:
        if not observations.is_np_flattenable:
            raise UserError(f"the observations of {name} have no fixed size.")
        flat = gymnasium.spaces.flatten_space(observations)
        features = spaces.feature_names("input", flat.shape or ())
        self.seat = Seat("player", _actions(name, actions, action_limit), features, scales=spaces.scales_of(flat))
        spaces.check_size(self.seat)
        self._observations, self._actions = observations, actions
        self._scales, self._is_box = (
            np.array(self.seat.scales, np.float32),
            isinstance(observations, gymnasium.spaces.Box),
        )

    @property
    def has_real_features(self) -> bool:
        """Whether any feature is a real number, and not a flag, a count or a pixel."""
        return _has_reals(self._observations)

    def features(self, observation: Any) -> np.ndarray:
        if not self._is_box:
            observation = gymnasium.spaces.flatten(self._observations, observation)
        features = np.asarray(observation, np.float32).ravel()
        if len(features) != len(self._scales):
            raise UserError(f"an observation has {len(features)} numbers, but observation_space {len(self._scales)}.")
        return features * self._scales

    def move(self, action: np.ndarray) -> Any:
        """Returns a player's action as the environment takes it."""
        own = self.seat.actions
        if isinstance(own, Discrete):
            return int(action) + int(self._actions.start)
        if isinstance(own, MultiDiscrete):
            action = chosen_options(action, own.options)
        elif isinstance(own, Continuous):
            action = own.scale.in_own_units(action)
        return action.astype(self._actions.dtype).reshape(self._actions.shape)


def _has_reals(space: Any) -> bool:
    if isinstance(space, gymnasium.spaces.Dict | gymnasium.spaces.Tuple):
        return any(map(_has_reals, space.values() if isinstance(space, gymnasium.spaces.Dict) else space))
    return isinstance(space, gymnasium.spaces.Box) and np.dtype(space.dtype).kind == "f"


def _actions(name: str, space: Any, limit: float | None) -> Discrete | Buttons | Continuous:
    if isinstance(space, gymnasium.spaces.Discrete):
        return spaces.numbered(int(space.n), int(space.start))
    if isinstance(space, gymnasium.spaces.MultiBinary):
        return Buttons(spaces.feature_names("button", space.shape))
    if isinstance(space, gymnasium.spaces.MultiDiscrete):
        spaces.numbered(int(space.nvec.sum()))  # It refuses too many.
        parts = zip(spaces.feature_names("action", space.shape), space.start.flat, space.nvec.flat, strict=True)
        return MultiDiscrete(tuple(f"{part}={first + step}" for part, first, count in parts for step in range(count)))
    if isinstance(space, gymnasium.spaces.Box):
        return spaces.continuous(space, limit)
    raise UserError(f"{name} has {type(space).__name__} actions, not Discrete, MultiDiscrete, MultiBinary or Box ones.")
