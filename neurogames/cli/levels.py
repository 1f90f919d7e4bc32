"""neurogames levels PLAYER [task=TASK] [opponent=PLAYER] [targets=[0.25,0.5,0.75]] [out=DIR]

Finds a version of the PLAYER for each target score: an earlier generation, with a share of random slips.
Each level is a PLAYER, for play, evaluate and export."""

from neurogames.api.levels import LevelsSettings, levels
from neurogames.cli import tables
from neurogames.cli.arguments import Arguments, MachineSettings, Result, say
from neurogames.errors import UserError


def usage() -> str:
    return tables.with_settings(__doc__, LevelsSettings(), MachineSettings())


def run(arguments: Arguments) -> Result:
    if len(arguments.words) != 1:
        raise UserError("levels takes one PLAYER: a run folder, champion, or a name from `neurogames list players`.")
    result = levels(arguments.words[0], announce=say, **arguments.settings)
    rows = [(f"{level['target']:g}", tables.score_text(level), level["player"]) for level in result["levels"]]
    lines = [tables.score_heading(result, result["opponents"]), tables.aligned([("target", "score", "PLAYER"), *rows])]
    if missed := [f"{level['target']:g}" for level in result["levels"] if not level["reached"]]:
        lines.append(f"No version of this player scores {' or '.join(missed)}, so the nearest stands in.")
    return Result("\n".join([*lines, f"The levels are in {result['folder']}"]), result)
