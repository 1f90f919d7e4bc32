"""The base class of the settings from which a task is built."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from neurogames.players import PlayerFactory
from neurogames.settings import Spec
from neurogames.tasks.contract import Task
from neurogames.tasks.presets import Preset, presets_of
from neurogames.types import Json


@dataclass(frozen=True)
class TaskSpec(Spec, ABC):
    """The settings of a task, which are written `task.key=value`."""

    presets: ClassVar[Mapping[str, Preset]] = presets_of(20_000_000)
    """The settings of a run by the preset's name. There must be `quick`, `default` and `best`."""
    training_only: ClassVar[tuple[str, ...]] = ()
    """The settings that leave the test as it is, so that runs which differ in them can be compared."""
    player_fields: ClassVar[tuple[str, ...]] = ()
    """The settings that hold a PLAYER. With `opponent` among them, `evaluate` and `league` can seat other opponents."""
    level_fields: ClassVar[tuple[str, ...]] = ()
    """The settings that pick a level, such as a maze. Like `opponent`, each takes a list, which makes a pool."""
    search_fields: ClassVar[tuple[str, ...]] = ()
    """The settings that say how far players search. A PLAYER that is evaluated may bring its own values for them."""
    optimizer_defaults: ClassVar[Mapping[str, Any]] = {}
    """Settings for any optimizer that has them, such as the `descriptors` of a map and the `objectives` of a front."""
    tuning_space: ClassVar[Mapping[str, Sequence[Any]]] = {}
    """The values that `tune` tries for each setting, unless the user lists others."""
    play_testers: ClassVar[tuple[str, ...]] = ()
    """The three PLAYERs, the weakest first, by whom `tune` measures the game."""
    canonical_name: ClassVar[str | None] = None
    """The name that a run stores, if the user may have spelled it in another way."""
    exists_only_here: ClassVar[bool] = False
    """Whether another process could not find the game by its name."""

    @abstractmethod
    def build(self, make_player: PlayerFactory) -> Task:
        """Returns the task. `make_player` seats the PLAYERs that the settings name."""

    @classmethod
    def pool_fields(cls) -> tuple[str, ...]:
        """Returns the settings for which a user may list several values."""
        return ("opponent", *cls.level_fields) if "opponent" in cls.player_fields else cls.level_fields

    def held_out_opponents(self) -> Sequence[str]:
        """Returns the PLAYERs that a champion meets in the test alone."""
        return ()

    def also_met(self) -> Sequence[str]:
        """Returns the PLAYERs from which a run learns besides its `opponent`."""
        return ()

    def past_champion_count(self) -> int:
        """Returns how many past champions a run keeps as opponents. Above 0, the task needs `pairings`."""
        return 0

    def rival_task(self) -> "tuple[str, TaskSpec] | None":
        """Returns the name and the settings of the other seat's task, if co-evolution needs a second population."""
        return None

    def settings_at(self, point: dict[str, Any]) -> dict[str, Any]:
        """Returns the settings that a point of the `tuning_space` stands for."""
        return point

    def test_conditions(self) -> Json:
        """Returns the settings that decide what a test score means."""
        ignored = ("episodes", "validation_episodes", *self.training_only)
        return {name: value for name, value in self.as_dict().items() if name not in ignored}
