"""Finds a Gymnasium environment by its ID."""

import importlib
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from neurogames.errors import UserError, needs_extra, quote
from neurogames.sims.outside import spaces
from neurogames.user_code.errors import wrap_errors
from neurogames.user_code.importing import importing_from

with needs_extra("envs"):
    import gymnasium
    from gymnasium.envs.registration import EnvSpec


def spelled(wanted: str) -> str:
    """Returns the registry's own spelling.

    `module:ID` first imports the module, which may lie in the current folder.
    """
    module, colon, name = (part.strip() for part in wanted.rpartition(":"))
    if module:
        with wrap_errors(f"importing {module}"), importing_from(Path.cwd()):
            importlib.import_module(module)
    specs = list(gymnasium.registry.values())
    namespace, slash, _ = name.rpartition("/")
    if slash and all(namespace.lower() != str(spec.namespace).lower() for spec in specs):
        example = "ale_py" if namespace.lower() == "ale" else "MODULE"
        raise UserError(
            f"Gymnasium has no games under {quote(namespace)} yet. Install the package that has them, and name the "
            f"module that registers them, as in task=gymnasium:{example}:{name}."
        )
    versions = [spec for spec in specs if spec.id.lower() == f"{name}-v{spec.version}".lower()]
    if versions and name not in gymnasium.registry:
        name = max(versions, key=lambda spec: spec.version or 0).id
    return module + colon + spaces.known_id("gymnasium", name, gymnasium.registry)


def spec_of(name: str) -> EnvSpec:
    return gymnasium.spec(name.rpartition(":")[2])


@dataclass(frozen=True, eq=False)
class Registered:
    """Makes the environment of an ID. It holds the registry's entry, which a worker process may not have."""

    name: str
    spec: EnvSpec
    folder: Path  # where the module of `MODULE:ID` may lie

    @classmethod
    def of(cls, name: str) -> "Registered":
        return cls(name, spec_of(name), Path.cwd())

    def __call__(self, **options: Any) -> Any:
        with importing_from(self.folder) if ":" in self.name else nullcontext():
            return gymnasium.make(self.spec, max_episode_steps=-1, **options | {"disable_env_checker": True})


def is_known_elsewhere(name: str) -> bool:
    """Returns whether a new process would find the game by this ID."""
    return ":" in name or str(spec_of(name).entry_point).startswith("gymnasium.")
