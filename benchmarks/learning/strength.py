"""A row for each shipped champion of a game for two: its scores against every opponent, and against an exploiter."""

import neurogames
from benchmarks import docs
from benchmarks.learning.row import Figures, Row, is_current, stored
from benchmarks.learning.running import pick, train
from benchmarks.learning.tables import Table
from neurogames.config.player_names import parse_player
from neurogames.config.resolve import resolve
from neurogames.registry import PLAYERS

EPISODES, PLANNER_EPISODES = 1000, 200
EXPLOITERS = {
    "pacman_ghosts": "task=pacman",
    "pacman": "task=pacman_ghosts encoding=mlp",
    **{task: f"task={task}" for task in ("tictactoe", "roshambo", "space_battle", "space_battle_evolved")},
    "campaign": "task=campaign task.episodes=16 task.challenges=0 task.hall=0",
    **{task: f"task={task}" for task in ("tactics", "skirmish", "nero_battle")},
}
"""By the champion's task, the settings of the run that trains against it. The campaign's default is self-play."""
_SLOW_GAMES = {"tactics": 400, "nero_battle": 200}
_HEADINGS = ["Champion", "Against those that it met", "Against those that it never met", "Against an exploiter"]


def against_all(row: Row) -> Figures:
    (task,), (exploiter,) = row.tasks, row.runs
    config = neurogames.load("champion", task).config
    settings = config.task.settings.as_dict()
    pool = config.pools.get("opponent", [settings["opponent"]])
    usual_pool = resolve({"task": task}).pools.get("opponent", [])
    named = [settings["test_opponent"], *pool, *usual_pool, *settings["held_out"]]
    episodes, entries = _SLOW_GAMES.get(task, EPISODES), []
    for opponent in dict.fromkeys(name for name in named if name and parse_player(name).name):
        plans = PLAYERS.load(parse_player(opponent).name or "").budget_field
        games = min(episodes, PLANNER_EPISODES) if plans else episodes
        entries += neurogames.evaluate("champion", task=task, opponent=opponent, episodes=games)["against"]
    rival = train(exploiter)
    result = neurogames.evaluate("champion", task=task, opponent=rival, episodes=episodes)
    return {"task": task, "against": entries, "exploiter": pick(result, "score", "ci95", "episodes")}


def _scores(entries: list[Figures]) -> str:
    """Shows each opponent with its score, or with the range of its scores over the levels."""
    by_opponent: dict[str, list[float]] = {}
    for entry in entries:
        by_opponent.setdefault(entry["name"].partition(", ")[0], []).append(entry["score"])
    ranges = {name: dict.fromkeys(f"{end(scores):.2f}" for end in (min, max)) for name, scores in by_opponent.items()}
    return ", ".join(f"`{name}` {' to '.join(ends)}" for name, ends in ranges.items())


def _line(figures: Figures) -> list[str]:
    met, unmet = ([entry for entry in figures["against"] if entry["met"] == wanted] for wanted in (True, False))
    return [f"`{figures['task']}`", _scores(met), _scores(unmet), f"{figures['exploiter']['score']:.2f}"]


def _own_table(figures: Figures) -> Table:
    return [_HEADINGS, _line(figures)]


ROWS = {
    f"strength_{task}": Row(
        against_all, _own_table, (f"{settings} task.opponent=champion task.held_out=[]",), tasks=(task,)
    )
    for task, settings in EXPLOITERS.items()
}


def table() -> str:
    lines = [_HEADINGS]
    for task in EXPLOITERS:
        name = f"strength_{task}"
        is_measured = is_current(name, ROWS[name])
        lines.append(_line(stored(name)["figures"]) if is_measured else [f"`{task}`", "not measured", "", ""])
    return f"{docs.markdown_table(lines)}\n\nCommand: `make reproduce ROWS=strength_TASK`"


def publish() -> None:
    docs.publish("strength", table())
