"""Pac-Man in plain Python. It is also the peer in the speed benchmark, so it is written to be quick."""

MOVES = ((0, -1), (0, 1), (-1, 0), (1, 0))
DIRECTIONS = range(4)


class Board:
    """What never changes, worked out once."""

    def __init__(self, rows, pills=False, max_ticks=300, fright_ticks=30):
        symbols = {(x, y): symbol for y, row in enumerate(rows) for x, symbol in enumerate(row) if symbol != "#"}
        self.width, self.height = len(rows[0]), len(rows)
        self.max_ticks, self.fright_ticks = max_ticks, fright_ticks
        self.pellets = frozenset(cell for cell, symbol in symbols.items() if symbol != "_")
        self.pills = frozenset(cell for cell, symbol in symbols.items() if symbol == "o" and pills)
        self.start = next(cell for cell, symbol in symbols.items() if symbol == "P")
        self.homes = [cell for cell, symbol in symbols.items() if symbol == "G"]
        if len(self.homes) == 1:
            self.homes *= 4
        self.exits = {
            (x, y): {way: (x + dx, y + dy) for way, (dx, dy) in enumerate(MOVES) if (x + dx, y + dy) in symbols}
            for x, y in symbols
        }
        self.open = {cell: tuple(float(way in ways) for way in DIRECTIONS) for cell, ways in self.exits.items()}

    def sight(self, cell, way, things):
        """Steps down the corridor to the first of `things`, or None."""
        steps = 0
        while cell := self.exits[cell].get(way):
            steps += 1
            if cell in things:
                return steps
        return None


class Game:
    def __init__(self, board):
        self.board = board
        self.pacman, self.heading, self.ghosts = board.start, 0, list(board.homes)
        self.pellets = set(board.pellets) - {board.start}
        self.tick = self.fright = 0
        self.ending = "running"

    def step(self, pacman_way, ghost_ways):
        board, was, ghosts_were = self.board, self.pacman, self.ghosts
        self.pacman = now = board.exits[was].get(pacman_way, was)
        self.heading = pacman_way
        if self.tick % 2:
            self.ghosts = [board.exits[cell].get(way, cell) for cell, way in zip(ghosts_were, ghost_ways, strict=True)]
        self.tick += 1
        if self.fright:
            self.fright -= 1
        if now in self.pellets:
            self.pellets.remove(now)
            if now in board.pills:
                self.fright = board.fright_ticks
        if now in self.ghosts or was in self.ghosts:
            met = [new == now or (new == was and old == now) for old, new in zip(ghosts_were, self.ghosts, strict=True)]
            if self.fright:
                self.ghosts = [board.homes[index] if met[index] else cell for index, cell in enumerate(self.ghosts)]
            elif any(met):
                self.ending = "caught"
                return
        if not self.pellets:
            self.ending = "cleared"
        elif self.tick >= board.max_ticks:
            self.ending = "time_out"

    def offsets(self, index):
        """From a ghost to Pac-Man, and to the nearest other ghost."""
        x, y = self.ghosts[index]
        nearest, ghost_dx, ghost_dy = 10_000, 0, 0
        for other, (other_x, other_y) in enumerate(self.ghosts):
            distance = abs(other_x - x) + abs(other_y - y)
            if other != index and distance < nearest:
                nearest, ghost_dx, ghost_dy = distance, other_x - x, other_y - y
        return self.pacman[0] - x, self.pacman[1] - y, ghost_dx, ghost_dy

    def ghost_features(self, index):
        dx, dy, ghost_dx, ghost_dy = self.offsets(index)
        return dx / 5, dy / 5, ghost_dx / 5, ghost_dy / 5, *self.board.open[self.ghosts[index]], *MOVES[self.heading]

    def paper_ghost_features(self, index):
        sides = (self.board.width, self.board.height) * 2
        return [0.5 * (-offset / side + 1) for offset, side in zip(self.offsets(index), sides, strict=True)]

    def pacman_features(self):
        x, y = self.pacman
        pellets = [self.board.sight(self.pacman, way, self.pellets) for way in DIRECTIONS]
        cells = [self.board.exits[self.pacman].get(way, self.pacman) for way in DIRECTIONS]
        ghosts = [min(abs(gx - cx) + abs(gy - cy) for gx, gy in self.ghosts) for cx, cy in cells]
        _, pellet_y, pellet_x = min((abs(px - x) + abs(py - y), py, px) for px, py in self.pellets)
        return [
            *(1 / steps if steps else 0 for steps in pellets),
            *(2 / (1 + steps) for steps in ghosts),
            sign(pellet_x - x),
            sign(pellet_y - y),
            *MOVES[self.heading],
        ]

    def costs(self):
        exits = self.board.exits
        ghosts = set(self.ghosts) if self.fright <= 1 else set()
        costs = {}
        for way, cell in exits[self.pacman].items():
            if cell in ghosts:
                costs[way] = 100
            elif not ghosts.isdisjoint(exits[cell].values()):
                costs[way] = 50
            else:
                costs[way] = 0 if cell in self.pellets else 10
        return costs

    def cheapest(self):
        costs = self.costs()
        least = min(costs.values())
        return [way for way, cost in costs.items() if cost == least]


def sign(number):
    return (number > 0) - (number < 0)


def cost_based(game):
    """Each direction's weight in the bot's draw."""
    return dict.fromkeys(game.cheapest(), 1)


def rule_based(game, no_pellet_distance=1e4):
    costs = game.costs()
    if set(costs.values()) != {10}:
        return cost_based(game)
    return {way: 1 / (game.board.sight(game.pacman, way, game.pellets) or no_pellet_distance) for way in costs}


def advanced(game, no_ghost_distance=1e3):
    seen = {way: game.board.sight(game.pacman, way, game.ghosts) for way in game.board.exits[game.pacman]}
    if game.fright > 1 or not any(seen.values()):
        return rule_based(game)
    return {way: steps or no_ghost_distance for way, steps in seen.items()}


def followers(game, index):
    """How much a ghost wants each open direction."""
    return _wishes(game, index, *game.offsets(index)[:2])


def near_optimal(game, index, attraction_power, repulsion_power):
    def along(pacman, ghost, side):
        pull = sign(pacman) * (1 - abs(pacman) / side) ** attraction_power
        return pull - sign(ghost) * (1 - abs(abs(ghost) - 1) / side) ** repulsion_power

    dx, dy, ghost_dx, ghost_dy = game.offsets(index)
    return _wishes(game, index, along(dx, ghost_dx, game.board.width), along(dy, ghost_dy, game.board.height))


def _wishes(game, index, right, down):
    eagerness = -1 if game.fright else 1
    ways = game.board.exits[game.ghosts[index]]
    return {way: eagerness * (MOVES[way][0] * right + MOVES[way][1] * down) for way in ways}


def play(board, activate, rng):
    """A game of the cost-based bot against ghosts that share the network `activate`."""
    game = Game(board)
    ways = ()
    while game.ending == "running":
        if game.tick % 2:
            ways = [
                max(board.exits[cell], key=activate(game.ghost_features(index)).__getitem__)
                for index, cell in enumerate(game.ghosts)
            ]
        cheapest = game.cheapest()
        game.step(cheapest[0] if len(cheapest) == 1 else rng.choice(cheapest), ways)
    return game
