"""`play`: a person against any player, watching two, or training robots, in the browser."""

import time
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from neurogames.api.evolve import evolve
from neurogames.config.overrides import FlatConfig, as_given, overlay, with_file
from neurogames.config.player_names import player_text
from neurogames.config.resolve import check_keys, resolve
from neurogames.errors import UserError, unknown
from neurogames.experiment import eval_task, pretrained
from neurogames.experiment.observer import Observer
from neurogames.experiment.run import Run
from neurogames.runtime import signals
from neurogames.settings import make_settings, setting

if TYPE_CHECKING:
    from neurogames.api.play.gallery import Gallery
    from neurogames.api.play.live_training import LiveTrainingSession
    from neurogames.api.play.session import PlaySession
    from neurogames.sims import Sim
    from neurogames.viz.server import Playable, PlayServer

WATCH, DRILL = "watch", "rtneat"


@dataclass(frozen=True)
class PlaySettings:
    seat: str | None = setting(None, f"your side at first, such as white or ghosts; or {WATCH}")
    seconds: float = setting(0.5, "for each move of a trained judge; 0 searches to the task's depth", low=0, high=60)
    port: int = setting(0, "of the page, on this machine; 0 takes a free one", low=0, high=65535)
    browser: bool = setting(True, "open the page in the usual browser")
    seed: int = setting(0, "picks the episodes", low=0, high=2**32 - 1)


def play(*players: str | Path | Run, announce: Callable[[str], None] = print, **settings: Any) -> dict[str, Any] | None:
    """Serves the page until Ctrl-C, and returns the tally. `announce` hears the page's address.

    With no player and no task, the page is a gallery of the shipped champions.
    The settings are `task` (the first run's own if left out), `seat`, `seconds`, `port`, `browser` and `seed`.
    """
    with serving(*players, **settings) as (server, session):
        _attend(server, announce)
    return session.tally()


def drill(*, announce: Callable[[str], None] = print, observer: Observer | None = None, **settings: Any) -> Run | None:
    """Trains by rtNEAT on a page with the sliders until Ctrl-C, and returns the run; None if no page was opened.

    The settings are those of `evolve`, `port` and `browser`. SIGTERM and a closed terminal count as Ctrl-C. The team is
    saved first, which no signal interrupts; `observer` then follows its last generation and its test.
    """
    with ExitStack() as until_kept:
        with serving_drill(**settings) as (server, training):
            ending = _Ending(server)
            until_kept.enter_context(signals.handled(ending.note))
            _attend(server, announce)
        if (run := training.saved()) is None:
            return None
        ending.is_saved = True
        return evolve(observer=observer, resume=run.path)


@dataclass
class _Ending:
    """The first signal ends the page. Another interrupts only once the team is saved, and if it is surely meant."""

    server: "PlayServer"
    asked_at: float | None = None
    is_saved: bool = False

    def note(self, number: int) -> None:
        if self.asked_at is None:
            self.asked_at = time.monotonic()
            self.server.end_wait()
        elif self.is_saved and number != signals.HANG_UP and time.monotonic() > self.asked_at + signals.HASTY_SECONDS:
            raise KeyboardInterrupt


def _attend(server: "PlayServer", announce: Callable[[str], None]) -> None:
    with suppress(KeyboardInterrupt):
        announce(server.url)
        server.wait()


@contextmanager
def serving_drill(**settings: Any) -> Iterator[tuple["PlayServer", "LiveTrainingSession"]]:
    given = with_file(as_given(settings))
    options = make_settings(PlaySettings, {key: given.pop(key) for key in ("port", "browser") if key in given})
    check_keys(given, also=("out", "config"))

    from neurogames.api.play.live_training import LiveTrainingSession

    training = LiveTrainingSession(overlay({"task": "nero"}, given) | {"optimizer": DRILL})
    with _served(training, f"Training by {DRILL}", options) as server:
        yield server, training


@contextmanager
def _served(game: "Playable", title: str, options: PlaySettings) -> Iterator["PlayServer"]:
    from neurogames.viz.server import PlayServer

    with PlayServer(game, title).running(options.port) as server:
        if options.browser:
            webbrowser.open(server.url)
        yield server


@contextmanager
def serving(*players: str | Path | Run, **settings: Any) -> Iterator[tuple["PlayServer", "PlaySession | Gallery"]]:
    names = list(map(player_text, players))
    given, own = eval_task.split_settings(settings)
    options = make_settings(PlaySettings, own)
    if len(names) > 2:
        raise UserError("play takes one PLAYER to play against, or two to watch, as in: champion task=othello")
    is_chosen = bool(names or given)
    session, title = _session(names or [pretrained.NAME], given, options) if is_chosen else _gallery(options)
    with closing(session), _served(session, title, options) as server:
        yield server, session


def _gallery(options: PlaySettings) -> tuple["Gallery", str]:
    from neurogames.api.play.gallery import TITLE, Gallery

    if options.seat is not None:
        raise UserError("seat= needs a game, as in: champion task=othello seat=white")

    def open_game(task: str, watch: bool) -> "PlaySession":
        return _session([pretrained.NAME], {"task": task}, replace(options, seat=WATCH if watch else None))[0]

    return Gallery(open_game), TITLE


def _session(names: list[str], given: FlatConfig, options: PlaySettings) -> tuple["PlaySession", str]:
    """Returns the session, and the title of its page."""
    flat = eval_task.with_own_task(given, names)
    if opponent := given.get("task.opponent"):
        flat = eval_task.against(flat, opponent)

    from neurogames.api.play.lineup import usual_seat
    from neurogames.api.play.session import PlaySession
    from neurogames.sims.python_env import FitnessFunctionEnv

    task = eval_task.task_from(flat)
    if isinstance(task.sim, FitnessFunctionEnv):
        raise UserError(f"{task.sim.name} is a fitness function, so it has no game to play.")
    seat = usual_seat(task, names) if options.seat is None else _seat_named(options.seat, task.sim)
    has_own_depth = any(key in given for key in ("task.depth", "task.extension"))
    session = PlaySession(task, names, seat, options.seed, 0 if has_own_depth else options.seconds)
    return session, f"{resolve(flat).task.name}: {' and '.join(names)}"


def _seat_named(name: str, sim: "Sim") -> int | None:
    seats: dict[str, int | None] = {sim.side(seat).lower(): seat for seat in range(len(sim.seats))} | {WATCH: None}
    if name.strip().lower() not in seats:
        raise unknown("seat", name, seats)
    return seats[name.strip().lower()]
