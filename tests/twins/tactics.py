"""Tactics in plain Python, from its page. Squares are (column, row) as the first side sees them."""

from collections import Counter
from dataclasses import dataclass, field

#                   health, move, range, power, magic, physical and magic resistance
STATS = {
    "knight": (1000, 2, 1, 200, False, 20, 0),
    "archer": (800, 2, 3, 300, False, 0, 0),
    "cleric": (800, 2, 2, 200, True, 0, 0),
    "wizard": (800, 2, 2, 200, True, 0, 10),
    "ninja": (800, 3, 2, 200, False, 0, 0),
    "crystal": (4500, 0, 0, 0, False, 0, 0),
}
DECK = Counter(
    knight=3, archer=3, cleric=3, wizard=3, ninja=1, sword=3, armour=3, helm=3, scroll=2, potion=2, inferno=2
)
SQUARES = [(column, row) for row in range(5) for column in range(9)]
POWER, DEFENCE, ASSAULT = [(2, 2), (6, 2)], (4, 0), (4, 4)
HOMES, CRYSTALS = ([(0, 0), (0, 4)], [(8, 0), (8, 4)]), ([(2, 1), (1, 3)], [(6, 1), (7, 3)])


def distance(a, b):
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def beside(a, b):
    return max(abs(a[0] - b[0]), abs(a[1] - b[1])) <= 1


@dataclass(eq=False)
class Piece:
    side: int
    kind: str
    number: int
    square: tuple
    health: int
    gear: set = field(default_factory=set)

    @property
    def full(self):
        return STATS[self.kind][0] * (10 + len(self.gear & {"armour", "helm"})) // 10

    @property
    def is_unit(self):
        return self.kind != "crystal"


class Game:
    def __init__(self, hands):
        self.hands, self.decks = hands, [DECK - hand for hand in hands]
        self.pieces = [
            Piece(side, "crystal", n + 1, square, 4500) for side in (0, 1) for n, square in enumerate(CRYSTALS[side])
        ]
        self.turn, self.points, self.ending, self.events = 0, 3, "running", Counter()

    @property
    def side(self):
        return self.turn % 2

    def at(self, square):
        return next((piece for piece in self.pieces if piece.square == square), None)

    def army(self, side):
        return [piece for piece in self.pieces if piece.side == side]

    def reserves(self, side):
        return [card for card in (self.hands[side] + self.decks[side]).elements() if card in STATS]

    def actions(self):
        """By name, each with the method that does it and its arguments."""
        found, side = {"end_turn": (lambda: None,)}, self.side
        for card in +self.hands[side]:
            if self.decks[side].total():
                found[f"put_back_{card}"] = (self.put_back, card)
        units, cards = [unit for unit in self.army(side) if unit.is_unit and unit.health], +self.hands[side]
        for square in SQUARES:
            name, other = "abcdefghi"[8 - square[0] if side else square[0]] + str(square[1] + 1), self.at(square)
            for unit in units:
                if deed := self.deed(unit, square, other):
                    found[f"{unit.kind}{unit.number}_{name}"] = (deed, unit, square)
            for card in cards:
                if self.can_play(card, square, other):
                    found[f"{card}_{name}"] = (self.play_card, card, square)
        return found

    def deed(self, unit, square, other):
        steps, (_, speed, reach, *_) = distance(unit.square, square), STATS[unit.kind]
        is_friend = other and other.side == unit.side and other is not unit and other.is_unit
        if is_friend and unit.kind == "cleric" and other.health < other.full and steps <= reach:
            return self.heal
        if is_friend and unit.kind == "ninja" and other.health:
            return self.swap
        if other and other.side != unit.side and other.health:
            return self.attack if steps <= reach else None
        return self.move if not (other and other.health) and steps <= speed else None

    def can_play(self, card, square, unit):
        if card in STATS:
            return square in HOMES[self.side] and not (unit and unit.health)
        if card == "inferno":
            return any(beside(square, enemy.square) for enemy in self.army(1 - self.side))
        if not unit or unit.side != self.side or not unit.is_unit:
            return False
        return unit.health < unit.full if card == "potion" else unit.health > 0 and card not in unit.gear

    def move(self, unit, square):
        if self.at(square):
            self.events["stomp"] += 1
            self.pieces.remove(self.at(square))
        unit.square = square

    def swap(self, unit, square):
        self.events["swap"] += 1
        self.at(square).square, unit.square = unit.square, square

    def spend_power(self, unit):
        power = STATS[unit.kind][3] + 100 * (unit.square in POWER)
        power *= (1.5 if "sword" in unit.gear else 1) * (3 if "scroll" in unit.gear else 1)
        self.events.update(unit.gear)
        unit.gear.discard("scroll")
        return int(power)

    def cure(self, unit, healing, revival):
        self.events["heal" if unit.health else "revive"] += 1
        unit.health = min(unit.full, unit.health + healing if unit.health else revival)

    def heal(self, unit, square):
        power = self.spend_power(unit)
        self.cure(self.at(square), 3 * power, 2 * power)

    def hit(self, piece, power, is_magic):
        if is_magic:
            resistance = STATS[piece.kind][6] + 20 * ("helm" in piece.gear)
        else:
            resistance = STATS[piece.kind][5] + 20 * ("armour" in piece.gear) + 20 * (piece.square == DEFENCE)
            self.events["defence"] += piece.square == DEFENCE
        piece.health = max(0, piece.health - power * (100 - resistance) // 100)
        if not piece.health and not piece.is_unit:
            self.pieces.remove(piece)

    def attack(self, unit, square):
        power, target, is_magic = self.spend_power(unit), self.at(square), STATS[unit.kind][4]
        if distance(unit.square, square) == 1:
            power = {"archer": power // 2, "ninja": 2 * power}.get(unit.kind, power)
        holder = self.at(ASSAULT)
        assaults = bool(holder and holder.side == unit.side and holder.health and not target.is_unit)
        self.events["assault"] += assaults
        self.hit(target, power + 300 * assaults, is_magic)
        behind = (2 * square[0] - unit.square[0], 2 * square[1] - unit.square[1])
        if unit.kind == "knight" and target.is_unit and target.health and behind in SQUARES and not self.at(behind):
            self.events["push"] += 1
            target.square = behind
        chain = [target]
        for share in (75, 56) * (unit.kind == "wizard"):
            near = [one for one in self.army(target.side) if one.health and beside(one.square, chain[-1].square)]
            if not (near := [one for one in near if one not in chain]):
                break
            self.events[f"chain {share}"] += 1
            chain.append(min(near, key=lambda one: (list(STATS).index(one.kind), one.number)))
            self.hit(chain[-1], power * share // 100, True)

    def play_card(self, card, square):
        self.hands[self.side][card] -= 1
        if card in STATS:
            unit = Piece(self.side, card, DECK[card] - self.reserves(self.side).count(card), None, STATS[card][0])
            self.move(unit, square)
            self.pieces.append(unit)
        elif card == "inferno":
            for enemy in (one for one in self.army(1 - self.side) if beside(one.square, square)):
                self.events["burn" if enemy.health else "cremate"] += 1
                self.hit(enemy, 350, True) if enemy.health else self.pieces.remove(enemy)
        elif card == "potion":
            self.cure(self.at(square), 1000, 100)
        else:
            self.at(square).gear.add(card)
            self.at(square).health += STATS[self.at(square).kind][0] // 10 * (card in ("armour", "helm"))

    def put_back(self, card):
        self.hands[self.side][card] -= 1
        self.decks[self.side][card] += 1

    def play(self, name, deed, next_hand):
        """If the turn ends, the mover's hand becomes `next_hand`, which must be one that it could draw."""
        side, (method, *arguments) = self.side, deed
        method(*arguments)
        self.points -= 1
        enemies = self.army(1 - side)
        if all(piece.is_unit for piece in enemies):
            self.ending = "crystals"
        elif not any(piece.is_unit and piece.health for piece in enemies) and not self.reserves(1 - side):
            self.ending = "units"
        elif name == "end_turn" or not self.points:
            self.pieces = [piece for piece in self.pieces if piece.health or piece.side != side]
            cards = self.hands[side] + self.decks[side]
            assert self.hands[side] <= next_hand <= cards
            assert next_hand.total() == min(6, cards.total())
            self.hands[side], self.decks[side] = next_hand, cards - next_hand
            self.turn, self.points = self.turn + 1, 5
            self.ending = "turn_limit" if self.turn == 100 else "running"

    def material(self, side):
        total = sum(1.75 * STATS[card][0] for card in self.reserves(side))
        for piece in self.army(side):
            bonus = 60 * (piece.square in (*POWER, DEFENCE, ASSAULT)) - 75 * (piece.square in HOMES[side])
            total += piece.health + 2 * piece.full + 40 * len(piece.gear) + bonus if piece.health else piece.full
        return total

    def features(self, side):
        units = [piece for piece in self.army(side) if piece.is_unit]
        fit, crystals = [unit for unit in units if unit.health], [one for one in self.army(side) if not one.is_unit]
        enemies = [one for one in self.army(1 - side) if one.is_unit and one.health]
        in_danger = [any(distance(u.square, one.square) <= STATS[one.kind][2] for one in enemies) for u in fit]
        return [
            len(fit) / 4,
            (len(units) - len(fit)) / 2,
            sum(unit.health for unit in fit) / 3000,
            len(crystals) / 2,
            sum(crystal.health for crystal in crystals) / 4500,
            sum(len(unit.gear) for unit in fit) / 4,
            sum(unit.square in (*POWER, DEFENCE) for unit in fit) / 2,
            sum(unit.square == ASSAULT for unit in fit),
            sum(unit.square in HOMES[side] for unit in fit) / 2,
            sum(8 - unit.square[0] if side else unit.square[0] for unit in fit) / 16,
            sum(in_danger) / 4,
            len(self.reserves(side)) / 8,
        ]
