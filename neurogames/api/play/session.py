"""A session at the play page: game after game, what the page is told, and what it may ask for."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from typing import Any, NamedTuple

import jax
import numpy as np

from neurogames.api.play import results
from neurogames.api.play.clocks import Clocks
from neurogames.api.play.entry import MoveEntry
from neurogames.api.play.game_record import GameRecord, Step
from neurogames.api.play.lineup import after_game, line_up, seated
from neurogames.arena import LiveGame, begin, play
from neurogames.encodings import SeatIO
from neurogames.experiment.players import names_a_run, run_in_seat
from neurogames.keys import Stream, stream_key
from neurogames.players import Agent
from neurogames.players.network.roles import PolicyPlayer
from neurogames.players.person import Hands, Person
from neurogames.sims import Discrete
from neurogames.sims.input_keys import PASS, Choice, MoveReport
from neurogames.tasks import Task
from neurogames.types import Json
from neurogames.viz.drawn import DrawnNetwork
from neurogames.viz.genomes import draw_figure
from neurogames.viz.render import to_data
from neurogames.viz.server import Refused

FRAMES_PER_SECOND = 25
SPEEDS = (0.25, 0.5, 1, 2)
_REPLY_SECONDS = 0.35
"""Before a machine answers a person's move, so that the two can be told apart."""
_MOST_LISTED_MOVES = 500


class _Shown(NamedTuple):
    seat: int
    drawing: DrawnNetwork


class PlaySession:
    """`seconds` is for each move of a machine that thinks under a clock; with 0, none does."""

    def __init__(self, task: Task, players: Sequence[str], person: int | None, seed: int, seconds: float = 0) -> None:
        self._task, self._sim, self._players, self._seconds = task, task.sim, players, seconds
        self._key, self._games, self._speed = stream_key(seed, Stream.TEST), 0, 1.0
        self._stride = 1 if self._sim.has_turns else max(int(self._sim.steps_per_second / FRAMES_PER_SECOND), 1)
        self._tally, self._open_games = results.Tally(), ExitStack()
        self._sit(person)

    def close(self) -> None:
        """Lets go of the game in play, which may hold an environment open."""
        self._open_games.close()

    # Games.

    def _sit(self, person: int | None) -> None:
        self._lineup = line_up(self._task, self._players, person)
        self._shown, self._clocks = self._network(), Clocks(self._lineup, self._seconds)
        self._result: results.Result | None = None
        rehearsal = self._begin()  # It compiles all that a game needs, so that the first one does not stutter.
        self._clocks.warm_up(rehearsal)
        rehearsal.turn(self._with_action(self._hands.action) if person is not None else None)
        if person is not None and isinstance(self._sim.seats[person].actions, Discrete):
            rehearsal.legal(person)
        self._new_game()

    def _begin(self) -> LiveGame:
        match, person = self._clocks.new_game(self._lineup.match), self._lineup.person
        seat = person or 0
        self._hands, agent = Hands(self._sim, seat), seated(self._lineup._replace(match=match), seat)
        if person is not None:
            agent = Agent(Person(self._sim, seat, agent.player), self._with_action(self._hands.action)[seat])
        self.close()
        game = begin(match.with_seat(seat, None), agent, self._key, self._episode, draws=True)
        return self._open_games.enter_context(closing(game))

    def _new_game(self) -> None:
        if self._result:
            self._lineup = after_game(self._lineup, self._game.position.memories)
        self._games += 1
        self.close()
        has_par = not results.has_rivals(self._task) and self._lineup.person == self._task.seat_index
        self._par = self._machines_score() if has_par else None
        self._replay([])
        self._is_paused = self._lineup.person is not None and not self._sim.has_turns

    def _replay(self, steps: Sequence[Step]) -> None:
        """Starts the episode afresh, and makes these moves again."""
        self._game, self._result = self._begin(), None
        self._record = GameRecord(self._sim, self._game, self._lineup.person)
        for step in steps:
            self._game.turn(step.changes)
        self._record.steps += steps
        self._settle()

    @property
    def _episode(self) -> int:
        """The first episode of those with the same random numbers, in which no seats are exchanged."""
        return max(self._games - 1, 0) * self._lineup.match.repeats

    def _with_action(self, action: Any) -> dict[int, Any]:
        seat = self._lineup.person
        assert seat is not None
        return {seat: (np.asarray(action, self._hands.action.dtype), seated(self._lineup, seat).params)}

    def _machines_score(self) -> float:
        seat = self._task.seat_index
        player, params = seated(self._lineup, seat)
        alone = jax.tree.map(lambda leaf: np.asarray(leaf)[None], params)
        games = play(self._lineup.match.with_seat(seat, None), player, alone, self._key, self._episode + 1)
        return float(self._task.score(games)[0, -1])

    def _settle(self) -> None:
        """Finds the person's moves in a new position, and counts a game that has ended."""
        game, person, sim = self._game, self._lineup.person, self._sim
        self._entry = MoveEntry([], {}, 1)
        if not game.is_running:
            self._result = results.result_of(self._task, self._lineup, game, self._par)
            self._tally.count(self._result)
        elif sim.has_turns and person is not None and game.to_move[person]:
            where = game.rules, game.position.state, person
            self._entry = MoveEntry(sim.choices(*where), sim.click_areas(*where), sim.clicks_a_hop)

    def _network(self) -> _Shown | None:
        """Returns the network of a machine in play, or else of the one whose seat the person has."""
        lineup = self._lineup
        for seat in sorted(range(len(lineup.players)), key=lambda seat: seat == lineup.person):
            name = lineup.players[seat]
            title = "What the machine would do" if seat == lineup.person else f"{name} as {self._sim.side(seat)}"
            if name and names_a_run(name):
                run = run_in_seat(name, self._sim, seat)
                figure = run.encoding_for(self._sim, seat).figure(run.champion, run.io_for(self._sim, seat))
                return _Shown(seat, draw_figure(figure, title))
            player = seated(lineup, seat).player
            if name and isinstance(player, PolicyPlayer) and (genome := player.encoding.initial_genome):
                return _Shown(seat, draw_figure(player.encoding.figure(genome, SeatIO.of(self._sim, seat)), title))
        return None

    # What the page asks for.

    def seconds_to_step(self) -> float | None:
        if self._is_paused or self._entry.choices or not self._game.is_running:
            return None
        if self._sim.has_turns and self._lineup.person is not None:
            return _REPLY_SECONDS
        return self._stride / (self._sim.steps_per_second * self._speed)

    def step(self) -> None:
        game, person = self._game, self._lineup.person
        for _ in range(self._stride):
            if not game.is_running:
                break
            if person is None or not game.to_move[person]:
                self._record.play(self._clocks.moves(game))
            else:
                is_discrete = isinstance(self._sim.seats[person].actions, Discrete)
                legal = np.atleast_2d(game.legal(person))[0] if is_discrete else np.zeros(0, bool)
                self._record.play(self._with_action(self._hands.next_action(legal)))
        self._settle()

    def leave(self) -> None:
        self._hands.hold([])
        self._is_paused |= self._lineup.person is not None and not self._sim.has_turns

    def receive(self, message: Any) -> None:
        match message:
            case {"type": "keys", "held": list(held)} if all(type(key) is str for key in held):
                self._press(held)
            case {"type": "click", "index": index, "position": position}:
                self._make(self._entry.click(self._offered(self._entry.targets, index, position)))
            case {"type": "move", "index": index, "position": position}:
                self._make(self._offered(self._entry.complete, index, position))
            case {"type": "undo"}:
                self._undo()
            case {"type": "pause", "on": bool(on)} if not (self._sim.has_turns and self._lineup.person is not None):
                self._is_paused = on
            case {"type": "speed", "speed": speed} if type(speed) in (int, float) and speed in SPEEDS:
                self._speed = speed
            case {"type": "new"}:
                self._new_game()
            case {"type": "seat", "seat": None}:
                self._sit(None)
            case {"type": "seat", "seat": seat} if type(seat) is int and 0 <= seat < len(self._sim.seats):
                self._sit(seat)
            case _:
                raise Refused("That message means nothing here.")

    def _offered(self, options: Sequence[Any], index: Any, position: Any) -> Any:
        if position != self._position or type(index) is not int or not 0 <= index < len(options):
            raise Refused("That move is not open.")
        return options[index]

    def _make(self, choice: Choice | None) -> None:
        if choice:
            self._record.play(self._with_action(choice.action))
            self._settle()

    def _undo(self) -> None:
        """Takes back the last hop of the move that is being entered; or else the last move, and all replies to it."""
        if self._entry.path:
            self._entry.undo()
        elif (steps := self._record.before_own_last_move()) is None:
            raise Refused("There is nothing to take back.")
        else:
            if self._result:
                self._tally.count(self._result, times=-1)
            self._replay(steps)

    def _press(self, held: list[str]) -> None:
        if self._lineup.person is None or self._sim.has_turns or not self._hands.keys.keys() >= set(held):
            raise Refused("Those keys do nothing here.")
        self._hands.hold(held)
        self._is_paused &= not held

    # What the page is told.

    @property
    def _position(self) -> str:
        """A click names the position that it is for, so that a second one cannot land in the next."""
        clicks = f".{len(self._entry.path)}" if self._entry.path else ""
        return f"{self._games}.{int(self._game.position.steps)}{clicks}"

    def setup(self) -> Json:
        sim, person, drawing = self._sim, self._lineup.person, self._shown and self._shown.drawing
        return {
            "sides": [sim.side(seat) for seat in range(len(sim.seats))],
            "seat": person,
            "hasTurns": sim.has_turns,
            "keys": [] if person is None or sim.has_turns else [list(key) for key in self._hands.keys.values()],
            "speeds": SPEEDS,
            "speed": self._speed,
            "network": drawing and to_data([drawing.scene], [drawing.notes]),
            "lamps": [list(map(float, lamp[:3])) for lamp in drawing.lamps.values()] if drawing else [],
        }

    def frame(self) -> Json:
        game, person = self._game, self._lineup.person
        lamps: list[str] = []
        if self._shown and self._shown.drawing.lamps:
            values = game.activity(self._shown.seat, seated(self._lineup, self._shown.seat))
            lamps = [lamp.colour for lamp in self._shown.drawing.lit(values)]
        scene, prompt = None, ""
        if person is not None and self._entry.choices:
            scene, prompt = self._sim.during_move(game.rules, game.position.state, person, self._entry.path)
        return {
            "position": self._position,
            "scene": to_data([scene or game.scene(person)]),
            "lamps": lamps,
            "briefing": self._briefing(),
            "status": self._status(prompt),
            "isPaused": self._is_paused,
            "isOver": not game.is_running,
            "secondsToNext": self.seconds_to_step(),
            "tally": self.tally(),
            "turns": self._turns() if self._sim.has_turns else None,
        }

    def _turns(self) -> Json:
        entry, record, last_turn = self._entry, self._record, self._record.last_turn()

        def name(seat: int) -> str:
            return (
                self._sim.side(seat) if self._lineup.person is None else results.name_in(self._task, self._lineup, seat)
            )

        moves = [[name(seat), report.name] for step in record.steps for seat, report in step.reports.items()]
        return {
            "targets": list(map(entry.area, entry.targets)),
            "offered": len(entry.next_places) * (bool(entry.path) or any(len(one.path) > 1 for one in entry.choices)),
            "selected": entry.area(entry.path[-1]) if entry.path and entry.has_selection else None,
            "buttons": [choice.name[:1].upper() + choice.name[1:] for choice in entry.complete],
            "undo": "Undo" if entry.path else None if record.before_own_last_move() is None else "Take back",
            "origins": [area for _, report in last_turn for area in report.origins],
            "landings": [area for _, report in last_turn for area in report.landings],
            "last": last_turn and f"{name(last_turn[0][0])}: {'; '.join(_in_words(one) for _, one in last_turn)}",
            "moves": moves[-_MOST_LISTED_MOVES:],
            "firstMove": max(len(moves) - _MOST_LISTED_MOVES, 0) + 1,
        }

    def _briefing(self) -> str:
        person = self._lineup.person
        if person is None:
            return ""
        sentences = [self._sim.briefing(self._game.rules, person)]
        if self._par is not None:
            par = results.score_text(self._task, self._par)
            direction = ", and less is better" if self._task.minimize else ""
            sentences.append(f"Your score is the {self._task.score_name}{direction}. The score to beat is {par}.")
        return " ".join(sentences).strip()

    def _status(self, prompt: str) -> str:
        if self._result:
            return self._result.text
        if self._lineup.person is None:
            return "Paused." if self._is_paused else "Watching."
        if not self._sim.has_turns:
            return "Press one of the keys to go." if self._is_paused else "Playing."
        if not (choices := self._entry.choices):
            return "The machine is to move."
        if all(choice.name.lower() == PASS for choice in choices):
            return "You have no legal move, so you must pass."
        if self._entry.path and self._entry.complete:
            return prompt or "Choose one:"
        return f"Your move. {prompt}".strip()

    def tally(self) -> Json | None:
        sides = results.sides_of(self._task, self._lineup)
        return sides and self._tally.between(sides)


def _in_words(report: MoveReport) -> str:
    return f"{report.name} ({report.remark})" if report.remark else report.name
