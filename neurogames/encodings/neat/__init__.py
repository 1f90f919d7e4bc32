"""NEAT's genome: its tables, its network, and its variation operators."""

from neurogames.encodings.neat.genomes import GraphGenomes
from neurogames.encodings.neat.network import Neat, NeatNetwork
from neurogames.encodings.neat.space import GraphSpace
from neurogames.encodings.neat.structure import Structure

__all__ = ["GraphGenomes", "GraphSpace", "Neat", "NeatNetwork", "Structure"]
