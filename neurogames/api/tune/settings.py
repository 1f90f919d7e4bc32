"""The settings of `tune`, beside those of the task and its space."""

from dataclasses import dataclass

from neurogames.settings import setting


@dataclass(frozen=True)
class TuneSettings:
    tuner: str = setting("ntbea", "the search", choices=("ntbea", "rmhc", "biased_rmhc"))
    evaluations: int = setting(100, "games that are tried", low=2, high=10_000)
    players: list[str] = setting([], "three PLAYERs, the weakest first; the task's if unset")
    calls: int = setting(100, "for a decision of each planner that is named without settings", low=1, high=10**9)
    matches: int = setting(1, "of each player in an evaluation", low=1, high=10_000)
    test_matches: int = setting(30, "fresh ones on which the final game is scored", low=2, high=100_000)
    seed: int = setting(0, "decides everything random but those last matches", low=0, high=2**32 - 1)
