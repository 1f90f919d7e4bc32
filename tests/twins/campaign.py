"""The campaign in plain Python, from its page."""

import copy
from dataclasses import dataclass, field

NEIGHBOURS = {
    "north": "ridge farms market",
    "ridge": "north mines market mills",
    "mines": "ridge mills lakes",
    "farms": "north market docks",
    "market": "north ridge farms mills docks delta",
    "mills": "ridge mines market lakes delta south",
    "lakes": "mines mills south",
    "docks": "farms market delta",
    "delta": "market mills docks south",
    "south": "mills lakes delta",
}
COSTS = {"rally": 2, "bribe": 4, "raise_funds": 0, "court": 3, "expose": 1, "cover_up": 1}
STAFF = ("candidate", "fixer", "treasurer")


def zeros():
    return dict.fromkeys(NEIGHBOURS, 0)


@dataclass
class District:
    seats: int
    wealth: int
    patron: int
    purse: int


@dataclass
class Party:
    staff: dict
    funds: int = 12
    supporters: dict = field(default_factory=zeros)
    favour: dict = field(default_factory=zeros)
    dirt: dict = field(default_factory=zeros)


@dataclass
class Game:
    districts: dict
    parties: list
    step: int = 0

    def orders(self, side):
        party, rival = self.parties[side], self.parties[1 - side]
        at = party.staff[STAFF[self.step % 3]]
        found = {"rest"}
        for name in (at, *NEIGHBOURS[at].split()):
            district = self.districts[name]
            needs = {
                "raise_funds": district.purse,
                "court": district.patron,
                "expose": rival.dirt[name],
                "cover_up": party.dirt[name],
            }
            found |= {f"{task}_{name}" for task, cost in COSTS.items() if cost <= party.funds and needs.get(task, 1)}
        return found

    def play(self, orders, turnouts, leaks):
        """For each side: an order, a rally's turnout in per cent, and the districts where its dirt would leak."""
        before, member = copy.deepcopy(self), STAFF[self.step % 3]
        exposed = [set(), set()]
        for side, order in enumerate(orders):
            if order == "rest":
                continue
            party, rival = self.parties[side], self.parties[1 - side]
            task, name = order.rsplit("_", 1)
            party.staff[member] = name
            party.funds -= COSTS[task]
            if task in ("rally", "bribe"):
                undecided = 1000 * before.districts[name].seats - sum(one.supporters[name] for one in before.parties)
                shares = (30, 35 if member == "fixer" else 25)
                if task == "rally":
                    shares = (36 if member == "candidate" else 24) * turnouts[side] // 100, 8
                poached = before.parties[1 - side].supporters[name] * shares[1] // 100
                party.supporters[name] += undecided * shares[0] // 100 + poached
                rival.supporters[name] -= poached
                party.dirt[name] += task == "bribe"
            elif task == "raise_funds":
                party.funds += before.districts[name].purse // orders.count(order) + 2 * (member == "treasurer")
                self.districts[name].purse = 0
            elif task == "court":
                party.favour[name] += 2 if member == "fixer" else 1
            elif task == "expose":
                exposed[1 - side].add(name)
            else:
                party.dirt[name] = 0
        for side, party in enumerate(self.parties):
            places = exposed[side] | (leaks[side] if member == "treasurer" else set())
            out = {name: party.dirt[name] for name in places if party.dirt[name]}
            for name in NEIGHBOURS:
                shame = sum(pieces * (30 if place == name else 6) for place, pieces in out.items())
                party.supporters[name] -= party.supporters[name] * min(shame, 90) // 100
            for name in out:
                party.dirt[name] = party.favour[name] = 0
        if member == "treasurer":
            for district in self.districts.values():
                district.purse = min(district.purse + 1, district.wealth)
        self.step += 1

    def votes(self, side, name):
        party, rival = self.parties[side], self.parties[1 - side]
        return party.supporters[name] + self.districts[name].patron * (party.favour[name] > rival.favour[name])

    def standing(self, side):
        won = (one.seats for name, one in self.districts.items() if self.votes(side, name) > self.votes(1 - side, name))
        return sum(won), sum(self.votes(side, name) for name in NEIGHBOURS)

    def features(self, side):
        party, rival = self.parties[side], self.parties[1 - side]
        found = {
            "turn": (self.step // 3 + 1) / 15,
            "funds": party.funds / 10,
            "rival_funds": rival.funds / 10,
            "seat_lead": (self.standing(side)[0] - self.standing(1 - side)[0]) / 20,
            "staff": self.step % 3,
        }
        for name, district in self.districts.items():
            voters = 1000 * district.seats
            own = {
                "seats": district.seats / 5,
                "lead": (self.votes(side, name) - self.votes(1 - side, name)) / voters,
                "undecided": 1 - (party.supporters[name] + rival.supporters[name]) / voters,
                "purse": district.purse / 5,
                "patron": district.patron / voters,
                "favour": (party.favour[name] - rival.favour[name]) / 2,
                "dirt": party.dirt[name] / 2,
                "rival_dirt": rival.dirt[name] / 2,
                "watchers": sum(at == name or at in NEIGHBOURS[name].split() for at in rival.staff.values()) / 3,
            }
            found |= {f"{name}_{measure}": value for measure, value in own.items()}
        return found
