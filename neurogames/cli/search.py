"""neurogames search task=TASK space.KEY=LOW..HIGH[:log] space.KEY=[A,B,...] [trials=24] [out=DIR] [key=value ...]
neurogames search resume=DIR [trials=N]

Trains with many settings, which Optuna proposes, and ranks them by validation scores. Any setting of
`neurogames train` that leaves the game as it is may vary, as in space.optimizer.sigma=0.1..2.0:log. Writes best.yaml,
which train and compare take as config=."""

import shlex
from pathlib import Path

from neurogames.api.search.command import BEST_FILE, SearchSettings, search
from neurogames.cli import tables
from neurogames.cli.arguments import Arguments, Result, again, say, stopping_gently
from neurogames.cli.display import RunsDisplay, beside_observer
from neurogames.errors import UserError, quote
from neurogames.user_code import names as code_names
from neurogames.viz.numbers import number_text

_TRIALS_SHOWN = 8


def usage() -> str:
    return tables.with_settings(__doc__, SearchSettings())


def run(arguments: Arguments) -> Result:
    if arguments.words:
        raise UserError(f"search takes only key=value settings, not {quote(arguments.words[0])}.")
    with stopping_gently() as stop, RunsDisplay("starting", stop) as display:
        result = search(observer=display, **beside_observer(arguments.settings))
    if result is None:
        say(f"Stopped and saved. To go on:\n  neurogames search {again(display.path, arguments)}")
        raise stop
    keys, scored = list(result["best"]), [trial for trial in result["trials"] if "failure" not in trial]
    rows = [
        [str(trial["number"]), number_text(trial["validation"]), *(_shown(trial["point"][key]) for key in keys)]
        for trial in scored[:_TRIALS_SHOWN]
    ]
    lines = [f"The best of {len(result['trials']):,} trials", tables.aligned([["trial", "validation", *keys], *rows])]
    if failed := result["trials"][len(scored) :]:
        lines.append(f"{len(failed):,} failed. Trial {failed[0]['number']}: {failed[0]['failure']}")
    code = [f"{key}={value}" for key, value in arguments.settings.items() if code_names.names_in(value)]
    config = shlex.join([f"config={Path(result['folder'], BEST_FILE)}", *code])
    lines.append(f"The best score is partly luck. To test its settings on fresh seeds:\n  neurogames compare {config}")
    return Result("\n".join(lines), result)


def _shown(value: object) -> str:
    return f"{value:.3g}" if isinstance(value, float) else str(value)
