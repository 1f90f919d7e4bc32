"""Finds, on validation episodes, the version of a player that has a wanted score.

An earlier generation plays worse in a natural way, but its score cannot be chosen. Slips can give any score. So a level
is the earliest generation that is strong enough, with as many slips as bring it down to the target.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from neurogames.arena import play_alone
from neurogames.config.player_names import parse_player
from neurogames.errors import UserError
from neurogames.experiment.players import make_player
from neurogames.keys import Stream, stream_key
from neurogames.players import Agent
from neurogames.players.handicap import Handicapped, with_handicap
from neurogames.tasks import Task

_RUNGS = 12
"""So many generations are tried. They lie closest together at the start, where a run improves fastest."""
_BISECTIONS = 10


class Trial(NamedTuple):
    player: str
    score: float
    error: float  # the standard error of the score
    is_near: bool = False  # whether the target lies within two of those


class Calibration:
    def __init__(self, task: Task, episodes: int, seed: int) -> None:
        self._task, self._episodes, self._key = task, episodes, stream_key(seed, Stream.VALIDATION, 1)

    def ladder(self, versions: Sequence[str]) -> list[Trial]:
        """Scores some of the versions of a player, the first and the last among them."""
        places = np.unique(np.geomspace(1, len(versions), _RUNGS).round().astype(int)) - 1
        trials = [self._trial(versions[place], self._seated(versions[place])) for place in places]
        if not (finite := [trial for trial in trials if np.isfinite(trial.score)]):
            raise UserError(f"{versions[-1]} has no finite score in this task, so it has no levels.")
        return finite

    def level(self, ladder: Sequence[Trial], target: float) -> Trial:
        """Returns the version that scores nearest to the target."""
        sign = self._task.sign
        strong_enough = (trial for trial in ladder if sign * (trial.score - target) >= 0)
        start = next(strong_enough, max(ladder, key=lambda trial: sign * trial.score))
        trials, agent, fewest, most = [start], self._seated(start.player), 0.0, 1.0
        for _ in range(_BISECTIONS):
            if sign * (start.score - target) <= 0 or abs(trials[-1].score - target) <= trials[-1].error / 2:
                break
            slips = round((fewest + most) / 2, 3)
            slipping = agent._replace(params=agent.params._replace(slips=np.float32(slips)))
            trials.append(self._trial(parse_player(start.player).with_option("slips", str(slips)).text, slipping))
            fewest, most = (slips, most) if sign * (trials[-1].score - target) > 0 else (fewest, slips)
        nearest = min([*trials, *ladder], key=lambda trial: np.nan_to_num(abs(trial.score - target), nan=np.inf))
        return nearest._replace(is_near=bool(abs(nearest.score - target) <= 2 * nearest.error))

    def _seated(self, player: str) -> Agent:
        task = self._task
        agent = make_player(player, task.sim, task.seat_index, task.test.search)
        return agent if isinstance(agent.player, Handicapped) else with_handicap(agent, task.sim)

    def _trial(self, player: str, agent: Agent) -> Trial:
        games = play_alone(self._task.validation.match, agent, self._key, self._episodes)
        with np.errstate(invalid="ignore", over="ignore"):
            scores = self._task.score(games)[0]
            return Trial(player, float(scores.mean()), float(scores.std() / np.sqrt(len(scores))))
