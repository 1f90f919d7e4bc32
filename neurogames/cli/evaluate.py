"""neurogames evaluate PLAYER [task=TASK] [task.FIELD=VALUE ...] [opponent=PLAYER] [episodes=N] [seed=N] [save=FILE]

Plays test episodes. A PLAYER is a run folder, a name from `neurogames list players`, or such a name with
settings, as in followers:noise=0.1. A run folder brings its own task. save= writes the games of chess
as PGN, and of checkers as PDN."""

from neurogames.api.evaluate import EvaluateSettings, evaluate
from neurogames.cli import tables
from neurogames.cli.arguments import Arguments, MachineSettings, Result
from neurogames.errors import UserError
from neurogames.viz import opponents
from neurogames.viz.numbers import number_text


def usage() -> str:
    return tables.with_settings(__doc__, EvaluateSettings(), MachineSettings())


def run(arguments: Arguments) -> Result:
    if len(arguments.words) != 1:
        raise UserError("evaluate takes one PLAYER: a run folder, or a name from `neurogames list players`.")
    result = evaluate(arguments.words[0], **arguments.settings)
    rows = [
        ("score", tables.score_text(result)),
        *((name, number_text(value)) for name, value in result["metrics"].items()),
        *((name, str(count)) for name, count in result.get("audit", {}).items()),
    ]
    lines = [tables.score_heading(result, result["opponents"]), tables.aligned(rows)]
    if opponents.has_several(result):
        lines += ["Test scores", tables.aligned(opponents.table(result["against"]))]
    return Result("\n".join(lines), result)
