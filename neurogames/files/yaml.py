"""YAML within limits. Values are read as text, for their reader to convert, so `no` can be a name."""

import re
from pathlib import Path
from typing import Any

import yaml

from neurogames.errors import UserError
from neurogames.files.text import is_file, plainly_spaced, read_text

MAX_DEPTH = 8
MAX_VALUES = 5000
MAX_STORED_BYTES, MAX_STORED_VALUES = 32_000_000, 500_000
"""Settings that the package has stored hold the text of other files, and a game's own lists."""
_NO_BREAK_SPACE = "\xa0"
_FORMAT_LINE = re.compile(r"^format: ", re.MULTILINE)


def is_stored(path: str | Path) -> bool:
    """Returns whether the package wrote this file of settings. One that a user wrote has no format line."""
    return is_file(path) and _FORMAT_LINE.search(read_config(path)) is not None


def read_config(path: str | Path) -> str:
    return read_text(path, "config", max_bytes=MAX_STORED_BYTES)


def read_yaml(path: str | Path) -> dict[str, Any]:
    if is_stored(path):
        root = compose(read_config(path), path, MAX_STORED_VALUES)
    else:
        root = compose(read_text(path, "config"), path)
    if not isinstance(root, yaml.MappingNode | None):
        raise UserError(f"{path} must hold one set of lines like `population: 100`.")
    return _plain(root, path) if root else {}


def compose(text: str, path: str | Path, max_values: int = MAX_VALUES) -> yaml.Node | None:
    """Returns the one document's nodes, which know their lines."""
    text = plainly_spaced(text)
    try:
        _check_size(text, path, max_values)
        documents = [node for node in yaml.compose_all(text, yaml.SafeLoader) if not node.tag.endswith(":null")]
    except yaml.MarkedYAMLError as error:
        line = f" at line {error.problem_mark.line + 1}" if error.problem_mark else ""
        hint = " A neat-python file goes in optimizer.config=." if "[neat]" in text.lower() else ""
        raise UserError(f"{path} is not valid YAML{line}: {error.problem}.{hint}") from None
    except yaml.YAMLError:
        raise UserError(f"{path} holds characters that YAML does not allow.") from None
    if len(documents) > 1:
        raise UserError(f"{path} must hold one set of lines, but has another after `---`.")
    return documents[0] if documents else None


def _check_size(text: str, path: str | Path, max_values: int) -> None:
    depth = 0
    for count, event in enumerate(yaml.parse(text, yaml.SafeLoader)):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH or count > max_values:
            raise UserError(f"{path} is past the limits of {MAX_DEPTH} levels and {max_values:,} values.")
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


def _text_node(dumper: _Dumper, text: str) -> yaml.Node:
    style = '"' if _NO_BREAK_SPACE in text else "|" if "\n" in text else None
    return dumper.represent_scalar("tag:yaml.org,2002:str", str(text), style)


_Dumper.add_representer(str, _text_node)
_Dumper.add_multi_representer(str, _text_node)
_Dumper.add_representer(list, lambda dumper, items: dumper.represent_sequence("tag:yaml.org,2002:seq", items, True))


def to_yaml(settings: dict[str, Any], width: int = 80) -> str:
    text = yaml.dump(settings, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=width)
    return text.replace(_NO_BREAK_SPACE, "\\_")  # Unless it is escaped, it is read as a plain space.


def to_stored_yaml(settings: dict[str, Any], version: int) -> str:
    return to_yaml({"format": version} | settings)


def check_storable(settings: dict[str, Any]) -> None:
    """Refuses settings that could be stored, but not read again."""
    margin = 100  # for the format line
    is_short = _count_values(settings) <= MAX_STORED_VALUES
    if not (is_short and len(to_yaml(settings).encode(errors="replace")) + margin <= MAX_STORED_BYTES):
        limits = f"{MAX_STORED_BYTES:,} bytes and {MAX_STORED_VALUES:,} values"
        raise UserError(f"a run's settings may have {limits}, and these are past that.")


def _count_values(value: Any) -> int:
    """Counts at least as many values as a parser does, which includes the keys and both ends of a collection."""
    if isinstance(value, dict):
        return 8 + sum(1 + _count_values(item) for item in value.values())
    return 2 + sum(map(_count_values, value)) if isinstance(value, list | tuple) else 1
