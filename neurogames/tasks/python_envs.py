"""The tasks of environments that step in Python: Gymnasium's for one, and PettingZoo's for two."""

import copy
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from neurogames.arena.environments import make_room_for_an_environment
from neurogames.errors import UserError
from neurogames.settings import setting
from neurogames.sims import Sim
from neurogames.tasks.contract import game_count, levels, training_games
from neurogames.tasks.general import OutsideDuelTask, OutsideSoloTask, subclass, time_limit, timeout_setting
from neurogames.tasks.presets import Preset, presets_of
from neurogames.tasks.spec import TaskSpec
from neurogames.types import Rules
from neurogames.user_code.errors import wrap_errors
from neurogames.user_code.names import is_in_a_named_file

if TYPE_CHECKING:
    from neurogames.sims.outside.made_envs import Maker

USUAL_STEPS = 1000
_NOT_OF_THE_TEST = ("action_limit", "normalize", "timeout")


@dataclass(frozen=True)
class _EnvTask(TaskSpec):
    env_name: ClassVar[str]
    make: ClassVar[Callable[..., Any]]
    is_in_memory: ClassVar[bool] = False

    max_steps: int = time_limit(USUAL_STEPS)
    options: list[str] = setting([], "for making the environment, as in [is_slippery=false]")
    action_limit: float | None = setting(None, "how far an action without a bound may go", low=1e-9, high=1e9)
    normalize: bool = setting(True, "normalize real-valued observations by their running mean and deviation")
    timeout: float = timeout_setting()

    def _maker(self) -> "Maker":
        """Returns what makes the environment, of which the task is about to open one."""
        from neurogames.sims.outside.made_envs import Maker

        make_room_for_an_environment()
        return Maker(self.env_name, type(self).make, tuple(self.options), self.is_in_memory)


@dataclass(frozen=True)
class GymnasiumTask(_EnvTask, OutsideSoloTask):
    presets: ClassVar[Mapping[str, Preset]] = presets_of(2_000_000, population=48)
    training_only: ClassVar[tuple[str, ...]] = (*OutsideSoloTask.training_only, *_NOT_OF_THE_TEST)

    episodes: int = game_count(3, "games for each candidate in a generation")
    validation_episodes: int = game_count(30, "games on which the champion is chosen")
    test_episodes: int = game_count(100, "games behind the reported score")

    def game(self) -> tuple[Sim, Rules]:
        from neurogames.sims.outside.gymnasium_games import GymnasiumGame

        maker = self._maker()
        description = GymnasiumGame.describe(maker, self.action_limit)
        normalizes = self.normalize and description.codec.has_real_features
        return GymnasiumGame(maker, description, self.max_steps, timeout=self.timeout, normalizes=normalizes), ()


@dataclass(frozen=True)
class PettingZooTask(_EnvTask, OutsideDuelTask):
    presets: ClassVar[Mapping[str, Preset]] = presets_of(
        1_000_000, population=48, **{"task.opponent": ["random", "past"]}
    )
    training_only: ClassVar[tuple[str, ...]] = (*OutsideDuelTask.training_only, *_NOT_OF_THE_TEST)
    _plays_both_seats: ClassVar[bool] = True

    episodes: int = training_games(16)
    validation_episodes: int = game_count(100, "games on which the champion is chosen")
    test_episodes: int = game_count(1000, "games behind the reported score")

    def game(self) -> tuple[Sim, Rules]:
        from neurogames.sims.outside.pettingzoo_games import PettingZooGame

        maker = self._maker()
        description, takes_turns = PettingZooGame.describe(maker, self.action_limit)
        normalizes = self.normalize and description.codec.has_real_features
        sim = PettingZooGame(
            maker, description, self.max_steps, takes_turns, timeout=self.timeout, normalizes=normalizes
        )
        return sim, levels(np.bool_(False), np.bool_(True))


def env_task(base: type, doc: str, name: str, make: Callable[..., Any], max_steps: int, **attributes: Any) -> type:
    """Returns the task of the environments that `make` makes."""
    fields = [("max_steps", int, time_limit(max_steps))]
    return subclass(base, doc, fields, env_name=name, make=staticmethod(make), **attributes)


def is_environment(thing: Any) -> bool:
    """Returns whether a class or an object has Gymnasium's or PettingZoo's `reset` and `step`, and is no JAX game."""
    has_methods = hasattr(thing, "reset") and hasattr(thing, "step") and not hasattr(thing, "init")
    return has_methods and (_is_of("pettingzoo", thing) or _is_of("gymnasium", thing) or not hasattr(thing, "observe"))


def _is_of(library: str, thing: Any) -> bool:
    bases = (thing if isinstance(thing, type) else type(thing)).__mro__
    return any(base.__module__.startswith(f"{library}.") for base in bases)


def own_env_task(thing: Any) -> type:
    """Returns the task of a user's environment: its class, an instance to copy, or a function that makes one."""
    name = getattr(thing, "__name__", None) or type(getattr(thing, "unwrapped", thing)).__name__
    sample, make = thing, thing
    if not is_environment(thing):
        with wrap_errors(f"calling {name}"):
            if is_environment(sample := thing()) and hasattr(sample, "close"):
                sample.close()
        if not is_environment(sample):
            raise UserError(f"a fitness function takes one network, but {name} takes none and makes no environment.")
    elif not isinstance(thing, type):
        make = lambda: copy.deepcopy(thing)  # noqa: E731
    base, library = (PettingZooTask, "pettingzoo") if _is_of("pettingzoo", sample) else (GymnasiumTask, "gymnasium")
    max_steps = getattr(getattr(sample, "spec", None), "max_episode_steps", None) or USUAL_STEPS
    doc = "An environment from outside the package."
    return env_task(base, doc, f"{library}:{name}", make, max_steps, is_in_memory=not is_in_a_named_file(thing))
