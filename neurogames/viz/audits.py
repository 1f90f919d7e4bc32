"""What an exhaustive audit found, in words."""

from collections.abc import Mapping


def audit_text(audit: Mapping[str, int]) -> str:
    first, second = (f"{audit[f'lost_{order}']} of {audit[f'possible_games_{order}']}" for order in ("first", "second"))
    return f"Against every sequence of replies, it loses {first} games when it starts, and {second} when it does not."
