"""Brings a stored run's settings up to date, so that it is read, tested and resumed as it began.

A run stores every setting that there was. One that it lacks came later, and gets the value that means no change.
"""

from typing import Any

from neurogames.config.player_names import parse_player

_BEFORE_THEY_WERE_SETTINGS: dict[str, dict[str, str]] = {
    "pacman": {"task.pacman_inputs": "sight"},
    "pacman_ghosts": {"task.pacman_inputs": "sight"},
    "backgammon": {"task.inputs": "points"},
    "checkers": {"task.inputs": "squares", "task.material_start": "false"},
    "chess": {"task.inputs": "squares", "task.material_start": "false"},
    "platformer": {"task.inputs": "grid"},
    "racing": {"task.circuits": "technical"},
    "racing_overtake": {"task.circuits": "technical"},
    "space_battle": {"task.inputs": "basic"},
    "space_battle_evolved": {"task.inputs": "basic"},
    "tictactoe": {"task.inputs": "squares"},
    "skirmish": {"task.inputs": "basic"},
    "tactics": {"task.inputs": "basic"},
    "nero_battle": {"task.inputs": "radars", "task.training_robots": "none"},
}
"""By task: how it was, before each of these settings gave a choice."""
_FIRST_DRIVER = {
    **{"look_metres": 5.38, "look_seconds": 0.197, "look_widths": 0.236, "damping": 0.866},
    **{"cornering": 0.889, "room": 0.118, "braking": 0.939, "sharing": 0, "easing": 0.197},
}
_UNEQUAL_SEATS = ("pacman", "pacman_ghosts")


def migrated(stored: dict[str, Any]) -> dict[str, Any]:
    """Takes and returns settings by their dotted names."""
    task = str(stored.get("task"))
    formerly = dict(_BEFORE_THEY_WERE_SETTINGS.get(task, {}))
    if task.startswith("gymnasium:") and "task.options" in stored:
        formerly |= {"task.action_limit": "1", "task.normalize": "false"}
    if stored.get("encoding") == "neat":
        formerly["encoding.output_activation"] = "none"
    if stored.get("optimizer") == "td":
        formerly["optimizer.stakes"] = "false"
    if {"task.peers", "task.hall_every"} <= stored.keys() and task not in _UNEQUAL_SEATS:
        formerly["task.past_champions"] = "0"
    if task == "racing_overtake" and "task.circuits" not in stored:
        stored = stored | {key: _as_it_drove(stored[key]) for key in ("task.driver", "task.opponent") if key in stored}
    return formerly | stored


def _as_it_drove(driver: str) -> str:
    """Spells out the constants that `scripted` had before it shared its grip between bends and brakes."""
    player = parse_player(driver)
    if player.name == "scripted":
        for key in (key for key in _FIRST_DRIVER if key not in player.options):
            player = player.with_option(key, str(_FIRST_DRIVER[key]))
    return player.text
