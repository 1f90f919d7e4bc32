"""Evolve game players with ES and NEAT on compiled JAX simulators.

Importing this is quick and changes no JAX setting: each name below loads when it is first used.
"""

import pkgutil
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

_EXPORTS = {
    "Notice": "errors",
    "Observer": "api.observer",
    "Run": "api.runs",
    "UserError": "errors",
    "compare": "api.comparing",
    "configure": "backend",
    "diff": "api.differences",
    "drill": "api.playing",
    "evaluate": "api.evaluating",
    "evolve": "api.evolving",
    "export": "api.exporting",
    "league": "api.leagues",
    "load": "api.runs",
    "moves": "api.positions",
    "play": "api.playing",
    "register": "registry",
    "tune": "api.tuning",
    "visualize": "api.pictures",
}
__all__ = [
    "Notice",
    "Observer",
    "Run",
    "UserError",
    "compare",
    "configure",
    "diff",
    "drill",
    "evaluate",
    "evolve",
    "export",
    "league",
    "load",
    "moves",
    "play",
    "register",
    "tune",
    "visualize",
]

if TYPE_CHECKING:
    from neurogames.api.comparing import compare
    from neurogames.api.differences import diff
    from neurogames.api.evaluating import evaluate
    from neurogames.api.evolving import evolve
    from neurogames.api.exporting import export
    from neurogames.api.leagues import league
    from neurogames.api.observer import Observer
    from neurogames.api.pictures import visualize
    from neurogames.api.playing import drill, play
    from neurogames.api.positions import moves
    from neurogames.api.runs import Run, load
    from neurogames.api.tuning import tune
    from neurogames.backend import configure
    from neurogames.errors import Notice, UserError
    from neurogames.registry import register


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module 'neurogames' has no attribute {name!r}")
    return pkgutil.resolve_name(f"neurogames.{_EXPORTS[name]}:{name}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
