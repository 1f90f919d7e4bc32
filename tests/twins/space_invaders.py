"""Space Invaders in plain Python, from its page: a set of aliens, and lists of missiles that have no limit."""

import math
from dataclasses import dataclass, field

BUNKERS = (104, 248, 392, 536)


@dataclass
class Game:
    x: int
    march: int
    ship: int
    y: int = 84
    aliens: set = field(default_factory=lambda: {(row, column) for row in range(5) for column in range(11)})
    blocks: dict = field(default_factory=lambda: {x + 16 * k: 4 for x in BUNKERS for k in (-2, -1, 0, 1)})
    shots: list = field(default_factory=list)
    bombs: list = field(default_factory=list)
    bonus: tuple | None = None  # its x, and its way
    last_shot: int = -99
    points: int = 0
    tick: int = 0
    is_hit: bool = False

    def place(self, alien):
        return self.x + 40 * alien[1], self.y + 32 * alien[0]

    def pace(self):
        return self.march * (3 if len(self.aliens) <= 5 else 2 if len(self.aliens) <= 20 else 1)

    def front(self):
        """The lowest alien of each column, from the left."""
        columns = sorted({column for _, column in self.aliens})
        return [max(alien for alien in self.aliens if alien[1] == column) for column in columns]

    def block_at(self, x):
        return next((left for left, strength in self.blocks.items() if strength and left <= x < left + 16), None)

    def past_bunkers(self, missiles):
        struck = [self.block_at(x) if 490 <= y < 522 else None for x, y in missiles]
        for left in set(struck) - {None}:
            self.blocks[left] -= 1
        return [missile for missile, block in zip(missiles, struck, strict=True) if block is None]

    def step(self, move, fire, drops, target, bonus_way):
        """`target` is the x that a bomb is meant for, or None for the ship's. `bonus_way` is 0 if none would come."""
        speed = 5 if abs(move) >= 0.6 else 2 if abs(move) >= 0.2 else 0
        self.ship = min(max(self.ship + int(math.copysign(speed, move)), 20), 620)
        if fire > 0 and self.tick - self.last_shot >= 15:
            self.shots.append((self.ship, 570))
            self.last_shot = self.tick

        if all(20 <= self.place(alien)[0] + self.pace() <= 620 for alien in self.aliens):
            self.x += self.pace()
        else:
            self.y, self.march = self.y + 24, -self.march

        if self.bonus:
            x, way = self.bonus
            self.bonus = (x + 2 * way, way) if 0 <= x + 2 * way <= 640 else None
        elif bonus_way:
            self.bonus = (0 if bonus_way > 0 else 640), bonus_way

        flying = self.past_bunkers([(x, y - 8) for x, y in self.shots])
        self.shots = [shot for shot in flying if not self.hits(*shot) and shot[1] >= 0]

        if drops and self.tick % 12 == 0 and self.aliens:
            wanted = self.ship if target is None else target
            self.bombs.append(min(map(self.place, self.front()), key=lambda place: abs(place[0] - wanted)))
        self.bombs = [(x, y) for x, y in self.past_bunkers([(x, y + 6) for x, y in self.bombs]) if y <= 580]
        self.is_hit = any(abs(x - self.ship) <= 16 and y >= 560 for x, y in self.bombs)
        self.tick += 1

    def hits(self, x, y):
        for alien in self.aliens:
            across, down = self.place(alien)
            if abs(x - across) <= 14 and abs(y - down) <= 10:
                self.aliens.remove(alien)
                self.points += (30, 20, 20, 10, 10)[alien[0]]
                return True
        if self.bonus and abs(x - self.bonus[0]) <= 22 and abs(y - 44) <= 10:
            self.bonus, self.points = None, self.points + 100
            return True
        return False

    def ending(self):
        if self.is_hit:
            return "shot_down"
        if not self.aliens:
            return "won"
        return "invaded" if any(self.place(alien)[1] + 10 >= 490 for alien in self.aliens) else "running"

    def sensors(self):
        def aim(x, y, pace):
            return x - self.ship + pace * ((570 - y) // 8), 570 - y

        targets = [aim(*self.place(alien), self.pace()) for alien in self.front()]
        closest = min(targets, key=lambda one: one[0] ** 2 + one[1] ** 2)
        lowest = min(targets, key=lambda one: (one[1], abs(one[0])))
        bombs = sorted(((x - self.ship, 570 - y) for x, y in self.bombs), key=lambda one: math.hypot(*one))
        standing = [x - self.ship for x in BUNKERS if any(self.blocks[x + 16 * k] for k in (-2, -1, 0, 1))]
        lengths = {
            "closest_x": closest[0],
            "closest_y": closest[1],
            "lowest_x": lowest[0],
            "lowest_y": lowest[1],
            "bonus_x": aim(self.bonus[0], 44, 2 * self.bonus[1])[0] if self.bonus else 0,
            "bunker_x": min(standing, key=abs, default=640),
            "bomb_x": bombs[0][0] if bombs else 0,
            "bomb_y": bombs[0][1] if bombs else 600,
            "left_edge": self.ship - 20,
            "right_edge": 620 - self.ship,
        }
        return {name: length / 100 for name, length in lengths.items()} | {
            "march": self.pace(),
            "distribution": 11 * len({row for row, _ in self.aliens}) / len(self.aliens),
            "bonus": float(bool(self.bonus)),
            "cover": self.blocks.get(self.block_at(self.ship), 0) / 4,
            "danger": sum(100 / math.hypot(*bomb) for bomb in bombs if math.hypot(*bomb) <= 160),
            "loaded": float(self.tick - self.last_shot >= 15),
        }
