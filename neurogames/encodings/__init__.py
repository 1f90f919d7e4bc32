"""Genomes, and how they become functions."""

from neurogames.encodings.contract import Diagram, Encoding, Genomes, Node, Space

__all__ = ["Diagram", "Encoding", "Genomes", "Node", "Space"]
