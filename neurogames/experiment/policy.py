"""A champion as a Python function from a game's observations to its actions."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import jax
import numpy as np
from numpy.typing import ArrayLike

from neurogames.encodings import Encoding, Genomes
from neurogames.encodings.calling import CallableParams, HostNetwork, Network
from neurogames.errors import UserError
from neurogames.records.interface import Interface
from neurogames.sims.multi_discrete import chosen_options

_LOWEST = float(np.finfo(np.float32).min)


class Policy:
    """Takes one observation, or rows of them. A recurrent champion has a memory for each row."""

    def __init__(self, encoding: Encoding, genome: Genomes, interface: Interface) -> None:
        self._network = Network(encoding, jax.tree.map(lambda leaf: leaf[0], encoding.decode(genome)))
        self._encoding, self._genome = encoding, genome
        self.interface, self._action_scale = interface, interface.action_scale
        self._is_scaled = any(scale != 1 for scale in interface.scales)

    @cached_property
    def _host_network(self) -> HostNetwork:
        return CallableParams.of(self._encoding, self._genome).networks(self._encoding)[0]

    def reset(self) -> None:
        """Clears the memory, as each new game needs."""
        self._network.reset()
        if "_host_network" in vars(self):
            self._host_network.reset()

    def activate(self, observation: Sequence[float]) -> list[float]:
        """Returns the network's own outputs as a list, as neat-python does. It is the fastest call for one row."""
        if self._is_scaled:
            observation = (self._network.checked(observation) * self.interface.scales).tolist()
        return self._host_network.activate(observation)

    def outputs(self, observation: ArrayLike) -> np.ndarray:
        """Returns the network's own outputs, from which a call makes the action."""
        return self._network(self._network.checked(observation) * np.array(self.interface.scales, np.float32))

    def __call__(self, observation: ArrayLike, legal: ArrayLike | None = None) -> Any:
        """Returns the action; or, from a judge of positions, the value. `legal` has a flag for each discrete action."""
        interface = self.interface
        if legal is not None and (interface.kind != "discrete" or np.shape(legal)[-1:] != (len(interface.actions),)):
            raise UserError(f"legal is for a choice among actions, with a flag for each of {len(interface.actions)}.")
        outputs = self.outputs(observation)
        if interface.greatest_preference and interface.kind in ("discrete", "multi_discrete"):
            outputs = outputs.clip(-interface.greatest_preference, interface.greatest_preference)
        if interface.kind == "discrete":
            choice = np.where(True if legal is None else legal, np.nan_to_num(outputs, nan=_LOWEST), -np.inf).argmax(-1)
            choice += interface.first_action
            return choice if choice.ndim else int(choice)
        if interface.kind == "value":
            value = outputs[..., 0] - interface.middle
            return value if value.ndim else float(value)
        shape = (*outputs.shape[:-1], *interface.shape)
        if interface.kind == "multi_discrete":
            return chosen_options(outputs, interface.options).reshape(shape)
        if interface.kind == "continuous":
            action = np.nan_to_num((outputs - interface.middle) * interface.gain)
            if not interface.has_bounded_outputs:
                action = self._action_scale.eased(action)
            return self._action_scale.in_own_units(action.clip(-1, 1)).reshape(shape)
        return (outputs > interface.middle).reshape(shape) if interface.kind == "buttons" else outputs
