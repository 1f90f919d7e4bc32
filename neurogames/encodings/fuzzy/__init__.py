"""Fuzzy controllers: classes over the sensors, a table of rules for each behaviour, and a selector among them."""

from neurogames.encodings.fuzzy.encoding import Fuzzy, FuzzySystem

__all__ = ["Fuzzy", "FuzzySystem"]
