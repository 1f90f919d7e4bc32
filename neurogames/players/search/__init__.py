"""Players that search the moves of a board game."""
