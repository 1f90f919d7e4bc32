"""The platformer in plain Python, from the rules as its page states them. A level is a dict of tiles."""

from dataclasses import dataclass

TILE = 256


@dataclass
class Enemy:
    kind: str
    column: int
    row: int
    west: int = 0
    east: int = 0

    def place(self, steps):
        clock = (steps + 37 * self.column) * (2 if self.kind == "F" else 1)
        x = self.west * TILE + 128 + (self.east - self.west) * TILE * abs(clock % 128 - 64) // 64
        hop = clock % 32
        return x, self.row * TILE + (2 * hop * (32 - hop) if self.kind == "H" else 0)


class Game:
    def __init__(self, lines, max_steps=2000):
        self.tiles = {
            (x, y): cell for y, line in enumerate(reversed(lines)) for x, cell in enumerate(line) if cell != "."
        }
        self.width, self.max_steps = len(lines[0]), max_steps
        marks = {cell: place for place, cell in self.tiles.items()}
        self.x, self.y = marks["P"][0] * TILE + 128, marks["P"][1] * TILE
        self.start, self.furthest, self.goal = self.x, self.x, marks["G"][0] * TILE + 128
        self.enemies = [Enemy(cell, *place) for place, cell in self.tiles.items() if cell in "WSHF"]
        for enemy in self.enemies:
            enemy.west, enemy.east = self.patrol(enemy, -1), self.patrol(enemy, 1)
        self.vx = self.vy = self.steps = self.shield = self.kills = 0
        self.grounded = self.may_jump = True
        self.height, self.lives, self.facing, self.was_running, self.ball = 416, 3, 1, False, None

    def is_solid(self, column, row):
        return self.tiles.get((column, row)) == "#"

    def bears(self, column, row):
        return self.tiles.get((column, row)) in ("#", "=")

    def patrol(self, enemy, way):
        column = enemy.column
        while abs(column - enemy.column) < 3 and 0 <= column + way < self.width:
            if any(self.is_solid(column + way, enemy.row + up) for up in range(3 if enemy.kind == "H" else 1)):
                break
            if enemy.kind != "F" and not self.bears(column + way, enemy.row - 1):
                break
            column += way
        return column

    def columns(self, x):
        return range((x - 88) // TILE, (x + 87) // TILE + 1)

    def overlaps(self, x, y, height):
        rows = range(y // TILE, (y + height - 1) // TILE + 1)
        return any(not 0 <= c < self.width or self.is_solid(c, r) for c in self.columns(x) for r in rows)

    @property
    def ending(self):
        if self.furthest >= self.goal:
            return "cleared"
        if not self.lives:
            return "killed"
        return "fell" if self.y < -TILE else "time_out" if self.steps >= self.max_steps else "running"

    def step(self, left, right, down, jump, run):
        ducks, last_y = down and self.grounded, self.y
        self.height = 208 if ducks or self.lives == 1 or self.overlaps(self.x, self.y, 416) else 416
        self.vx = int((self.vx + (0 if ducks else (right - left) * (20 if run else 10))) * 7 / 8)
        if jump and self.may_jump:
            self.vy = 176
        else:
            self.vy = max(self.vy - (32 if self.vy <= 0 else 16 if jump else 48), -200)
        self.move()
        self.may_jump = self.grounded and not jump
        self.facing = right - left or self.facing
        self.furthest = max(self.furthest, self.x)
        self.steps += 1
        if run and not self.was_running and self.lives == 3 and self.height == 416 and not self.ball:
            self.ball = [self.x, self.y + 128, 192 * self.facing, 0, 20]
        self.was_running = run
        if self.ball:
            self.fly()
        self.meet(last_y)

    def move(self):
        self.x += self.vx
        if self.overlaps(self.x, self.y, self.height):
            self.x = (self.x + 87) // TILE * TILE - 88 if self.vx > 0 else ((self.x - 88) // TILE + 1) * TILE + 88
            self.vx = 0
        floor = self.y // TILE
        self.y += self.vy
        self.grounded = self.y < floor * TILE and any(self.bears(column, floor - 1) for column in self.columns(self.x))
        if self.grounded:
            self.y, self.vy = floor * TILE, 0
        elif self.overlaps(self.x, self.y, self.height):
            self.y, self.vy = (self.y + self.height - 1) // TILE * TILE - self.height, 0

    def touched(self, x, y, half_width, height):
        for enemy in self.enemies:
            its_x, its_y = enemy.place(self.steps)
            if abs(its_x - x) < 96 + half_width and y - 208 < its_y < y + height:
                yield enemy, its_y

    def fly(self):
        x, y, vx, vy, life = self.ball
        x, vy, row = x + vx, max(vy - 24, -200), y // TILE
        column, y = x // TILE, y + vy
        if y < row * TILE and self.bears(column, row - 1):
            y, vy = row * TILE, 96
        is_out = not 0 <= column < self.width or y < 0 or self.is_solid(column, row) or self.is_solid(column, y // TILE)
        self.ball = None if is_out or life == 1 else [x, y, vx, vy, life - 1]
        for enemy, _ in list(self.touched(x, y - 40, 40, 80)) if self.ball else ():
            if enemy.kind != "F":
                self.kill(enemy)
                self.ball = None

    def kill(self, enemy):
        self.enemies.remove(enemy)
        self.kills += 1

    def meet(self, last_y):
        is_hurt = False
        for enemy, its_y in list(self.touched(self.x, self.y, 88, self.height)):
            if self.y < last_y and last_y >= its_y + 104 and enemy.kind != "S":
                self.kill(enemy)
                self.vy, self.grounded, self.may_jump = 144, False, False
            else:
                is_hurt = not self.shield
        self.lives -= is_hurt
        self.shield = 32 if is_hurt else max(self.shield - 1, 0)

    def features(self, grid):
        offsets = range(-(grid // 2), grid // 2 + 1)
        cells = [(self.x // TILE + right, self.y // TILE - down) for down in offsets for right in offsets]
        taken = {(x // TILE, (y + 104) // TILE) for x, y in (enemy.place(self.steps) for enemy in self.enemies)}
        return [
            *(self.bears(*cell) for cell in cells),
            *(cell in taken for cell in cells),
            1,
            self.grounded,
            self.may_jump,
        ]


def lines_of(level):
    """A level of the package as ASCII."""
    solid, ledges, enemies = (words[12:-12].tolist() for words in level[:3])
    marks = {(column, word >> 4 & 15): ".WSHF"[word & 15] for column, word in enumerate(enemies) if word}
    marks |= {(int(level.start_x) // TILE, int(level.start_y) // TILE): "P", (int(level.goal_x) // TILE, 15): "G"}

    def tile(column, row):
        return "#" if solid[column] >> row + 8 & 1 else "=" if ledges[column] >> row + 8 & 1 else "."

    return ["".join(marks.get((x, y)) or tile(x, y) for x in range(len(solid))) for y in reversed(range(16))]
