"""The control problems with continuous actions."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from neurogames.settings import setting
from neurogames.sims import Sim
from neurogames.sims.control import lander, regulated
from neurogames.sims.control.integrator import DoubleIntegrator
from neurogames.sims.control.pendulum import Pendulum
from neurogames.tasks.contract import game_count, levels
from neurogames.tasks.general import SoloTask
from neurogames.tasks.presets import Preset, presets_of
from neurogames.types import Rules


@dataclass(frozen=True)
class PendulumTask(SoloTask):
    """Hold a pendulum upright against noise, with little force."""

    sim: ClassVar[Sim] = Pendulum()
    presets: ClassVar[Mapping[str, Preset]] = presets_of(30_000_000, optimizer="cma_es", population=64)
    baselines: ClassVar[tuple[str, ...]] = ("random", "lqr")

    max_steps: int = setting(200, "the length of a game", low=1, high=100_000)
    noise: float = setting(1.0, "scales the noise that is added to each action", low=0, high=100)

    def game(self) -> tuple[Sim, Rules]:
        return self.sim, levels(regulated.Rules(np.int32(self.max_steps), np.float32(self.noise)))


@dataclass(frozen=True)
class IntegratorTask(PendulumTask):
    """Bring a mass without friction to rest at zero, soon and with little force."""

    sim: ClassVar[Sim] = DoubleIntegrator()


@dataclass(frozen=True)
class LanderTask(SoloTask):
    """Set a lander down gently and upright, on a pad among hills."""

    presets: ClassVar[Mapping[str, Preset]] = {
        name: replace(preset, encodings={"neat": {"optimizer": "neat"}})  # One Gaussian often settles for hovering.
        for name, preset in presets_of(150_000_000, encoding="neat", optimizer="cma_es", population=64).items()
    }

    max_steps: int = setting(1500, "the time limit, at 25 steps a second", low=1, high=100_000)
    episodes: int = game_count(16, "games for each candidate in a generation")

    def game(self) -> tuple[Sim, Rules]:
        return lander.LunarLander(), levels(lander.Rules(np.int32(self.max_steps)))
