"""neurogames list [tasks | encodings | optimizers | players | NAME]

Shows what there is; for a NAME, such as racing or my_game.py:MyGame, its settings and their defaults."""

import inspect
import textwrap
from contextlib import suppress
from typing import Any

from neurogames.cli import tables
from neurogames.cli.arguments import Arguments, Result
from neurogames.config import objective
from neurogames.errors import UserError, unknown
from neurogames.experiment import pretrained
from neurogames.registry import ADAPTERS, ENCODINGS, EVOSAX_NAMES, OPTIMIZERS, PLAYERS, TASKS, Registry
from neurogames.settings import as_typed
from neurogames.user_code import names as code_names

_KINDS = {f"{registry.what}s": registry for registry in (TASKS, ENCODINGS, OPTIMIZERS, PLAYERS)}


def usage() -> str:
    return __doc__


def run(arguments: Arguments) -> Result:
    if len(arguments.words) > 1 or arguments.settings:
        raise UserError(f"list takes one word at most: {', '.join(_KINDS)}, or a name.")
    word = arguments.words[0].lower() if arguments.words else None
    if word and (":" in word or word in ADAPTERS or word.endswith(".py")):
        name = code_names.allow(arguments.words[0])
        registry = _registry_for(name)
        details = _details(registry, registry.check(name))
        return Result(_details_text(details), [details])
    if word == pretrained.NAME:
        return Result(f"player {word}: {pretrained.DOC}", [{"kind": "player", "name": word, "doc": pretrained.DOC}])
    if word is None or word in _KINDS:
        kinds = {
            kind: {name: _purpose(registry, name) for name in registry.names()}
            for kind, registry in _KINDS.items()
            if word in (None, kind)
        }
        kinds.get("players", {})[pretrained.NAME] = pretrained.DOC
        return Result("\n\n".join(_overview(kind, names) for kind, names in kinds.items()), kinds)
    found = [_details(registry, word) for registry in _KINDS.values() if word in registry]
    found += [_details(PLAYERS, name) for name in PLAYERS.names() if name.startswith(f"{word}@")]
    if not found:
        raise unknown("name", word, {*_KINDS, *(name for registry in _KINDS.values() for name in registry.names())})
    return Result("\n\n".join(map(_details_text, found)), found)


def _registry_for(name: str) -> Registry:
    """Returns the registry of the kind that the user's class is of. Anything else is taken for a task."""
    for registry in (ENCODINGS, OPTIMIZERS, PLAYERS) if code_names.file_of(name) else ():
        if isinstance(code_names.load(name, "task"), type):
            with suppress(UserError):
                registry.load(name)
                return registry
    return TASKS


def _purpose(registry: Registry, name: str) -> str:
    try:
        return (inspect.getdoc(registry.load(name)) or "").partition("\n")[0]
    except UserError as error:  # One broken package must not hide the rest.
        return f"Unusable: {error}"


def _overview(kind: str, purposes: dict[str, str]) -> str:
    untuned = [name for name in purposes if kind == "optimizers" and name in EVOSAX_NAMES]
    text = f"{kind}\n{tables.aligned(item for item in purposes.items() if item[0] not in untuned)}"
    if untuned:
        text += "\n" + textwrap.fill(
            f"From evosax, untuned: {', '.join(untuned)}", 100, initial_indent="  ", subsequent_indent="    "
        )
    if kind == "tasks":
        text += f"\n  Also FILE.py:NAME for your own, and {', '.join(f'{name}:ID' for name in ADAPTERS)}."
    return text


def _details(registry: Registry, name: str) -> dict[str, Any]:
    settings = registry.load(name)()
    prefix = f"{name.partition('@')[0]}:" if registry is PLAYERS else f"{registry.what}."
    details = {"kind": registry.what, "name": name, "doc": _purpose(registry, name)}
    presets, shared = {}, []
    if registry is TASKS:
        presets = {preset: dict(values.settings) for preset, values in settings.presets.items()}
        shared = [{"name": objective.KEY, "default": None, "doc": objective.DOC}]
    return details | {"settings": tables.describe_settings(settings, prefix) + shared, "presets": presets}


def _details_text(details: dict[str, Any]) -> str:
    lines = [
        f"{details['kind']} {details['name']}: {details['doc']}",
        tables.settings_table(details["settings"]),
    ]
    if details["presets"]:
        rows = [
            (
                name,
                " ".join(f"{key}={as_typed(value)}" for key, value in values.items() if value is not None),
            )
            for name, values in details["presets"].items()
        ]
        lines += ["presets", tables.aligned(rows)]
    return "\n".join(filter(None, lines))
