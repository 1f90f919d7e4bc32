"""`moves`: the legal moves of a board game's positions, and perft."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from neurogames.config.overrides import flatten
from neurogames.errors import UserError, quote
from neurogames.files.text import read_text
from neurogames.registry import SIMS
from neurogames.settings import make_settings, setting

if TYPE_CHECKING:
    from neurogames.sims.boards import BoardGame
    from neurogames.sims.boards.position_files import Record

QUICK_COUNT = 1_000_000
"""A suite's counts up to this are checked at any depth."""


@dataclass(frozen=True)
class MovesSettings:
    sim: str | None = setting(None, "a board game")
    position: str | None = setting(None, "in the game's notation; the first position if unset")
    positions: str | None = setting(None, "a file with a position on each line, or EPD, PDN or PGN")
    depth: int = setting(1, "plies to count", low=0)


def moves(**settings: Any) -> list[dict[str, Any]]:
    """Lists and counts the legal moves in positions of a board game.

    Args:
        settings: Those of `neurogames moves`.

    Returns:
        A dict for each position, with `position`, its legal `moves`, and `count`, the number of move sequences of
        `depth` plies (perft). Where a suite gives counts, `checks` has the `depth`, the `expected` count and our
        `count` for each; ours is None if it was not made. A bad line of a file has an `error`, and None for its moves
        and its count.
    """
    options = make_settings(MovesSettings, flatten(settings))
    if options.sim is None:
        raise UserError("name a board game, as in sim=chess.")
    if options.position is not None and options.positions is not None:
        raise UserError("give position= or positions=, not both.")
    if options.position is None and settings.get("position") is not None:
        raise UserError("position= is empty. Leave it out for the first position.")
    kind = SIMS.load(options.sim)

    from neurogames.sims.boards import BoardGame
    from neurogames.sims.boards.position_files import record_of

    if not issubclass(kind, BoardGame):
        games = [name for name in SIMS.names() if issubclass(SIMS.load(name), BoardGame)]
        raise UserError(f"{kind.name} is not a board game. Choices: {', '.join(games)}.")
    sim = kind()
    if options.depth > sim.deepest_perft:
        raise UserError(f"depth must be at most {sim.deepest_perft} for {sim.name}, not {options.depth:,}.")
    if options.positions is not None:
        return _file_entries(sim, options.positions, options.depth)
    return [_entry(sim, record_of(sim, options.position or sim.format(sim.start())), options.depth)]


def _file_entries(sim: "BoardGame", path: str, depth: int) -> list[dict[str, Any]]:
    from neurogames.sims.boards.position_files import records_in

    records = records_in(sim, read_text(path, "positions"))
    if not records:
        raise UserError(f"{path} holds no positions: neither one on a line, nor a FEN tag.")
    entries = []
    for record in records:
        try:
            entries.append(_entry(sim, record, depth))
        except UserError as error:
            complaint = f"{path}, line {record.line}: {error}"
            entries.append({"position": record.position, "count": None, "moves": None, "error": complaint})
    if all("error" in entry for entry in entries):
        others = " No other line is a position either." if len(entries) > 1 else ""
        raise UserError(f"{entries[0]['error']}{others}")
    return entries


def _entry(sim: "BoardGame", record: "Record", depth: int) -> dict[str, Any]:
    from neurogames.sims.boards.perft import perft

    own_type = sim.record_tags(sim.colours).get("GameType")
    if own_type and record.game_type not in (None, own_type):
        raise UserError(f"this game has the GameType {quote(record.game_type)}, but {sim.name} is {own_type}.")
    board = sim.parse(record.position)
    quick = [plies for plies, count in record.counts.items() if plies <= depth or count <= QUICK_COUNT]
    counts = {plies: perft(sim, board, plies) for plies in {depth, *quick} if plies <= sim.deepest_perft}
    entry = {"position": record.position, "count": counts[depth], "moves": sim.move_names(board)}
    if record.counts:
        entry["checks"] = [
            {"depth": plies, "expected": expected, "count": counts.get(plies)}
            for plies, expected in sorted(record.counts.items())
        ]
    return entry
