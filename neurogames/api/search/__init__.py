"""The `search` command: a search of hyperparameters."""
