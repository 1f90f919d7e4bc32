"""The strong search: iterative deepening of a principal variation search, which can be paused at any node."""
