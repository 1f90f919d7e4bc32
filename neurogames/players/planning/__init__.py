"""Players that plan with the game's own `advance`, within a budget of calls to it."""
