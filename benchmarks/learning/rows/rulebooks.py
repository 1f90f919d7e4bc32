"""The figures of Space Invaders and the campaign, and of the rules that evolve on them."""

import tempfile
from pathlib import Path

import neurogames
from benchmarks.learning.row import Figures, Row
from benchmarks.learning.running import pick, train
from benchmarks.learning.tables import Table, scored, without_task
from neurogames.encodings.arrays import FixedShapeGenomes
from neurogames.encodings.utility import UtilityAi, files
from neurogames.encodings.utility.scorers import Scorers
from neurogames.experiment.run import Run

_MANY_GAMES = 5000
"""Enough to count losses that are rare."""
_RIVALS = ("utility", "populist", "kingmaker", "random")


def _players(row: Row, *scripts: str) -> dict[str, Run | str]:
    return {**{script: script for script in scripts}, **{settings: train(settings) for settings in row.runs}}


def invaders(row: Row) -> Figures:
    figures = {}
    for name, player in _players(row, "random", "shoot_nearest", "fuzzy").items():
        result = neurogames.evaluate(player, task="space_invaders", episodes=_MANY_GAMES)
        figures[name] = pick(result, "score", "ci95", "points") | {"lost": round(_MANY_GAMES * (1 - result["score"]))}
    return figures


def invaders_table(figures: Figures) -> Table:
    lines = [["Player", f"Won, of {_MANY_GAMES:,} games (95% interval)", "Lost", "Points"]]
    for player, result in figures.items():
        lines.append([without_task(player), scored(result), f"{result['lost']:,}", f"{result['points']:,.0f}"])
    return lines


def elections(row: Row) -> Figures:
    return {
        name: {rival: neurogames.evaluate(player, task="campaign", opponent=rival)["score"] for rival in _RIVALS}
        for name, player in _players(row, *_RIVALS[:-1]).items()
    }


def elections_table(figures: Figures) -> Table:
    lines = [["Score against", *(f"`{rival}`" for rival in _RIVALS)]]
    for player, scores in figures.items():
        lines.append([without_task(player), *(f"{scores[rival]:.3f}" for rival in _RIVALS)])
    return lines


def balance(row: Row) -> Figures:
    """What each order is worth: a utility AI that lacks it, or has little else, against its whole self."""
    champion = neurogames.load("champion", "campaign")
    assert isinstance(champion.encoding, UtilityAi)
    space, players = (
        champion.encoding.space,
        {"champion": champion.champion, "utility": champion.encoding.initial_genome},
    )
    tasks = [task for task, slots in space.scorers(champion.encoding.initial_genome).items() if slots]

    def score(scorers: Scorers, kept: set[str], opponent: str) -> float:
        with tempfile.TemporaryDirectory() as folder:
            (file := Path(folder, "part.xml")).write_text(files.write({task: scorers[task] for task in kept}))
            return neurogames.evaluate(f"utility:file={file}", task="campaign", opponent=opponent)["score"]

    figures = {}
    for name, genome in players.items():
        assert isinstance(genome, FixedShapeGenomes)
        scorers = space.scorers(genome)
        figures[name] = {
            "without": {task: score(scorers, {*scorers} - {task}, name) for task in tasks},
            "only": {task: score(scorers, {task, "RaiseFunds"}, name) for task in tasks},
        }
    return figures


def balance_table(figures: Figures) -> Table:
    lines = [["Score against its whole self", *figures["champion"]["without"]]]
    for name, parts in figures.items():
        for part, label in (("without", "without it"), ("only", "with only it and funds")):
            lines.append([f"`{name}` {label}", *(f"{score:.2f}" for score in parts[part].values())])
    return lines


def _runs(task: str, *settings: str) -> tuple[str, ...]:
    return tuple(f"task={task} encoding={one}" for one in settings)


ROWS = {
    "space_invaders": Row(invaders, invaders_table, _runs("space_invaders", "fuzzy", "fuzzy seed=1", "mlp", "neat")),
    "campaign": Row(
        elections,
        elections_table,
        _runs("campaign task.past_champions=0", "utility", "utility seed=1", "utility seed=2", "mlp"),
    ),
    "campaign_balance": Row(balance, balance_table, tasks=("campaign",)),
}
