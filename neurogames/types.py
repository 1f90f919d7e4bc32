"""Names for the pytrees that pass between sims, players, encodings and optimizers.

A pytree is any nesting of tuples, named tuples and dicts with arrays as its leaves. Each sim or player chooses its own
layout, so a type checker can say no more about one than its name does.
"""

from typing import Any, TypeAlias

PyTree: TypeAlias = Any
Numeric: TypeAlias = Any
"""A number or an array of them: Python's or NumPy's on the host, and JAX's inside a compiled game."""
State: TypeAlias = Any
"""All that changes during one game. It holds no random key and no observation."""
Board: TypeAlias = Any
"""A position in a board game, with the side to move."""
Rules: TypeAlias = Any
"""A game's numbers that can change without compiling again, such as a maze or a time limit."""
Params: TypeAlias = Any
"""A player's or a network's numbers, such as weights. For a population they are stacked on a first axis."""
Memory: TypeAlias = Any
"""What a player or a recurrent network carries from one step of a game to the next."""
OwnGenomes: TypeAlias = Any
"""The kind of `Genomes` that belongs to the encoding at hand. A subclass names its own kind in its signatures."""
NeatConfig: TypeAlias = Any
"""neat-python's `Config`, or one of its sections. The library declares no types for their attributes."""
Json: TypeAlias = dict[str, Any]
"""An object of plain JSON values, such as a summary or a line of metrics."""
Packed: TypeAlias = dict[str, Any]
"""State for a checkpoint: nested dicts of NumPy arrays and JSON values."""
