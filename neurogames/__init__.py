"""Evolve game players with ES and NEAT on compiled JAX simulators.

Importing this is quick and changes no JAX setting: each name below loads when it is first used.
"""

import pkgutil
from typing import TYPE_CHECKING, Any

from neurogames.version import __version__ as __version__

_EXPORTS = {
    "Notice": "errors",
    "Observer": "experiment.observer",
    "Run": "experiment.run",
    "UserError": "errors",
    "compare": "api.compare.command",
    "configure": "runtime.xla",
    "diff": "api.diff",
    "drill": "api.play.command",
    "evaluate": "api.evaluate",
    "evolve": "api.evolve",
    "export": "api.export",
    "league": "api.league",
    "levels": "api.levels",
    "load": "experiment.run",
    "make_env": "api.envs.making",
    "make_jax_env": "api.envs.making",
    "make_pettingzoo_env": "api.envs.making",
    "moves": "api.moves",
    "play": "api.play.command",
    "register": "registry",
    "search": "api.search.command",
    "tune": "api.tune.command",
    "visualize": "api.visualize",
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
    "levels",
    "load",
    "make_env",
    "make_jax_env",
    "make_pettingzoo_env",
    "moves",
    "play",
    "register",
    "search",
    "tune",
    "visualize",
]

if TYPE_CHECKING:
    from neurogames.api.compare.command import compare
    from neurogames.api.diff import diff
    from neurogames.api.envs.making import make_env, make_jax_env, make_pettingzoo_env
    from neurogames.api.evaluate import evaluate
    from neurogames.api.evolve import evolve
    from neurogames.api.export import export
    from neurogames.api.league import league
    from neurogames.api.levels import levels
    from neurogames.api.moves import moves
    from neurogames.api.play.command import drill, play
    from neurogames.api.search.command import search
    from neurogames.api.tune.command import tune
    from neurogames.api.visualize import visualize
    from neurogames.errors import Notice, UserError
    from neurogames.experiment.observer import Observer
    from neurogames.experiment.run import Run, load
    from neurogames.registry import register
    from neurogames.runtime.xla import configure


def __getattr__(name: str) -> Any:
    if name == "testing":
        return pkgutil.resolve_name("neurogames.testing")
    if name not in _EXPORTS:
        raise AttributeError(f"module 'neurogames' has no attribute {name!r}")
    return pkgutil.resolve_name(f"neurogames.{_EXPORTS[name]}:{name}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
