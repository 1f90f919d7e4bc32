"""Board games as text: PGN for chess, and PDN, which has the same form, for checkers."""

import textwrap
from collections.abc import Mapping, Sequence

_RESULTS = {1: "1-0", 0: "1/2-1/2", -1: "0-1"}
_LINE_LENGTH = 79
_GLUE = "\N{NO-BREAK SPACE}"


def game_text(tags: Mapping[str, str], moves: Sequence[str], result: int, ending: str) -> str:
    """Returns one game from the first board. `result` is 1, 0 or -1 for the side that moved first."""
    outcome = _RESULTS[result]
    roster = {"Event": "?", "Site": "?", "Date": "????.??.??", "Round": "?", "White": "?", "Black": "?"}
    header = [f'[{name} "{_escaped(value)}"]' for name, value in {**roster, "Result": outcome, **tags}.items()]
    words = [f"{ply // 2 + 1}.{_GLUE}{move}" if ply % 2 == 0 else move for ply, move in enumerate(moves)]
    body = " ".join([*words, f"{{{ending.replace('_', _GLUE)}}}", outcome])
    return "\n".join([*header, "", textwrap.fill(body, _LINE_LENGTH, break_on_hyphens=False).replace(_GLUE, " "), ""])


def _escaped(value: str) -> str:
    printable = "".join(character if character.isprintable() else " " for character in value)
    return printable.replace("\\", "\\\\").replace('"', '\\"')
