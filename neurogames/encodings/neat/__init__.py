"""NEAT's genome: its tables, its network, and its variation operators."""

from neurogames.encodings.neat.genomes import GraphGenomes, GraphSpace
from neurogames.encodings.neat.network import Neat, NeatNetwork

__all__ = ["GraphGenomes", "GraphSpace", "Neat", "NeatNetwork"]
