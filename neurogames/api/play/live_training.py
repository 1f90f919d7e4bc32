"""rtNEAT on the play page: the population trains while a person moves the sliders, and is then kept as a run."""

from typing import Any

from neurogames.api.evolve import prepare, validated_out
from neurogames.api.play.session import FRAMES_PER_SECOND
from neurogames.config.overrides import FlatConfig
from neurogames.config.resolve import resolve
from neurogames.experiment.build import Experiment
from neurogames.experiment.run import Run, with_inheritance
from neurogames.training.learners.rtneat import RealTimeNeat, RtNeatState
from neurogames.training.loop import Progress
from neurogames.viz.render import to_data
from neurogames.viz.server import Refused

SPEEDS = (0.5, 1, 2, 4, 8)


class LiveTrainingSession:
    """Steps rtNEAT in real time for the play page. `given` has the settings of `train`."""

    def __init__(self, given: FlatConfig) -> None:
        self._given, self._out = given, validated_out(given.pop("out", None))
        experiment = Experiment(resolve(with_inheritance(given)))
        assert isinstance(experiment.learner, RealTimeNeat)
        self._learner, self._sim = experiment.learner, experiment.learner.sim
        self._state: RtNeatState = self._learner.init(experiment.first_genome())
        self._learner.rehearse(self._state)
        self._speed, self._is_paused, self._seconds = 1.0, False, 0.0

    def saved(self) -> Run | None:
        """Saves the team as a run that can be resumed, for one generation more with the sliders as they stand."""
        if not self._state.steps:
            return None
        sliders = {f"task.{name}": value for name, value in self._sliders().items()}
        progress = Progress(
            evaluations=self._state.population.births, steps=self._state.steps, seconds=self._seconds, steered=True
        )
        given = self._given | sliders | {"generations": 1, "steps": None, "minutes": None}
        return prepare((self._learner.pack(self._state), progress), **given, out=self._out)

    def _sliders(self) -> dict[str, float]:
        return {
            name: round(float(value), 6) for name, value in zip(self._sim.sliders, self._learner.sliders, strict=True)
        }

    @property
    def _stride(self) -> int:
        return max(int(self._speed * self._sim.steps_per_second / FRAMES_PER_SECOND), 1)

    def seconds_to_step(self) -> float | None:
        return None if self._is_paused else self._stride / (self._sim.steps_per_second * self._speed)

    def step(self) -> None:
        self._learner.run_steps(self._state, self._stride, {})
        self._seconds += self._stride / (self._sim.steps_per_second * self._speed)

    def leave(self) -> None:
        """Does nothing, since no key is held, and without a page no step is asked for."""

    def receive(self, message: Any) -> None:
        match message:
            case {"type": "slider", "name": str(name), "value": value} if name in self._sim.sliders:
                if type(value) not in (int, float) or not -1 <= value <= 1:
                    raise Refused("A slider goes from -1 to 1.")
                self._learner.sliders[self._sim.sliders.index(name)] = value
            case {"type": "pause", "on": bool(on)}:
                self._is_paused = on
            case {"type": "speed", "speed": speed} if type(speed) in (int, float) and speed in SPEEDS:
                self._speed = speed
            case _:
                raise Refused("That message means nothing here.")

    def setup(self) -> dict[str, Any]:
        watching: dict[str, Any] = {"sides": [], "seat": None, "hasTurns": False, "keys": [], "network": None}
        return watching | {"lamps": [], "speeds": SPEEDS, "speed": self._speed, "sliders": self._sliders()}

    def frame(self) -> dict[str, Any]:
        population, state = self._state.population, self._state.position.state
        counts = f"{population.births:,} robots replaced, {len(set(population.species))} species"
        return {
            "position": str(self._state.steps),
            "scene": to_data([self._sim.scene(self._learner.rules, state)]),
            "lamps": [],
            "briefing": "",
            "turns": None,
            "status": f"{'Paused' if self._is_paused else 'Training'}: {counts}. Ctrl-C in the terminal saves it.",
            "isPaused": self._is_paused,
            "isOver": False,
            "secondsToNext": self.seconds_to_step(),
            "tally": None,
        }
