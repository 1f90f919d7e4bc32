"""`export`: a champion in a form that runs without this package."""

import math
import pkgutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from neurogames.config.overrides import flatten
from neurogames.config.player_names import player_text
from neurogames.errors import UserError, quote
from neurogames.experiment.run import Run, load
from neurogames.files.text import local_path
from neurogames.records.files import write_atomically, writing
from neurogames.settings import make_settings, setting

SUFFIXES = {"onnx": ".onnx", "python": ".py", "json": ".json", "yaml": ".yaml", "xml": ".xml", "player": ".player"}
NETWORK_FORMATS = ("onnx", "python", "json")


@dataclass(frozen=True)
class ExportSettings:
    format: str | None = setting(None, "if unset, the one that out= ends in", choices=tuple(SUFFIXES))
    out: str | None = setting(None, "a new file; champion.onnx, champion.py and so on if unset")
    task: str | None = setting(None, "whose shipped champion to export")


def export(run: str | Path | Run, /, **settings: Any) -> Path:
    """Writes a run's champion to a new file.

    Args:
        run: A run, or its folder.
        settings: `format`, `out` and `task`.

    Returns:
        The path of the file.
    """
    options = make_settings(ExportSettings, flatten(settings))
    suffix = Path(options.out or "").suffix.lower()
    by_suffix = next((name for name, ending in SUFFIXES.items() if ending == suffix), None)
    opened = load(player_text(run), options.task)
    if (chosen := options.format or by_suffix) is None:
        cause = f"no format has files that end in {suffix}, so " if suffix else ""
        raise UserError(f"{cause}name a format: {', '.join(f'format={name}' for name in _formats(opened))}.")
    if by_suffix not in (None, chosen):
        raise UserError(f"format={chosen} does not go with a file that ends in {suffix}.")
    target = local_path(options.out or f"champion{SUFFIXES[chosen]}")
    with writing(target):
        if target.exists():
            raise UserError(f"{quote(str(target))} exists already. Choose another out=.")
    content = _content(opened, chosen)
    with writing(target):
        target.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(target, content)
    return target


def _formats(run: Run) -> tuple[str | None, ...]:
    as_text = (run.encoding.text_format,) if run.encoding.text_format in SUFFIXES else ()
    return (*NETWORK_FORMATS, *as_text) if run.encoding.is_network else as_text


def _fitness(run: Run) -> float:
    """Returns the champion's validation score. neat-python's tools need a number, so it is 0 if there is none."""
    score = run.stored_champion.get("validation")
    return float(score) if isinstance(score, int | float) and math.isfinite(score) else 0.0


def _content(run: Run, chosen: str) -> str | bytes:
    from neurogames.encodings.circuit import circuit_of
    from neurogames.exports.json_file import json_file

    if run.encoding.text_format == chosen:
        return run.encoding.text(run.champion)
    circuit = circuit_of(run.network)
    if chosen not in NETWORK_FORMATS:
        raise UserError("this champion is a network, so its formats are onnx, python and json.")
    if chosen == "json":
        return json_file(circuit, run.interface, _fitness(run), run.stored_champion["generation"])
    return pkgutil.resolve_name(f"neurogames.exports.{chosen}_file:{chosen}_file")(circuit, run.interface)
