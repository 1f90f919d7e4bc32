"""An encoding of your own: neurogames train task=cartpole encoding=encoding.py:Circulant"""

from dataclasses import dataclass

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.encodings import Diagram, Encoding, EncodingSpec, FixedShapeGenomes, Leaf, Node, RealSpace, SeatIO
from neurogames.settings import setting
from neurogames.types import Memory, Params


@dataclass(frozen=True)
class CirculantNetwork(Encoding):
    hidden: int

    @property
    def space(self) -> RealSpace:
        shared = Leaf("shared", (max(self.inputs, self.hidden),), scale=self.inputs**-0.5)
        readout = Leaf("readout", (self.hidden, self.outputs), scale=self.hidden**-0.5)
        return RealSpace((shared, Leaf("biases", (self.hidden,), scale=0.1), readout))

    def decode(self, genomes: FixedShapeGenomes, capacity: int = 0) -> Params:
        """Each hidden node gets the shared weights, shifted by its own number."""
        genes = genomes.arrays()
        shifted = np.add.outer(np.arange(self.inputs), np.arange(self.hidden)) % genes["shared"].shape[1]
        return {"weights": genes["shared"][:, shifted], "biases": genes["biases"], "readout": genes["readout"]}

    def run(self, params: Params, memory: Memory, features: Array) -> tuple[Array, list[Array], Memory]:
        hidden = jnp.tanh(features @ params["weights"] + params["biases"])
        return hidden @ params["readout"], [hidden], memory

    def graph(self, genome: FixedShapeGenomes) -> Diagram:
        params = {name: stacked[0] for name, stacked in self.decode(genome).items()}
        nodes = [
            *(Node("input") for _ in range(self.inputs)),
            *(Node("output", "identity") for _ in range(self.outputs)),
            *(Node("hidden", "tanh", float(bias)) for bias in params["biases"]),
        ]
        inputs, outputs, hidden = np.split(np.arange(len(nodes)), [self.inputs, self.inputs + self.outputs])
        layers = [(inputs, hidden, params["weights"]), (hidden, outputs, params["readout"])]
        return Diagram.of_layers(nodes, layers)


@dataclass(frozen=True)
class Circulant(EncodingSpec):
    """One hidden layer whose nodes share a single vector of weights, so that few genes make many links."""

    hidden: int = setting(6, "nodes in the hidden layer", low=1, high=1000)

    def build(self, io: SeatIO) -> CirculantNetwork:
        return CirculantNetwork(io.input_count, io.output_count, self.hidden)
