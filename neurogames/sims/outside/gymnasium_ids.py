"""Finds a Gymnasium environment by its ID, and reads the options for making it."""

import importlib
import json
from pathlib import Path
from typing import Any

from neurogames.errors import UserError, needs_extra, quote
from neurogames.sims.outside import spaces
from neurogames.user_code.errors import wrap_errors
from neurogames.user_code.importing import importing_from

with needs_extra("envs"):
    import gymnasium
    from gymnasium.envs.registration import EnvSpec

_STEPS_WITHOUT_A_LIMIT = 1000
_WORDS = {"true": True, "false": False, "none": None, "null": None}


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


def is_known_elsewhere(name: str) -> bool:
    """Returns whether a new process would find the game by this ID."""
    return ":" in name or str(spec_of(name).entry_point).startswith("gymnasium.")


def usual_steps(name: str) -> int:
    return spec_of(name).max_episode_steps or _STEPS_WITHOUT_A_LIMIT


def option(text: str) -> tuple[str, Any]:
    """Returns an argument of `gymnasium.make`, from `name=value`."""
    name, equals, value = (part.strip() for part in text.partition("="))
    if not (equals and name.isidentifier()):
        raise UserError(f"task.options holds {quote(text)}, which is not name=value.")
    if name == "max_episode_steps":
        raise UserError(f"the time limit is a setting of its own: write task.max_steps={value}, not {name}.")
    if value.lower() in _WORDS:
        return name, _WORDS[value.lower()]
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value
