"""Genomes, and how they become functions."""

from neurogames.encodings.arrays import FixedShapeGenomes
from neurogames.encodings.contract import Diagram, Encoding, EncodingSpec, Genomes, NetworkFigure, Node, SeatIO, Space
from neurogames.encodings.reals import Leaf, RealSpace

__all__ = [
    "Diagram",
    "Encoding",
    "EncodingSpec",
    "FixedShapeGenomes",
    "Genomes",
    "Leaf",
    "NetworkFigure",
    "Node",
    "RealSpace",
    "SeatIO",
    "Space",
]
