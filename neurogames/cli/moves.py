"""neurogames moves sim=GAME [position=TEXT | positions=FILE] [depth=1]

Lists a position's legal moves, and counts the move sequences of `depth` plies (perft). Positions are FEN for
chess, PDN's FEN for checkers (B:W21,22,K30:B1,2), and nine of X, O and - for tictactoe. For othello they are
64 of those from a1 along the rows, a space and the side to move; for backgammon MOVER;OPPONENT;DICE."""

import textwrap

from neurogames.api.positions import moves
from neurogames.cli.arguments import Arguments, Result
from neurogames.errors import UserError, quote


def usage() -> str:
    return __doc__


def run(arguments: Arguments) -> Result:
    if arguments.words:
        raise UserError(
            f"moves takes only key=value settings, not {quote(arguments.words[0])}. Put a position in quotes."
        )
    found = moves(**arguments.settings)
    indents = {"initial_indent": "  moves  ", "subsequent_indent": " " * 9}
    blocks = [
        f"{entry['position']}\n  count  {entry['count']:,}\n"
        + textwrap.fill(" ".join(entry["moves"]) or "none", 100, break_on_hyphens=False, **indents)  # type: ignore[arg-type]
        for entry in found
    ]
    return Result("\n".join(blocks), found)
