"""The `tune` command, which evolves a game's own parameters."""
