"""A session at the play page: game after game, what the page is told, and what it may ask for."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import ExitStack, closing
from typing import Any, NamedTuple

import jax
import numpy as np

from neurogames.api.play.clocks import Clocks
from neurogames.api.play.lineup import after_game, line_up, seated
from neurogames.arena import LiveGame, begin, play
from neurogames.encodings import SeatIO
from neurogames.experiment.players import names_a_run, run_in_seat
from neurogames.keys import Stream, stream_key
from neurogames.players import Agent
from neurogames.players.network.roles import PolicyPlayer, output_names
from neurogames.players.person import Hands, Person
from neurogames.players.search.negamax import ONE_PLY
from neurogames.sims import Discrete
from neurogames.sims.input_keys import Choice
from neurogames.tasks import Task
from neurogames.viz.drawn import DrawnNetwork
from neurogames.viz.genomes import draw_figure
from neurogames.viz.render import to_data
from neurogames.viz.server import Refused

FRAMES_PER_SECOND = 25
SPEEDS = (0.25, 0.5, 1, 2)
_REPLY_SECONDS = 0.35
"""Before a machine answers a person's move, so that the two can be told apart."""
YOU = "you"


class _Shown(NamedTuple):
    seat: int
    drawing: DrawnNetwork


class PlaySession:
    def __init__(self, task: Task, players: Sequence[str], person: int | None, seed: int, seconds: float = 0) -> None:
        self._task, self._sim, self._players, self._seconds = task, task.sim, players, seconds
        self._key, self._games, self._speed = stream_key(seed, Stream.TEST), 0, 1.0
        self._stride = 1 if self._sim.has_turns else max(int(self._sim.steps_per_second / FRAMES_PER_SECOND), 1)
        self._tallies: dict[tuple[str, str], Counter[int | None]] = defaultdict(Counter)
        self._open_games = ExitStack()
        self._sit(person)

    def close(self) -> None:
        """Lets go of the game in play, which may hold an environment open."""
        self._open_games.close()

    # Games.

    def _sit(self, person: int | None) -> None:
        self._lineup = line_up(self._task, self._players, person)
        self._shown, self._clocks = self._network(), Clocks(self._lineup, self._seconds)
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
        self._games += 1
        self.close()
        self._par = None if self._has_rivals or self._lineup.person != self._task.seat_index else self._machines_score()
        self._game, self._result = self._begin(), ""
        self._is_paused = self._lineup.person is not None and not self._sim.has_turns
        self._settle()

    @property
    def _episode(self) -> int:
        """The first episode of those with the same random numbers, in which no seats are exchanged."""
        return max(self._games - 1, 0) * self._lineup.match.repeats

    @property
    def _has_rivals(self) -> bool:
        return self._sim.is_symmetric or (len(self._sim.seats) == 2 and bool(self._sim.winners))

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
        game, person = self._game, self._lineup.person
        self._choices: list[Choice] = []
        if not game.is_running:
            self._conclude()
        elif self._sim.has_turns and person is not None and game.to_move[person]:
            self._choices = self._sim.choices(game.rules, game.position.state, person)

    def _conclude(self) -> None:
        self._lineup = after_game(self._lineup, self._game.position.memories)
        ending, sides = self._sim.endings[int(self._game.ending)], self._sides()
        score = float(self._task.score(self._game.outcome())[0, 0])
        self._result = ending.replace("_", " ").capitalize() + ". "
        if self._has_rivals:
            share = float(self._task.share(np.array(score)))
            by_score = self._task.seat_index ^ (share < 0.5) if share < 0.5 or share > 0.5 else None
            seat = by_score if self._sim.is_symmetric else self._sim.winners.get(ending)
            winner = None if seat is None else seat ^ (self._lineup.person or 0)
        else:
            against = "" if self._par is None else f", against {self._par:.4g} for the machine"
            self._result += f"The {self._task.score_name} is {score:.4g}{against}. "
            lead = np.nan if self._par is None or np.isclose(score, self._par) else score - self._par
            winner = int(self._task.sign * lead < 0) if np.isfinite(lead) else None
        if sides:
            self._tallies[sides][winner] += 1
            verdict = "A draw" if winner is None else "You win" if sides[winner] == YOU else f"{sides[winner]} wins"
            self._result += verdict + "."

    def _name(self, seat: int) -> str:
        from_task = self._task.test.opponents[0] if len(self._sim.seats) == 2 else self._sim.side(seat)
        return self._lineup.players[seat] or from_task

    def _sides(self) -> tuple[str, str] | None:
        """Returns the players whom the tally compares."""
        person = self._lineup.person
        if not self._has_rivals:
            return (YOU, self._lineup.players[person] or "the machine") if person == self._task.seat_index else None
        if person is None:
            return f"{self._name(0)} ({self._sim.side(0)})", f"{self._name(1)} ({self._sim.side(1)})"
        return YOU, self._name(1 - person)

    def _network(self) -> _Shown | None:
        """Returns the network of a machine in play, or else of the one whose seat the person has."""
        lineup = self._lineup
        for seat in sorted(range(len(lineup.players)), key=lambda seat: seat == lineup.person):
            name = lineup.players[seat]
            title = "What the machine would do" if seat == lineup.person else f"{name} as {self._sim.side(seat)}"
            if name and names_a_run(name):
                run = run_in_seat(name, self._sim, seat)
                io = SeatIO.of(self._sim, seat, output_names(self._sim, seat, run.search_like(ONE_PLY)))
                return _Shown(seat, draw_figure(run.encoding_for(self._sim, seat).figure(run.champion, io), title))
            player = seated(lineup, seat).player
            if name and isinstance(player, PolicyPlayer) and (genome := player.encoding.initial_genome):
                return _Shown(seat, draw_figure(player.encoding.figure(genome, SeatIO.of(self._sim, seat)), title))
        return None

    # What the server asks.

    def seconds_to_step(self) -> float | None:
        if self._is_paused or self._choices or not self._game.is_running:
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
                game.turn(self._clocks.moves(game))
            else:
                is_discrete = isinstance(self._sim.seats[person].actions, Discrete)
                legal = np.atleast_2d(game.legal(person))[0] if is_discrete else np.zeros(0, bool)
                game.turn(self._with_action(self._hands.next_action(legal)))
        self._settle()

    def leave(self) -> None:
        self._hands.hold([])
        self._is_paused |= self._lineup.person is not None and not self._sim.has_turns

    def receive(self, message: Any) -> None:
        match message:
            case {"type": "keys", "held": list(held)} if all(type(key) is str for key in held):
                self._press(held)
            case {"type": "move", "index": int(index), "position": position} if type(index) is int:
                if position != self._position or not 0 <= index < len(self._choices):
                    raise Refused("That move is not open.")
                self._game.turn(self._with_action(self._choices[index].action))
                self._settle()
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

    def _press(self, held: list[str]) -> None:
        if self._lineup.person is None or self._sim.has_turns or not self._hands.keys.keys() >= set(held):
            raise Refused("Those keys do nothing here.")
        self._hands.hold(held)
        self._is_paused &= not held

    @property
    def _position(self) -> str:
        """A move names the position that it is for, so that a second click cannot land in the next."""
        return f"{self._games}.{int(self._game.position.steps)}"

    def setup(self) -> dict[str, Any]:
        sim, person = self._sim, self._lineup.person
        return {
            "sides": [sim.side(seat) for seat in range(len(sim.seats))],
            "seat": person,
            "hasTurns": sim.has_turns,
            "keys": [] if person is None or sim.has_turns else [list(key) for key in self._hands.keys.values()],
            "speeds": SPEEDS,
            "speed": self._speed,
            "network": self._shown and to_data([self._shown.drawing.scene]),
            "lamps": [list(map(float, lamp[:3])) for lamp in self._shown.drawing.lamps.values()] if self._shown else [],
        }

    def frame(self) -> dict[str, Any]:
        game = self._game
        lamps: list[str] = []
        if self._shown and self._shown.drawing.lamps:
            values = game.activity(self._shown.seat, seated(self._lineup, self._shown.seat))
            lamps = [lamp.colour for lamp in self._shown.drawing.lit(values)]
        return {
            "position": self._position,
            "scene": to_data([game.scene(self._lineup.person)]),
            "lamps": lamps,
            "choices": [{"name": choice.name, "path": choice.path} for choice in self._choices],
            "status": self._status(),
            "isPaused": self._is_paused,
            "isOver": not game.is_running,
            "secondsToNext": self.seconds_to_step(),
            "tally": self.tally(),
        }

    def _status(self) -> str:
        person = self._lineup.person
        if not self._game.is_running:
            return self._result.strip()
        if person is None:
            return "Paused." if self._is_paused else "Watching."
        if self._sim.has_turns:
            return "Your move." if self._choices else "The machine is to move."
        return "Press one of the keys to go." if self._is_paused else "Playing."

    def tally(self) -> dict[str, Any] | None:
        if (sides := self._sides()) is None:
            return None
        counts = self._tallies[sides]
        return {"sides": list(sides), "wins": [counts[0], counts[1]], "draws": counts[None]}
