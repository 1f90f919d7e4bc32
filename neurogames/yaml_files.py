"""YAML within limits. Values are read as text, for their reader to convert, so `no` can be a name."""

from pathlib import Path
from typing import Any

import yaml

from neurogames.errors import UserError
from neurogames.textfiles import plainly_spaced, read_text

MAX_DEPTH = 8
MAX_VALUES = 5000


def read_yaml(path: str | Path) -> dict[str, Any]:
    root = compose(read_text(path, "config"), path)
    if not isinstance(root, yaml.MappingNode | None):
        raise UserError(f"{path} must hold one set of lines like `population: 100`.")
    return _plain(root, path) if root else {}


def compose(text: str, path: str | Path) -> yaml.Node | None:
    """The one document's nodes, which know their lines."""
    text = plainly_spaced(text)
    try:
        _check_size(text, path)
        documents = [node for node in yaml.compose_all(text, yaml.SafeLoader) if not node.tag.endswith(":null")]
    except yaml.MarkedYAMLError as error:
        line = f" at line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise UserError(f"{path} is not valid YAML{line}: {error.problem}.") from None
    except yaml.YAMLError:
        raise UserError(f"{path} holds characters that YAML does not allow.") from None
    if len(documents) > 1:
        raise UserError(f"{path} must hold one set of lines, but has another after `---`.")
    return documents[0] if documents else None


def _check_size(text: str, path: str | Path) -> None:
    depth = 0
    for count, event in enumerate(yaml.parse(text, yaml.SafeLoader)):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH or count > MAX_VALUES:
            raise UserError(f"{path} is past the limits of {MAX_DEPTH} levels and {MAX_VALUES:,} values.")
        if isinstance(event, yaml.CollectionStartEvent) and event.anchor:  # It could multiply, or contain itself.
            raise UserError(f"{path} anchors a list or mapping with &{event.anchor}; write it out instead.")


def _plain(node: yaml.Node, path: str | Path) -> Any:
    if isinstance(node, yaml.SequenceNode):
        return [_plain(item, path) for item in node.value]
    if not isinstance(node, yaml.MappingNode):
        return None if node.tag.endswith(":null") else node.value
    mapping = {}
    for key, value in node.value:
        name = str(_plain(key, path)).strip().lower()
        if name in mapping:
            raise UserError(f"{path} sets {name} twice, the second time at line {key.start_mark.line + 1}.")
        mapping[name] = _plain(value, path)
    return mapping


class _Dumper(yaml.SafeDumper):
    """Writes a maze as a block, a list on one line, and a tuple an item a line."""


_Dumper.add_representer(
    str,
    lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None),
)
_Dumper.add_representer(list, lambda dumper, items: dumper.represent_sequence("tag:yaml.org,2002:seq", items, True))


def to_yaml(settings: dict[str, Any], width: int = 80) -> str:
    return yaml.dump(settings, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=width)
