"""neurogames league task=TASK PLAYER PLAYER ... [episodes=N] [seed=N] [task.FIELD=VALUE ...]

Every player meets every other from both seats. Prints a cross table, and Elo ratings with 95% intervals."""

from typing import Any

from neurogames.api.league import LeagueSettings, league
from neurogames.cli import tables
from neurogames.cli.arguments import Arguments, MachineSettings, Result
from neurogames.cli.display import Display, beside_observer


def usage() -> str:
    return tables.with_settings(__doc__, LeagueSettings(), MachineSettings())


def run(arguments: Arguments) -> Result:
    with Display("pairings") as display:
        result = league(*arguments.words, observer=display, **beside_observer(arguments.settings))
    assert result is not None
    heading = f"{result['task']}, {result['episodes']:,} games a pair. A cell is the row's score against the column."
    return Result(f"{heading}\n{tables.aligned(cross_table(result))}", result)


def cross_table(result: dict[str, Any]) -> list[list[str]]:
    cells = {}
    for pair in result["pairs"]:
        cells[pair["player"], pair["opponent"]] = f"{pair['score']:.3f}"
        cells[pair["opponent"], pair["player"]] = f"{pair['opponent_score']:.3f}"
    players = result["players"]
    rows = [["", "player", "Elo", "95% interval", *map(str, range(1, len(players) + 1))]]
    for place, player in enumerate(players, start=1):
        rating = f"{round(player['rating']):+}", "{:+} to {:+}".format(*map(round, player["ci95"]))
        rows.append(
            [
                str(place),
                player["name"],
                *rating,
                *(cells.get((player["name"], other["name"]), "-") for other in players),
            ]
        )
    return rows
