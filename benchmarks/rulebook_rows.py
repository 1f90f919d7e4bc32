"""The figures of Space Invaders and the campaign, and of the rules that evolve on them."""

import tempfile
from pathlib import Path
from typing import Any

import neurogames
from benchmarks.running import Row, Table, trained
from neurogames.encodings.arrays import FixedShapeGenomes
from neurogames.encodings.utility import UtilityAi, files
from neurogames.encodings.utility.scorers import Scorers

_PROBE = "generations=2 population=8 task.validation_episodes=4 task.test_episodes=4"
_MANY_GAMES = 5000
"""Enough to count losses that are rare."""
_RIVALS = ("utility", "populist", "kingmaker", "random")


def _shown(settings: str) -> str:
    return f"`{settings.partition(' ')[2]}`"


def invaders(row: Row) -> Table:
    def cells(player: Any) -> list[str]:
        result = neurogames.evaluate(player, task="space_invaders", episodes=_MANY_GAMES)
        lost, interval = round(_MANY_GAMES * (1 - result["score"])), "{:.3f} to {:.3f}".format(*result["ci95"])
        return [f"{result['score']:.3f} ({interval})", f"{lost:,}", f"{result['metrics']['points']:,.0f}"]

    lines = [["Player", f"Won, of {_MANY_GAMES:,} games (95% interval)", "Lost", "Points"]]
    lines += [[f"`{player}`", *cells(player)] for player in ("random", "shoot_nearest", "fuzzy")]
    for settings in row.runs:
        run = trained(settings)
        lines.append([_shown(settings), *cells(run)])
    return lines


def elections(row: Row) -> Table:
    def cells(player: Any) -> list[str]:
        return [f"{neurogames.evaluate(player, task='campaign', opponent=rival)['score']:.3f}" for rival in _RIVALS]

    lines = [["Score against", *(f"`{rival}`" for rival in _RIVALS)]]
    lines += [[f"`{player}`", *cells(player)] for player in _RIVALS[:-1]]
    for settings in row.runs:
        run = trained(settings)
        lines.append([_shown(settings), *cells(run)])
    return lines


def balance(row: Row) -> Table:
    """What each order is worth: a utility AI that lacks it, or has little else, against its whole self."""
    champion = neurogames.load("champion", "campaign")
    assert isinstance(champion.encoding, UtilityAi)
    space, players = champion.encoding.space, {"champion": champion.champion, "utility": champion.encoding.first}
    tasks = [task for task, slots in space.scorers(champion.encoding.first).items() if slots]
    lines = [["Score against its whole self", *tasks]]

    def score(scorers: Scorers, kept: set[str], opponent: str) -> str:
        with tempfile.TemporaryDirectory() as folder:
            (file := Path(folder, "part.xml")).write_text(files.write({task: scorers[task] for task in kept}))
            return f"{neurogames.evaluate(f'utility:file={file}', task='campaign', opponent=opponent)['score']:.2f}"

    for name, genome in players.items():
        assert isinstance(genome, FixedShapeGenomes)
        scorers = space.scorers(genome)
        lines.append([f"`{name}` without it", *(score(scorers, {*scorers} - {task}, name) for task in tasks)])
        lines.append(
            [f"`{name}` with only it and funds", *(score(scorers, {task, "RaiseFunds"}, name) for task in tasks)]
        )
    return lines


def _runs(task: str, *settings: str) -> tuple[str, ...]:
    return tuple(f"task={task} encoding={one}" for one in settings)


ROWS = {
    "space_invaders": Row(invaders, _runs("space_invaders", "fuzzy", "fuzzy seed=1", "mlp", "neat"), 1, _PROBE),
    "campaign": Row(elections, _runs("campaign", "utility", "utility seed=1", "utility seed=2", "mlp"), 1, _PROBE),
    "campaign_balance": Row(balance, sources=("sims/campaign/*.py", "rulebooks/campaign.xml", "champions/campaign/*")),
}
