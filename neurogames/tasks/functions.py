"""The tasks of Python functions that score networks: a fitness function, and the function of a neat-python program."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from neurogames.arena import Match
from neurogames.errors import UserError
from neurogames.players import PlayerFactory
from neurogames.players.rollout import EpisodeResults
from neurogames.settings import setting
from neurogames.sims import Sim
from neurogames.sims.outside.function import FunctionGame, takes, takes_a_network
from neurogames.sims.outside.spaces import MAX_ACTIONS, MAX_FEATURES
from neurogames.tasks.contract import Stage, Task, game_count
from neurogames.tasks.general import OutsideSoloTask, subclass, timeout_setting
from neurogames.tasks.presets import Preset, presets_of
from neurogames.types import Rules


def _with_classic_neat(presets: Mapping[str, Preset]) -> dict[str, Preset]:
    """A fitness function is often written for neat-python's networks, whose outputs have a range."""
    return {name: replace(preset, encodings={"neat": {"optimizer": "neat"}}) for name, preset in presets.items()}


@dataclass(frozen=True)
class FunctionTask(OutsideSoloTask):
    function: ClassVar[Callable[..., Any]]
    presets: ClassVar[Mapping[str, Preset]] = _with_classic_neat(presets_of(30_000, encoding="neat", population=150))
    training_only: ClassVar[tuple[str, ...]] = (*OutsideSoloTask.training_only, "timeout")
    baselines = ()
    score_name = "fitness"

    inputs: int | None = setting(None, "numbers that the network takes", low=1, high=MAX_FEATURES)
    outputs: int | None = setting(None, "numbers that it gives", low=1, high=MAX_ACTIONS)
    episodes: int = game_count(1, "calls for each candidate in a generation")
    validation_episodes: int = game_count(10, "calls on which the champion is chosen")
    test_episodes: int = game_count(100, "calls behind the reported score")
    timeout: float = timeout_setting()

    def _size(self) -> tuple[int, int]:
        if self.inputs is None or self.outputs is None:
            raise UserError(
                "a fitness function needs the network's size: as in task.inputs=2 task.outputs=1, "
                "or from neat-python's file, with optimizer.config=FILE."
            )
        return self.inputs, self.outputs

    def game(self) -> tuple[Sim, Rules]:
        return FunctionGame(type(self).function, *self._size(), timeout=self.timeout), ()

    def metrics(self, sim: Sim, games: EpisodeResults) -> dict[str, float]:
        return {}


@dataclass(frozen=True)
class _GenomeTask(FunctionTask):
    """For `eval_genome(genome, config)`, as neat-python's ParallelEvaluator takes it."""

    def game(self) -> tuple[Sim, Rules]:
        from neurogames.tasks.neat_programs import GenomeFunction

        return GenomeFunction(type(self).function, *self._size(), timeout=self.timeout), ()


@dataclass(frozen=True)
class _PopulationTask(FunctionTask):
    """For `eval_genomes(genomes, config)`, in which a genome's fitness may depend on the others."""

    # A generation is one call of the function, and choosing a champion about sixty.
    presets: ClassVar[Mapping[str, Preset]] = _with_classic_neat(
        presets_of(30_000, encoding="neat", population=150, validate_every=20)
    )

    group: int = setting(4, "genomes in a call that scores a champion; the others are random", low=1, high=100_000)

    def game(self) -> tuple[Sim, Rules]:
        from neurogames.tasks.neat_programs import PopulationFunction

        return PopulationFunction(type(self).function, *self._size(), self.group, together=False), ()

    def build(self, make_player: PlayerFactory) -> Task:
        from neurogames.tasks.neat_programs import PopulationFunction

        def all_together(group: int, episodes: int) -> Stage:
            sim = PopulationFunction(type(self).function, *self._size(), group, together=True)
            return Stage(Match(sim, (), (None,)), episodes)

        contest = all_together(self.group, self.validation_episodes)
        return replace(super().build(make_player), training=all_together(1, self.episodes), contest=contest)


def function_task(function: Callable[..., Any]) -> type:
    """Returns the task of a function, by what it takes."""
    parameters = list(inspect.signature(function).parameters)
    name = getattr(function, "__name__", type(function).__name__)
    if takes_a_network(function):
        base: type = FunctionTask
    elif takes(function, 2):
        base = _GenomeTask if parameters[0] == "genome" or name.endswith("_genome") else _PopulationTask
    else:
        raise UserError(
            f"{name} takes ({', '.join(parameters)}). A fitness function takes one network, and neat-python's "
            "take (genomes, config) or (genome, config)."
        )
    return subclass(base, inspect.getdoc(function) or "A fitness function.", [], function=staticmethod(function))
