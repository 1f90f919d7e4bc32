"""`export`: a champion in a form that runs without this package."""

import math
import pkgutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from neurogames.config.overrides import flatten
from neurogames.config.player_names import Handicap, parse_player, player_text
from neurogames.errors import UserError, quote
from neurogames.experiment.players import load_player
from neurogames.experiment.run import Run
from neurogames.exports.engines.languages import LANGUAGES
from neurogames.files.text import local_path
from neurogames.records.files import write_atomically, writing
from neurogames.settings import make_settings, setting

_SOURCE_SUFFIXES = {"python": ".py"} | {name: language.suffix for name, language in LANGUAGES.items()}
_NETWORK_SUFFIXES = {"onnx": ".onnx", "json": ".json"} | _SOURCE_SUFFIXES
SUFFIXES = _NETWORK_SUFFIXES | {"yaml": ".yaml", "xml": ".xml", "player": ".player"}


@dataclass(frozen=True)
class ExportSettings:
    format: str | None = setting(None, "if unset, the one that out= ends in", choices=tuple(SUFFIXES))
    out: str | None = setting(None, "a new file; champion.onnx, champion.py and so on if unset")
    task: str | None = setting(None, "whose shipped champion to export")


def export(run: str | Path | Run, /, **settings: Any) -> Path:
    """Writes a run's champion to a new file.

    Args:
        run: A run or its folder. As in any PLAYER, settings may follow that, such as `:generation=9,slips=0.1`.
        settings: `format`, `out` and `task`.

    Returns:
        The path of the file.
    """
    options = make_settings(ExportSettings, flatten(settings))
    suffix = Path(options.out or "").suffix.lower()
    by_suffix = next((name for name, ending in SUFFIXES.items() if ending == suffix), None)
    player = player_text(run)
    opened, handicap = load_player(player, options.task), parse_player(player).handicap()
    if (chosen := options.format or by_suffix) is None:
        cause = f"no format has files that end in {suffix}, so " if suffix else ""
        raise UserError(f"{cause}name a format: {', '.join(f'format={name}' for name in _formats(opened))}.")
    if by_suffix not in (None, chosen):
        raise UserError(f"format={chosen} does not go with a file that ends in {suffix}.")
    target = local_path(options.out or f"champion{SUFFIXES[chosen]}")
    with writing(target):
        if target.exists():
            raise UserError(f"{quote(str(target))} exists already. Choose another out=.")
    if handicap.text and chosen not in _SOURCE_SUFFIXES:
        raise UserError(f"format={chosen} cannot hold slips or a delay. These can: {', '.join(_SOURCE_SUFFIXES)}.")
    content = _content(opened, chosen, handicap, target.stem)
    with writing(target):
        target.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(target, content)
    return target


def _formats(run: Run) -> tuple[str | None, ...]:
    as_text = (run.encoding.text_format,) if run.encoding.text_format in SUFFIXES else ()
    return (*_NETWORK_SUFFIXES, *as_text) if run.encoding.is_network else as_text


def _fitness(run: Run) -> float:
    """Returns the champion's validation score. neat-python's tools need a number, so it is 0 if there is none."""
    score = None if run.pick.given() else run.stored_champion.get("validation")
    return float(score) if isinstance(score, int | float) and math.isfinite(score) else 0.0


def _needed_search(run: Run) -> str:
    """Says how a network that names no moves is to be played."""
    limits = run.search_like(run.trained_search)
    if limits is None:
        return ""
    if limits.simulations:
        return (
            f"It guides a Monte Carlo tree search (PUCT) of {limits.simulations} simulations a move, which you must "
            "supply. Its outputs are the logits of the moves' priors, and last the position's value."
        )
    search = "Play the legal move that leads to the position of highest value."
    if limits.plies > 1:
        captures = f", and then up to {limits.extension} plies of captures" if limits.extension else ""
        search = f"Search {limits.depth} plies by alpha-beta (with dice, by expectiminimax){captures}."
    return (
        f"It judges positions and names no moves, so you must supply the search. {search} Observe every position from "
        "the side that is choosing its move, and score finished games by the rules."
    )


def _content(run: Run, chosen: str, handicap: Handicap, file_stem: str) -> str | bytes:
    from neurogames.encodings.circuit import circuit_of
    from neurogames.exports.engines.source_file import source_file
    from neurogames.exports.json_file import json_file

    if run.encoding.text_format == chosen:
        return run.encoding.text(run.champion)
    circuit = circuit_of(run.network)
    if chosen not in _NETWORK_SUFFIXES:
        raise UserError(f"this champion is a network, so its formats are {', '.join(_NETWORK_SUFFIXES)}.")
    interface = run.interface._replace(search=_needed_search(run), **handicap.as_dict())
    if interface.search and interface.delay:
        raise UserError("this champion plays a game with turns, in which a delay means nothing. Use slips=.")
    if chosen == "json":
        generation = run.pick.generation or run.stored_champion["generation"]
        return json_file(circuit, interface, _fitness(run), generation)
    if chosen in LANGUAGES:
        return source_file(LANGUAGES[chosen], circuit, interface, file_stem)
    return pkgutil.resolve_name(f"neurogames.exports.{chosen}_file:{chosen}_file")(circuit, interface)
