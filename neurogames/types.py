"""Names for the pytrees that pass between sims, players, encodings and optimizers.

A pytree is any nesting of tuples, named tuples and dicts with arrays as its leaves. Each sim or player chooses its own
layout, so a type checker can say no more about one than its name does.
"""

from typing import Any, TypeAlias

PyTree: TypeAlias = Any
State: TypeAlias = Any
"""All that changes during one game. It holds no random key and no observation."""
Rules: TypeAlias = Any
"""A game's numbers that can change without compiling again, such as a maze or a time limit."""
Params: TypeAlias = Any
"""A player's or a network's numbers, such as weights. For a population they are stacked on a first axis."""
Memory: TypeAlias = Any
"""What a player or a recurrent network carries from one step of a game to the next."""
Packed: TypeAlias = dict[str, Any]
"""State for a checkpoint: nested dicts of NumPy arrays and JSON values."""
