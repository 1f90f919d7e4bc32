"""The `.player` files in which n-tuple networks for Othello are published.

A file is a list of numbers, and its braces mean nothing: the count of tables; then for each, the length of its tuple,
the count of its placements, their squares, and a weight for each combination of the squares' states. The first square
is the highest digit, with 0 for White, 1 for empty and 2 for Black.
"""

import math
from collections.abc import Sequence

import numpy as np

from neurogames.encodings.ntuple.tuples import Table
from neurogames.errors import UserError, quote

STATES = 3
MAX_BYTES = 50_000_000
_LONGEST_TUPLE, _MOST_LOOK_UPS = 12, 10_000


class _Numbers:
    def __init__(self, text: str, name: str) -> None:
        lines = (line.partition("#")[0] for line in text.split("\n"))
        self._words = " ".join(lines).replace("{", " ").replace("}", " ").split()
        self._name, self._read = name, 0

    def error(self, reason: str) -> UserError:
        return UserError(f"{self._name} is no n-tuple player: {reason}.")

    @property
    def left(self) -> int:
        return len(self._words) - self._read

    def take(self, count: int, what: str, low: float, high: float, kind: type = int) -> list:
        if count > self.left:
            raise self.error(f"it ends before {what}")
        self._read += count
        values = []
        for word in self._words[self._read - count : self._read]:
            try:
                values.append(kind(word))
            except ValueError:
                values.append(math.nan)
            if not low <= values[-1] <= high:
                raise self.error(f"{what} must be from {low:g} to {high:g}, not {quote(word)}")
        return values


def parse(text: str, name: str, squares: int) -> tuple[tuple[Table, ...], np.ndarray]:
    """Returns the tables, and their weights end to end. `name` is how errors refer to the file."""
    numbers, weights = _Numbers(text, name), []
    tables: list[Table] = []
    (count,) = numbers.take(1, "the count of tables", 1, _MOST_LOOK_UPS)
    for table in range(1, count + 1):
        (length,) = numbers.take(1, f"the length of table {table}", 1, _LONGEST_TUPLE)
        room = _MOST_LOOK_UPS - sum(map(len, tables))
        (placements,) = numbers.take(1, f"the count of placements of table {table}", 1, room)
        what = f"the squares of table {table}"
        tables.append(tuple(tuple(numbers.take(length, what, 0, squares - 1)) for _ in range(placements)))
        weights += numbers.take(STATES**length, f"the weights of table {table}", -1e30, 1e30, float)
    if numbers.left:
        raise numbers.error(f"{numbers.left:,} numbers follow the last of its {count} tables")
    return tuple(tables), np.array(weights, np.float32)


def written(tables: Sequence[Table], weights: np.ndarray) -> str:
    def braced(numbers: Sequence[object] | np.ndarray) -> str:
        return f"    {{ {' '.join(map(str, numbers))} }}"

    lines, start = [f"{{ {len(tables)}"], 0
    for table in tables:
        end = start + STATES ** len(table[0])
        lines += [f"  {{ {len(table[0])} {len(table)}", *map(braced, table), braced(weights[start:end]), "  }"]
        start = end
    return "\n".join([*lines, "}", ""])
