"""The command line: one thin module a command."""

from neurogames.cli.dispatch import main

__all__ = ["main"]
