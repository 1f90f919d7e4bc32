"""The moves of the game in play: in words for the page, and as they were made, so that some can be taken back."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from neurogames.arena import LiveGame
from neurogames.sims import Sim
from neurogames.sims.input_keys import MoveReport
from neurogames.types import Params


class Step(NamedTuple):
    changes: Mapping[int, Params]  # as `LiveGame.turn` took them
    reports: dict[int, MoveReport]  # by the seats that moved


class GameRecord:
    """It keeps nothing of a game in real time. `person` is the seat from which the game is seen, if any."""

    def __init__(self, sim: Sim, game: LiveGame, person: int | None) -> None:
        self._sim, self._game, self._person = sim, game, person
        self.steps: list[Step] = []

    def play(self, changes: Mapping[int, Params]) -> None:
        """Plays one step of the game."""
        game, before, movers = self._game, self._game.position.state, np.flatnonzero(self._game.to_move).tolist()
        game.turn(changes)
        if self._sim.has_turns:
            after = game.position
            reports = {
                seat: self._sim.move_report(game.rules, before, after.state, seat, after.actions[seat], self._person)
                for seat in movers
            }
            self.steps.append(Step(changes, reports))

    def before_own_last_move(self) -> list[Step] | None:
        """Returns the steps before the person's last move, or None if they have made none."""
        own = [number for number, step in enumerate(self.steps) if self._person in step.reports]
        return self.steps[: own[-1]] if own else None

    def last_turn(self) -> list[tuple[int, MoveReport]]:
        """Returns the moves of the machine that moved last, for as long as it was the one to move."""
        turn: list[tuple[int, MoveReport]] = []
        for step in reversed(self.steps):
            moves = [(seat, report) for seat, report in step.reports.items() if seat != self._person]
            if turn and [seat for seat, _ in moves] != [turn[0][0]]:
                break
            turn = moves + turn
            if len(step.reports) > 1:  # All moved at once.
                break
        return turn
