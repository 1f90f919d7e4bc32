"""Mazes as ASCII text, and the tables that the rules need from them."""

from dataclasses import dataclass
from importlib import resources

import numpy as np

from neurogames.errors import UserError, quote, unknown
from neurogames.files.text import is_file, read_text

MAZES = ("easy", "normal", "hard", "expert")
MAX_SIDE = 64
MAX_GHOSTS = 8
DEFAULT_GHOSTS = 4

DIRECTIONS = ("up", "down", "left", "right")
STEP_X = np.array([0, 0, -1, 1], np.int32)
STEP_Y = np.array([-1, 1, 0, 0], np.int32)

WALL, PELLET, PILL, EMPTY, PACMAN, GHOST = "#", ".", "o", "_", "P", "G"
_SYMBOLS = {symbol.lower(): symbol for symbol in (WALL, PELLET, PILL, EMPTY, PACMAN, GHOST)}
_SYMBOLS |= {" ": EMPTY, "\xa0": EMPTY}
_SYMBOLS |= {"%": WALL} | dict.fromkeys("1234", GHOST)  # as in the layouts of Berkeley's Pac-Man projects
_LEGEND = "# or % wall, . pellet, o power pill, _ or space empty, P Pac-Man, G ghost"


@dataclass(frozen=True)
class Maze:
    """A checked maze: rows of equal length in the symbols above."""

    rows: tuple[str, ...]

    @property
    def text(self) -> str:
        return "".join(f"{row}\n" for row in self.rows)

    def holds(self, *symbols: str) -> np.ndarray:
        """Returns where the symbols are, bool [height, width]."""
        return np.array([[cell in symbols for cell in row] for row in self.rows])

    def cells(self, symbol: str) -> list[tuple[int, int]]:
        """Returns each (x, y) with the symbol, in reading order."""
        return [(x, y) for y, row in enumerate(self.rows) for x, cell in enumerate(row) if cell == symbol]

    def is_open(self, x: int, y: int) -> bool:
        return 0 <= y < len(self.rows) and 0 <= x < len(self.rows[0]) and self.rows[y][x] != WALL

    def ghost_starts(self) -> list[tuple[int, int]]:
        """Returns a ghost for each G; a single G is the home of four."""
        starts = self.cells(GHOST)
        return starts * DEFAULT_GHOSTS if len(starts) == 1 else starts

    def reach(self) -> np.ndarray:
        """Returns how many steps lie open in each direction, int32 [height, width, 4]."""
        reach = np.zeros((len(self.rows), len(self.rows[0]), len(DIRECTIONS)), np.int32)
        for y, x in np.argwhere(~self.holds(WALL)).tolist():
            for direction, (dx, dy) in enumerate(zip(STEP_X.tolist(), STEP_Y.tolist(), strict=True)):
                steps = 0
                while self.is_open(x + (steps + 1) * dx, y + (steps + 1) * dy):
                    steps += 1
                reach[y, x, direction] = steps
        return reach


def load_maze(source: str) -> Maze:
    """Returns the maze that `source` means: a built-in name, a file, or the maze's own text."""
    if "\n" in source:
        return parse_maze(source, "the maze")
    if source.lower() in MAZES:
        built_in = resources.files(__package__) / "mazes" / f"{source.lower()}.txt"
        return parse_maze(built_in.read_text(encoding="utf-8"), source)
    if not is_file(source) and source.isalnum():
        raise UserError(f"{unknown('maze', source, MAZES)} A maze can also be a file.")
    return parse_maze(read_text(source, "maze"), f"the maze {source}")


def parse_maze(text: str, name: str) -> Maze:
    """Reads and checks a maze. `name` is how errors refer to it."""
    numbered = _maze_lines(text)
    if not numbered:
        raise UserError(f"{name} is empty.")
    margin = _margin([line for _, line in numbered])
    width = max(len(line.rstrip()) for _, line in numbered) - margin
    if max(width, len(numbered)) > MAX_SIDE:
        raise UserError(f"{name} is {width} x {len(numbered)} cells; the limit is {MAX_SIDE} x {MAX_SIDE}.")
    maze = Maze(tuple(_row(line, number, margin, width, name) for number, line in numbered))

    def place(x: int, y: int) -> str:
        return f"line {numbered[y][0]}, column {margin + x + 1}"

    pacmen, ghosts = maze.cells(PACMAN), maze.cells(GHOST)
    if not pacmen:
        raise UserError(f"{name} has no start for Pac-Man. Mark one cell with P.")
    if len(pacmen) > 1:
        raise UserError(f"{name} has a second start for Pac-Man at {place(*pacmen[1])}.")
    if not ghosts:
        raise UserError(f"{name} has no start for the ghosts. Mark one cell or several with G.")
    if len(ghosts) > MAX_GHOSTS:
        raise UserError(f"{name} has {len(ghosts)} ghosts; the limit is {MAX_GHOSTS}.")
    if cut_off := _unreachable(maze, pacmen[0]):
        raise UserError(
            f"{name} has unreachable cells: Pac-Man cannot get to {len(cut_off)} of them, "
            f"the first at {place(*cut_off[0])}. Open a way, or fill them with #."
        )
    return maze


def _maze_lines(text: str) -> list[tuple[int, str]]:
    """Returns the lines that hold cells, with their numbers. A semicolon starts a comment."""
    lines = (line.partition(";")[0] for line in text.split("\n"))
    return [(number, line) for number, line in enumerate(lines, start=1) if line.strip()]


def _margin(lines: list[str]) -> int:
    return min(len(line) - len(line.lstrip()) for line in lines)


def _row(line: str, number: int, margin: int, width: int, name: str) -> str:
    cells = line[margin:].rstrip()
    for column, cell in enumerate(cells, start=margin + 1):
        if cell.lower() not in _SYMBOLS:
            raise UserError(f"{name} has {quote(cell)} at line {number}, column {column}. Use {_LEGEND}.")
    if len(cells) != width:
        raise UserError(
            f"{name} is not a rectangle: line {number} has {len(cells)} cells and the longest has {width}. "
            "Write _ for an empty cell at the end of a line."
        )
    return "".join(_SYMBOLS[cell.lower()] for cell in cells)


def _unreachable(maze: Maze, start: tuple[int, int]) -> list[tuple[int, int]]:
    reached = {start}
    frontier = [start]
    while frontier:
        x, y = frontier.pop()
        for cell in ((x, y - 1), (x, y + 1), (x - 1, y), (x + 1, y)):
            if cell not in reached and maze.is_open(*cell):
                reached.add(cell)
                frontier.append(cell)
    return [(x, y) for y, x in np.argwhere(~maze.holds(WALL)).tolist() if (x, y) not in reached]
