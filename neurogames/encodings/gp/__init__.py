"""Genetic programming: a genome is an expression tree for each output."""

from neurogames.encodings.gp.program import Gp, Program

__all__ = ["Gp", "Program"]
