"""The colours that all pictures share. They stay apart for colour-blind readers."""

import numpy as np

INK, MUTED, FAINT, PAPER = "#1d2733", "#66707d", "#e3e7ec", "#ffffff"
POSITIVE, NEGATIVE = "#0f6cbd", "#d9620f"
SERIES = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7a5195", "#8c6d31")


def blend(start: str, end: str, share: float) -> str:
    first, second = bytes.fromhex(start[1:]), bytes.fromhex(end[1:])
    return "#" + bytes(round(a + (b - a) * share) for a, b in zip(first, second, strict=True)).hex()


def signed(value: float, floor: float = 0.0) -> str:
    """Returns blue above zero and orange below, paler towards zero; full at plus or minus one."""
    strength = float(np.nan_to_num(min(abs(value), 1.0)))
    return blend(PAPER, POSITIVE if value >= 0 else NEGATIVE, floor + (1 - floor) * round(strength * 24) / 24)
