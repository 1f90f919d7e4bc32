"""Hand-written players, each for its own game."""
