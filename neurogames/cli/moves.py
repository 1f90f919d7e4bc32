"""neurogames moves sim=GAME [position=TEXT | positions=FILE] [depth=1]

Lists a position's legal moves, and counts the move sequences of `depth` plies (perft). Positions are FEN for
chess, PDN's FEN for checkers (B:W21,22,K30:B1,2), and nine of X, O and - for tictactoe. For othello they are
64 of those from a1 along the rows, a space and the side to move; for backgammon MOVER;OPPONENT;DICE.

FILE has a position on each line, or is an EPD or perft suite, or holds games with FEN tags. A suite's counts are
checked up to `depth`, and beyond it where they are at most a million. The exit status is 1 if one differs, and 2
if a line is bad."""

import textwrap
from typing import Any

from neurogames.api.moves import moves
from neurogames.cli.arguments import Arguments, Result, say
from neurogames.errors import UserError, quote


def usage() -> str:
    return __doc__


def run(arguments: Arguments) -> Result:
    if arguments.words:
        raise UserError(
            f"moves takes only key=value settings, not {quote(arguments.words[0])}. Put a position in quotes."
        )
    found = moves(**arguments.settings)
    errors = [entry["error"] for entry in found if "error" in entry]
    for error in errors:
        say(f"error: {error}")
    blocks = [_block(entry) for entry in found if "error" not in entry]
    checks = [check for entry in found for check in entry.get("checks", ())]
    made = [check for check in checks if check["count"] is not None]
    wrong = sum(check["count"] != check["expected"] for check in made)
    if checks:
        unchecked = len(checks) - len(made)
        blocks.append(f"The suite's counts: {len(made) - wrong:,} agree, {wrong:,} differ, {unchecked:,} not checked")
    return Result("\n".join(blocks), found, 2 if errors else 1 if wrong else 0)


def _block(entry: dict[str, Any]) -> str:
    wrapper = textwrap.TextWrapper(100, "  moves  ", " " * 9, break_on_hyphens=False)
    lines = [entry["position"], f"  count  {entry['count']:,}", wrapper.fill(" ".join(entry["moves"]) or "none")]
    for check in entry.get("checks", ()):
        if check["count"] not in (None, check["expected"]):
            lines.append(f"  depth {check['depth']} has {check['count']:,}, but the suite says {check['expected']:,}")
    return "\n".join(lines)
