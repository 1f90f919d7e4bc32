"""The games that `tune` searches among: a task, and a list of values for some of its settings."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import cache
from typing import Any

import numpy as np

from neurogames.config.overrides import FlatConfig, section
from neurogames.config.player_names import parse_player, rejoined, split_players
from neurogames.config.pools import pools_of
from neurogames.config.resolve import part_of, self_contained
from neurogames.encodings import Genomes
from neurogames.encodings.choices import Choices
from neurogames.errors import UserError, quote
from neurogames.experiment.players import make_player, names_a_run
from neurogames.players import Agent
from neurogames.players.one_of import one_of
from neurogames.players.search.negamax import Search
from neurogames.settings import MAX_LIST_ITEMS, make_settings
from neurogames.sims import Sim
from neurogames.sims.python_env import PythonEnv
from neurogames.training.game_tuning import Game


class GameSpace:
    """`listed` takes the place of the task's own `space`. A setting that `flat` fixes is not searched."""

    def __init__(self, flat: FlatConfig, listed: dict[str, Any], players: Sequence[str], calls: int) -> None:
        self.name, self._settings = self_contained(part_of("task", flat))
        self._given = section(flat, "task").keys()
        if unused := self._given & {"fitness", "test_opponent"}:
            raise UserError(f"tune scores a game by its own players and opponent, so it takes no task.{min(unused)}.")
        if pooled := pools_of(self._settings, section(flat, "task")):
            name = min(pooled)
            raise UserError(f"tune takes one task.{name}. To search among several, list them as space.{name}.")
        declared = self._settings.tuning_space
        values = {key: self._values(key, value) for key, value in listed.items()} or declared
        self.values = {key: list(some) for key, some in values.items() if key in listed or not self._fixes(key)}
        if not self.values:
            raise UserError(f"{self.name} has no space to search. List a setting's values, as in space.NAME=[1,2,3].")
        if "opponent" in self.values:
            self.values["opponent"] = [_with_budget(name, calls) for name in self.values["opponent"]]
        usual = self._settings.play_testers
        self.players = [_with_budget(name, calls) for name in rejoined(list(players or usual))]
        if len(self.players) != 3:
            raise UserError("tune needs three players, the weakest first, as in players=[random,monte_carlo,rhea].")
        self.choices = Choices(tuple(map(len, self.values.values())))
        self._make_player = cache(make_player)

    def _fixes(self, key: str) -> bool:
        """Returns whether the user has given this entry of the search space a value.

        A task may declare each entry of a list apart, as in `holes.3`.
        """
        return key.partition(".")[0] in self._given

    def check(self) -> None:
        """Builds a game with each value, so that what is wrong with one is said before the search begins."""
        genes = np.arange(len(self.values))
        for gene, size in enumerate(self.choices.sizes):
            for value in range(size):
                self.game(self.choices.genomes(np.where(genes == gene, value, 0)))

    def stored(self) -> FlatConfig:
        """Returns the settings of the task that were given, checked, and with the text of any file that they name."""
        return {"task": self.name} | {f"task.{key}": getattr(self._settings, key) for key in self._given}

    def _values(self, key: str, listed: Any) -> list[Any]:
        is_text = isinstance(listed, str)
        items = split_players(listed.strip().removeprefix("[").removesuffix("]")) if is_text else listed
        if not isinstance(items, list | tuple | range) or not 2 <= len(items) <= MAX_LIST_ITEMS:
            raise UserError(f"space.{key} needs a list of 2 to {MAX_LIST_ITEMS} values, not {quote(listed)}.")
        return [getattr(make_settings(type(self._settings), {key: item}, prefix="space."), key) for item in items]

    def point(self, genome: Genomes) -> dict[str, Any]:
        (places,) = genome.arrays()["choices"]
        return {key: values[place] for (key, values), place in zip(self.values.items(), places, strict=True)}

    def _settings_of(self, genome: Genomes) -> Any:
        return replace(self._settings, **self._settings.settings_at(self.point(genome)))

    def section(self, genome: Genomes) -> dict[str, Any]:
        """Returns the `task` of a config file: what is searched, and whatever else is not the default."""
        settings, usual = asdict(self._settings_of(genome)), asdict(type(self._settings)())
        kept = {key: value for key, value in settings.items() if key in self.values or value != usual[key]}
        return {"name": self.name, **kept}

    def game(self, genome: Genomes) -> Game:
        task = self._settings_of(genome).build(self._seated)
        if isinstance(task.sim, PythonEnv):
            raise UserError(f"{self.name} runs in Python, so it cannot be tuned.")
        return task, [self._make_player(name, task.sim, task.seat_index, task.test.search) for name in self.players]

    def _seated(self, player: str, sim: Sim, seat: int, search: Search | None = None) -> Agent:
        """Opponents that are searched share one compiled program."""
        if player not in (opponents := self.values.get("opponent", ())):
            return self._make_player(player, sim, seat, search)
        return one_of([self._make_player(name, sim, seat, search) for name in opponents], opponents.index(player))


def _with_budget(player: str, calls: int) -> str:
    """Gives so many calls a decision to a planner that is named without settings."""
    if names_a_run(player) or (parsed := parse_player(player)).options:
        return player
    field = parsed.spec().budget_field
    return parsed.with_option(field, str(calls)).text if field else player
