"""The `play` command: games in the browser."""
