"""A person's move while it is being entered, click by click."""

from collections.abc import Mapping, Sequence

from neurogames.shapes import Point
from neurogames.sims.input_keys import Area, Choice, area_at


class MoveEntry:
    """`path` is what has been clicked so far. A hop is `clicks_a_hop` clicks, of which only the last moves anything."""

    def __init__(self, choices: Sequence[Choice], areas: Mapping[Point, Area], clicks_a_hop: int) -> None:
        self.choices, self._areas, self._clicks_a_hop = choices, areas, clicks_a_hop
        self.path: tuple[Point, ...] = ()

    def area(self, place: Point) -> Area:
        return area_at(place, self._areas)

    def _going_on_from(self, path: tuple[Point, ...]) -> list[Choice]:
        return [choice for choice in self.choices if tuple(choice.path[: len(path)]) == path]

    def _places_after(self, path: tuple[Point, ...]) -> list[Point]:
        longer = (choice for choice in self._going_on_from(path) if len(choice.path) > len(path))
        return list(dict.fromkeys(choice.path[len(path)] for choice in longer))

    @property
    def has_selection(self) -> bool:
        """Whether the last click has only picked a piece up."""
        return len(self.path) == 1 or len(self.path) % self._clicks_a_hop != 0

    @property
    def next_places(self) -> list[Point]:
        return self._places_after(self.path)

    @property
    def targets(self) -> list[Point]:
        """The places that take a click: the next ones, and then any piece that can be picked up instead."""
        instead = self._places_after(self.path[:-1]) if self.has_selection else []
        return list(dict.fromkeys([*self.next_places, *instead]))

    @property
    def complete(self) -> list[Choice]:
        """The moves that need no further click. They get buttons: a pass, or the promotions on one square."""
        return [choice for choice in self._going_on_from(self.path) if len(choice.path) == len(self.path)]

    def click(self, place: Point) -> Choice | None:
        """Takes a click on one of the `targets`, and returns the move if that settles it."""
        if place in self.next_places:
            self.path += (place,)
        else:
            self.path = self.path[:-1] if place == self.path[-1] else (*self.path[:-1], place)
        return self.complete[0] if self.path and len(self.complete) == 1 and not self.next_places else None

    def undo(self) -> None:
        """Puts down the piece that is picked up, or else takes back the last hop."""
        self.path = self.path[: -1 if self.has_selection else -self._clicks_a_hop]
