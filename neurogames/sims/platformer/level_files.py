"""Users' levels, as ASCII text."""

import itertools
from dataclasses import dataclass

import jax
import jax.numpy as jnp
import numpy as np

from neurogames.errors import UserError, quote
from neurogames.files.text import read_text
from neurogames.sims.platformer.level import HOPPER_ROWS, ROWS, Kind, Level, assemble, rows

MAX_COLUMNS = 4096
SOLID, LEDGE, AIR, START, GOAL = "#", "=", ".", "P", "G"
ENEMIES = {"W": Kind.WALKER, "S": Kind.SPIKY, "H": Kind.HOPPER, "F": Kind.FLYER}
_LEGEND = "# solid, = ledge, . air, P start, G goal, W walker, S spiky, H hopper, F flyer"
_HERO_ROWS = 2
_STANDING = f"{START}WSH"
_START_COLUMNS = 8
_NEAREST_FIRST = (1, -1, 2, -2, 3, -3)

_CORPUS_AIR, _CORPUS_PATH = "-", "x"
_CORPUS = {"E": "W", START: START, GOAL: GOAL} | dict.fromkeys("X#S?Q<>[]B", SOLID) | dict.fromkeys("-O", AIR)
"""Our symbol for each of Super Mario Bros. in the Video Game Level Corpus."""
_CORPUS_LEGEND = "- air, o coin, E enemy, X S ? Q < > [ ] B b solid, and if you like P start and G goal"

Grid = list[list[str]]
"""A level's symbols by column, and then by row from the lowest."""


@dataclass(frozen=True)
class Plan:
    """A checked level: lines of equal length in the symbols above, the top one first."""

    lines: tuple[str, ...]

    @property
    def text(self) -> str:
        return "".join(f"{line}\n" for line in self.lines)

    def cells(self, symbols: str) -> list[tuple[int, int]]:
        """Returns each (column, row) with one of the symbols, from the left. Row 0 is the lowest."""
        cells = ((x, y, cell) for y, line in enumerate(reversed(self.lines)) for x, cell in enumerate(line))
        return sorted((x, y) for x, y, cell in cells if cell in symbols)

    def at(self, column: int, row: int) -> str:
        return self.lines[-1 - row][column] if 0 <= row < len(self.lines) else AIR

    def level(self) -> Level:
        width = len(self.lines[0])
        solid, ledges = np.zeros((2, width), np.uint32)
        kinds, homes = np.zeros((2, width), np.int32)
        bits = np.asarray(rows(np.arange(ROWS), np.arange(ROWS)))
        for words, symbol in ((solid, SOLID), (ledges, LEDGE)):
            for column, row in self.cells(symbol):
                words[column] |= bits[row]
        for column, row in self.cells("".join(ENEMIES)):
            kinds[column], homes[column] = ENEMIES[self.at(column, row)], row
        columns = map(jnp.asarray, (solid, ledges, kinds, homes))
        return jax.device_get(jax.jit(assemble)(*columns, self.cells(START)[0], self.cells(GOAL)[0][0]))


def load_level(source: str) -> Plan:
    """Loads a level. `source` is a file, or the level's own text."""
    if "\n" in source:
        return parse_level(source, "the level")
    return parse_level(read_text(source, "level"), f"the level {source}")


def parse_level(text: str, name: str) -> Plan:
    """Reads and checks a level. `name` is how errors refer to it."""
    stripped = ((number, line.partition(";")[0].strip()) for number, line in enumerate(text.split("\n"), 1))
    numbered = [(number, line) for number, line in stripped if line and not _is_remark(line)]
    if not numbered:
        raise UserError(f"{name} is empty.")
    width = len(numbered[0][1])
    if len(numbered) > ROWS or max(len(line) for _, line in numbered) > MAX_COLUMNS:
        raise UserError(f"{name} is past the limit of {ROWS} rows and {MAX_COLUMNS:,} columns.")
    tiles = "".join(line for _, line in numbered)
    is_corpus = tiles.count(_CORPUS_AIR) > tiles.count(AIR)
    symbols, legend = (_corpus_symbols(tiles), _CORPUS_LEGEND) if is_corpus else (_SYMBOLS, _LEGEND)
    for number, line in numbered:
        for symbol in line:
            if symbol not in symbols:
                raise UserError(f"{name} has {quote(symbol)} on line {number}. The symbols are {legend}.")
        if len(line) != width:
            first, air = f"{width} on line {numbered[0][0]}", "dashes" if is_corpus else "dots"
            raise UserError(f"{name} has {len(line)} tiles on line {number}, and {first}. Write air as {air}.")
    grid = [[symbols[line[column]] for _, line in reversed(numbered)] for column in range(width)]
    if is_corpus:
        _spread_enemies(grid)
    for tiles_upwards in grid:
        _drop_to_floor(tiles_upwards, flies_over_pits=is_corpus)
    if is_corpus:
        _mark_ends(grid)
    plan = Plan(tuple(map("".join, zip(*grid, strict=True)))[::-1])
    _check(plan, name, [number for number, _ in reversed(numbered)])
    return plan


def _in_either_case(symbols: dict[str, str]) -> dict[str, str]:
    return symbols | {written.lower(): meant for written, meant in symbols.items()}


_SYMBOLS = _in_either_case({symbol: symbol for symbol in (SOLID, LEDGE, AIR, START, GOAL, *ENEMIES)})


def _corpus_symbols(tiles: str) -> dict[str, str]:
    """Translates the symbols of the Video Game Level Corpus.

    Beside the ground's capital X, a small one marks a player's path through the air.
    """
    return _in_either_case(_CORPUS) | ({_CORPUS_PATH: AIR} if "X" in tiles else {})


def _spread_enemies(grid: Grid) -> None:
    """Moves a column's further enemies sideways, since a column is the home of one at most."""
    for column, tiles in enumerate(grid):
        for row in [row for row, tile in enumerate(tiles) if tile == "W"][1:]:
            near = [grid[column + step] for step in _NEAREST_FIRST if 0 <= column + step < len(grid)]
            home = next((other for other in near if other[row] == AIR and "W" not in other), tiles)
            tiles[row] = AIR
            home[row] = "W"


def _drop_to_floor(tiles: list[str], flies_over_pits: bool) -> None:
    """Lets the hero and the enemies of one column that cannot fly fall until they land."""
    for row, tile in enumerate(tiles):
        if tile not in _STANDING:
            continue
        taken = [below for below in range(row) if tiles[below] != AIR]
        if taken:
            tiles[row] = AIR
            tiles[taken[-1] + 1] = tile
        elif flies_over_pits and tile != START:
            tiles[row] = "F"


def _mark_ends(grid: Grid) -> None:
    """Puts a missing start on the lowest floor at the left, and a missing goal at the far right."""
    air = [(column, row) for column, tiles in enumerate(grid) for row, tile in enumerate(tiles) if tile == AIR]
    floors = [
        (column, row)
        for column, row in air
        if row > 0 and grid[column][row - 1] == SOLID and SOLID not in grid[column][row : row + _HERO_ROWS]
    ]
    if floors and not any(START in tiles for tiles in grid):
        row, column = min((row, column) for column, row in floors if column < floors[0][0] + _START_COLUMNS)
        grid[column][row] = START
    if air and not any(GOAL in tiles for tiles in grid):
        column, row = air[-1]
        grid[column][row] = GOAL


def _is_remark(line: str) -> bool:
    """Returns whether the line is a # and then words. No row has a space in it."""
    return line.startswith("# ") and any(letter.isalnum() and letter not in _SYMBOLS for letter in line)


def _check(plan: Plan, name: str, line_numbers: list[int]) -> None:
    def place(column: int, row: int) -> str:
        return f"line {line_numbers[row]}, column {column + 1}"

    for symbol, what in ((START, "start"), (GOAL, "goal")):
        if (count := len(plan.cells(symbol))) != 1:
            raise UserError(f"{name} needs one {what}, marked {symbol}, and has {count}.")
    if plan.cells(GOAL)[0][0] <= plan.cells(START)[0][0]:
        raise UserError(f"{name} must have its goal to the right of its start.")
    for column, row in plan.cells(_STANDING):
        symbol = plan.at(column, row)
        if plan.at(column, row - 1) not in (SOLID, LEDGE):
            raise UserError(f"{name} has nothing for the {symbol} at {place(column, row)} to stand on.")
        height = {START: _HERO_ROWS, "H": HOPPER_ROWS}.get(symbol, 1)
        if any(plan.at(column, row + above) == SOLID for above in range(height)):
            raise UserError(f"{name} needs {height} free rows for the {symbol} at {place(column, row)}.")
    for (column, _), second in itertools.pairwise(plan.cells("".join(ENEMIES))):
        if second[0] == column:
            raise UserError(f"{name} has a second enemy in one column, at {place(*second)}.")
