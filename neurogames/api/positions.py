"""`moves`: the legal moves of a board game's positions, and perft."""

import re
from dataclasses import dataclass
from typing import Any

from neurogames.api.layers import flatten
from neurogames.errors import UserError
from neurogames.registry import SIMS
from neurogames.settings import make_settings, setting
from neurogames.textfiles import read_text

_COMMENT = re.compile(r"(^|\s)#.*")


@dataclass(frozen=True)
class MovesSettings:
    sim: str | None = setting(None, "a board game")
    position: str | None = setting(None, "in the game's notation; the first position if unset")
    positions: str | None = setting(None, "a file with a position on each line")
    depth: int = setting(1, "plies to count", low=0)


def moves(**settings: Any) -> list[dict[str, Any]]:
    """For each position: `position`, its legal `moves`, and `count`, the number of move sequences of `depth` plies."""
    options = make_settings(MovesSettings, flatten(settings))
    if options.sim is None:
        raise UserError("name a board game, as in sim=chess.")
    if options.position is not None and options.positions is not None:
        raise UserError("give position= or positions=, not both.")
    if options.position is None and settings.get("position") is not None:
        raise UserError("position= is empty. Leave it out for the first position.")
    kind = SIMS.load(options.sim)

    from neurogames.sims.boards import BoardGame
    from neurogames.sims.boards.perft import perft

    if not issubclass(kind, BoardGame):
        games = [name for name in SIMS.names() if issubclass(SIMS.load(name), BoardGame)]
        raise UserError(f"{kind.name} is not a board game. Choices: {', '.join(games)}.")
    sim = kind()
    if options.depth > sim.deepest_perft:
        raise UserError(f"depth must be at most {sim.deepest_perft} for {sim.name}, not {options.depth:,}.")
    boards = []
    for place, text in _texts(options) or [("", sim.format(sim.start()))]:
        try:
            boards.append((text, sim.parse(text)))
        except UserError as error:
            raise UserError(f"{place}{error}") from error
    return [
        {"position": text, "count": perft(sim, board, options.depth), "moves": sim.move_names(board)}
        for text, board in boards
    ]


def _texts(options: MovesSettings) -> list[tuple[str, str]]:
    """Each position, after how an error would say where it is."""
    if options.positions is None:
        return [] if options.position is None else [("", options.position.strip())]
    lines = [_COMMENT.sub("", line).strip() for line in read_text(options.positions, "positions").split("\n")]
    if not any(lines):
        raise UserError(f"{options.positions} holds no positions.")
    return [(f"{options.positions}, line {number}: ", line) for number, line in enumerate(lines, 1) if line]
